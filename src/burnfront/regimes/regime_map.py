"""The fitted model: which regime a cell's state belongs to."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from burnfront.errors import InputError, unknown
from burnfront.regimes.cells import Block, Labels
from burnfront.regimes.scaling import Floats, Scaling
from burnfront.store import PathLike
from burnfront.store.models import ModelFormat

MAX_REGIMES = 100
_FORMAT = ModelFormat("regimes", version=1)


@dataclass(frozen=True, eq=False)
class RegimeMap:
    """Centroids in a scaled space of features; a cell belongs to the nearest."""

    features: tuple[str, ...]
    """Names of fields, such as `T`, `p`, `rho` and `Y_H2O`."""
    offset: Floats
    """`(features,)`, SI: scaled = (value − offset) / scale."""
    scale: Floats
    centroids: Floats
    """Scaled, `(regimes, features)`."""
    names: tuple[str, ...]
    metrics: Floats | None = None
    """If Jacobian-scaled, `(regimes, features, features)`: the nearest centroid is then the one
    with the least |metrics[k] @ (scaled − centroids[k])|."""
    reach: float | None = None
    """The distance from their centroid within which 99 % of the training cells lie."""
    origin: Mapping[str, Any] = field(default_factory=dict)
    """What it was made from, and how."""

    def __post_init__(self) -> None:
        regimes, features = len(self.names), len(self.features)
        shapes = {
            "offset": (features,),
            "scale": (features,),
            "centroids": (regimes, features),
            "metrics": (regimes, features, features),
        }
        if not (features and 0 < regimes <= MAX_REGIMES):
            raise InputError(f"a regime map needs a feature, and 1 to {MAX_REGIMES} regimes.")
        for name, array in self._arrays().items():
            if array.shape != shapes[name] or not np.isfinite(array).all():
                raise InputError(f"a regime map's {name} must be {shapes[name]} finite numbers.")
        if self.scale.min() <= 0 or not 0 <= (self.reach or 0) < math.inf:
            raise InputError("a regime map's scale and reach must be positive.")
        if len(set(self.features)) < features:
            raise InputError("a regime map names a feature twice.")

    @property
    def scaling(self) -> Scaling:
        return Scaling(self.offset, self.scale, self.metrics)

    @property
    def states(self) -> Floats:
        """The centroids in SI, `(regimes, features)`."""
        return self.scaling.undo(self.centroids)

    def label(self, columns: Mapping[str, ArrayLike]) -> Labels:
        """The regime of each cell, from 0, given each feature as `(cells,)` in SI."""
        return self.locate(columns)[0]

    def locate(self, columns: Mapping[str, ArrayLike]) -> tuple[Labels, NDArray[Any]]:
        """The regime of each cell, and its scaled distance from that regime's centroid."""
        for name in self.features:
            if name not in columns:
                raise unknown("field", name, columns)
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
        return replace(self, names=tuple(names.get(*own) for own in enumerate(self.names)))

    def stored(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """What a model file holds: a description for JSON, and arrays by name."""
        description = {
            "features": list(self.features),
            "names": list(self.names),
            "reach": self.reach,
            "origin": dict(self.origin),
        }
        return description, self._arrays()

    @classmethod
    def from_stored(
        cls, description: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
    ) -> "RegimeMap":
        """The inverse of `stored`. Arrays with other names are ignored."""
        reach = description["reach"]
        real = {
            name: arrays[name].astype(float, casting="same_kind")
            for name in arrays.keys() & {"offset", "scale", "centroids", "metrics"}
        }
        return cls(
            features=_texts(description["features"]),
            names=_texts(description["names"]),
            reach=None if reach is None else float(reach),
            origin=dict(description["origin"]),
            **real,
        )

    def save(self, path: PathLike) -> None:
        _FORMAT.save(path, *self.stored())

    @classmethod
    def load(cls, path: PathLike) -> "RegimeMap":
        with _FORMAT.open(path) as (description, arrays):
            return cls.from_stored(description, arrays)

    def _arrays(self) -> dict[str, Floats]:
        arrays = {"offset": self.offset, "scale": self.scale, "centroids": self.centroids}
        return arrays if self.metrics is None else arrays | {"metrics": self.metrics}


def _texts(items: Sequence[object]) -> tuple[str, ...]:
    return tuple(map(str, items))
