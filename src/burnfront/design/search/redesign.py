"""The smallest change that meets a model's requirements: it proposes, burn-back proves."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from burnfront.design.learning.model import DesignModel
from burnfront.design.search.evaluator import BUDGET, Evaluator, by_burn_back
from burnfront.design.search.finishing import Finalist, check, finish
from burnfront.design.search.limits import SLIVER_LIMIT, Limit, judged_high, motor_limits
from burnfront.design.search.multistart import Multistart
from burnfront.design.search.problem import Errors, Problem, Trial, level_errors
from burnfront.design.search.redesign_result import NoDesignError, Redesign
from burnfront.design.search.starts import Stored
from burnfront.design.stored import DesignSpace, DesignTable, Measurement, si_value
from burnfront.design.stored.family import Family, design_of, family_of
from burnfront.design.stored.stack import StackFamily, as_design
from burnfront.errors import InputError
from burnfront.grain import Grain, Shape
from burnfront.grain.arrays import Floats
from burnfront.motor import Motor
from burnfront.runtime.progress import task

_SCREENED, _PROPOSED = 4096, 8
"""Random designs that are put to the model, and the nearest that it passes, to be burnt back."""
_RESERVE = 0.01
"""How far under its limit σ is brought, relatively."""


def redesign(
    model: DesignModel | DesignTable,
    grain: Shape | Grain | Motor,
    fix: Iterable[str] = (),
    sliver_limit: Any = None,
    seed: int = 0,
) -> Redesign:
    """The nearest design found, inside the model's ranges, that meets the model's requirements.

    Parameters
    ----------
    model
        Gives the ranges and the requirements, and proposes starts. So does a table.
    grain
        The start: a section, a grain or a motor. All of it must pass, though only what the model
        knows is changed. A motor also keeps its own limits, or gets no further past them.
    fix
        Variables that keep their values.
    sliver_limit
        A share; by default 15 %, or the start's if that is more.
    seed
        Of the random starts.

    Raises
    ------
    NoDesignError
        If none is found. Its `nearest` is the flattest design.

    Examples
    --------
    >>> table = read_design_table("examples/design/past_stars.csv", limit=2)
    >>> found = redesign(table, read_grain("examples/design/old_star.toml"), ["outer_radius"])
    """
    space, start = _search_space(model.space, grain, [fix] if isinstance(fix, str) else list(fix))
    measure = model.requirement.measure
    limits = _limits(model, Measurement.of(grain, measure), sliver_limit)
    watched = list(dict.fromkeys(["neutrality", *(limit.figure for limit in limits)]))
    flat = [limit for limit in limits if limit.figure == "neutrality"]
    origin = space.to_unit(start)

    def change(trial: Trial) -> Floats:
        return space.to_unit(trial.design) - origin

    problem = Problem(
        [space],
        limits,
        residuals=change,
        score=lambda trial: math.hypot(*change(trial)),
        floor=1e-12,
        margins=dict.fromkeys(flat, _RESERVE),
        high=isinstance(grain, Motor),
    )
    with task("Redesigning", 1) as advance:
        evaluate = Evaluator(by_burn_back(_flatness, watched, measure, keep=False), BUDGET, advance)
        starts = _starts(model, space, start, seed)
        first = evaluate.possible(space, starts[:1], False) if space.within(start).all() else []
        best = check(evaluate, problem, first[0], 0 * start) if first else None
        if not best or best.breach:
            best = _solved(evaluate, problem, starts, BUDGET / 5 if flat else BUDGET, seed)
        if flat and best.breach:  # σ's own residuals lead into far narrower valleys than σ does
            others = [limit for limit in limits if limit not in flat]
            flattest = Problem(
                [space], others, enough=(1 - 2 * _RESERVE) * flat[0].bound, high=problem.high
            )
            best = _solved(evaluate, flattest, best.trial.design[None], BUDGET, seed)
            if not (best := check(evaluate, problem, best.trial, 0 * start)).breach:
                nearer = _solved(evaluate, problem, best.trial.design[None], BUDGET / 10, seed)
                best = best if nearer.breach else nearer
    family, design = space.family, best.trial.design
    found = Redesign(
        grain=family.make(design),
        start=grain,
        model=model,
        family=family,
        designs=(start, design),
        figures={name: best.trial.figures[name] for name in watched},
        limits=limits,
        change=problem.score(best.trial),
        burn_backs=evaluate.burn_backs,
    )
    if best.breach:
        raise NoDesignError(found)
    return found


def _flatness(found: Measurement) -> Errors:
    return level_errors(found.rated, found.figure("neutrality"))


def _solved(
    evaluate: Evaluator, problem: Problem, starts: Floats, budget: float, seed: int
) -> Finalist:
    """The best design, rounded unless that breaks a limit."""
    (space,) = problem.spaces
    search = Multistart(evaluate, problem, budget, seed)
    if not (ends := search.run({space: starts}, least=min(len(starts), 3))):
        raise InputError("no design in the model's ranges is possible; fix fewer variables.")
    exact = np.zeros(len(space.low))
    found = finish(evaluate, problem, ends[0], space.usual_steps, exact)
    if found and not found.breach:
        return found
    unrounded = min(evaluate.trials, key=replace(problem, margins={}).rank)
    either = filter(None, [found, check(evaluate, problem, unrounded, exact)])
    return min(either, key=lambda each: each.breach)


def _starts(model: Stored, space: DesignSpace, start: Floats, seed: int) -> Floats:
    """The start itself, then the nearest designs that the model thinks good."""
    if isinstance(model, DesignTable):
        columns = space.family.to_columns(start) | dict(model.valid.frame.items())
        designs = space.family.from_columns(columns).clip(space.low, space.high)
        margins = 1 - model.valid.ratio
    else:
        designs = space.from_unit(np.random.default_rng(seed).random((_SCREENED, space.dimensions)))
        margins = model.margin(space.family.to_columns(designs))
    distances = np.linalg.norm(space.to_unit(designs) - space.to_unit(start), axis=1)
    order = np.lexsort([distances, -np.minimum(margins, 0)])
    return np.vstack([start.clip(space.low, space.high), designs[order[:_PROPOSED]]])


def _limits(model: Stored, start: Measurement, slivers: Any) -> list[Limit]:
    slivers = max(SLIVER_LIMIT, start.sliver_fraction) if slivers is None else slivers
    if not 0 <= (slivers := si_value(slivers, "share")) <= 1:
        raise InputError(f"the sliver limit ({slivers:g}) must be a share from 0 to 1.")
    limits = [Limit("sliver_fraction", "max", slivers)]
    if isinstance(model, DesignTable) or model.neutrality:
        limits.append(Limit("neutrality", "max", model.requirement.limit))
    # A model of grains knows the area of one, not of the stack.
    count = 1 if isinstance(model.space.family, StackFamily) else len(start.parts)
    for part in model.wanted if isinstance(model, DesignModel) else ():
        for side, end in zip(("min", "max"), part.bands.ends, strict=True):
            if math.isfinite(end):
                scale = count if part.bands.figure == "mean_area" else 1
                limits.append(Limit(part.bands.figure, side, scale * end))
    limited = {(limit.figure, limit.side) for limit in limits}
    for limit in map(judged_high, motor_limits(start.firing.motor)) if start.firing else ():
        if (limit.figure, limit.side) not in limited:
            value = start.figure(limit.figure)
            limits.append(replace(limit, bound=value) if limit.excess(value) > 0 else limit)
    return limits


def _search_space(
    known: DesignSpace, subject: Shape | Grain | Motor, fix: list[str]
) -> tuple[DesignSpace, Floats]:
    """A model's ranges, with the start's values for the variables that are fixed or unknown."""
    learnt = known.family
    family: Family
    if isinstance(subject, Motor):
        family, start = as_design(subject, with_aft=bool(getattr(learnt, "aft", None)))
        fix = [*fix, "segments"] if subject.own_propellants else fix
    else:
        family, start = family_of(subject), design_of(subject)
    is_alike = learnt.shape is family.shape and learnt.inhibited in (None, family.inhibited)
    if not is_alike or not set(learnt.names) <= set(family.names):
        raise InputError(f"the model knows {learnt}, not {family}.")
    ranges = {name: (value, value) for name, value in zip(family.names, start, strict=True)}
    wide = DesignSpace.of(family, ranges | {v.name: (a, b) for v, a, b in known.ranges()})
    space = wide.fixing(fix, start)
    if (is_unseen := ~wide.within(start) & ~space.free).any():
        variable, low, high = wide.ranges()[is_unseen.argmax()]
        seen = variable.show(low) + (f" to {variable.show(high)}" if low < high else " only")
        raise InputError(
            f"{variable.name} is {variable.show(start[is_unseen.argmax()])}, but the model knows "
            f"{seen}; train one on ranges that include it."
        )
    if not space.dimensions:
        raise InputError("every variable is fixed; leave at least one free to change.")
    return space, start
