"""Triple points: the pressure peaks on the leading shock, followed from snapshot to snapshot."""

from dataclasses import dataclass

import numpy as np
import xarray as xr
from scipy import ndimage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from burnfront.fields.layout import axes_of, snapshot_count
from burnfront.fields.raster import Plane, rasters
from burnfront.regimes.scaling import Floats
from burnfront.runtime.progress import track

SHOCK_RATIO = 2.0
"""Gas above this many times the ambient pressure has been shocked."""
PEAK_RATIO = 1.4
"""A triple point's pressure exceeds the median just behind the shock by this factor."""
_REACH = 0.06
"""How far behind the shock a peak may lie, as a share of the shock's length."""


@dataclass(frozen=True)
class Front:
    """The leading shock in one snapshot. Positions are (across, up) in the plane shown [m]."""

    outline: Floats
    """`(points, 2)`"""
    peaks: Floats
    """The triple points, `(peaks, 2)`."""
    pressures: Floats
    """[Pa], `(peaks,)`"""


Track = list[Floats]
"""The positions of one triple point in consecutive snapshots."""


@dataclass(frozen=True)
class TriplePoints:
    axes: tuple[str, ...]
    fronts: list[Front]
    """One for each snapshot."""
    tracks: list[Track]


def triple_points(data: xr.Dataset, plane: Plane | None = None) -> TriplePoints | None:
    """Find and link the triple points in a plane. None without any on a shock into cold gas."""
    if "p" not in data or len(axes_of(data)) < 2:
        return None
    fronts, layout = [], rasters(data, plane)
    for snapshot in track(range(snapshot_count(data)), "Finding triple points"):
        raster = layout(snapshot)
        if len(raster.axes) != 2:
            return None
        across, up = raster.axes.values()
        if "offset" in data and data["offset"].dims == ("time",):  # the frame follows the front
            across = across + data["offset"].values[snapshot]
        shown = raster.read(data, ["p", "T"], snapshot)
        low = shown["T"][shown["p"] <= SHOCK_RATIO * np.nanquantile(shown["p"], 0.005)]
        if np.median(low) > 2 * low.min():  # as in an annulus, whose low pressure is in products
            return None
        fronts.append(find_front(shown["p"], across, up))
    tracks = link(fronts)
    return TriplePoints(tuple(raster.axes), fronts, tracks) if tracks else None


def find_front(pressure: Floats, across: Floats, up: Floats) -> Front:
    """The shock that borders the ambient gas in a picture of pressure, `(up, across)`."""
    shocked = pressure > SHOCK_RATIO * np.nanquantile(pressure, 0.005)
    regions, _ = ndimage.label(np.isfinite(pressure) & ~shocked)
    ambient = regions == 1 + np.bincount(regions.ravel())[1:].argmax()
    rows, columns = np.nonzero(shocked & ndimage.binary_dilation(ambient))
    outline = np.column_stack([across[columns], up[rows]])
    if not len(outline):
        return Front(outline, outline, np.empty(0))
    pixel = np.array([np.ptp(axis) / (len(axis) - 1) for axis in (up, across)])
    reach = max(_REACH * np.ptp(outline, axis=0).max(), 3 * pixel.max())
    band = shocked & (ndimage.distance_transform_edt(~ambient, sampling=pixel) <= reach)
    behind = np.where(band, pressure, 0)
    highest = ndimage.maximum_filter(behind, size=2 * np.ceil(reach / pixel).astype(int) + 1)
    tops, count = ndimage.label(
        (behind == highest) & (behind > PEAK_RATIO * np.median(behind[band]))
    )
    places = ndimage.center_of_mass(tops > 0, tops, range(1, count + 1))
    rows, columns = np.round(np.reshape(places, (-1, 2))).astype(int).T
    return Front(outline, np.column_stack([across[columns], up[rows]]), highest[rows, columns])


def link(fronts: list[Front]) -> list[Track]:
    """Join each peak to where one of the previous snapshot's peaks was heading."""
    tracks: list[Track] = []
    heirs: dict[int, int] = {}  # each peak's track
    for snapshot, front in enumerate(fronts):
        living = sorted(heirs.values())
        heirs = {}
        if living and len(front.peaks):
            earlier = fronts[snapshot - 1].outline
            gaps = cdist(front.outline, earlier).min(axis=1)
            drift = front.outline.mean(axis=0) - earlier.mean(axis=0)
            expected = [_heading(tracks[one], drift) for one in living]
            # Transverse waves are slower than the front, so it bounds how far a peak can stray.
            limit = max(np.median(gaps), _REACH * np.ptp(front.outline, axis=0).max())
            costs = np.minimum(cdist(front.peaks, expected), limit)
            pairs = zip(*linear_sum_assignment(costs), strict=True)
            heirs = {peak: living[old] for peak, old in pairs if costs[peak, old] < limit}
        for peak, position in enumerate(front.peaks):
            if peak not in heirs:
                heirs[peak] = len(tracks)
                tracks.append([])
            tracks[heirs[peak]].append(position)
    return tracks


def _heading(track: Track, drift: Floats) -> Floats:
    return track[-1] + (track[-1] - track[-2] if len(track) > 1 else drift)
