"""The learned part of a surrogate."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from burnfront.chemistry.drivers import Floats
from burnfront.errors import InputError
from burnfront.regimes import RegimeMap
from burnfront.store.models import Arrays
from burnfront.surrogate.inference.dense import Singles, padded
from burnfront.surrogate.inference.features import feature_counts
from burnfront.surrogate.scope import Scope

HIDDEN_LAYERS, MOST_WIDTH = 3, 1024


@dataclass(frozen=True, eq=False)
class Networks:
    """A network and a guard for each regime. Without a regime map there is one, the global one.

    Each array is (regimes, outputs, inputs + 1), with the biases last. A network's last output
    estimates its own error.
    """

    regimes: RegimeMap | None
    layers: tuple[Singles, ...]
    guards: Singles
    """A cell is inside a guard if every output lies from −1 to 1."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.regimes.names if self.regimes else ("all cells",)

    @cached_property
    def packed(self) -> tuple[Singles, tuple[Singles, ...], NDArray[np.int64]]:
        """The guards and layers as the kernel takes them, and the `sizes`."""
        return padded(self.guards), tuple(map(padded, self.layers)), self.sizes

    @property
    def sizes(self) -> NDArray[np.int64]:
        """Each regime's inputs, hidden widths and outputs, (regimes, layers + 1).

        A network that is narrower than the others has rows of zeros, which need no work.
        """
        count, first, last = len(self.names), self.layers[0], self.layers[-1]
        hidden = [
            (layer.any(axis=2) * np.arange(1, layer.shape[1] + 1)).max(axis=1)
            for layer in self.layers[:-1]
        ]
        return np.column_stack([[first.shape[2] - 1] * count, *hidden, [last.shape[1]] * count])

    def stricter(self, shift: Floats | float) -> "Networks":
        """With the logarithms of the estimated errors raised: all alike, or each regime's."""
        last = self.layers[-1].copy()
        last[:, -1, -1] += shift
        return replace(self, layers=(*self.layers[:-1], last))

    def arrays(self, prefix: str) -> dict[str, Singles]:
        layers = {f"{prefix}_layer{depth}": layer for depth, layer in enumerate(self.layers)}
        return {f"{prefix}_guards": self.guards, **layers}

    @classmethod
    def from_arrays(
        cls, regimes: RegimeMap | None, arrays: Arrays, scope: Scope, has_estimate: bool
    ) -> "Networks":
        """The kernels check no bounds, so they rest on the shapes checked here."""
        (guarded, inputs), outputs = feature_counts(scope), len(scope.changing)
        count, layers = len(regimes.names) if regimes else 1, []
        for depth, width in enumerate([None] * HIDDEN_LAYERS + [outputs + has_estimate]):
            layers.append(arrays.checked(f"layer{depth}", (count, width, inputs + 1), np.float32))
            inputs = layers[-1].shape[1]
            if not 0 < inputs <= MOST_WIDTH:
                raise InputError(f"each layer of its networks must be 1 to {MOST_WIDTH:,} wide.")
        if not has_estimate:  # one that passes every cell
            layers[-1] = np.pad(layers[-1], ((0, 0), (0, 1), (0, 0)))
            layers[-1][:, -1, -1] = -1
        guards = arrays.checked("guards", (count, 2 * guarded, guarded + 1), np.float32)
        return cls(regimes, tuple(layers), guards)
