"""A surrogate's errors in one evaluation, on cells of the data."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry.drivers import Floats
from burnfront.surrogate.checking.verdict import Finding
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.states import split
from burnfront.surrogate.training.examples import Labeller

_PARITY_CELLS = 600
"""Of each regime."""
_BORDER_PAIRS = 5000


@dataclass(frozen=True)
class Errors:
    """Each is an RMS error on the judged cells, over the exact values' standard deviation."""

    by_species: Floats
    """(changing species,)"""
    by_regime: Floats
    """(regimes, changing species), against each regime's own deviation; NaN if it has no cells."""
    parity: Floats
    """The answers for `Accuracy.parity`'s cells."""

    @property
    def mean(self) -> float:
        return float(np.nanmean(self.by_species))


@dataclass(frozen=True)
class Accuracy:
    sizes: NDArray[np.intp]
    """Hot cells in each regime."""
    spread: Floats
    """The exact answers' standard deviation, (changing species,)."""
    parity: Floats
    """Exact answers for a sample from every regime, (cells, changing species)."""
    local: Errors
    baseline: Errors | None
    fallback_share: float
    border_jump: float | None
    """The RMS jump where two regimes meet, over the deviation there; a mean over the species."""

    @property
    def compared(self) -> dict[str, Errors]:
        return {"local": self.local} | ({"global": self.baseline} if self.baseline else {})

    def findings(self, answer: str) -> list[Finding]:
        error, share = self.local.mean, self.fallback_share
        text = f"{error:.2%} of the deviation of a species' {answer}"
        text += f", on {self.sizes.sum():,} reacting cells"
        found = [Finding("Error", text, error < 0.1, "its error is over 10 %")]
        if self.baseline:
            winner = "the local networks win" if error < self.baseline.mean else "it wins"
            found.append(Finding("Global network", f"{self.baseline.mean:.2%}, so {winner}"))
        if self.border_jump is not None:
            text = f"{self.border_jump:.2%} of the deviation there"
            objection = "its answers jump by over 10 % where regimes meet"
            found.append(Finding("Jump at regime borders", text, self.border_jump < 0.1, objection))
        text = f"sends {share:.2%} of the reacting cells to exact chemistry"
        objection = "the guard refuses over 20 % of the cells"
        return [*found, Finding("Guard", text, share < 0.2, objection)]


def exact_answers(model: Surrogate, states: Floats, dt: float) -> Floats:
    """Rates [kg/m³/s] or changes in Y over `dt`, (cells, changing species)."""
    gas, cells = model.mechanism, split(states)
    if model.target == "rates":
        return gas.production_rates(*cells)[:, model.scope.changing]
    return (gas.advance(*cells, dt, model.scope.job.hold).Y - cells[2])[:, model.scope.changing]


def bare_answers(model: Surrogate, states: Floats, dt: float) -> Floats:
    """As `exact_answers`, from the networks alone."""
    cells = split(states)
    if model.target == "rates":
        return model.production_rates(*cells, guard=False)[:, model.scope.changing]
    return (model.advance(*cells, dt, guard=False).Y - cells[2])[:, model.scope.changing]


def relative_error(errors: Floats, spread: Floats, axis: int = 0) -> Floats:
    """The RMS of `errors / spread` along an axis; a species that never varies gives NaN."""
    return np.sqrt(np.mean((errors / np.where(spread > 0, spread, np.nan)) ** 2, axis=axis))


def _judged(model: Surrogate, refused: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A step is judged on the cells that the guard accepts, unless that is under half of them.

    One wild answer would swamp an RMS, though the guard never lets it be used.
    """
    if model.target == "step" and refused.mean() < 0.5:
        return ~refused
    return np.ones_like(refused)


def measure_accuracy(model: Surrogate, hot: Floats, dt: float) -> Accuracy:
    random = np.random.default_rng(0)
    labeller = Labeller(model.mechanism, model.scope, model.routing)
    regimes = labeller.regimes_of(hot)
    members = [np.flatnonzero(regimes == regime) for regime in range(len(model.networks.names))]
    sample = np.concatenate([random.permutation(rows)[:_PARITY_CELLS] for rows in members])
    exact = exact_answers(model, hot, dt)
    spread, baseline = exact.std(axis=0), model.as_global()
    refused = model.falls_back(*split(hot), dt)
    by_either = refused | baseline.falls_back(*split(hot), dt) if baseline else refused
    judged = _judged(model, by_either)
    judged_members = [rows[judged[rows]] for rows in members]

    def errors_of(own: Surrogate) -> Errors:
        answers = bare_answers(own, hot, dt)
        wrong = answers - exact
        by_regime = [
            relative_error(wrong[rows], exact[rows].std(axis=0)) if len(rows) else spread * np.nan
            for rows in judged_members
        ]
        return Errors(relative_error(wrong[judged], spread), np.array(by_regime), answers[sample])

    # Cells that follow each other in the data are mostly neighbours in the flow.
    borders = random.permutation(np.flatnonzero(np.diff(regimes)))[:_BORDER_PAIRS]
    return Accuracy(
        sizes=np.array([len(rows) for rows in members]),
        spread=spread,
        parity=exact[sample],
        local=errors_of(model),
        baseline=errors_of(baseline) if baseline else None,
        fallback_share=float(refused.mean()),
        border_jump=_border_jump(model, labeller, hot[[borders, borders + 1]], dt),
    )


def _border_jump(model: Surrogate, labeller: Labeller, pairs: Floats, dt: float) -> float | None:
    """From pairs of states (2, pairs, …) that span two regimes, closed in on the border."""
    near, far = pairs
    home = labeller.regimes_of(near)
    for _ in range(30):
        middle = (near + far) / 2
        at_home = (labeller.regimes_of(middle) == home)[:, None]
        near, far = np.where(at_home, middle, near), np.where(at_home, far, middle)
    trusted = ~(model.falls_back(*split(near), dt) | model.falls_back(*split(far), dt))
    if trusted.sum() < 2:
        return None
    near, far = near[trusted], far[trusted]
    jumps = bare_answers(model, near, dt) - bare_answers(model, far, dt)
    return float(np.nanmean(relative_error(jumps, exact_answers(model, near, dt).std(axis=0))))
