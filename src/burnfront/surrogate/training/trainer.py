"""The local networks and the global one, trained side by side on the same examples."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.regimes import RegimeMap
from burnfront.runtime.progress import Advance
from burnfront.runtime.threads import map_threads
from burnfront.surrogate.inference.dense import Singles
from burnfront.surrogate.inference.networks import HIDDEN_LAYERS, Networks
from burnfront.surrogate.training.examples import Examples
from burnfront.surrogate.training.guard import closed_guard, fit_guard
from burnfront.surrogate.training.learner import BATCH, STRIDE, Learner

Group = tuple[int, ...]
"""The regimes that one network learns: its own, or all of them."""

_FEWEST_EXAMPLES = 100
_GUARD_EXAMPLES = 200_000
_REPORTS = 50
"""Training stops this often to report progress."""


class Trainer:
    def __init__(
        self,
        examples: Examples,
        widths: Sequence[int],
        steps: int,
        baseline: bool,
        random: np.random.Generator,
    ) -> None:
        """`widths` are those of each regime's hidden layers. The global network has the widest."""
        sizes = np.bincount(examples.regimes[:, 0])
        self.filled: Group = tuple(np.flatnonzero(sizes >= _FEWEST_EXAMPLES).tolist())
        if not self.filled:
            raise InputError("the data hold too few reacting cells to learn from.")
        # The global network comes first, as it takes longest. It leaves the others' seeds alone.
        groups: list[Group] = [self.filled, *((regime,) for regime in self.filled)]
        seeded = list(zip(groups, random.spawn(len(groups)), strict=True))
        self.share = 0.0
        self.learners: dict[Group, Learner] = {}
        for group, own in seeded if baseline else seeded[1:]:
            sample = examples.inputs[_drawn(list(map(examples.members, group)), 50_000, own)]
            layers = [max(widths[regime] for regime in group)] * HIDDEN_LAYERS
            layers.append(examples.outputs.shape[1] + 1)
            self.learners[group] = Learner(sample, layers, steps * len(group), own)

    def train(self, examples: Examples, share: float, advance: Advance) -> None:
        """Go on until `share` of all training is done."""
        arrays = examples.inputs, examples.outputs, examples.weights, examples.emphasis
        members = {regime: examples.members(regime) for regime in self.filled}

        def train_one(until: float, group: Group) -> None:
            learner, pools = self.learners[group], [members[regime] for regime in group]
            while learner.done + STRIDE <= until * learner.steps:
                rows = _drawn(pools, STRIDE * BATCH, learner.random).reshape(BATCH, STRIDE).T
                learner.stride(*(own.take(rows, 0) for own in arrays))

        reports = max(1, round((share - self.share) * _REPORTS))
        for until in np.linspace(self.share, share, reports + 1)[1:]:
            map_threads(partial(train_one, until), list(self.learners))
            advance((share - self.share) / reports)
        self.share = share

    def networks(self, examples: Examples, guarded: int, regimes: RegimeMap | None) -> Networks:
        """The networks as they stand, with guards around the examples' first `guarded` inputs.

        With no regimes, it is the global network.
        """
        groups = [(regime,) for regime in range(len(regimes.names))] if regimes else [self.filled]
        unfitted = [0 * layer for layer in self.learners[self.filled[:1]].weights()]
        layers, guards = [], []
        for group in groups:
            if group in self.learners:
                rows = np.concatenate(list(map(examples.members, group)))
                rows = rows[:: 1 + len(rows) // _GUARD_EXAMPLES]
                guards.append(fit_guard(examples.inputs[rows, :guarded]))
                layers.append(self.learners[group].weights())
            else:
                guards.append(closed_guard(guarded))
                layers.append(unfitted)
        return Networks(regimes, tuple(map(_stacked, zip(*layers, strict=True))), np.stack(guards))


def _stacked(layers: Sequence[Singles]) -> Singles:
    """One layer of each regime, with zeros around the narrower ones."""
    stack = np.zeros((len(layers), *np.max([layer.shape for layer in layers], axis=0)), np.float32)
    for room, layer in zip(stack, layers, strict=True):
        rows, columns = layer.shape
        room[:rows, : columns - 1], room[:rows, -1] = layer[:, :-1], layer[:, -1]
    return stack


def _drawn(
    pools: Sequence[NDArray[np.intp]], count: int, random: np.random.Generator
) -> NDArray[np.intp]:
    """`count` examples, a pool at a time, in equal shares."""
    share = count // len(pools) + 1
    return np.concatenate([random.choice(rows, share) for rows in pools])[:count]
