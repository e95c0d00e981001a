"""A trained surrogate: what a solver calls in place of a `Mechanism`."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from burnfront.chemistry import Mechanism, Step
from burnfront.chemistry.batch import Batch
from burnfront.chemistry.codegen.native import NativeCode
from burnfront.chemistry.drivers import Cells, Floats
from burnfront.chemistry.thermo import Hold
from burnfront.errors import InputError, argument
from burnfront.regimes import RegimeMap
from burnfront.results import Entry, Result, Table, View
from burnfront.store import PathLike
from burnfront.store.models import ModelFormat
from burnfront.surrogate import stored
from burnfront.surrogate.inference import kernels
from burnfront.surrogate.inference.features import feature_counts
from burnfront.surrogate.inference.networks import Networks
from burnfront.surrogate.inference.programs import conclude_program, prepare_program
from burnfront.surrogate.inference.routing import Routing
from burnfront.surrogate.scope import Scope, Target
from burnfront.units import Kind, to_si

_FORMAT = ModelFormat("surrogate", version=1)
_BLOCK = 2048


@dataclass(frozen=True, eq=False)
class Surrogate(Result):
    """Networks that stand in for a mechanism's `production_rates` or its `advance`.

    Under the guard, a cell outside what they were trained on gets exact chemistry. `train` makes
    one, and `load` reads one.

    Examples
    --------
    >>> model = Surrogate.load("step.model")
    >>> Y = [{"H2": 0.028, "O2": 0.226, "N2": 0.746}.get(name, 0) for name in model.species]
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
        weights = [sum(layer[0].size for layer in self.networks.layers)] * len(names)
        table = Table([Entry("regime", names), Entry("weights", weights)])
        details = {"species": self.species, "regimes": names, **self.origin}
        return View(f"Surrogate of {self.mechanism.name}", figures, (), [table], details=details)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_code"}

    def as_global(self) -> "Surrogate | None":
        """The baseline as a surrogate of its own, if one was trained."""
        return replace(self, networks=self.baseline, baseline=None) if self.baseline else None

    def production_rates(
        self, T: ArrayLike, rho: ArrayLike, Y: ArrayLike, guard: bool | None = None
    ) -> Floats:
        """As `Mechanism.production_rates`. `guard=False` gives the bare networks."""
        self._require("rates")
        batch = Batch.of(self.species, T, rho, Y)
        (_, _, rates), refused = self._infer(batch, batch.time_steps(0))
        if (self.guard if guard is None else guard) and refused.any():
            rates[refused] = self.mechanism.production_rates(*(x[refused] for x in batch.cells))
        return batch.shaped(rates)

    def advance(
        self,
        T: ArrayLike,
        rho: ArrayLike,
        Y: ArrayLike,
        dt: ArrayLike,
        hold: Hold | None = None,
        rtol: float = 1e-6,
        atol: float = 1e-12,
        guard: bool | None = None,
    ) -> Step:
        """As `Mechanism.advance`. `guard=False` gives the bare networks.

        `hold` is by default the one trained for. The tolerances apply to cells that fall back.
        """
        self._require("step")
        trained = self.scope.job.hold
        if hold not in (None, trained):
            raise InputError(
                f"this surrogate steps at constant {trained}, not {hold}; train one with "
                f"{argument('hold', hold)}."
            )
        batch = Batch.of(self.species, T, rho, Y)
        steps = batch.time_steps(to_si(dt, "s", "dt"))
        ended, refused = self._infer(batch, steps)
        fell_back = refused & (self.guard if guard is None else guard)
        if len(cells := np.flatnonzero(fell_back)):
            exact = self.mechanism.step_batch(batch.only(cells), steps[cells], trained, rtol, atol)
            for values, replacement in zip(ended, exact, strict=True):
                values[cells] = replacement
        return batch.step(ended, fell_back)

    def falls_back(
        self, T: ArrayLike, rho: ArrayLike, Y: ArrayLike, dt: ArrayLike = 0
    ) -> NDArray[np.bool_]:
        """The cells that the guard sends to exact chemistry, (cells,)."""
        batch = Batch.of(self.species, T, rho, Y)
        return batch.shaped(self._infer(batch, batch.time_steps(dt))[1])

    @cached_property
    def routing(self) -> Routing:
        return Routing.of(self.networks.regimes, self.mechanism)

    @cached_property
    def _code(self) -> tuple[NativeCode, NativeCode]:
        return (
            self.mechanism.compiled(prepare_program, self.scope, self.routing),
            self.mechanism.compiled(conclude_program, self.scope, self.scales),
        )

    def _infer(self, batch: Batch, steps: Floats) -> tuple[Cells, NDArray[np.bool_]]:
        before, after = self._code
        entries = (before.entries["prepare"], after.entries["conclude"])
        out, trusted = batch.empty_like(), np.empty(len(batch), bool)
        arguments = (entries, max(before.slots, after.slots), *self.networks.packed)
        batch.run(partial(kernels.infer, *arguments, batch.cells, steps, out, trusted), _BLOCK)
        return out, ~trusted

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
            "regimes": regimes,
            "origin": dict(self.origin),
        }
        arrays |= self.networks.arrays("networks")
        arrays |= self.baseline.arrays("baseline") if self.baseline else {}
        _FORMAT.save(path, stored.sealed(description, arrays), arrays)

    @classmethod
    def load(cls, path: PathLike, guard: bool = True) -> "Surrogate":
        """A stored surrogate, with its mechanism. `guard=False` gives the bare networks."""
        with _FORMAT.read(path, dict[str, Any]) as (description, arrays):
            found = stored.checked(description, arrays)
            regimes = RegimeMap.from_stored(found.regimes, arrays) if found.regimes else None
            gas = Mechanism.from_text(found.mechanism.name, found.mechanism.text)
            found.scope.check_against(gas.kinetics)
            sizes = *feature_counts(found.scope), len(found.scope.changing)
            baseline = arrays.under("baseline_")
            return cls(
                gas,
                found.scope,
                found.scales,
                Networks.from_arrays(regimes, arrays.under("networks_"), *sizes),
                Networks.from_arrays(None, baseline, *sizes) if baseline else None,
                found.origin.model_dump(),
                guard,
            )
