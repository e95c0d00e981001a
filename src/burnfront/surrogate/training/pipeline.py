"""From snapshots to a surrogate: widen the data, label it exactly, and fit each regime."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from burnfront.chemistry import Mechanism
from burnfront.chemistry.drivers import Floats
from burnfront.chemistry.files import require_reactions
from burnfront.errors import InputError, SolverError, argument
from burnfront.regimes import RegimeMap, fit_regimes
from burnfront.runtime.progress import task, track
from burnfront.surrogate.conditions import Conditions
from burnfront.surrogate.inference.features import feature_counts
from burnfront.surrogate.inference.kernels import Bytes
from burnfront.surrogate.inference.networks import MOST_WIDTH
from burnfront.surrogate.inference.routing import Routing
from burnfront.surrogate.jobs import Job
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.scope import Scope
from burnfront.surrogate.sources import Data, gather
from burnfront.surrogate.survey import scope_of
from burnfront.surrogate.training.calibration import Unseen
from burnfront.surrogate.training.examples import Examples, Labeller
from burnfront.surrogate.training.trainer import Trainer
from burnfront.surrogate.training.widening import Widening

MOST_STEPS, MOST_EXAMPLES = 10_000_000, 20_000_000
MOST_FRACTIONS = 200_000_000
"""Examples times species. Training takes about 100 bytes for each."""
_FEW_SPECIES = 16
_ROLL_OUTS = (0.25, 0.5, 0.75)
"""The shares of its training after which a step surrogate's own states join the examples."""


@dataclass(frozen=True)
class Effort:
    """How much training to do. What is left open gets a default that suits the mechanism.

    Parameters
    ----------
    steps
        Of the optimiser, for each regime. The global network gets their sum.
    examples
        States to label with exact chemistry.
    width
        Of each of the three hidden layers.
    baseline
        Whether to train one global network too, for comparison; by default, with data.
    seed
        Of every random choice.

    Examples
    --------
    >>> quick = Effort(steps=2000, examples=100_000, baseline=False)
    """

    steps: int | None = None
    examples: int | None = None
    width: int | None = None
    baseline: bool | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("steps", self.steps, 200, MOST_STEPS),
            ("examples", self.examples, 2000, MOST_EXAMPLES),
            ("width", self.width, 4, MOST_WIDTH),
        ):
            if value is not None and not least <= value <= most:
                raise InputError(f"{argument(name)} is {value}; give {least:,} to {most:,}.")


@contextmanager
def _explaining_failures() -> Iterator[None]:
    try:
        yield
    except SolverError as error:
        raise SolverError(
            "exact chemistry failed on one of the states that widen the data; some are hotter than "
            "the data, and the mechanism's fits must hold there. Try another "
            f"{argument('seed')}, or leave out the hottest snapshots. It was "
            f"{str(error).partition(':')[0]}."
        ) from error


@_explaining_failures()
def train(
    runs: Data,
    gas: Mechanism,
    regimes: RegimeMap | Literal["fit"] | None = "fit",
    job: Job | None = None,
    effort: Effort | None = None,
) -> Surrogate:
    """A network for each regime.

    Parameters
    ----------
    runs
        One data set from `open_fields`, or several; or, with no data, `Conditions`.
    gas
        The mechanism, whose exact chemistry labels the examples.
    regimes
        From `fit_regimes`, on T, p, density and mass fractions only. By default six are fitted, and
        None gives one global network.
    job
        What the networks stand in for.
    effort
        How much training to do.

    Examples
    --------
    >>> model = train(open_fields("injector.nc"), Mechanism.load("h2o2.yaml"))
    >>> model = train(Conditions("flame", "CH4"), Mechanism.load("gri30.yaml"))
    """
    effort = effort or Effort()
    require_reactions(gas.name, gas.kinetics)
    if (effort.examples or 0) > (most := MOST_FRACTIONS // len(gas.species)):
        raise InputError(
            f"{argument('examples')} is {effort.examples:,}; with {len(gas.species)} species, "
            f"the limit is {most:,}."
        )
    if isinstance(regimes, RegimeMap):
        Routing.of(regimes, gas)  # refuses a misfit before the work
    source, random = (
        gather(runs, gas, job or Job(), effort.seed),
        np.random.default_rng(effort.seed),
    )
    job, states = source.job, source.states
    scope = scope_of(gas, job, states, source.fresh)
    if isinstance(regimes, str):
        features = ["T", *(f"Y_{gas.species[k]}" for k in scope.watched)]
        regimes = fit_regimes(source.runs, 6, features if source.flames else None, effort.seed)
    labeller = Labeller(gas, scope, Routing.of(regimes, gas))
    is_small = len(scope.changing) <= _FEW_SPECIES
    steps = effort.steps or (20_000 if is_small else 30_000)
    count = effort.examples or (1_000_000 if is_small else 600_000)
    routed = labeller.regimes_of(states)
    sizes = np.bincount(routed[routed >= 0], minlength=len(regimes.names) if regimes else 1)
    widths = [effort.width or _width(scope, size / sizes.sum()) for size in sizes]
    hot = _balanced(states, routed, min(count // 2, 500_000), random)
    widening = Widening(gas, job, hot, source.fresh, source.flames, random)
    spread = labeller.spread(hot[:20_000])

    def labelled(states: Floats) -> Examples:
        nearby = widening.perturbed(states, strongest=0.3)
        return labeller.examples(states, widening.steps(len(states)), nearby, spread)

    with task("Widening the data"):
        parts, paths = widening.drawn(count)
    examples = reduce(add, (labelled(part) for part in track(parts, "Labelling")))
    scales = (1.0,) * len(scope.changing)
    if job.target == "rates":
        scales = _rate_scales(examples)
        examples = examples.compressed(scales)
    wants_baseline = (
        not isinstance(runs, Conditions) if effort.baseline is None else effort.baseline
    )
    has_baseline, guarded = bool(regimes and wants_baseline), feature_counts(scope)[0]
    trainer = Trainer(examples, widths, steps, has_baseline, random)

    def surrogate(regimes: RegimeMap | None) -> Surrogate:
        networks = trainer.networks(examples, guarded, regimes)
        return Surrogate(gas, scope, scales, networks, audited=False)

    def unseen(model: Surrogate, count: int, *more: Floats) -> Unseen:
        """New states, some of which lie further out than the examples."""
        states = np.concatenate([*widening.drawn(count)[0], *more])
        states[::2] = widening.perturbed(states[::2], 0.5 if source.flames else 1)
        return Unseen(model, states, widening.steps(len(states)))

    with threadpool_limits(1), task("Training", 1) as advance:
        for share in _ROLL_OUTS if job.target == "step" else ():
            trainer.train(examples, share, advance)
            so_far = surrogate(regimes)
            leaks = unseen(so_far, count // 6).leaks(so_far, count // 12, random)
            # Its estimates are set aside, so that it goes where its errors take it.
            so_far = replace(so_far, networks=so_far.networks.stricter(-10))
            visited = widening.visited(so_far, paths, count // 8)
            examples += labelled(np.concatenate([visited, widening.perturbed(leaks, 0.3)]))
        trainer.train(examples, 1, advance)
    models = [surrogate(regimes), surrogate(None)] if has_baseline else [surrogate(regimes)]
    networks = [model.networks for model in models]
    if job.target == "step":
        with task("Calibrating the guard"):
            new = unseen(models[0], count // 6, widening.visited(models[0], paths, count // 32))
            networks = list(map(new.calibrated, models))
    counts = {"cells": len(states), "examples": len(examples.inputs)}
    origin = source.origin | counts | {"steps": steps, "seed": effort.seed}
    baseline = networks[1] if has_baseline else None
    return Surrogate(gas, scope, scales, networks[0], baseline, origin)


def _width(scope: Scope, share: float) -> int:
    """Of the network for a regime with this share of the cells.

    A small mechanism's exact step is cheap, so only narrow networks beat it. But its thin fronts
    are the hardest to learn, and can have wide ones at little cost.
    """
    if not scope.corrects or len(scope.changing) > 64:
        return 64
    if len(scope.changing) > _FEW_SPECIES:
        return 48
    return 64 if share < 0.05 else 20


def _balanced(states: Floats, regimes: Bytes, count: int, random: np.random.Generator) -> Floats:
    """Hot states, drawn equally from every regime that has some: the front is a thin one."""
    hot = np.flatnonzero(regimes >= 0)
    weights = 1 / np.maximum(np.bincount(regimes[hot]), 100)[regimes[hot]]
    return states[random.choice(hot, count, p=weights / weights.sum())]


def _rate_scales(examples: Examples) -> tuple[float, ...]:
    """Rates are judged by their largest errors."""
    sizes = np.abs(examples.outputs[:: 1 + len(examples.outputs) // 100_000])
    typical = np.quantile(sizes, 0.8, axis=0)
    return tuple(float(f"{size:.2g}") for size in typical.clip(1e-12 * typical.max() + 1e-30))
