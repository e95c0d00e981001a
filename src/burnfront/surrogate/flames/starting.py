"""Flames that have settled under exact chemistry, on grids that suit them."""

from dataclasses import replace

import numpy as np

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.errors import InputError
from burnfront.surrogate.flames.solver import CELLS, FRONT, Flames
from burnfront.surrogate.flames.transport import Transport
from burnfront.surrogate.states import split

_RESOLUTION = 6
"""Cells to a premixed flame's thermal thickness."""
_STEPS_ACROSS = 60
"""Steps in which a settling flame moves by that thickness."""
_SETTLING_STEPS = 300
_LEAST_RISE, _SLOWEST = 300.0, 0.1
"""Gas that gains less [K], or whose flame's time scale is longer [s], counts as not flammable."""


def _burnt(gas: Mechanism, fresh: Floats) -> Floats:
    solution, states = gas.solution(), []
    for state in fresh:
        solution.TDY = *state[:2], state[2:]
        solution.equilibrate("HP")
        states.append(np.hstack(solution.TDY))
    return np.array(states)


def premixed_flames(gas: Mechanism, fresh: Floats, lewis_power: Floats | float = 1.0) -> Flames:
    """A freely propagating flame in each of the `fresh` states.

    The Lewis numbers are raised to `lewis_power`, so that 0 makes them one, as in OpenFOAM.
    """
    burnt = _burnt(gas, fresh)
    rise = burnt[:, 0] - fresh[:, 0]
    if rise.min() < _LEAST_RISE:
        raise _not_flammable(gas, fresh[rise.argmin()])
    transport = Transport.of(gas, fresh, burnt)
    transport = replace(transport, lewis=transport.lewis ** np.reshape(lewis_power, (-1, 1)))
    progress = np.exp((FRONT - 3 - np.arange(CELLS)) / _RESOLUTION).clip(max=1)[:, None]
    progress[-1] = 0
    states = fresh[:, None] + progress * (burnt - fresh)[:, None]
    T, Y = states[..., 0].copy(), states[..., 2:].copy()
    pressure = gas.properties(*split(fresh)).pressure
    times, passed = np.full(len(fresh), 1e-4), np.zeros(len(fresh))
    flames = Flames(gas, transport, pressure, np.ones_like(T), T, Y, rise, times, passed)
    # The flame's speed is unknown, so its scales are adjusted until it moves as planned.
    for _ in range(_SETTLING_STEPS):
        flames.mass[:] = (np.sqrt(transport.diffusivity * times) / _RESOLUTION)[:, None]
        flames.diffuse(times / _STEPS_ACROSS)
        cells_burnt = flames.burn(gas, times / _STEPS_ACROSS)[0].sum(axis=1) / rise
        times *= (_RESOLUTION / _STEPS_ACROSS / (cells_burnt + 1e-9)).clip(0.2, 5) ** 0.05
        if times.max() > _SLOWEST:
            raise _not_flammable(gas, fresh[times.argmax()])
    return flames


def _not_flammable(gas: Mechanism, state: Floats) -> InputError:
    present = zip(gas.species, state[2:], strict=True)
    parts = ", ".join(f"{name} {share:.1%}" for name, share in present if share > 1e-4)
    return InputError(f"no flame travels in {parts} by mass at {state[0]:.0f} K; burn richer gas.")


def diffusion_flames(
    premixed: Flames, fuel: Floats, oxidiser: Floats, random: np.random.Generator
) -> Flames:
    """Flames between streams of these mass fractions, mixed from gently to near extinction.

    Each takes its temperature, pressure and scales from a stoichiometric `premixed` flame.
    """
    count, span = len(premixed.T), fuel - oxidiser
    stoichiometric = ((premixed.Y[:, -1] - oxidiser) @ span / (span @ span))[:, None]
    widths = np.geomspace(20, 1, CELLS)  # finest at the oxidiser, where flames in air lie
    mixture_fraction = np.append(np.cumsum(widths[:0:-1])[::-1] / widths[1:].sum(), 0)
    lean, rich = mixture_fraction / stoichiometric, (1 - mixture_fraction) / (1 - stoichiometric)
    progress = np.minimum(lean, rich)
    T = premixed.T[:, -1:] + progress * (premixed.T[:, :1] - premixed.T[:, -1:])
    Y = oxidiser + mixture_fraction[:, None] * span
    Y = (Y + progress[..., None] * (premixed.Y[:, :1] - premixed.Y[:, -1:])).clip(0)
    # A flame goes out once its lean side is about as thin as a premixed flame.
    lean_side = _RESOLUTION * premixed.mass[:, :1] * np.exp(random.uniform(0.7, 2.7, (count, 1)))
    mass = lean_side / stoichiometric * widths / widths.sum()
    flames = replace(premixed, mass=mass, T=T, Y=Y / Y.sum(axis=2, keepdims=True), rise=None)
    for _ in range(_SETTLING_STEPS // 2):
        flames.diffuse(flames.time_scale / 15)
        flames.burn(flames.gas, flames.time_scale / 15)
    return flames
