"""Whether a surrogate that was trained `--for flame` pays, at random points of its conditions.

python -m benchmarks.surrogate_steps MODEL [STEP ...]

Cold gas burns in flames, and gas above 600 K ignites by itself. Steps are in seconds; by default,
there are three over the model's range. A model with a baseline has its global network tried too.
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.harness import duration
from burnfront.chemistry.stiff_step import SOLVER_ATOL, SOLVER_RTOL
from burnfront.surrogate import Conditions, Surrogate
from burnfront.surrogate.checking.flame_trial import burn
from burnfront.surrogate.checking.timing import time_chemistry
from burnfront.surrogate.export.library import build_library
from burnfront.surrogate.scope import COLD
from burnfront.surrogate.sources import IGNITION_RISE, gather
from burnfront.surrogate.states import split, state_of, states_after

FLAMES, REACTORS = 5, 100


def mixtures(gas, conditions, count):
    random = np.random.default_rng(0)
    ranges = conditions.phi, conditions.temperature, conditions.pressure
    points = np.column_stack([random.uniform(*ends, count) for ends in ranges])
    return [conditions.mixture(gas, *point) for point in points.tolist()]


def ignitions(chemistry, fresh, dt, rtol=SOLVER_RTOL, atol=SOLVER_ATOL):
    """Each reactor's delay [s], and a sample of the states on the way."""
    random, sample = np.random.default_rng(0), []
    states, waiting, delays, steps = fresh, np.arange(len(fresh)), np.zeros(len(fresh)), 0
    while len(waiting):
        sample.append(states[random.random(len(states)) < 2e5 * dt])
        ended = states_after(chemistry.advance(*split(states), dt, "pressure", rtol, atol))
        goal, before, after = fresh[waiting, 0] + IGNITION_RISE, states[:, 0], ended[:, 0]
        lit = after > goal
        delays[waiting[lit]] = dt * (steps + (goal - before)[lit] / (after - before)[lit])
        states, waiting, steps = ended[~lit], waiting[~lit], steps + 1
    return delays, np.concatenate(sample)


def in_reactors(models, conditions, dt):
    """For each model, what it gets wrong, its states, and the states of exact chemistry."""
    gas = models[0].mechanism
    fresh = np.array(list(map(state_of, mixtures(gas, conditions, REACTORS))))
    exact = ignitions(gas, fresh, dt, 1e-6, 1e-14)[0]
    # A model's small errors make transients, which would slow the exact step and flatter the model.
    smooth = ignitions(gas, fresh, dt)[1]
    for model in models:
        delays, states = ignitions(model, fresh, dt)
        yield f"{REACTORS} delays within {np.abs(delays / exact - 1).max():.2%}", states, smooth


def in_flames(models, conditions, dt):
    gas, job = models[0].mechanism, models[0].scope.job
    states = gather(conditions, gas, replace(job, steps=(dt, dt)), 1000, is_test=True).states
    for model in models:
        tried = conditions.across(gas) + mixtures(gas, conditions, FLAMES)
        yield burn(model, tried, dt).finding.text, states, states


def main(path, *steps):
    local = Surrogate.load(path)
    conditions = Conditions(**local.origin["conditions"])
    named = {"local": local} | ({"global": local.as_global()} if local.baseline else {})
    libraries = list(map(build_library, named.values()))
    trial = in_reactors if conditions.temperature[0] > COLD else in_flames
    for dt in list(map(float, steps)) or np.geomspace(*local.scope.job.steps, 3).tolist():
        models = [replace(model) for model in named.values()]
        rows = zip(named, models, libraries, trial(models, conditions, dt), strict=True)
        for name, model, library, (errors, states, exact_states) in rows:
            times = time_chemistry(model, library, states, dt)
            if exact_states is not states:
                peer = time_chemistry(model, library, exact_states, dt)
                times = replace(times, exact=peer.exact, exact_in_c=peer.exact_in_c)
            print(
                f"{duration(dt)}, {name}: {errors}; "
                f"{model.falls_back(*split(states), dt).mean():.1%} fall back; a cell takes "
                f"{duration(times.exact_in_c)} exactly, and with the model "
                f"{duration(times.surrogate)} in Python ({times.exact / times.surrogate:.1f}×) and "
                f"{duration(times.surrogate_in_c)} in C ({times.speed_up:.1f}×)",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
