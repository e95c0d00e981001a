"""From snapshots to a surrogate: widen the data, label it exactly, and fit each regime."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xarray as xr
from threadpoolctl import threadpool_limits

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.errors import InputError, SolverError
from burnfront.fields.layout import path_of
from burnfront.regimes import RegimeMap
from burnfront.runtime.progress import task
from burnfront.surrogate.inference.networks import HIDDEN_LAYERS, MOST_WIDTH
from burnfront.surrogate.inference.routing import Routing
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.scope import Job
from burnfront.surrogate.states import digest_of, read_states
from burnfront.surrogate.survey import fresh_gas, scope_of, without_fringe
from burnfront.surrogate.training.examples import Examples, Labeller
from burnfront.surrogate.training.trainer import School
from burnfront.surrogate.training.widening import Widening

MOST_STEPS, MOST_EXAMPLES = 10_000_000, 20_000_000
MOST_FRACTIONS = 200_000_000
"""Examples times species. Training takes about 100 bytes for each."""
_ROLL_OUTS = (0.25, 0.5, 0.75)
"""The shares of its training after which a step surrogate's own states join the examples."""


@dataclass(frozen=True)
class Effort:
    """How much training to do. What is left open gets a default that suits the mechanism."""

    steps: int | None = None
    """Of the optimiser, for each regime. The global network gets their sum."""
    examples: int | None = None
    width: int | None = None
    """Of each of the three hidden layers."""
    baseline: bool = True
    """Whether to train the global network too, for comparison."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("steps", self.steps, 200, MOST_STEPS),
            ("examples", self.examples, 2000, MOST_EXAMPLES),
            ("width", self.width, 4, MOST_WIDTH),
        ):
            if value is not None and not least <= value <= most:
                raise InputError(f"{name} is {value}; give {least:,} to {most:,}.")


@contextmanager
def _explaining_failures() -> Iterator[None]:
    try:
        yield
    except SolverError as error:
        raise SolverError(
            "exact chemistry failed on one of the states that widen the data; some are hotter than "
            "the data, and the mechanism's fits must hold there. Try another --seed, or leave "
            f"out the hottest snapshots. It was {str(error).partition(':')[0]}."
        ) from error


@_explaining_failures()
def train(
    runs: Sequence[xr.Dataset],
    gas: Mechanism,
    regimes: RegimeMap | None,
    job: Job,
    effort: Effort | None = None,
) -> Surrogate:
    """A network for each regime; with no regimes, one global network."""
    effort = effort or Effort()
    if (effort.examples or 0) > (most := MOST_FRACTIONS // len(gas.species)):
        raise InputError(
            f"examples is {effort.examples:,}; with {len(gas.species)} species, the limit is "
            f"{most:,}."
        )
    routing, random = Routing.of(regimes, gas), np.random.default_rng(effort.seed)
    states = read_states(runs, gas, effort.seed)
    fresh = fresh_gas(states)
    scope = scope_of(gas, job, states, fresh)
    labeller = Labeller(gas, scope, routing)
    is_small = len(scope.changing) <= 16
    steps = effort.steps or 20_000
    count = effort.examples or (2_000_000 if is_small else 600_000)
    widths = [effort.width or (64 if is_small else 96)] * HIDDEN_LAYERS + [len(scope.changing)]
    widening = Widening(gas, job, _balanced(states, labeller, count // 2, random), fresh, random)

    def labelled(states: Floats) -> Examples:
        nearby = widening.perturbed(states, strongest=0.3)
        return labeller.examples(states, widening.steps(len(states)), nearby)

    with task("Widening and labelling the data", 4) as advance:
        paths = widening.paths(count // 2)
        advance(1)
        examples = labelled(widening.around(paths))
        advance(2)
        examples += labelled(widening.around(widening.hot))
    scales = _scales(examples, job)
    maps = [regimes, None] if regimes and effort.baseline else [regimes]
    school = School.start(examples, scope, scales, maps, widths, steps, random)
    origin = {
        "data": [Path(path_of(data)).name for data in runs],
        "digests": list(map(digest_of, runs)),
        "cells": len(states),
        "steps": steps,
        "seed": effort.seed,
    }
    with threadpool_limits(1), task("Training", 1) as advance:
        for share in _ROLL_OUTS if job.target == "step" else ():
            school = school.trained(examples, share, advance)
            for networks in school.networks(examples):
                pupil = Surrogate(gas, scope, scales, networks)
                visits = count // 8 // len(maps)
                examples += labelled(widening.visited(pupil.advance, paths, visits))
        school = school.trained(examples, 1, advance)
    local, *baseline = school.networks(examples)
    origin["examples"] = len(examples.inputs)
    scope = without_fringe(scope, gas, states)
    return Surrogate(gas, scope, scales, local, next(iter(baseline), None), origin)


def _balanced(
    states: Floats, labeller: Labeller, count: int, random: np.random.Generator
) -> Floats:
    """Hot states, drawn equally from every regime that has some: the front is a thin one."""
    regimes = labeller.regimes_of(states)
    hot = np.flatnonzero(regimes >= 0)
    weights = 1 / np.maximum(np.bincount(regimes[hot]), 100)[regimes[hot]]
    return states[random.choice(hot, count, p=weights / weights.sum())]


def _scales(examples: Examples, job: Job) -> tuple[float, ...]:
    """Rates are judged by their largest errors; a step's small changes add up to an ignition."""
    sizes = np.abs(examples.changes[:: 1 + len(examples.changes) // 100_000])
    typical = np.quantile(sizes, 0.8 if job.target == "rates" else 0.5, axis=0)
    least = 1e-12 * typical.max() + 1e-30 if job.target == "rates" else 3e-3
    return tuple(float(f"{max(size, least):.2g}") for size in typical)
