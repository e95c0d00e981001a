"""The learned part of a surrogate."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from burnfront.errors import InputError
from burnfront.regimes import RegimeMap
from burnfront.surrogate.inference.dense import Singles, padded

HIDDEN_LAYERS, MOST_WIDTH = 3, 1024


@dataclass(frozen=True, eq=False)
class Networks:
    """A network and a guard for each regime. Without a regime map there is one, the global one.

    Each array is (regimes, outputs, inputs + 1), with the biases last.
    """

    regimes: RegimeMap | None
    layers: tuple[Singles, ...]
    guards: Singles
    """A cell is inside a guard if every output lies from −1 to 1."""

    def __post_init__(self) -> None:
        arrays = (self.guards, *self.layers)
        if not (
            len(self.layers) == HIDDEN_LAYERS + 1
            and all(array.ndim == 3 and len(array) == len(self.names) for array in arrays)
            and all(array.dtype == np.float32 and np.isfinite(array).all() for array in arrays)
            and all(a.shape[1] + 1 == b.shape[2] for a, b in pairwise(self.layers))
        ):
            raise InputError("its networks are damaged; restore the file, or train again.")
        if not all(0 < layer.shape[1] <= MOST_WIDTH for layer in self.layers):
            raise InputError(f"each layer of its networks must be 1 to {MOST_WIDTH:,} wide.")

    def check_sizes(self, guarded: int, inputs: int, outputs: int) -> None:
        """The kernels check no bounds, so they rest on this."""
        sizes = (*self.guards.shape[1:], self.layers[0].shape[2], self.layers[-1].shape[1])
        if sizes != (2 * guarded, guarded + 1, inputs + 1, outputs):
            raise InputError("its networks do not fit its mechanism; train it again.")

    @property
    def names(self) -> tuple[str, ...]:
        return self.regimes.names if self.regimes else ("all cells",)

    @cached_property
    def packed(self) -> tuple[Singles, tuple[Singles, ...]]:
        """The guards and layers as the kernel takes them."""
        return padded(self.guards), tuple(map(padded, self.layers))

    def arrays(self, prefix: str) -> dict[str, Singles]:
        layers = {f"{prefix}_layer{depth}": layer for depth, layer in enumerate(self.layers)}
        return {f"{prefix}_guards": self.guards, **layers}

    @classmethod
    def from_arrays(
        cls, regimes: RegimeMap | None, arrays: Mapping[str, Singles], prefix: str
    ) -> "Networks":
        depths = sum(name.startswith(f"{prefix}_layer") for name in arrays)
        layers = tuple(arrays[f"{prefix}_layer{depth}"] for depth in range(depths))
        return cls(regimes, layers, arrays[f"{prefix}_guards"])
