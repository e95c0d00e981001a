"""Faults that other tools have shown, each with its right value."""

import math
from dataclasses import replace

import ezdxf
import numpy as np
import pytest
import shapely
from pytest import approx

from burnfront.errors import InputError
from burnfront.grain import Cone, EndBurner, Finocyl, Grain, Moon, PointedStar, Tube, XCore
from burnfront.motor import Options, read_motor, simulate
from burnfront.motor.formats.engines import predicted_engine
from burnfront.motor.formats.flight_files import eng_text

THROAT = math.pi * 0.005**2


@pytest.fixture
def ric(samples):
    return samples / "fictional.ric"


@pytest.fixture
def fire(bates):
    def firing(shape, length=0.2, inhibited="both", **nozzle):
        grain = Grain(shape=shape, length=length, inhibited=inhibited)
        return simulate(replace(bates, grains=[grain], nozzle=replace(bates.nozzle, **nozzle)))

    return firing


def test_inhibited_ends_in_any_letter_case(ric, edited):
    firing = simulate(read_motor(edited(ric, "Neither", "both")))
    assert firing.initial_kn == approx(0.016 * 0.15 / 0.004**2)
    with pytest.raises(InputError, match="inhibited ends 'Front'"):
        read_motor(edited(ric, "Neither", "Front"))


def test_a_four_metre_grain_is_accepted(ric, edited):
    firing = simulate(read_motor(edited(ric, "length: 0.15", "length: 4")))
    assert firing.propellant_mass == approx(1700 * math.pi * (0.023**2 - 0.008**2) * 4)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("n: 0.35", "n: 1", "n: exponent"),
        ("t: 2500.0", "t: 0", "t: temperature"),
        ("k: 1.2", "k: 1", "k: gamma"),
    ],
)
def test_an_unphysical_value_names_its_field(ric, edited, old, new, named):
    with pytest.raises(InputError, match=f"edited.ric: propellant: tab 1: {named}"):
        read_motor(edited(ric, old, new))


@pytest.mark.parametrize("indent", [0, 2, 3, 5, 6])
def test_a_misindented_type_gives_file_and_line(ric, edited, indent):
    with pytest.raises(InputError, match=r"edited.ric: line [456]\b"):
        read_motor(edited(ric, "    type: BATES", " " * indent + "type: BATES"))


@pytest.mark.parametrize("fins", [5, 8, 11, 13, 19])
def test_any_number_of_fins_gives_a_smooth_curve(fire, fins):
    shape = Finocyl(
        outer_radius=0.04, core_radius=0.012, fins=fins, fin_width=0.002, fin_length=0.01
    )
    firing = fire(shape)
    slots = [
        shapely.affinity.rotate(shapely.box(0, -0.001, 0.022, 0.001), 360 * i / fins, origin=(0, 0))
        for i in range(fins)
    ]
    for depth in np.linspace(0.0002, 0.017, 12):
        parts = shapely.buffer(slots, depth, quad_segs=64)
        port = shapely.union_all([shapely.Point(0, 0).buffer(0.012 + depth, 256), *parts])
        kn = np.interp(depth, firing.grain_depth[0], firing.kn)
        assert kn == approx(port.length * 0.2 / THROAT, rel=1e-3)


def test_no_false_spike_at_ignition(fire):
    firing = fire(XCore(outer_radius=0.023, slot_width=0.004, slot_length=0.015))
    assert firing.initial_kn == approx(8 * 0.015 * 0.2 / THROAT, rel=1e-9)


def test_the_case_never_burns(fire):
    firing = fire(PointedStar(outer_radius=0.023, points=6, point_length=0.018, point_width=0.008))
    burnt = 1700 * THROAT * np.trapezoid(firing.kn, firing.grain_depth[0])
    assert firing.burns[0].sliver_fraction > 0.1
    assert burnt == approx(firing.propellant_mass, rel=1e-4)
    assert firing.kn[-2] < 0.02 * firing.peak_kn


def test_a_moon_with_no_offset_is_a_tube(fire):
    moon = fire(Moon(outer_radius=0.023, core_radius=0.008, offset=0))
    tube = fire(Tube(outer_radius=0.023, core_radius=0.008))
    for name in ("initial_kn", "peak_kn", "total_impulse", "burn_time"):
        assert getattr(moon, name) == approx(getattr(tube, name), rel=1e-6)


def test_a_short_grain_burns_out_when_its_faces_meet(fire):
    firing = fire(
        Tube(outer_radius=0.02, core_radius=0.0075), 0.01, "neither", throat_diameter=0.004
    )
    assert firing.grain_depth.max() == approx(0.005)
    assert firing.mass.min() == 0


def test_a_thin_web_gives_a_result(fire):
    firing = fire(Moon(outer_radius=0.02, core_radius=0.0196, offset=0.0001))
    assert firing.propellant_mass == approx(1700 * math.pi * (0.02**2 - 0.0196**2) * 0.2)
    assert 170 < firing.specific_impulse < 220


def test_a_nozzle_that_never_chokes_is_said_to(fire):
    firing = fire(EndBurner(outer_radius=0.01), 0.05, "forward")
    assert firing.initial_kn == approx(4)
    assert [alert.code for alert in firing.alerts] == ["never_chokes"]
    assert firing.burn_time == approx(0.05 / (0.006 * (101325 / 5e6) ** 0.35), rel=2e-3)
    with pytest.raises(InputError, match="no thrust"):
        eng_text(predicted_engine(firing))


@pytest.mark.parametrize("throat", [0.005, 0.007, 0.01])
def test_an_end_burner_that_outlasts_the_rest_gives_no_negative_thrust(bates, throat):
    slow = Grain(shape=EndBurner(outer_radius=0.023), length=0.08)
    nozzle = replace(bates.nozzle, throat_diameter=throat, exit_diameter=0.018)
    firing = simulate(replace(bates, grains=[slow, bates.grains[0]], nozzle=nozzle))
    thrust = [
        float(line.split()[1]) for line in eng_text(predicted_engine(firing)).splitlines()[2:-1]
    ]
    assert firing.thrust.min() == 0
    assert min(thrust[:-1]) > 0 and thrust[-1] == 0


@pytest.mark.parametrize("transient", [False, True])
def test_tail_off_gives_no_mach_alert(bates, transient):
    shape = Moon(outer_radius=0.023, core_radius=0.009, offset=0.008)
    moon = Grain(shape=shape, length=0.25, inhibited="both")
    firing = simulate(replace(bates, grains=[moon], options=Options(transient=transient)))
    assert (~firing.choked).sum() > 3 and not firing.mach[~firing.choked].any()
    assert firing.peak_mach == approx(0.6 * (0.005 / 0.009) ** 2, rel=0.05)


def test_mass_flux_is_the_peak_along_a_tapering_bore(fire):
    firing = fire(Cone(outer_radius=0.023, forward_radius=0.015, aft_radius=0.004), 0.3)
    assert firing.mass_flux[0] == approx(firing.mass_flow[0] / (math.pi * 0.004**2), rel=0.02)
    firing = fire(Cone(outer_radius=0.023, forward_radius=0.004, aft_radius=0.015), 0.3)
    assert firing.mass_flux[0] == approx(firing.mass_flow[0] / (math.pi * 0.015**2), rel=0.02)


def test_mass_flux_counts_a_narrow_end_behind_another_grain(bates):
    cone = Cone(outer_radius=0.023, forward_radius=0.004, aft_radius=0.015)
    grains = [*bates.grains, Grain(shape=cone, length=0.1, inhibited="both")]
    firing = simulate(replace(bates, grains=grains))
    upstream = firing.mass_flow[0] * simulate(bates).initial_kn / firing.initial_kn
    assert firing.mass_flux[0] == approx(upstream / (math.pi * 0.004**2), rel=0.02)


def test_impulse_has_no_step_in_throat_length(bates):
    nozzles = [replace(bates.nozzle, throat_length=x) for x in np.arange(0.003, 0.006, 2e-5)]
    impulse = np.log([simulate(replace(bates, nozzle=each)).total_impulse for each in nozzles])
    assert np.diff(impulse).min() > -6e-4 and np.diff(impulse).max() <= 0
    assert impulse[-1] - impulse[0] == approx(math.log(0.95 / 0.98), rel=1e-3)


def test_a_loss_never_raises_specific_impulse(bates):
    plain = simulate(bates)
    pinched = simulate(replace(bates, nozzle=replace(bates.nozzle, discharge_coefficient=0.9)))
    assert pinched.peak_pressure == approx(plain.peak_pressure / 0.9 ** (1 / 0.65))
    assert pinched.specific_impulse == approx(plain.specific_impulse, rel=1e-9)
    cooler = bates.with_propellants(lambda each: replace(each, combustion_efficiency=0.9))
    assert simulate(cooler).specific_impulse < 0.9 * plain.specific_impulse


def bulges(document, space):
    space.add_lwpolyline([(-5, -4, 0), (5, -4, 1), (5, 4, 0), (-5, 4, 1)], "xyb", close=True)


def pieces(document, space):
    space.add_line((-5, -4), (5, -4))
    space.add_line((-5, 4), (5, 4))
    space.add_arc((-5, 0), 4, 90, 270)
    space.add_arc((5, 0), 4, 270, 90)


def block(document, space):
    pieces(document, document.blocks.new("port"))
    space.add_blockref("port", (1, 2), dxfattribs={"rotation": 30})


def spline(document, space):
    circle = space.add_circle((0, 0), 4 + 10 / math.pi)
    circle.to_spline()


def unclosed(document, space):
    space.add_lwpolyline([(-5, -4), (5, -4), (5, 4)])


@pytest.fixture
def drawn(example, edited, tmp_path):
    def motor(draw):
        document = ezdxf.new(units=4)
        draw(document, document.modelspace())
        document.saveas(tmp_path / "port.dxf")
        path = edited(example, 'core_radius = "8 mm"', 'drawing = "port.dxf"\ninhibited = "both"')
        return read_motor(edited(path, '"tube"', '"custom"'))

    return motor


@pytest.mark.parametrize("draw", [bulges, pieces, block, spline])
def test_a_drawing_burns_as_it_is_drawn(drawn, draw):
    perimeter = 0.02 + 0.008 * math.pi
    assert simulate(drawn(draw)).initial_kn == approx(perimeter * 3 * 0.077 / THROAT, rel=1e-3)


@pytest.mark.parametrize("draw", [unclosed, lambda *_: None])
def test_an_open_or_empty_drawing_is_refused(drawn, draw):
    with pytest.raises(InputError, match=r"grain 1: .*port\.dxf"):
        drawn(draw)
