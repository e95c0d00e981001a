"""Whole grains, against closed forms, and the 3-D engine against the 2-D one."""

from dataclasses import replace
from math import pi

import numpy as np
import pytest

from burnfront.errors import InputError
from burnfront.grain import (
    Cone,
    EndBurner,
    Grain,
    PartialFinocyl,
    Revolved,
    Tube,
    burn_back,
    summarize,
)  # fmt: skip
from burnfront.grain.space.sweep import SpaceSweep
from burnfront.runtime.threads import use_threads

R, L = 0.04, 0.15
TUBE = Tube(outer_radius=R, core_radius=0.01)
BORE = Cone(outer_radius=R, forward_radius=0.01, aft_radius=0.01)
CONE = Cone(outer_radius=R, forward_radius=0.004, aft_radius=0.025)
FINS = PartialFinocyl(
    outer_radius=R, core_radius=0.012, fins=6, fin_width=0.004, fin_length=0.012, fin_fraction=0.4
)


def assert_close(found, expected, share=2e-3):
    assert np.abs(found - expected).max() < share * np.max(expected)


@pytest.mark.parametrize(("shape", "share"), [(TUBE, 1e-10), (BORE, 4e-4)])
@pytest.mark.parametrize(
    ("inhibited", "forward", "aft"),
    [("neither", 1, 1), ("TOP", 0, 1), ("aft", 1, 0), ("Both", 0, 0)],
)
def test_a_tube_with_each_kind_of_end(shape, share, inhibited, forward, aft):
    burn = burn_back(Grain(shape=shape, length=L, inhibited=inhibited))
    y = burn.depth
    face, length = pi * (R**2 - (0.01 + y) ** 2), L - (forward + aft) * y
    assert_close(burn.area, 2 * pi * (0.01 + y) * length + (forward + aft) * face, share)
    assert_close(burn.volume, face * length, share)
    assert_close(burn.centre_of_mass, forward * y + length / 2, share)
    assert (burn.web, burn.burnout, burn.loading) == pytest.approx((0.03, 0.03, 15 / 16), rel=share)


def test_a_short_grain_burns_out_when_its_faces_meet():
    burn = burn_back(Grain(shape=TUBE, length=0.01), [0.005, 0.006])
    assert burn.burnout == pytest.approx(0.005)
    assert burn.area == pytest.approx([2 * pi * (R**2 - 0.015**2), 0])
    assert list(burn.volume) == [0, 0]


def test_an_end_burner_keeps_its_area():
    burn = burn_back(Grain(shape=EndBurner(outer_radius=R), length=L))
    assert burn.area == pytest.approx(pi * R**2)
    assert burn.centre_of_mass == pytest.approx((L - burn.depth) / 2)
    assert (burn.burnout, burn.neutrality()) == pytest.approx((L, 0), abs=1e-9)


def test_an_end_burner_in_a_dome():
    burn = burn_back(Grain(shape=EndBurner(outer_radius=R), length=L, forward_dome=0.02))
    into_dome = np.maximum(burn.depth - (L - 0.02), 0) / 0.02
    assert_close(burn.area, pi * R**2 * (1 - into_dome**2))


def test_a_cone_moves_along_its_normal():
    burn = burn_back(Grain(shape=CONE, length=L, inhibited="both"), np.linspace(0, 0.0149, 40))
    y, tilt = burn.depth, np.arctan2(0.021, L)
    forward, aft = 0.004 + y / np.cos(tilt), 0.025 + y * np.cos(tilt)
    frustum = pi * (forward + aft) * (aft - forward) / np.sin(tilt)
    rim = 2 * pi * y * (0.025 * tilt + y * np.sin(tilt))  # the fan from the wide end's edge
    assert_close(burn.area, frustum + rim, 6e-5)
    assert burn.web == pytest.approx(0.015, rel=1e-3)
    assert burn.volume[0] == pytest.approx(
        pi * L * (R**2 - (0.004**2 + 0.004 * 0.025 + 0.025**2) / 3), rel=1e-4
    )


def test_a_taper_makes_a_tube_a_cone():
    cone = burn_back(Grain(shape=replace(BORE, aft_radius=0.02), length=L))
    assert_close(burn_back(Grain(shape=TUBE, length=L, taper=2), cone.depth).area, cone.area)


def test_a_sphere_in_a_sphere_whose_centre_is_elsewhere():
    cavity = Revolved(outer_radius=R, wall=[(0.04, 0, -1), (0.06, 0)])
    burn = burn_back(Grain(shape=cavity, length=2 * R, forward_dome=R, aft_dome=R))
    r = 0.01 + burn.depth
    cosine = np.clip((r * r + 0.01**2 - R * R) / (2 * r * 0.01), -1, 1)
    assert_close(burn.area, 2 * pi * r * r * (1 - cosine), 3e-5)
    assert (burn.web, burn.burnout, burn.loading) == pytest.approx((0.02, 0.04, 63 / 64), rel=1e-3)
    assert burn.centre_of_mass[0] == pytest.approx((64 * R - 0.05) / 63, rel=1e-4)


def test_the_3d_engine_agrees_with_the_2d_engine_on_a_prism(section):
    grain = Grain(shape=section, length=L, inhibited="forward")
    exact, sweep = burn_back(grain, ()), SpaceSweep(grain)
    exact = exact.at(np.linspace(0, 0.995, 83) * exact.burnout)
    area, volume, centre = sweep.curves(exact.depth)
    assert_close(area, exact.area, 1e-3)
    assert_close(volume, exact.volume)
    assert_close(centre[:60], exact.centre_of_mass[:60])
    assert sweep.web == pytest.approx(exact.web, abs=2e-5)


SOLIDS = [
    Grain(shape=FINS, length=0.3),
    Grain(
        shape=replace(FINS, ramp_fraction=0.5, fins=5), length=0.3, forward_dome=0.03, aft_dome=0.02
    ),
    Grain(shape=replace(FINS, fin_length=0.05, fins_forward=True), length=0.2, inhibited="both"),
    Grain(shape=replace(CONE, forward_radius=0.0, aft_radius=0.05), length=L),
]


@pytest.mark.parametrize("grain", SOLIDS)
def test_the_area_integrates_to_the_volume(grain):
    burn = burn_back(grain)
    assert np.trapezoid(burn.area, burn.depth) == pytest.approx(burn.volume[0], rel=1e-3)


def test_partial_fins_start_as_two_prisms_and_a_step(sections):
    burn = burn_back(Grain(shape=FINS, length=0.3, inhibited="both"), 0.0)
    finned, core = (
        burn_back(sections["finocyl"], 0.0),
        burn_back(replace(TUBE, core_radius=0.012), 0.0),
    )
    step = finned.port_area - core.port_area
    assert burn.area == pytest.approx(
        0.12 * finned.perimeter + 0.18 * core.perimeter + step, rel=3e-4
    )
    assert burn.volume == pytest.approx(0.3 * core.face_area - 0.12 * step, rel=3e-4)
    port = burn.stations(10).port_area[:, 0]
    assert port[[1, 6, 7, 10]] == pytest.approx(
        np.repeat([core.port_area, finned.port_area], 2), rel=3e-3
    )


@pytest.mark.parametrize("grain", [Grain(shape=TUBE, length=L), SOLIDS[0]])
def test_stations_sum_to_the_grain_and_each_conserves_mass(grain):
    burn = burn_back(grain)
    stations = burn.stations(12)
    assert stations.area.shape == (14, len(burn.depth))
    assert_close(stations.area.sum(axis=0), burn.area, 1e-9)
    assert_close(stations.volume.sum(axis=0), burn.volume, 1e-6)
    assert_close(np.trapezoid(stations.area, stations.depth), stations.volume[:, 0])


@pytest.mark.parametrize(("shape", "share"), [(TUBE, 1e-5), (BORE, 1e-2)])
def test_each_station_can_have_its_own_depth(shape, share):
    depth = np.append(np.linspace(0, 0.02, 9), 0.05)
    now = burn_back(Grain(shape=shape, length=L)).stations(8).at(depth)
    assert now.port_area == pytest.approx(pi * np.minimum(0.01 + depth, R) ** 2, rel=share)
    assert now.perimeter[4] == pytest.approx(2 * pi * 0.02, rel=share)
    assert (now.area[0], now.area[-1]) == pytest.approx((pi * (R**2 - 0.01**2), 0), rel=share)


def test_threads_do_not_change_a_solids_burn():
    with use_threads(1):
        serial = burn_back(SOLIDS[0]).area
    with use_threads(3):
        np.testing.assert_array_equal(burn_back(SOLIDS[0]).area, serial)


def test_many_solids_are_summarised_at_once():
    summary = summarize(Cone, CONE.values() | {"length": [L, -1]}, inhibited="both")
    burn = burn_back(Grain(shape=CONE, length=L, inhibited="both"))
    assert summary.neutrality[0] == burn.neutrality()
    assert summary.reason[1].startswith("length must be")


@pytest.mark.parametrize(
    ("shape", "more", "message"),
    [
        (TUBE, {"inhibited": "sides"}, "unknown inhibited ends 'sides'"),
        (TUBE, {"forward_dome": 0.1, "aft_dome": 0.1}, r"is more than length \(150 mm\)"),
        (CONE, {"taper": 2}, "only a section can taper"),
        (EndBurner(outer_radius=R), {"inhibited": "both"}, "nothing can burn"),
        (Revolved(outer_radius=R, wall=[(0.2, 0.01), (0.3, 0.01)]), {}, r"200\) mm to .* outside"),
    ],
)
def test_an_impossible_grain_is_refused(shape, more, message):
    with pytest.raises(InputError, match=message):
        burn_back(Grain(shape=shape, length=L, **more))


def test_a_port_through_a_dome_stays_open_at_its_end():
    burn = burn_back(Grain(shape=TUBE, length=L, aft_dome=0.03))
    assert burn.stations().port_area[-1, [0, -1]] == pytest.approx(pi * 0.01**2, rel=1e-2)
    assert burn.web == pytest.approx(0.03, rel=1e-3)
