"""The fitted model: which regime a cell's state belongs to."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from burnfront.documents import validated
from burnfront.errors import InputError, unknown
from burnfront.regimes.cells import Block, Labels
from burnfront.regimes.scaling import Floats, Scaling
from burnfront.results import Entry, Result, Table, View
from burnfront.store import PathLike
from burnfront.store.models import Arrays, ModelFormat
from burnfront.units import Kind

if TYPE_CHECKING:
    import xarray as xr

    from burnfront.chemistry import Mechanism

MAX_REGIMES = 100
_FORMAT = ModelFormat("regimes", version=1)
_KINDS: dict[str, str | Kind] = {"T": "temperature", "p": "pressure", "rho": "density"}
_Streams = dict[Literal["fuel", "oxidiser"], dict[str, float]]


@dataclass(frozen=True)
class _Description:
    features: tuple[str, ...]
    names: tuple[str, ...]
    reach: float | None
    origin: dict[str, Any]


@dataclass(frozen=True, eq=False)
class RegimeMap(Result):
    """Centroids in a scaled space of features; a cell belongs to the nearest.

    `fit_regimes` makes one, `save` and `load` store it, and `label` uses it.

    Attributes
    ----------
    features : tuple of str
        Names of fields, such as `T`, `p`, `rho` and `Y_H2O`.
    offset, scale : array (features,)
        In SI: scaled = (value − offset) / scale.
    centroids : array (regimes, features)
        Scaled; `states` has them in SI.
    names : tuple of str
    metrics : array (regimes, features, features) or None
        If Jacobian-scaled, the nearest centroid has the least |metrics[k] (scaled − centroids[k])|.
    reach : float or None
        The distance from their centroid within which 99 % of the training cells lie.
    origin : dict
        What it was made from, and how.
    """

    features: tuple[str, ...]
    offset: Floats
    scale: Floats
    centroids: Floats
    names: tuple[str, ...]
    metrics: Floats | None = None
    reach: float | None = None
    origin: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (self.features and 0 < len(self.names) <= MAX_REGIMES):
            raise InputError(f"a regime map needs a feature, and 1 to {MAX_REGIMES} regimes.")
        if not 0 <= (self.reach or 0) < math.inf:
            raise InputError("a regime map's reach must be positive.")
        if len(set(self.features)) < len(self.features):
            raise InputError("a regime map names a feature twice.")

    @property
    def scaling(self) -> Scaling:
        return Scaling(self.offset, self.scale, self.metrics)

    @property
    def states(self) -> Floats:
        """The centroids in SI, `(regimes, features)`."""
        return self.scaling.undo(self.centroids)

    def view(self, units: str = "metric") -> View:
        columns = [regime_column(self.names)]
        for name, values in zip(self.features, self.states.T, strict=True):
            columns.append(Entry(name, values, _KINDS.get(name, ""), name, digits=3))
        details = {"features": self.features, "names": self.names, "centroids": self.states}
        return View("Regimes' centroids", tables=[Table(columns)], details=details)

    def with_features(
        self, data: "xr.Dataset", mechanism: "Mechanism | None" = None
    ) -> "xr.Dataset":
        """The data with any derived features, as they were defined in the fit.

        With a `mechanism`, data that hold no heat release get that too.
        """
        from burnfront.fields.derived import HEAT, derive, is_derived

        names = [name for name in self.features if is_derived(name)]
        streams: Any = validated(_Streams, self.origin.get("streams", {}))
        return derive(data, [*names, HEAT] if mechanism else names, mechanism, **streams)

    def label(self, columns: "xr.Dataset | Mapping[str, ArrayLike]") -> Any:
        """The regime of each cell, from 0.

        A data set gives a `DataArray` on its own coordinates, with −1 in masked cells. Arrays by
        name, in SI, give an array.
        """
        return self.locate(columns)[0]

    def locate(self, columns: "xr.Dataset | Mapping[str, ArrayLike]") -> tuple[Any, Any]:
        """As `label`, with each cell's scaled distance from its regime's centroid."""
        if hasattr(columns, "data_vars"):
            from burnfront.regimes.stream import map_cells  # arrays alone need no xarray

            data = self.with_features(cast("xr.Dataset", columns))
            return map_cells(self.assign, data, self.features)
        for name in self.features:
            if name not in columns:
                raise unknown("field", name, map(str, columns))
        arrays = np.broadcast_arrays(*(np.asarray(columns[name]) for name in self.features))
        labels, distances = self.assign(Block.of([array.reshape(-1) for array in arrays]))
        if not math.isfinite(distances.max(initial=0)):
            cell = np.argmin(np.isfinite(distances))
            state = ", ".join(
                f"{name} = {array.flat[cell]:g}"
                for name, array in zip(self.features, arrays, strict=True)
            )
            raise InputError(f"cell {cell} has no regime, since its state is {state}.")
        return labels.reshape(arrays[0].shape), distances.reshape(arrays[0].shape)

    def assign(self, block: Block) -> tuple[Labels, NDArray[Any]]:
        """As `locate`, for a block of this map's features."""
        labels, squares = block.nearest(self.scaling, self.centroids)
        return labels, np.sqrt(squares, out=squares)

    def renamed(self, names: Mapping[int, str]) -> "RegimeMap":
        """This map with other names for some regimes."""
        for regime, name in names.items():
            if not 0 <= regime < len(self.names):
                last = len(self.names) - 1
                raise InputError(f"there is no regime {regime}; they run from 0 to {last}.")
            if not (name.strip() and name.isprintable() and len(name) <= 60):
                raise InputError(f"the name {name!r} must be 1 to 60 printable characters.")
        new = tuple(names.get(*own) for own in enumerate(self.names))
        for regime, name in names.items():
            if others := [
                other for other, own in enumerate(new) if own == name and other != regime
            ]:
                raise InputError(f"regime {others[0]} has the name {name!r}; choose another.")
        return replace(self, names=new)

    def stored(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """What a model file holds: a description for JSON, and arrays by name."""
        arrays = {"offset": self.offset, "scale": self.scale, "centroids": self.centroids}
        if self.metrics is not None:
            arrays["metrics"] = self.metrics
        return vars(_Description(self.features, self.names, self.reach, dict(self.origin))), arrays

    @classmethod
    def from_stored(
        cls, description: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
    ) -> "RegimeMap":
        """The inverse of `stored`. Arrays with other names are ignored."""
        found, own = validated(_Description, description), Arrays(arrays)
        regimes, features = len(found.names), len(found.features)
        has_metrics = "metrics" in own
        return cls(
            offset=own.checked("offset", (features,)),
            scale=own.checked("scale", (features,), above=0),
            centroids=own.checked("centroids", (regimes, features)),
            metrics=own.checked("metrics", (regimes, features, features)) if has_metrics else None,
            **vars(found),
        )

    def save(self, path: PathLike) -> None:
        """Write the model file."""
        _FORMAT.save(path, *self.stored())

    @classmethod
    def load(cls, path: PathLike) -> "RegimeMap":
        """Read a file from `save`, or from `burnfront regimes fit`."""
        with _FORMAT.read(path, _Description) as (description, arrays):
            return cls.from_stored(vars(description), arrays)


def regime_column(names: Sequence[str]) -> Entry:
    """The first column of a table with a row for each regime."""
    return Entry("regime", [f"{number} {name}" for number, name in enumerate(names)])
