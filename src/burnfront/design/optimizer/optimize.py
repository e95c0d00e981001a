"""From a brief to designs, their trade-offs and, if there are none, the reason."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from burnfront.design.optimizer.brief import Brief
from burnfront.design.optimizer.candidates import broken_demands, candidate
from burnfront.design.optimizer.descent import Descent
from burnfront.design.optimizer.evaluator import Evaluator
from burnfront.design.optimizer.exploration import Exploration, distinct
from burnfront.design.optimizer.limits import AIMS, Limit
from burnfront.design.optimizer.results import Blocker, Optimization
from burnfront.design.optimizer.stored import Stored, proposals
from burnfront.design.optimizer.trial import Trial
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.runtime.progress import task

BUDGET = 4500
"""Burn-backs of prisms that a search of unit effort may spend before it rounds its designs."""
_SPARE_ENDS = 2
_TRADE_LEVELS = np.array([0.15, 0.35, 0.6, 0.85])
_RELAXED_SHARE, _BISECTIONS = 0.15, 5


def optimize(
    brief: Brief, stored: Sequence[Stored] = (), *, keep: bool = False, seed: int = 0
) -> Optimization:
    """Search for grains that meet a brief, starting from `stored` tables and curve models.

    With `keep`, the result holds every design that was burnt back. Progress goes to
    `runtime.progress`, whose display may raise to cancel the search.
    """
    starts = {space: proposals(brief, space, stored, seed) for space in brief.spaces}
    if stored and not any(map(len, starts.values())):
        message = "the stored designs have no shape or range in common with the brief."
        warnings.warn(message, BurnfrontWarning, stacklevel=2)
    budget, limits = BUDGET * brief.effort, brief.all_limits
    with task("Searching", 1) as advance:
        evaluator = Evaluator(brief, keep, advance, budget)
        ends = Exploration(evaluator, limits, budget, seed).run(starts)
        finished = _finished(evaluator, limits, ends)
        if not finished:
            why = (
                evaluator.refusals.most_common(1)[0][0]
                if evaluator.refusals
                else "none can be rounded."
            )
            raise InputError(f"no design in these ranges is possible; for example, {why}")
        good = _varied(brief, [t for t in finished if not broken_demands(brief, t)], brief.designs)
        good.sort(key=lambda trial: trial.misfit)
        nearest = None if good else candidate(evaluator, finished[0], sensitivity=True)
        return Optimization(
            brief,
            designs=tuple(candidate(evaluator, trial, sensitivity=True) for trial in good),
            nearest=nearest,
            blockers=() if good else tuple(_blockers(evaluator, finished[0], budget, seed)),
            trade_offs={
                aim: tuple(
                    candidate(evaluator, trial) for trial in _trade_off(evaluator, aim, finished[0])
                )
                for aim in brief.aims
                if not finished[0].breach(limits)
            },
            burn_backs=evaluator.burn_backs,
            tables=evaluator.tables(),
        )


def _varied(brief: Brief, ranked: Sequence[Trial], most: int) -> list[Trial]:
    """Distinct trials, with the best of each shape that meets the brief before the rest."""
    meeting = [trial for trial in ranked if not broken_demands(brief, trial)]
    leaders = set({trial.space: trial for trial in reversed(meeting)}.values())
    return distinct(sorted(ranked, key=lambda trial: trial not in leaders), most)


def _finished(evaluator: Evaluator, limits: Sequence[Limit], ends: Sequence[Trial]) -> list[Trial]:
    """The best distinct ends as machinable designs, best first."""
    brief, descent = evaluator.brief, Descent(evaluator, limits, fine=True)
    finished, good = list[Trial](), list[Trial]()
    for end in _varied(brief, ends, brief.designs + _SPARE_ENDS):
        finished += filter(None, [descent.finish(end)])
        good = [trial for trial in finished if not broken_demands(brief, trial)]
        if len(distinct(good, brief.designs)) == brief.designs:
            break
    else:  # the descents led to too few places, but designs on their way may meet the brief too
        passing = [
            t for t in evaluator.trials if t.misfit < brief.most_misfit and not t.breach(limits)
        ]
        passing.sort(key=lambda trial: trial.misfit)
        for trial in distinct([*good, *passing], brief.designs + _SPARE_ENDS):
            finished += filter(None, [descent.rounded(trial)])
    return sorted(finished, key=lambda trial: trial.rank(limits))


def _best_under(evaluator: Evaluator, limits: Sequence[Limit]) -> Trial | None:
    """A machinable design under other limits, from the trial so far that suits them best."""
    start = min(evaluator.trials, key=lambda trial: trial.cost(limits))
    return Descent(evaluator, limits).finish(start)


def _trade_off(evaluator: Evaluator, aim: str, best: Trial) -> list[Trial]:
    """The least misfit at several levels of an aim, up to the best that any trial reached."""
    limits, sign = evaluator.brief.all_limits, AIMS[aim]
    allowed = (trial.figures[aim] for trial in evaluator.trials if not trial.breach(limits))
    room = max(sign * value for value in allowed) - sign * best.figures[aim]
    found = [best]
    if 0 < room < np.inf:
        for level in best.figures[aim] + sign * room * _TRADE_LEVELS:
            demand = Limit(aim, "min" if sign > 0 else "max", level)
            found += filter(None, [_best_under(evaluator, (*limits, demand))])
    front: list[Trial] = []
    for trial in sorted(found, key=lambda trial: trial.misfit):
        gains = not front or sign * trial.figures[aim] > sign * front[-1].figures[aim]
        if gains and not trial.breach(limits):
            front.append(trial)
    return front


def _blockers(evaluator: Evaluator, nearest: Trial, budget: float, seed: int) -> Iterator[Blocker]:
    """Search again without each limit in turn that presses on the nearest design."""
    brief, limits = evaluator.brief, evaluator.brief.all_limits
    for limit in limits:
        others = [other for other in limits if other is not limit]
        found = [_best_under(evaluator, others)]
        if limit.excess(nearest.figures[limit.figure]) > -0.02:
            spend = evaluator.spent + _RELAXED_SHARE * budget
            ends = Exploration(evaluator, others, spend, seed + 1).run({})
            found += [Descent(evaluator, others, fine=True).finish(end) for end in ends[:1]]
        if meeting := [t for t in found if t and broken_demands(brief, t) == (str(limit),)]:
            yield Blocker(limit, candidate(evaluator, _least_relaxed(evaluator, limit, meeting[0])))
    if not nearest.breach(limits):
        yield Blocker(None, candidate(evaluator, nearest))


def _least_relaxed(evaluator: Evaluator, limit: Limit, meeting: Trial) -> Trial:
    """From a design that breaks only `limit`, one that breaks it as little as bisection finds."""
    brief, too_strict = evaluator.brief, limit.bound
    for _ in range(_BISECTIONS):
        halfway = replace(limit, bound=(too_strict + meeting.figures[limit.figure]) / 2)
        found = _best_under(evaluator, [halfway if x is limit else x for x in brief.all_limits])
        if found and not found.breach([halfway]) and broken_demands(brief, found) == (str(limit),):
            meeting = found
        else:
            too_strict = halfway.bound
    return meeting
