"""The 2-D engine against closed forms, Shapely and independent reference curves."""

import json
from dataclasses import dataclass, replace
from math import pi

import numpy as np
import pytest
import shapely
from shapely import affinity

from burnfront import grain
from burnfront.errors import InputError
from burnfront.grain import Custom, Finocyl, Star, burn_back, fronts, summarize
from burnfront.grain.plane.outline import Outline, slot
from burnfront.grain.plane.sweep import PlaneSweep
from burnfront.grain.variables import length

R = 0.04
CASE = shapely.Point(0, 0).buffer(R, quad_segs=2048)


def grown(parts, depth):
    """Perimeter and port area from convex parts, each a (geometry, radius) grown on its own."""
    found = []
    for y in depth:
        port = shapely.union_all([part.buffer(r + y, quad_segs=512) for part, r in parts])
        found.append((port.boundary.intersection(CASE).length, port.intersection(CASE).area))
    return np.transpose(found)


def arms(start, stop, width, copies):
    arm = shapely.box(start, -width / 2, stop, width / 2)
    return [(affinity.rotate(arm, 360 * i / copies, (0, 0)) & CASE, 0) for i in range(copies)]


def discs(radius, distance=0.0, copies=1):
    centres = distance * np.exp(2j * pi * np.arange(copies) / copies)
    return [(shapely.Point(centre.real, centre.imag), radius) for centre in centres]


CONVEX_PARTS = {
    "finocyl": discs(0.012) + arms(0, 0.024, 0.004, 6),
    "dog_bone": discs(0.008, 0.018, 2) + arms(0, 0.018, 0.006, 2),
    "slotted_tube": discs(0.012) + arms(0, 1, 0.004, 3),
    "multi_port": discs(0.005) + discs(0.004, 0.024, 6),
    "moon": [(shapely.Point(0.034, 0).buffer(0.01, quad_segs=512) & CASE, 0)],
    "c": arms(-0.005, 1, 0.006, 1),
    "d": arms(0.02, 1, 1, 1),
    "x": arms(0, 0.025, 0.005, 4),
}


def assert_close(found, expected, share=1e-4):
    assert np.abs(found - expected).max() < share * np.max(expected)


@pytest.mark.parametrize("name", CONVEX_PARTS)
def test_against_finely_grown_convex_parts(sections, name):
    burn = burn_back(sections[name], ())
    burn = burn.at(np.linspace(0.001, 0.997, 23) * burn.burnout)
    perimeter, port_area = grown(CONVEX_PARTS[name], burn.depth)
    assert_close(burn.perimeter, perimeter, 6e-6)
    assert_close(burn.port_area, port_area, 6e-6)


def test_a_tube_is_exact(sections):
    burn = burn_back(sections["tube"])
    np.testing.assert_allclose(burn.perimeter, 2 * pi * (0.01 + burn.depth), rtol=1e-10)
    np.testing.assert_allclose(burn.port_area, pi * (0.01 + burn.depth) ** 2, rtol=1e-10)
    assert (burn.web, burn.burnout, burn.sliver_fraction) == pytest.approx((0.03, 0.03, 0))
    assert burn.loading == pytest.approx(15 / 16)
    assert list(burn.at([0.031, 1.0]).perimeter) == [0, 0]


@pytest.mark.parametrize("offset", [0.0, 0.0004, 0.01, 0.03])
def test_a_moon_follows_two_circles_at_every_depth(offset):
    burn = burn_back(grain.Moon(outer_radius=R, core_radius=0.01, offset=offset), ())
    burn = burn.at(np.linspace(0, burn.burnout, 5000, endpoint=False))
    r = 0.01 + burn.depth
    cosine = (r * r + offset**2 - R * R) / (2 * r * offset + 1e-300)
    assert_close(burn.perimeter, 2 * r * np.arccos(np.clip(cosine, -1, 1)), 3e-6)
    assert (burn.web, burn.burnout) == pytest.approx((0.03 - offset, 0.03 + offset), abs=1e-8)


def test_a_rod_burns_to_its_support_and_leaves_a_jump(sections):
    burn = burn_back(replace(sections["rod_and_tube"], support_radius=0.004))
    rod = np.where(burn.depth <= 0.008 + 1e-12, 0.012 - burn.depth, 0)
    assert_close(burn.perimeter, 2 * pi * (0.022 + burn.depth + rod), 1e-9)
    assert burn.jumps == pytest.approx([0.008])
    assert burn.port_area[-1] == pytest.approx(pi * (R**2 - 0.004**2))


def test_an_island_shrinks_while_its_port_grows():
    port = shapely.box(-0.02, -0.02, 0.02, 0.02) - shapely.box(-0.01, -0.005, 0.01, 0.005)
    depth = np.array([0, 0.002, 0.0049, 0.0051, 0.01])
    island = np.where(depth < 0.005, 0.06 - 8 * depth, 0)
    burn = burn_back(Custom(port=port, outer_radius=R), depth)
    assert_close(burn.perimeter, 0.16 + 2 * pi * depth + island, 1e-7)


def test_ports_that_nearly_touch_see_each_other():
    spike = shapely.Polygon([(0.0031, 0.00002), (0.005, 0.02), (0.001, 0.02)])
    parts = [(shapely.box(-0.03, -0.01, 0.03, 0), 0), (spike, 0)]
    port = shapely.MultiPolygon([part for part, _ in parts])
    burn = burn_back(Custom(port=port, outer_radius=R), [1e-5, 1e-4, 1e-3, 0.01])
    assert_close(burn.perimeter, grown(parts, burn.depth)[0])


def test_inverted_fins_and_spokes_stand_in_the_port(sections):
    inverted = replace(sections["finocyl"], core_radius=0.025, inverted=True)
    fins = shapely.union_all([part for part, _ in arms(0.013, 1, 0.004, 6)])
    spoke = [(0.008, 0), (0.018, -0.004), (1, -0.004), (1, 0.004), (0.018, 0.004)]
    spokes = [affinity.rotate(shapely.Polygon(spoke), 360 * i / 7, (0, 0)) for i in range(7)]
    centre = shapely.Point(0, 0)
    wheel = centre.buffer(0.034, quad_segs=512) - shapely.union_all(spokes)
    for section, port in (
        (inverted, centre.buffer(0.025, quad_segs=512) - fins),
        (replace(sections["wagon_wheel"], fillet=0.0), wheel),
    ):
        depth = np.linspace(0, 0.0055, 9)
        drawn = burn_back(Custom(port=port, outer_radius=R), depth)
        assert_close(burn_back(section, depth).perimeter, drawn.perimeter)
    # The fillet rounds the roots, and so leaves the tips and the web where they were.
    rounded = np.concatenate(fronts(sections["wagon_wheel"]))
    assert np.hypot(*rounded.T).min() == pytest.approx(0.008, rel=1e-4)
    assert burn_back(sections["wagon_wheel"]).web == pytest.approx(0.006)


def test_the_pointed_stars_arcs_follow_its_curved_flanks(sections):
    angle = np.arange(6000) * 2 * pi / 6000
    aside = abs((angle + pi / 6) % (pi / 3) - pi / 6)
    points = 0.006 / (np.sin(aside) + 0.006 / 0.025) * np.exp(1j * angle)
    drawn = Custom(port=shapely.Polygon(np.c_[points.real, points.imag]), outer_radius=R)
    burn = burn_back(sections["pointed_star"])
    assert_close(burn.perimeter, burn_back(drawn, burn.depth).perimeter)


def test_the_stars_closed_form_and_the_engine_agree():
    rng = np.random.default_rng(1)
    for inner, web, fillet, share in rng.uniform(
        (0, 0.002, 0, 0.02), (0.01, 0.02, 0.004, 1), (60, 4)
    ):
        star = Star(
            outer_radius=R, points=int(rng.integers(3, 12)), inner_radius=inner, web=web,
            fillet=fillet, angle_fraction=share,
        )  # fmt: skip
        burn = burn_back(star, np.linspace(0, web, 300))
        perimeter, face_area = PlaneSweep(star).curves(burn.depth)
        assert_close(perimeter, burn.perimeter, 6e-6)
        assert_close(face_area, burn.face_area, 6e-6)


def test_a_star_whose_flanks_lean_back_burns_too():
    star = Star(
        outer_radius=R, points=5, inner_radius=0.02, web=0.02, fillet=0.004, angle_fraction=0.5
    )
    turns = np.exp(2j * pi * np.arange(5) / 5)[:, None]
    spikes = turns * [0, 0.016 * np.exp(-0.1j * pi), 0.02, 0.016 * np.exp(0.1j * pi)]
    parts = [(shapely.Polygon(np.c_[s.real, s.imag]), 0.004) for s in spikes] + discs(0.02)
    burn = burn_back(star, np.linspace(0, 0.0199, 9))
    assert_close(burn.perimeter, grown(parts, burn.depth)[0])
    assert burn.web == pytest.approx(0.016)
    assert summarize(Star, star.values()).neutrality == pytest.approx([burn.neutrality()])


REFERENCES = {
    "star": lambda p: (grain.PointedStar, p["numPoints"], p["pointLength"], p["pointWidth"]),
    "finocyl": lambda p: (Finocyl, p["coreDiameter"] / 2, 6, p["finWidth"], p["finLength"]),
    "moon": lambda p: (grain.Moon, p["coreDiameter"] / 2, p["coreOffset"]),
    "c": lambda p: (grain.CSlot, p["slotWidth"], p["slotOffset"]),
    "d": lambda p: (grain.DSlot, p["slotOffset"]),
}


@pytest.mark.parametrize("name", REFERENCES)
def test_the_reference_curves(shared_data, name):
    reference = json.loads((shared_data / "motors/burnback-reference.json").read_text())[name]
    kind, *values = REFERENCES[name](reference["properties"])
    values = [reference["properties"]["diameter"] / 2, *values]
    section = kind(**{v.name: x for v, x in zip(kind.variables(), values, strict=False)})
    burn = burn_back(section, reference["depth_m"])
    assert_close(burn.perimeter, np.array(reference["perimeter_m"]), 1e-3)
    assert_close(burn.face_area, np.array(reference["face_area_m2"]), 1e-4)
    assert burn.burnout == pytest.approx(reference["web_m"], rel=1e-5)


@pytest.mark.parametrize("fins", [1, 2, 5, 8, 11, 13, 19])
def test_any_number_of_fins_gives_a_smooth_curve(sections, fins):
    burn = burn_back(
        replace(sections["finocyl"], fins=fins, fin_width=0.001), np.linspace(0, 4e-4, 50)
    )
    assert np.abs(np.diff(burn.perimeter, 2)).max() < 2e-5 * burn.perimeter[0]


def test_symmetry_changes_nothing(section):
    burn = burn_back(section)
    assert_close(PlaneSweep(section, use_symmetry=False).curves(burn.depth)[0], burn.perimeter)


def test_fronts_are_as_long_as_the_perimeter(section):
    burn = burn_back(section, ())
    for depth in burn.burnout * np.array([0, 0.31, 0.87]):
        drawn = sum(shapely.LineString(front).length for front in fronts(section, depth))
        assert drawn == pytest.approx(burn.at(depth).perimeter[0], rel=5e-4)


def test_without_a_web_neutrality_covers_most_of_the_propellant(sections):
    burn = burn_back(sections["d"], np.linspace(0, 0.06, 20_001))
    rated = burn.perimeter[burn.face_area >= 0.05 * burn.face_area[0]]
    assert (burn.web, burn.sliver_fraction) == (0, 1)
    assert burn.neutrality() == pytest.approx(100 * rated.std() / rated.mean(), rel=2e-3)


def test_depths_may_come_in_any_order(sections):
    burn = burn_back(sections["tube"], [0.02, 0.0, 0.02, 0.01])
    assert burn.perimeter == pytest.approx(2 * pi * np.array([0.03, 0.01, 0.03, 0.02]))
    for depth in ([-1e-3], [np.nan], [[0.0]], "deep"):
        with pytest.raises(InputError, match=r"depths must be|depth: .deep. is not a number"):
            burn.at(depth)


def test_a_new_shape_reaches_files_and_databases(monkeypatch):
    monkeypatch.setitem(grain.SHAPES, "square", None)

    @dataclass(frozen=True, kw_only=True)
    class Square(grain.Section, name="square"):
        side: float = length("of the port")

        def outline(self):
            return Outline([slot(-self.side / 2, self.side / 2, self.side)], folds=4)

    square = grain.grain_from_table({"shape": "Square", "outer_radius": "4 cm", "side": "2 cm"})
    assert burn_back(square, 0.001).perimeter == pytest.approx(0.08 + 0.002 * pi)
    summary = summarize(Square, {"outer_radius": R, "side": [0.02, 0.09]})
    assert summary.mean_perimeter[0] == pytest.approx(0.08 + pi * (R - 0.01 * 2**0.5))
    assert "fills the case" in summary.reason[1]


@pytest.mark.parametrize(
    ("port", "message"),
    [
        (
            shapely.Polygon([(0, 0), (0.02, 0.02), (0.02, 0), (0, 0.02)]),
            r"crosses .* \(10, 10\) mm",
        ),
        (shapely.box(0.05, 0, 0.07, 0.01), r"port at \(60, 5\) mm lies outside the case"),
        (shapely.box(0, 0, 0.01, 0.01) | shapely.box(1, 1, 2, 2), "lies outside the case"),
        (shapely.box(-1, -1, 1, 1), "fills the case"),
        (shapely.box(0, 0, np.inf, 1), "must be numbers"),
        (shapely.Polygon(), "is empty"),
        (shapely.LineString([(0, 0), (1, 1)]), "must be a Polygon"),
    ],
)
def test_an_impossible_port_says_what_and_where(port, message):
    with pytest.raises(InputError, match=message):
        burn_back(Custom(port=port, outer_radius=R))
