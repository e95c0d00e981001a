"""The audit: a few of the networks' cells are also stepped exactly, while a run goes on."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry.drivers import Floats
from burnfront.errors import BurnfrontWarning
from burnfront.results import Entry, Result, Table, View
from burnfront.surrogate.inference.errors import BOUND

SHARE = 1 / 512
BURST = 16
"""Cells that are audited together, since the exact step takes as long for one as for eight."""
FIRST = 64
"""About this many cells of each regime are audited at once, before the share applies."""
FEWEST, MEMORY = 8, 1000
"""Audited cells that it takes to close a regime, and that the running error remembers."""
RTOL, ATOL = 1e-4, 1e-3
"""Of the exact step. The second is a share of the faintest amount that counts."""
SCRAMBLE = 0x9E3779B97F4A7C15
"""A cell's lot comes from its own bits, and a call's from the cells so far, so a run repeats."""


def _lots(first: Floats, second: Floats) -> NDArray[np.uint64]:
    """From 0 to 2**32."""
    factor, shift = np.uint64(SCRAMBLE), np.uint64(32)
    bits = first.view(np.uint64) * factor + second.view(np.uint64)
    return ((bits ^ (bits >> shift)) * factor) >> shift


@dataclass(eq=False)
class Audit(Result):
    """How a surrogate has fared so far: `model.audit`.

    Attributes
    ----------
    cells, fell_back, audited
        The cells stepped, those that got exact chemistry, and those that were compared with it.
    error
        The running error, as a share of the cells' change.
    closed
        For each regime, whether its error has passed the bound, so that it gets exact chemistry.

    Examples
    --------
    >>> print(Surrogate.load("step.model").audit)
    """

    names: tuple[str, ...]

    def __post_init__(self) -> None:
        self.cells = self.fell_back = self.audited = 0
        self.count, self.miss, self.change = np.zeros((3, len(self.names)))
        self.closed = np.zeros(len(self.names), bool)

    @property
    def error(self) -> float:
        return float(self.miss.sum() / (self.change.sum() or 1))

    @property
    def errors(self) -> Floats:
        """The running error of each regime."""
        return self.miss / self.change.clip(1e-300)

    def sample(self, T: Floats, rho: Floats, regimes: NDArray[np.int8]) -> NDArray[np.intp]:
        """Which cells to audit. A cell that no network answered has a regime of -1."""
        odds = min(max(len(T) * SHARE / BURST, SHARE), 1)
        is_due = _lots(np.zeros(1), np.array([self.cells], float))[0] < odds * 2**32
        lots = _lots(T, rho)
        chosen = np.flatnonzero(lots < (SHARE / odds * 2**32 if is_due else 0))
        for regime in np.flatnonzero(self.count < FIRST):
            if len(members := np.flatnonzero(regimes == regime)):
                share = (FIRST - self.count[regime]) / len(members)
                chosen = np.union1d(chosen, members[lots[members] < share * 2**32])
        return chosen[regimes[chosen] >= 0]

    def record(self, regimes: NDArray[np.int8], miss: Floats, change: Floats) -> None:
        self.audited += len(regimes)
        for sums, values in ((self.count, None), (self.miss, miss), (self.change, change)):
            sums += np.bincount(regimes, values, len(sums))
        kept = MEMORY / self.count.clip(MEMORY)
        for sums in (self.count, self.miss, self.change):
            sums *= kept
        failing = (self.count >= FEWEST) & (self.miss > BOUND * self.change)
        for regime in np.flatnonzero(failing & ~self.closed):
            self.closed[regime] = True
            warnings.warn(
                f"the network for {self.names[regime]!r} errs by {self.errors[regime]:.0%} of its "
                f"cells' change, where the bound is {BOUND:.0%}; they get exact chemistry from "
                "here on.",
                BurnfrontWarning,
                stacklevel=4,
            )

    def view(self, units: str = "metric") -> View:
        figures = [
            Entry("cells", self.cells),
            Entry("fallback_share", self.fell_back / max(self.cells, 1), "share", digits=2),
            Entry("audited", self.audited),
            Entry("error", self.error, "share", "running error", digits=2),
        ]
        columns = [Entry("regime", self.names), Entry("errors", self.errors, "share", digits=2)]
        columns.append(Entry("closed", self.closed))
        details = {column.name: column.value for column in columns}
        return View("Audit of the networks", figures, tables=[Table(columns)], details=details)
