"""A motor for the workshop and for RocketPy."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from pytest import approx

from burnfront.grain import Cone, Finocyl, Grain, burn_back, fronts, read_grain
from burnfront.motor import read_motor, simulate
from burnfront.motor.inertia import propellant_inertia
from burnfront.report.motor import firing_blocks
from burnfront.report.page import Picture


def test_a_report_draws_each_different_grain(example):
    motor = read_motor(example.with_name("boost_sustain.toml"))
    firing = simulate(replace(motor, grains=[*motor.grains, motor.grains[1]], own_propellants=()))
    drawn = [b for b in firing_blocks(firing) if isinstance(b, Picture) and "Grain" in b.caption]
    assert [each.caption.split(":")[0] for each in drawn] == [
        "Grain 1, end burner",
        "Grains 2, 3, finocyl",
    ]
    assert "66.04" in " ".join(text.get_text() for text in drawn[1].figure.axes[0].texts)


def test_any_grain_is_exported(burnfront, example, tmp_path):
    path, dxf, stl = example.with_name("boost_sustain.toml"), tmp_path / "g.dxf", tmp_path / "g.stl"
    line = "motor", "simulate", path, "--export", stl, "--export", dxf
    assert "--grain 1" in burnfront(*line).error
    assert "from 1 to 2" in burnfront(*line, "--grain", 3).error
    assert "export it as .stl" in burnfront(*line, "--grain", 1).error
    assert not list(tmp_path.iterdir())
    assert burnfront(*line, "--grain", 2).code == 0
    grain = read_motor(path).grains[1]
    assert burn_back(read_grain(dxf)).face_area[0] == approx(burn_back(grain.shape).face_area[0])
    facet = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    corners = np.frombuffer(stl.read_bytes(), facet, offset=84)["corners"].astype(float) / 1e3
    assert np.linalg.det(corners).sum() / 6 == approx(burn_back(grain).volume[0], rel=2e-3)


def _inertia(grain, depth):
    """Per unit of density."""
    burn = burn_back(grain)
    at = burn.at([depth])
    return np.ravel(propellant_inertia([burn], at.depth[None], at.volume[None], at.centre_of_mass))


@pytest.mark.parametrize("depth", [0.0, 0.004, 0.009])
def test_a_finocyls_inertia_matches_a_sum_over_pixels(depth):
    shape = Finocyl(outer_radius=0.03, core_radius=0.008, fins=5, fin_width=0.003, fin_length=0.012)
    port = shapely.Polygon(fronts(shape)[0]).buffer(depth)
    x, y = np.meshgrid(*[np.arange(-0.03, 0.03, 1e-4) + 5e-5] * 2)
    squares = (x**2 + y**2)[(x**2 + y**2 < 0.03**2) & ~shapely.contains_xy(port, x, y)]
    length = 0.1 - 2 * depth
    about = squares.sum() * 1e-8 * length
    across = about / 2 + len(squares) * 1e-8 * length**3 / 12
    assert _inertia(Grain(shape=shape, length=0.1), depth) == approx([across, about], rel=3e-3)


def test_a_cones_inertia_matches_its_integral():
    shape = Cone(outer_radius=0.03, forward_radius=0.005, aft_radius=0.02)
    z = (np.arange(1000) + 0.5) * 2e-4
    inner = 0.005 + 0.015 * z / 0.2
    mass = np.pi * (0.03**2 - inner**2) * 2e-4
    about = mass @ (0.03**2 + inner**2) / 2
    across = about / 2 + mass @ (z - np.average(z, weights=mass)) ** 2
    assert _inertia(Grain(shape=shape, length=0.2), 0.0) == approx([across, about], rel=3e-3)


@pytest.mark.filterwarnings("ignore")
def test_rocketpy_flies_it_as_its_own_solid_motor(bates):
    rocketpy = pytest.importorskip("rocketpy")
    firing = simulate(bates)
    ours = firing.to_rocketpy()
    theirs = rocketpy.SolidMotor(
        thrust_source=ours.thrust.source,
        dry_mass=0.45,
        dry_inertia=(ours.dry_I_11, ours.dry_I_22, ours.dry_I_33),
        center_of_dry_mass_position=0.145,
        nozzle_radius=0.0125,
        throat_radius=0.005,
        grain_number=3,
        grain_density=1700,
        grain_outer_radius=0.023,
        grain_initial_inner_radius=0.008,
        grain_initial_height=0.077,
        grain_separation=0,
        grains_center_of_mass_position=0.145,
        reference_pressure=101325,
    )
    assert ours.total_impulse == approx(firing.total_impulse, rel=1e-4)
    assert ours.total_mass_flow_rate.integral(0, ours.burn_out_time) == approx(-0.5738, rel=2e-3)
    for time in (0, 0.7, 1.4, 2.1, 2.7, 5):
        for name in ("total_mass", "center_of_mass", "I_11", "I_33"):
            assert getattr(ours, name)(time) == approx(getattr(theirs, name)(time), rel=4e-3), name

    def apogee(motor):
        rocket = rocketpy.Rocket(0.04, 4, (1, 1, 0.005), 0.5, 0.5, 0.9)
        rocket.add_motor(motor, position=0)
        rocket.add_nose(0.3, "ogive", 1.8)
        rocket.add_trapezoidal_fins(4, 0.15, 0.06, 0.1, 0.2)
        air = rocketpy.Environment()
        return rocketpy.Flight(rocket, air, 3, terminate_on_apogee=True).apogee

    assert apogee(ours) == approx(apogee(theirs), rel=2e-3)


@pytest.mark.filterwarnings("ignore")
def test_rocketpys_positions_run_forward_from_the_aft_end(example):
    pytest.importorskip("rocketpy")
    firing = simulate(read_motor(example.with_name("boost_sustain.toml")))
    motor, time = firing.to_rocketpy(dry_centre="100 mm"), firing.burn_time / 3
    centre = firing.motor.length - np.interp(time, firing.time, firing.centre_of_mass)
    assert motor.center_of_propellant_mass(time) == approx(centre, rel=1e-4)
    assert motor.center_of_mass(100) == approx(0.1)
    assert np.isfinite(motor.I_11.y_array).all()
