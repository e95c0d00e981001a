"""What must hold for any shape at all."""

from math import pi

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely import affinity

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain import Custom, Grain, Moon, Star, burn_back, fronts
from burnfront.grain.plane.drawing import Drawing
from burnfront.grain.plane.outline import flatten, polygon

seeds = st.integers(0, 2**32 - 1)


def random_port(seed):
    """Jagged blobs and round holes, which merge, enclose islands and cut the unit case."""
    rng = np.random.default_rng(seed)

    def blob(size):
        corners = rng.integers(4, 14)
        angles = (np.arange(corners) + rng.uniform(0, 0.9, corners)) * 2 * pi / corners
        points = rng.uniform(0.2, 1, corners) * size * np.exp(1j * angles)
        return shapely.Polygon(np.c_[points.real, points.imag] + rng.uniform(-0.5, 0.5, 2))

    port = shapely.union_all([blob(0.7) for _ in range(rng.integers(1, 5))])
    hole = port.representative_point().buffer(rng.uniform(0.01, 0.08), quad_segs=5)
    parts = shapely.get_parts(port - hole)
    return shapely.MultiPolygon(
        [part for part in parts if part.distance(shapely.Point(0, 0)) < 0.99]
    )


def integral(burn):
    depth = np.union1d(np.linspace(0, burn.burnout, 20_001), burn.at(None).depth)
    return np.trapezoid(burn.at(depth).perimeter, depth)


@given(seeds)
def test_the_perimeter_integrates_to_the_propellants_area(seed):
    port = random_port(seed)
    burn = burn_back(Custom(port=port, outer_radius=1.0))
    area = (shapely.Point(0, 0).buffer(1, quad_segs=2048) - port).area
    assert integral(burn) == pytest.approx(area, rel=5e-5)
    assert burn.face_area[0] == pytest.approx(area, rel=1e-6)
    assert burn.port_area[-1] == pytest.approx(pi)
    assert (np.diff(burn.depth) > 0).all()
    assert (np.diff(burn.port_area) > -1e-12).all()


@given(seeds, st.floats(0, 360), st.booleans(), st.floats(0.003, 30))
def test_rotating_mirroring_and_scaling_change_only_the_scale(seed, angle, mirrored, scale):
    port = random_port(seed)
    moved = affinity.rotate(port, angle, (0, 0))
    moved = affinity.scale(moved, -scale if mirrored else scale, scale, origin=(0, 0))
    burn = burn_back(Custom(port=port, outer_radius=1.0))
    other = burn_back(Custom(port=moved, outer_radius=scale), burn.depth * scale)
    peak = burn.perimeter.max()
    np.testing.assert_allclose(other.perimeter / scale, burn.perimeter, atol=1e-4 * peak)
    np.testing.assert_allclose(other.port_area / scale**2, burn.port_area, atol=1e-4)
    assert (other.web / scale, other.burnout / scale) == pytest.approx(
        (burn.web, burn.burnout), abs=1e-5
    )


def test_random_dimensions_burn_whole_or_are_refused(section):
    """Whole millimetres make tangents, shared edges and corners on the case common."""
    rng, burnt = np.random.default_rng(0), 0
    choices = {
        "length": np.arange(-4, 41, 2) * 1e-3,
        "count": np.arange(1, 9),
        "switch": [0, 1],
        "fraction": [0.25, 0.5, 1],
    }
    for _ in range(150):
        values = {v.name: rng.choice(choices[v.kind]) for v in section.variables()}
        try:
            burn = burn_back(type(section)(**values | {"outer_radius": 0.04}))
        except InputError:
            continue
        burnt += 1
        assert integral(burn) == pytest.approx(burn.face_area[0], rel=2e-4), values
    assert burnt


@pytest.mark.parametrize("vertices", [7, 200, 5000])
def test_a_polygon_of_many_corners_is_exact(vertices):
    ring = np.exp(2j * pi * np.arange(vertices) / vertices)
    ring = np.c_[ring.real, ring.imag]
    port = shapely.Polygon(0.5 * ring, [0.3 * ring])
    burn = burn_back(Custom(port=port, outer_radius=1.0), np.linspace(0, 0.49, 50))
    sides, apothem = 2 * vertices * np.sin(pi / vertices), 0.3 * np.cos(pi / vertices)
    island = 0.3 * sides * np.maximum(1 - burn.depth / apothem, 0)
    np.testing.assert_allclose(
        burn.perimeter, 0.5 * sides + 2 * pi * burn.depth + island, rtol=5e-5
    )


@pytest.mark.parametrize("seed", [6, 347, 419, 431])
def test_extra_vertices_along_the_edges_change_nothing(seed):
    port = random_port(seed)
    burn = burn_back(Custom(port=port, outer_radius=1.0), np.linspace(0, 1, 3000))
    other = burn_back(Custom(port=port.segmentize(0.013), outer_radius=1.0), burn.depth)
    np.testing.assert_allclose(other.perimeter, burn.perimeter, atol=1e-4 * burn.perimeter.max())


def test_a_drawings_symmetry_is_used_only_if_it_is_exact():
    def folds(port):
        return Custom(port=port, outer_radius=1.0).outline().folds

    cross = shapely.box(-0.5, -0.1, 0.5, 0.1) | shapely.box(-0.1, -0.5, 0.1, 0.5)
    assert folds(cross) == 4
    assert folds(affinity.scale(cross, 1, 1 + 1e-7)) == 2
    assert folds(cross - shapely.box(0.3, -0.01, 0.31, 0.01)) == 1
    assert folds(affinity.rotate(cross, 17)) == 4
    assert folds(affinity.translate(cross, 3e-7, 1e-7)) == 0


@pytest.mark.parametrize("angle", [17, 90, 200.5])
def test_a_mirror_line_at_any_angle_gives_the_same_burn(angle):
    port = shapely.box(-0.3, -0.1, 0.6, 0.1) | shapely.box(0.1, -0.4, 0.2, 0.4)
    turned = Custom(port=affinity.rotate(port, angle, (0, 0)), outer_radius=1.0)
    assert turned.outline().folds == 1
    burn = burn_back(Grain(shape=Custom(port=port, outer_radius=1.0), length=3.0))
    for taper, tolerance in ((1, 1e-4), (1 + 1e-9, 2e-3)):
        depth = np.array([0.0, 0.13, 0.47, 0.61])
        found = burn_back(Grain(shape=turned, length=3.0, taper=taper), depth).area
        assert found == pytest.approx(burn.at(depth).area, abs=tolerance * burn.area.max())


@pytest.mark.parametrize("size", [1e-12, 3e-9, 1e-7])
def test_specks_and_slivers_send_out_no_front(size):
    square = shapely.box(-0.01, -0.01, 0.01, 0.01)
    speck, sliver = shapely.box(0, 0, size, size), shapely.box(0.02, 0, 0.03, size)
    for port in (
        shapely.Polygon(square.exterior, [speck.exterior]),
        shapely.MultiPolygon([affinity.translate(speck, 0.02), square]),
        shapely.MultiPolygon([square, sliver]),
    ):
        with pytest.warns(BurnfrontWarning, match="under 1 µm across"):
            burn = burn_back(Custom(port=port, outer_radius=0.04), 0.005)
        assert burn.perimeter[0] == pytest.approx(0.08 + 0.01 * pi)
    with pytest.raises(InputError, match="encloses nothing"):
        Custom(port=speck, outer_radius=0.04)


@pytest.mark.parametrize(("core", "offset"), [(0.01, 1e-4), (0.03, 5e-4), (0.035, 2e-3)])
def test_a_port_that_meets_the_case_at_a_glance_burns_alike_in_3d(core, offset):
    moon = Moon(outer_radius=0.04, core_radius=core, offset=offset)
    exact = burn_back(Grain(shape=moon, length=0.2, inhibited="both"))
    depth = np.linspace(exact.web, exact.burnout, 41)[1:-1]
    meshed = burn_back(Grain(shape=moon, length=0.2, inhibited="both", taper=1 + 1e-9), depth)
    assert meshed.area == pytest.approx(exact.at(depth).area, abs=2e-3 * exact.area.max())


@pytest.mark.parametrize("points", range(3, 12))
def test_a_stars_corners_leave_no_stray_front(points):
    star = Star(
        outer_radius=1.0, points=points, inner_radius=0.2, web=0.36, fillet=0.05, angle_fraction=0.8
    )
    assert len(fronts(star, np.linspace(0, 0.35, 20))) == 20


@pytest.mark.parametrize("seed", range(8))
def test_one_loop_of_hollows_and_bulges_burns_as_shapely_grows_it(seed):
    """A lone loop is searched least, and arcs that curve both ways hand over most."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(0.4, 0.8, 7) * np.exp(2j * pi * (np.arange(7) + rng.random(7) / 2) / 7)
    loop = polygon(points, rng.uniform(-0.25, 0.25, 7))
    burn = burn_back(Custom(port=Drawing.from_loops([loop]), outer_radius=1.0), ())
    burn = burn.at(np.linspace(0.03, 0.97, 8) * burn.burnout)
    port = shapely.Polygon(flatten(loop, 2e-3))
    grown = shapely.buffer(port, burn.depth, quad_segs=256)
    case = shapely.Point(0, 0).buffer(1, quad_segs=1024)
    expected = shapely.area(shapely.intersection(grown, case))
    np.testing.assert_allclose(burn.port_area, expected, atol=1e-4 * pi)
    assert integral(burn) == pytest.approx(burn.at(0.0).face_area[0], rel=1e-5)


def test_a_small_port_before_a_long_edge_is_not_overlooked():
    bar, hole = shapely.box(-0.5, -0.1, 0.5, 0), shapely.box(0.13, 0.4, 0.131, 0.401)
    burn = burn_back(Custom(port=bar | hole, outer_radius=1.0), [0.1, 0.25, 0.3])
    grown = shapely.union(
        *(shapely.buffer(part, burn.depth, quad_segs=512) for part in (bar, hole))
    )
    np.testing.assert_allclose(burn.perimeter, shapely.length(grown), rtol=2e-5)


@pytest.mark.parametrize("points", [2, 3, 6])
def test_a_star_of_bare_spokes_is_a_set_of_round_ended_slots(points):
    star = Star(
        outer_radius=1.0, points=points, inner_radius=0.0, web=0.3, fillet=0.1, angle_fraction=1.0
    )
    tips = 0.6 * np.exp(2j * pi * np.arange(points) / points)
    slots = [shapely.LineString([(0, 0), (z.real, z.imag)]).buffer(0.5, 512) for z in tips]
    front = shapely.union_all(slots).boundary & shapely.Point(0, 0).buffer(1, 1024)
    assert burn_back(star, 0.4).perimeter[0] == pytest.approx(front.length, rel=1e-4)
