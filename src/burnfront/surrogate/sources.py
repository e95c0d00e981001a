"""The states that a surrogate is trained or checked on: a user's runs, or ones made for it."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.mixture import Mixture
from burnfront.chemistry.stiff_step import SOLVER_RTOL
from burnfront.chemistry.thermo import Hold
from burnfront.detonation import Run, load_case, simulate
from burnfront.errors import BurnfrontWarning, InputError, argument
from burnfront.fields import runs_of
from burnfront.fields.layout import axes_of, cell_size, path_of, times_of
from burnfront.runtime.progress import task, track
from burnfront.surrogate.conditions import Conditions
from burnfront.surrogate.flames import Flames, diffusion_flames, premixed_flames
from burnfront.surrogate.jobs import Job, SettledJob, Span
from burnfront.surrogate.scope import COLD
from burnfront.surrogate.states import fingerprint, read_states, split, state_of, states_after
from burnfront.surrogate.survey import fresh_gas

Data = xr.Dataset | Sequence[xr.Dataset] | Conditions

IGNITION_RISE = 400.0
"""A reactor has ignited once it is this much hotter [K]."""
_LONGEST_STEP = 1e-5
"""By default [s]. Solvers that resolve a flow seldom take longer ones, however slowly it burns."""
_WAVES, _FLAMES, _MIXTURES = 8, 32, 500
_TEST_SHARE = 0.25
_EVEN_PRESSURE = 1.25
"""Data whose pressure varies by less than this factor come from a solver that holds it."""


@dataclass(frozen=True)
class Source:
    job: SettledJob
    runs: Sequence[xr.Dataset]
    states: Floats
    fresh: Floats
    """States of the unburnt gas."""
    origin: dict[str, Any]
    flames: Sequence[Flames] = ()
    """Those that made the states."""


def gather(data: Data, gas: Mechanism, job: Job, seed: int, is_test: bool = False) -> Source:
    """For a test, fewer flames or waves are made, and all of their cells count alike."""
    if isinstance(data, Conditions):
        make = _from_flames if data.purpose == "flame" else _from_waves
        return make(data, gas, job, np.random.default_rng(seed), is_test)
    runs = runs_of(data)
    states = read_states(runs, gas, seed)
    found = gas.properties(*split(states))
    is_even = found.pressure.max() < _EVEN_PRESSURE * found.pressure.min()
    hold: Hold = job.hold or ("pressure" if is_even else "volume")
    steps = job.steps or _steps_of(runs, None if is_even else found.sound_speed.max())
    if not steps and job.target == "step":
        raise InputError(
            f"{path_of(runs[0])} does not say what steps its solver takes; give their range with "
            f"{argument('steps', flag='--dt')}."
        )
    origin = {
        "data": [Path(path_of(data)).name for data in runs],
        "digests": list(map(fingerprint, runs)),
    }
    settled = SettledJob(job.target, hold, steps or SettledJob.steps)
    return Source(settled, runs, states, fresh_gas(states), origin)


def _steps_of(runs: Sequence[xr.Dataset], sound_speed: float | None) -> Span | None:
    """A range around the steps that the runs record, or else that sound allows on their grids."""
    steps = []
    for data in runs:
        counts, times = np.atleast_1d(data.attrs.get("solver_steps", ())), times_of(data)
        if isinstance(step := data.attrs.get("time_step"), float) and 0 < step < 0.5:
            steps.append(step)
        elif times is not None and len(counts) == len(times) > 1 and counts.dtype.kind in "iu":
            steps.append(np.ptp(times) / max(np.ptp(counts), 1))
        elif sound_speed and (size := cell_size(data)) and axes_of(data):
            # At a Courant number of 0.7, in gas that moves as fast as its sound.
            steps.append(0.35 * size ** (1 / len(axes_of(data))) / sound_speed)
    return _rounded(min(steps) / 25, 2 * max(steps)) if steps else None


def _rounded(shortest: float, longest: float) -> Span:
    return float(f"{shortest:.1g}"), float(f"{longest:.1g}")


def planar_wave(fresh: Mixture, chemistry: Any = None, **settings: Any) -> Run:
    pairs = zip(fresh.mechanism.species, fresh.X.tolist(), strict=True)
    moles = ",".join(f"{name}:{x!r}" for name, x in pairs if x)
    gas = {"mixture": moles, "pressure": fresh.pressure, "temperature": fresh.temperature}
    with warnings.catch_warnings(action="ignore", category=BurnfrontWarning):
        return simulate(load_case("planar", **gas, **settings), fresh.mechanism, chemistry)


def _from_waves(
    conditions: Conditions, gas: Mechanism, job: Job, random: np.random.Generator, is_test: bool
) -> Source:
    share = _TEST_SHARE if is_test else 1
    grid = {"length": "25 induction lengths", "resolution": 10, "steps": 500, "snapshots": 40}
    waves = [
        planar_wave(mixture, overdrive=random.uniform(1, 1.5), **grid)
        for mixture in track(conditions.spread(gas, round(share * _WAVES), random), "Making waves")
    ]
    taken = [np.median(np.diff(wave.time)) for wave in waves]
    steps = job.steps or _rounded(min(taken) / 8, 3 * max(taken))
    runs = [wave.snapshots for wave in waves]
    fresh = np.array(list(map(state_of, conditions.spread(gas, _MIXTURES, random))))
    settled = SettledJob(job.target, job.hold or "volume", steps)
    return Source(settled, runs, read_states(runs, gas), fresh, {"conditions": asdict(conditions)})


def flame_gas(mixtures: Sequence[Mixture]) -> Floats:
    """Their states, cooled where needed: no flame can settle in gas that ignites by itself."""
    states = np.array(list(map(state_of, mixtures)))
    cooling = np.minimum(COLD / states[:, 0], 1)
    states[:, 0] *= cooling
    states[:, 1] /= cooling
    return states


def _ignitions(gas: Mechanism, fresh: Floats) -> tuple[Floats, float]:
    """States at even times through ignitions at constant pressure, and the median delay [s].

    Gas that does not ignite within a second is left out.
    """

    def path(states: Floats, steps: Iterable[Floats | float]) -> Floats:
        visited = [states]
        for dt in steps:
            step = gas.advance(*split(visited[-1]), dt, "pressure", SOLVER_RTOL, 1e-14)
            visited.append(states_after(step))
        return np.stack(visited, axis=1)

    times = np.geomspace(1e-8, 1, 80)
    lit = path(fresh, np.diff(times, prepend=0))[:, 1:, 0] > fresh[:, :1] + IGNITION_RISE
    delays, fresh = times[lit.argmax(axis=1)][lit[:, -1]], fresh[lit[:, -1]]
    if not len(delays):
        return fresh, 0.0
    return np.concatenate(path(fresh, [delays / 100] * 130)), float(np.median(delays))


def _from_flames(
    conditions: Conditions, gas: Mechanism, job: Job, random: np.random.Generator, is_test: bool
) -> Source:
    share = _TEST_SHARE if is_test else 1
    is_hot = conditions.temperature[1] > COLD
    mixtures = conditions.spread(gas, round(share * _FLAMES / (2 if is_hot else 1)), random)
    fresh = np.array(list(map(state_of, conditions.spread(gas, _MIXTURES, random))))
    balanced = [conditions.mixture(gas, 1, one.temperature, one.pressure) for one in mixtures[::3]]
    fuel, oxidiser = (
        Mixture.of(gas, own).state.Y for own in (conditions.fuel, conditions.oxidiser)
    )
    with task("Making flames", 4) as advance:
        # Solvers differ: OpenFOAM's takes Lewis numbers of one, and Pele's their real values.
        powers = random.uniform(-0.5, 1.6, len(mixtures)).clip(0, 1.1)
        premixed = premixed_flames(gas, flame_gas(mixtures), powers)
        advance(2)
        powers = np.linspace(0, 1, len(balanced))
        with warnings.catch_warnings(action="ignore", category=BurnfrontWarning):  # said above
            stoichiometric = premixed_flames(gas, flame_gas(balanced), powers)
        flames = [premixed, diffusion_flames(stoichiometric, fuel, oxidiser, random)]
        advance(1)
        igniting, delay = fresh[:0], 0.0
        if is_hot:
            igniting, delay = _ignitions(gas, fresh[: round(share * len(fresh))])
        longest = 10.0 ** round(math.log10(max(np.median(premixed.time_scale), delay) / 20))
        longest = min(longest, _LONGEST_STEP)
        # With steps of `longest` itself, a learned flame in cold gas is several per cent off.
        shares = (0.01, 1) if is_hot else (0.03, 0.3)
        steps = job.steps or _rounded(shares[0] * longest, shares[1] * longest)
        settled = SettledJob(job.target, job.hold or "pressure", steps)
        if is_test:
            burning = [own.snapshots(settled.usual_step, 40) for own in flames]
        else:
            burning = [own.visited(gas, steps, 20, random) for own in flames]
    states = np.concatenate([igniting, *burning])
    T, rho, Y = split(states)
    fields = {"T": T, "rho": rho}
    fields |= {f"Y_{name}": values for name, values in zip(gas.species, Y.T, strict=True)}
    data = xr.Dataset({name: ("cell", values) for name, values in fields.items()})
    return Source(settled, [data], states, fresh, {"conditions": asdict(conditions)}, flames)
