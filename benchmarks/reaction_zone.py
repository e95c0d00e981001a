"""States along a detonation's reaction zone."""

import cantera
import numpy as np

SHOCKED = {
    "h2o2.yaml": (1540.2, 2803.6e3, "H2:2,O2:1,N2:3.76"),
    "gri30.yaml": (1882.8, 5588.8e3, "CH4:1,O2:2"),
}
"""The von Neumann states of hydrogen–air and methane–oxygen at 1 atm and 300 K."""


def reaction_zone(mechanism, cells):
    """T, density and Y at even times from the shock to 2.5 ignition delays behind it."""
    gas = cantera.Solution(mechanism)

    def network():
        gas.TPX = SHOCKED[mechanism]
        return cantera.ReactorNet([cantera.IdealGasConstPressureReactor(gas, clone=False)])

    igniting = network()
    while SHOCKED[mechanism][0] + 400 > gas.T:
        igniting.step()
    path, states = network(), []
    for time in np.linspace(0, 2.5 * igniting.time, cells + 1)[1:]:
        path.advance(time)
        states.append(gas.TDY)
    return tuple(map(np.array, zip(*states, strict=True)))


def repeated(states, cells):
    """The states over and over, to fill `cells` cells."""
    return tuple(np.resize(values, (cells, *values.shape[1:])) for values in states)
