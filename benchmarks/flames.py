"""States of diffusion flames, as a flow solver hands them to chemistry."""

from dataclasses import dataclass

import cantera
import numpy as np
import xarray as xr
from scipy.linalg import expm

from burnfront.chemistry import Mechanism

_POINTS, _STEP, _STEPS, _KEPT = 128, 1e-5, 160, 8
_DISSIPATION = 20.0
"""The scalar dissipation rate [1/s]."""


@dataclass(frozen=True)
class Flame:
    name: str
    gas: Mechanism
    states: tuple
    """T, density and Y."""


def flames(settings):
    """Flames of 53, 10 and 100 species. The first needs the real data."""
    makers = {
        "GRI-3.0": (("gri30.yaml", "gri30"), lambda gas: counterflow(gas, settings.data)),
        "hydrogen": (("h2o2.yaml", "ohmech"), lambda gas: flamelet(gas, "H2:1,N2:1", 300)),
        "dodecane": (
            ("nDodecane_Reitz.yaml", "nDodecane_IG"),
            lambda gas: flamelet(gas, "c12h26:1,N2:9", 500),
        ),
    }
    for name, (source, make) in makers.items():
        if settings.feature in name and (settings.data or name != "GRI-3.0"):
            gas = Mechanism.load(*source)
            yield Flame(name, gas, make(gas))


def counterflow(gas, data):
    """The cells of OpenFOAM's tutorial `counterFlowFlame2D_GRI` at 0.05 s."""
    cells = xr.load_dataset(data / "flames" / "counterflow_gri.nc")
    Y = np.column_stack([cells[f"Y_{name}"] for name in gas.species])
    return cells["T"].values, cells["rho"].values, Y


def flamelet(gas, fuel, temperature):
    """T, density and Y of fuel against air at 1 atm, by mixing and reacting in turn.

    It starts at equilibrium, and several moments of its approach to a steady state are kept.
    """
    solution = gas.solution()
    streams = cantera.SolutionArray(solution)
    for composition in ("O2:1,N2:3.76", fuel):
        solution.TPX = temperature, cantera.one_atm, composition
        streams.append(solution.state)
    share = np.linspace(0, 1, _POINTS)[:, None]
    enthalpy, Y = (x[0] + share * (x[1] - x[0]) for x in (streams.h[:, None], streams.Y))
    states = cantera.SolutionArray(solution, _POINTS)
    states.HPY = enthalpy[:, 0], cantera.one_atm, Y
    states.equilibrate("HP")
    Y[1:-1] = states.Y[1:-1]
    curvature = np.diff(np.eye(_POINTS), 2, axis=0) * (_POINTS - 1) ** 2
    mixing = expm(np.pad(curvature, ((1, 1), (0, 0))) * _DISSIPATION / 2 * _STEP)
    kept = []
    for _ in range(_STEPS):
        states.HPY = enthalpy[:, 0], cantera.one_atm, np.maximum(mixing @ Y, 0)
        kept.append((states.T, states.density, states.Y))
        Y = gas.advance(*kept[-1], _STEP, "pressure", 1e-5, 1e-11).Y
    chosen = kept[:: -_STEPS // _KEPT]
    return tuple(np.concatenate(values) for values in zip(*chosen, strict=True))
