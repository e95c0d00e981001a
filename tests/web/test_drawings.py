"""What the page is given to draw stays true to the data."""

import numpy as np
import pytest
import shapely
import xarray as xr
from matplotlib.colors import to_rgba_array
from scipy.spatial.distance import pdist

from burnfront.fields import open_fields
from burnfront.grain import Grain, Tube, burn_back
from burnfront.report import side_view
from burnfront.results.style import regime_colours
from burnfront.web.datasets import view_of
from burnfront.web.starters import starter
from burnfront.web.thinning import extremes, simplified

# Viénot, Brettel and Mollon's (1999), on linear RGB: another model than the palette was made by.
SIGHT = {
    "normal": np.eye(3),
    "protan": [[0.11238, 0.88762, 0], [0.11238, 0.88762, 0], [0.00401, -0.00401, 1]],
    "deutan": [[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]],
}


def cielab(colours, sight):
    shown = to_rgba_array(colours)[:, :3]
    linear = np.where(shown < 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    xyz = (linear @ np.transpose(SIGHT[sight])).clip(0, 1) @ to_xyz.T / to_xyz.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("sight", SIGHT)
def test_colour_blind_readers_can_tell_regimes_apart(sight):
    assert pdist(cielab(regime_colours(20), sight)).min() > 12
    assert (np.diff(cielab(regime_colours(21), sight)[:, 0]) > 2).all()


@pytest.mark.parametrize(
    "grain",
    [
        starter("finocyl", 0.04, 0.2),
        starter("cone", 0.04, 0.2),
        Grain(shape=Tube(outer_radius=0.04, core_radius=0.01), length=0.2, forward_dome=0.03),
    ],
)
def test_the_side_view_turned_about_the_axis_has_the_propellant_that_is_left(grain):
    burn = burn_back(grain, [0, 0.004, 0.008])
    halves = shapely.polygons(side_view.propellant(burn, burn.depth))
    by_pappus = [2 * np.pi * half.centroid.y * half.area for half in halves]
    assert by_pappus == pytest.approx(burn.volume, rel=0.02)


def test_a_thinned_log_keeps_its_spikes():
    thrust, pressure = np.random.default_rng(0).standard_normal((2, 50_001))
    thrust[12_345], pressure[-2] = 50, -50
    kept = extremes([thrust, pressure], 2000)
    assert len(kept) <= 2002
    assert {0, 12_345, 49_999, 50_000} <= set(kept)


def test_a_thinned_target_keeps_its_step():
    time = np.linspace(0, 3, 50_000)
    thrust = np.where(time < 1.2345, 2000, 500) + np.random.default_rng(0).normal(0, 5, len(time))
    kept = simplified(np.column_stack([time, thrust]), 1000)
    assert len(kept) <= 1000
    assert abs(np.interp(time[1:-1], *kept.T) - thrust[1:-1]).max() < 40


@pytest.mark.parametrize(
    ("window", "ends"), [((), (0.01, 1, 0, 0.5)), (((0.5, 1), (0.1, 0.2)), (0.505, 1, 0.05, 0.1))]
)
def test_a_stretched_and_reversed_grid_is_shown_where_it_lies(tmp_path, window, ends):
    x, y = np.geomspace(0.01, 1, 900), np.linspace(0.5, 0, 700)
    field = xr.DataArray(300 + 1000 * x + 2000 * y[:, None], {"y": y, "x": x}, attrs={"units": "K"})
    xr.Dataset({"T": field}).to_netcdf(tmp_path / "grid.nc")
    view = view_of(open_fields(tmp_path / "grid.nc"), window=window)
    raster = view.raster(0)
    shown, across, up = raster.read(view.data, ["T"], 0)["T"], *raster.axes.values()
    assert shown.size < field.size
    assert (*across[[0, -1]], *up[[0, -1]]) == pytest.approx(ends, abs=0.002)
    np.testing.assert_allclose(np.diff(across), across[1] - across[0])
    np.testing.assert_allclose(shown, 300 + 1000 * across + 2000 * up[:, None], atol=4)
