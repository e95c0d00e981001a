"""Pictures of fields."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from numpy.typing import NDArray

from burnfront.fields.layout import AXES
from burnfront.fields.raster import Raster, raster_of

_MOST_ASPECT = 8
"""A domain more slender than this is stretched, so that it stays visible."""


def draw_field(
    axes: Axes, data: xr.Dataset, values: NDArray[Any], snapshot: int, **style: Any
) -> ScalarMappable:
    """Draw one value per cell of a snapshot, and return what `Figure.colorbar` takes.

    Two dimensions give a picture, three a slice, and one (or no mesh) coloured points along the
    axis. `style` is Matplotlib's `cmap`, `norm`, `vmin` and `vmax`; NaN is left blank.
    """
    raster = raster_of(data, snapshot)
    return draw_raster(axes, raster, raster.show(np.asarray(values)), **style)


def draw_raster(
    axes: Axes,
    raster: Raster,
    shown: NDArray[Any],
    heights: NDArray[Any] | None = None,
    **style: Any,
) -> ScalarMappable:
    """As `draw_field`, for values in the shape of `raster`; a line may show other `heights`."""
    factor, unit = length_unit(raster)
    positions = [values * (factor if name in AXES else 1) for name, values in raster.axes.items()]
    labels = [f"{name} ({unit})" if name in AXES else f"{name} index" for name in raster.axes]
    axes.set_xlabel(labels[0] + (f", at {raster.cut}" if raster.cut else ""))
    if len(positions) == 1:
        heights = shown if heights is None else heights
        return axes.scatter(positions[0], heights, c=shown, s=6, linewidths=0, **style)
    axes.set_ylabel(labels[1])
    axes.set_box_aspect(aspect_of(raster))
    return axes.pcolormesh(*positions, shown, shading="nearest", **style)


def aspect_of(raster: Raster) -> float:
    """A plane's height over its width, as drawn."""
    across, up = (np.ptp(positions) for positions in raster.axes.values())
    return float(np.clip(up / across, 1 / _MOST_ASPECT, _MOST_ASPECT))


def length_unit(raster: Raster) -> tuple[float, str]:
    """The unit of a picture's axes, and how many of it make a metre."""
    extent = max((np.ptp(at) for name, at in raster.axes.items() if name in AXES), default=1)
    return (1.0, "m") if extent >= 1 else (1e3, "mm")
