"""A trained surrogate: what a solver calls in place of a `Mechanism`."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from burnfront.chemistry import Mechanism, Step
from burnfront.chemistry.batch import Batch, CellError, Fractions
from burnfront.chemistry.codegen.native import NativeCode
from burnfront.chemistry.drivers import Cells, Floats
from burnfront.chemistry.thermo import Hold
from burnfront.errors import InputError, argument
from burnfront.regimes import RegimeMap
from burnfront.results import Entry, Result, Table, View
from burnfront.store import PathLike
from burnfront.store.models import ModelFormat
from burnfront.surrogate import stored
from burnfront.surrogate.inference import errors, kernels
from burnfront.surrogate.inference.audit import ATOL, RTOL, Audit
from burnfront.surrogate.inference.kernels import Bytes
from burnfront.surrogate.inference.networks import Networks
from burnfront.surrogate.inference.programs import (
    REFUSED,
    TRUSTED,
    conclude_program,
    prepare_program,
)
from burnfront.surrogate.inference.routing import Routing
from burnfront.surrogate.jobs import Target
from burnfront.surrogate.scope import Scope
from burnfront.units import Kind

_FORMAT = ModelFormat("surrogate", version=2)
_BLOCK = 2048


@dataclass(frozen=True, eq=False)
class Surrogate(Result):
    """Networks that stand in for a mechanism's `production_rates` or its `advance`.

    Under the guard, a cell whose answer may be wrong gets exact chemistry, and `audit` compares a
    few of the others with it. `train` makes a surrogate, and `load` reads one.

    Examples
    --------
    >>> model = Surrogate.load("step.model")
    >>> Y = {"H2": 0.028, "O2": 0.226, "N2": 0.746}
    >>> step = model.advance([1500, 1600], 4.6, Y, dt="10 ns")
    """

    mechanism: Mechanism
    scope: Scope
    scales: tuple[float, ...]
    """For each output, the size below which it is linear, not logarithmic."""
    networks: Networks
    baseline: Networks | None = None
    """One global network, trained on the same states with the effort of all the local ones."""
    origin: Mapping[str, Any] = field(default_factory=dict)
    """What it was made from, and how."""
    guard: bool = True
    audited: bool = True

    def __post_init__(self) -> None:
        outputs = len(self.scope.changing)
        if len(self.scales) != outputs or not all(0 < scale < math.inf for scale in self.scales):
            raise InputError("it needs a positive scale for each output; train it again.")
        Routing.of(self.networks.regimes, self.mechanism)

    @property
    def species(self) -> tuple[str, ...]:
        return self.mechanism.species

    @property
    def target(self) -> Target:
        return self.scope.job.target

    def view(self, units: str = "metric") -> View:
        job, names = self.scope.job, self.networks.names
        figures = [
            Entry("target", job.target),
            Entry("hold", job.hold, label="holds constant"),
            Entry("dt", job.steps, Kind("s", "µs"), "shortest and longest step"),
            Entry("examples", self.origin.get("examples")),
        ]
        sizes = self.networks.sizes
        weights = ((sizes[:, :-1] + 1) * sizes[:, 1:]).sum(axis=1).tolist()
        table = Table([Entry("regime", names), Entry("weights", weights)])
        details = {"species": self.species, "regimes": names, **self.origin}
        return View(f"Surrogate of {self.mechanism.name}", figures, (), [table], details=details)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_code"}

    def as_global(self) -> "Surrogate | None":
        """The baseline as a surrogate of its own, if one was trained."""
        return replace(self, networks=self.baseline, baseline=None) if self.baseline else None

    def production_rates(
        self, T: ArrayLike, rho: ArrayLike, Y: Fractions, guard: bool | None = None
    ) -> Floats:
        """As `Mechanism.production_rates`. `guard=False` gives the bare networks."""
        self._require("rates")
        batch = Batch.of(self.species, T, rho, Y)
        least = TRUSTED if (self.guard if guard is None else guard) else REFUSED
        (_, _, rates), _, status = self.infer(batch, batch.time_steps(0), least)
        if (refused := status < least).any():
            rates[refused] = self.mechanism.production_rates(*(x[refused] for x in batch.cells))
        return batch.shaped(rates)

    def advance(
        self,
        T: ArrayLike,
        rho: ArrayLike,
        Y: Fractions,
        dt: ArrayLike,
        hold: Hold | None = None,
        rtol: float = 1e-6,
        atol: float = 1e-12,
        guard: bool | None = None,
    ) -> Step:
        """As `Mechanism.advance`. The result's `fell_back` flags cells with exact chemistry.

        `hold` is by default the one trained for, and the tolerances apply to cells that fall back.
        `guard=False` gives the bare networks, with no audit: a cell then falls back only if their
        answer cannot be made to keep its elements and energy.
        """
        self._require("step")
        trained = self.scope.job.hold
        if hold not in (None, trained):
            raise InputError(
                f"this surrogate steps at constant {trained}, not {hold}; train one with "
                f"{argument('hold', hold)}."
            )
        batch = Batch.of(self.species, T, rho, Y)
        steps = batch.time_steps(dt)
        guarded = self.guard if guard is None else guard
        least = TRUSTED if guarded else REFUSED
        ended, regimes, status = self.infer(batch, steps, least)
        fell_back = status < least
        if guarded and self.audited:
            self._audit(batch, steps, ended[2], np.where(fell_back, np.int8(-1), regimes))
            if self.audit.closed.any():
                fell_back |= (regimes >= 0) & self.audit.closed[regimes]
            self.audit.cells += len(batch)
            self.audit.fell_back += int(np.count_nonzero(fell_back))
        if len(cells := np.flatnonzero(fell_back)):
            exact = self.mechanism.step_batch(batch.only(cells), steps[cells], trained, rtol, atol)
            for values, replacement in zip(ended, exact, strict=True):
                values[cells] = replacement
        return batch.step(ended, fell_back)

    def _audit(self, batch: Batch, steps: Floats, learned: Floats, regimes: Bytes) -> None:
        if not len(cells := self.audit.sample(*batch.cells[:2], regimes)):
            return
        gas, job, sample = self.mechanism, self.scope.job, batch.only(cells)
        with suppress(CellError):  # with no exact answer, there is nothing to compare
            exact = gas.step_batch(sample, steps[cells], job.hold, RTOL, ATOL * self.scope.faint)[2]
            before, exact, own = np.array([sample.cells[2], exact, learned[cells]]) / gas.weights
            change = errors.size_of_change(self.scope, before, exact, steps[cells])
            self.audit.record(regimes[cells], errors.distance(self.scope, own, exact), change)

    @cached_property
    def audit(self) -> Audit:
        """The running error of the steps so far. A model that is loaded again starts afresh."""
        return Audit(self.networks.names)

    def falls_back(
        self, T: ArrayLike, rho: ArrayLike, Y: Fractions, dt: ArrayLike = 0
    ) -> NDArray[np.bool_]:
        """The cells that the guard sends to exact chemistry, (cells,)."""
        batch = Batch.of(self.species, T, rho, Y)
        return batch.shaped(self.infer(batch, batch.time_steps(dt), TRUSTED)[2] < TRUSTED)

    @cached_property
    def routing(self) -> Routing:
        return Routing.of(self.networks.regimes, self.mechanism)

    @cached_property
    def _code(self) -> tuple[NativeCode, NativeCode]:
        return (
            self.mechanism.compiled(prepare_program, self.scope, self.routing),
            self.mechanism.compiled(conclude_program, self.scope, self.scales),
        )

    def infer(self, batch: Batch, steps: Floats, least: int) -> tuple[Cells, Bytes, Bytes]:
        """Each cell's answer, regime and status. One with a status below `least` may have none."""
        before, after = self._code
        entries = (before.entries["route"], before.entries["prepare"], after.entries["conclude"])
        closed = self.audit.closed & (least == TRUSTED)
        wanted = np.where(closed, TRUSTED + 1, least).astype(np.int8)
        out, (regimes, status) = batch.empty_like(), np.empty((2, len(batch)), np.int8)
        model = (entries, max(before.slots, after.slots), *self.networks.packed, wanted)
        batch.run(partial(kernels.infer, *model, batch.cells, steps, out, regimes, status), _BLOCK)
        if closed.any():
            status[(regimes >= 0) & closed[regimes]] = REFUSED
        return out, regimes, status

    def _require(self, target: Target) -> None:
        if self.target != target:
            raise InputError(
                f"this surrogate was trained for {self.target}, where {target} is needed; train "
                f"one with {argument('target', target)}."
            )

    def save(self, path: PathLike) -> None:
        regimes, arrays = self.networks.regimes.stored() if self.networks.regimes else (None, {})
        description = {
            "mechanism": {"name": self.mechanism.name, "text": self.mechanism.text},
            "scope": asdict(self.scope),
            "scales": self.scales,
            "estimates_error": True,
            "regimes": regimes,
            "origin": dict(self.origin),
        }
        arrays |= self.networks.arrays("networks")
        arrays |= self.baseline.arrays("baseline") if self.baseline else {}
        _FORMAT.save(path, stored.sealed(description, arrays), arrays)

    @classmethod
    def load(cls, path: PathLike, guard: bool = True, audit: bool = True) -> "Surrogate":
        """A stored surrogate, with its mechanism.

        `guard=False` gives the bare networks, and `audit=False` the guard alone.
        """
        with _FORMAT.read(path, dict[str, Any]) as (description, arrays):
            found = stored.checked(description, arrays)
            regimes = RegimeMap.from_stored(found.regimes, arrays) if found.regimes else None
            gas = Mechanism.from_text(found.mechanism.name, found.mechanism.text)
            found.scope.check_against(gas.kinetics)
            baseline = arrays.under("baseline_")
            return cls(
                gas,
                found.scope,
                found.scales,
                Networks.from_arrays(
                    regimes, arrays.under("networks_"), found.scope, found.estimates_error
                ),
                Networks.from_arrays(None, baseline, found.scope, found.estimates_error)
                if baseline
                else None,
                found.origin.model_dump(),
                guard,
                audit,
            )
