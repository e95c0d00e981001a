"""The local networks and the global one, trained side by side on the same examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.regimes import RegimeMap
from burnfront.runtime.progress import Advance
from burnfront.runtime.threads import map_threads
from burnfront.surrogate.inference.dense import Singles
from burnfront.surrogate.inference.features import feature_counts
from burnfront.surrogate.inference.networks import Networks
from burnfront.surrogate.scope import Scope
from burnfront.surrogate.training.examples import Examples
from burnfront.surrogate.training.guard import closed_guard, fit_guard
from burnfront.surrogate.training.learner import BATCH, STRIDE, Learner

_FEWEST_EXAMPLES = 100
_GUARD_EXAMPLES = 200_000
_TURNS = 50
"""Training stops this often to report progress."""


@dataclass(frozen=True)
class _Pupil:
    regimes: tuple[int, ...]
    """Those that it draws its examples from, equally."""
    learner: Learner
    random: np.random.Generator


@dataclass(frozen=True)
class School:
    scope: Scope
    scales: Singles
    maps: Sequence[RegimeMap | None]
    pupils: dict[tuple[int, int], _Pupil]
    """By position in `maps`, and regime. A regime with too few examples has none."""
    share: float = 0.0
    """How much of the training is done."""

    @classmethod
    def start(
        cls,
        examples: Examples,
        scope: Scope,
        scales: Sequence[float],
        maps: Sequence[RegimeMap | None],
        widths: Sequence[int],
        steps: int,
        random: np.random.Generator,
    ) -> "School":
        """Untrained networks for each of the `maps`. The examples' regimes are the first's."""
        sizes = np.bincount(examples.regimes[:, 0])
        filled = tuple(np.flatnonzero(sizes >= _FEWEST_EXAMPLES).tolist())
        if not filled:
            raise InputError("the data hold too few reacting cells to learn from.")
        pupils = {}
        # The global network comes first, as it takes longest.
        for position, regimes in reversed(list(enumerate(maps))):
            for group in [(regime,) for regime in filled] if regimes else [filled]:
                (own,) = random.spawn(1)
                sample = examples.inputs[_drawn(_members(examples, group), 50_000, own)]
                learner = Learner.start(sample, widths, steps * len(group), own)
                pupils[position, group[0] if regimes else 0] = _Pupil(group, learner, own)
        return cls(scope, np.array(scales, np.float32), maps, pupils)

    def trained(self, examples: Examples, share: float, advance: Advance) -> "School":
        """The school once `share` of all training is done."""
        outputs = np.arcsinh(examples.changes / self.scales)
        members = {key: _members(examples, pupil.regimes) for key, pupil in self.pupils.items()}
        pupils = dict(self.pupils)

        def study(until: float, key: tuple[int, int]) -> None:
            pupil = pupils[key]
            learner = pupil.learner
            while learner.done + STRIDE <= until * learner.steps:
                rows = _drawn(members[key], STRIDE * BATCH, pupil.random).reshape(BATCH, STRIDE).T
                learner = learner.after_stride(examples.inputs.take(rows, 0), outputs.take(rows, 0))
            pupils[key] = replace(pupil, learner=learner)

        turns = max(1, round((share - self.share) * _TURNS))
        for until in np.linspace(self.share, share, turns + 1)[1:]:
            map_threads(partial(study, until), list(pupils))
            advance((share - self.share) / turns)
        return replace(self, pupils=pupils, share=share)

    def networks(self, examples: Examples) -> list[Networks]:
        """The networks as they stand, one set for each map, with guards around the examples."""
        guarded, _ = feature_counts(self.scope)
        unfitted = [0 * layer for layer in next(iter(self.pupils.values())).learner.weights()]
        sets = []
        for position, regimes in enumerate(self.maps):
            layers, guards = [], []
            for regime in range(len(regimes.names) if regimes else 1):
                if pupil := self.pupils.get((position, regime)):
                    rows = np.concatenate(_members(examples, pupil.regimes))
                    rows = rows[:: 1 + len(rows) // _GUARD_EXAMPLES]
                    guards.append(fit_guard(examples.inputs[rows, :guarded]))
                else:
                    guards.append(closed_guard(guarded))
                layers.append(pupil.learner.weights() if pupil else unfitted)
            sets.append(
                Networks(regimes, tuple(map(np.stack, zip(*layers, strict=True))), np.stack(guards))
            )
        return sets


def _members(examples: Examples, regimes: Sequence[int]) -> list[NDArray[np.intp]]:
    return [examples.members(regime) for regime in regimes]


def _drawn(
    groups: Sequence[NDArray[np.intp]], count: int, random: np.random.Generator
) -> NDArray[np.intp]:
    """`count` examples, a group at a time, in equal shares."""
    return np.concatenate([random.choice(rows, count // len(groups) + 1) for rows in groups])[
        :count
    ]
