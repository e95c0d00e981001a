import json
import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from pytest import approx

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.grain import Grain, SlottedTube, Star, Tube
from burnfront.motor import (
    Hardware,
    Options,
    display_unit,
    motor_from_table,
    motor_to_table,
    read_motor,
    simulate,
    write_motor,
)
from burnfront.motor.formats import ric_yaml
from burnfront.motor.formats.engines import predicted_engine
from burnfront.motor.formats.export import export
from burnfront.motor.formats.flight_files import eng_text
from burnfront.tables import read_table
from burnfront.units import KINDS, conversion, si_unit


def figures(motor):
    firing = simulate(motor)
    return firing.total_impulse, firing.peak_pressure, firing.burn_time, firing.propellant_mass


def test_the_two_formats_describe_one_motor(samples):
    ric = read_motor(samples / "fictional.ric")
    assert figures(read_motor(samples / "version_1.toml")) == approx(figures(ric), rel=1e-12)
    assert (ric.name, ric.limits.max_pressure, ric.openmotor.time_step) == ("fictional", 9e6, 0.01)


def test_toml_keeps_everything(example, tmp_path):
    motor = read_motor(example.with_name("boost_sustain.toml"))
    write_motor(tmp_path / "copy.toml", motor)
    copy = read_motor(tmp_path / "copy.toml")
    assert motor_to_table(copy) == motor_to_table(motor)
    assert figures(copy) == approx(figures(motor), rel=1e-6)
    assert motor_from_table(json.loads(json.dumps(motor_to_table(copy)))) == copy
    assert copy.propellants[0].laws[0].rate == approx(0.03)
    assert [law.temperature for law in copy.propellant.laws] == [2600, 2600]


@pytest.mark.parametrize("kind", KINDS)
def test_shown_units_agree_with_pint(kind):
    for system in ("metric", "imperial"):
        unit = display_unit(kind, system)
        assert conversion(unit.name, si_unit(kind)) == approx((unit.size, 0))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"10 mm"', "10", "nozzle: throat_diameter: 10 has no unit"),
        ('"10 mm"', '"30 mm"', r"exit_diameter \(25 mm\) is smaller than throat_diameter"),
        ("exponent =", "exponant =", "propellant: unknown key 'exponant'; did you mean 'exponent'"),
        ("gamma = 1.2", "", "propellant: also needs gamma"),
        ('"5 MPa"', '"5 mm"', "reference_pressure: 'mm' is not a unit that converts to Pa"),
        ('length = "77 mm"', "", "grain 1: also needs length"),
        ("count = 3", "count = 0", "grain 1: count"),
        ("[nozzle]", "[nozle]", "did you mean 'nozzle'"),
        ('name = "Example BATES"', "version = 2", "reads up to 1; upgrade"),
        ('maker = "Example"', 'delays = "soon"', "hardware: delays"),
    ],
)
def test_a_fault_in_toml_is_named(example, edited, old, new, message):
    with pytest.raises(InputError, match=f"edited.toml: .*{message}"):
        read_motor(edited(example, old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("uilib.fileIO.fileTypes [3]", "builtins.len [[]]", "line 13: the tag"),
        ("fileTypes [3]", "fileTypes [2]", "not a motor's"),
        ("[0, 6, 0]", "[1, 0, 0]", "newer than 0.7"),
        ("type: BATES", "type: Hybrid", "unknown grain type 'Hybrid'"),
        ("throat: 0.008", "throat: wide", "nozzle: throat must be a number"),
        ("throat: 0.008", "throat: .nan", "nozzle: throat"),
        ("coreDiameter: 0.016, ", "", "grain 1: coreDiameter is missing"),
        ("  propellant:", "  propellant: null\n  other:", "propellant is missing"),
        ("0.01}", "[" * 99 + "]" * 99 + "}", "nested more than"),
    ],
)
def test_a_fault_in_ric_is_named(samples, edited, old, new, message):
    with pytest.raises(InputError, match=f"edited.ric: .*{message}"):
        read_motor(edited(samples / "fictional.ric", old, new))


def test_old_ric_files_are_filled_in(tmp_path):
    (tmp_path / "old.ric").write_text("""
data:
  grains:
  - &first {type: BATES, properties: {coreDiameter: 0.016, diameter: 0.046, length: 0.1}}
  - *first
  nozzle: {efficiency: 0.9, exit: 0.02, throat: 0.01}
  propellant: {name: Fictional, density: 1700, a: 3.0e-5, n: 0.35, k: 1.2, t: 2500, m: 25}
version: [0, 2, 0]
""")
    motor = read_motor(tmp_path / "old.ric")
    assert len(motor.grains) == 2
    assert motor.nozzle.throat_length == approx(0.0035)
    assert motor.nozzle.divergence_angle == approx(math.radians(15))
    assert motor.propellant.laws[0].max_pressure == 10.342e6
    assert motor.propellant.laws[0].coefficient == approx(3e-5)


def test_what_openmotor_lacks_is_converted_noted_or_refused(bates, tmp_path):
    path, plain = tmp_path / "out.ric", replace(bates, hardware=Hardware())
    star = Star(
        outer_radius=0.023,
        points=5,
        inner_radius=0.004,
        web=0.008,
        fillet=0.001,
        angle_fraction=0.7,
    )
    motor = replace(plain, grains=[Grain(shape=star, length=0.2)])
    motor = motor.with_propellants(lambda each: replace(each, combustion_efficiency=0.9))
    write_motor(path, motor)
    assert figures(read_motor(path)) == approx(figures(motor), rel=1e-3)
    tags = {key.value: node.tag for key, node in yaml.compose(path.read_text()).value}
    assert tags["type"].endswith("python/object/apply:uilib.fileIO.fileTypes")
    assert tags["version"].endswith("python/tuple")
    with pytest.warns(BurnfrontWarning, match="no place for the hardware"):
        write_motor(path, bates)
    before = path.read_text()
    slotted = SlottedTube(outer_radius=0.023, core_radius=0.008, slots=2, slot_width=0.003)
    for refused in (
        replace(plain, options=Options(transient=True)),
        replace(plain, nozzle=replace(plain.nozzle, discharge_coefficient=0.9)),
        plain.with_propellants(lambda each: replace(each, erosive_alpha=2e-5)),
        replace(plain, grains=[replace(plain.grains[0], length=4)]),
        replace(plain, own_propellants=[None, None, plain.propellant.faster(2)]),
        replace(plain, grains=[replace(plain.grains[0], taper=1.2)]),
        replace(plain, grains=[Grain(shape=slotted, length=0.1)]),
    ):
        with pytest.raises(InputError, match=r"save the motor as \.toml"):
            write_motor(path, refused)
    assert path.read_text() == before


def test_real_files_agree_with_openmotor_and_survive_round_trips(motors, tmp_path):
    results = json.loads((motors / "openmotor-results.json").read_text())
    paths = [path for path in (motors / "ric").glob("*.ric") if "unsupported" not in path.name]
    assert len(paths) > 20
    for path in paths:
        motor, theirs = read_motor(path), results[path.name]
        firing = simulate(motor)
        assert firing.propellant_mass == approx(theirs["propellant_mass_kg"], rel=0.0035), path
        assert -0.0035 < firing.total_impulse / theirs["total_impulse_Ns"] - 1 < 0.0305, path
        assert np.trapezoid(firing.mass_flow, firing.time) == approx(firing.mass[0], rel=5e-5), path
        copy = motor
        for suffix in (".toml", ".ric"):
            write_motor(tmp_path / f"copy{suffix}", copy)
            copy = read_motor(tmp_path / f"copy{suffix}")
            assert figures(copy) == approx(figures(motor), rel=1e-6), path
        for part in ("nozzle", "limits", "options", "openmotor"):
            assert getattr(copy, part).values() == approx(getattr(motor, part).values()), path
    with pytest.raises(InputError, match="Hybrid BATES"):
        read_motor(motors / "ric" / "joebowen-hybrid-unsupported.ric")


@pytest.mark.parametrize("name", ["bates.toml", "boost_sustain.toml"])
@pytest.mark.parametrize("points", [32, 200])
def test_rocketpy_finds_the_same_impulse(example, tmp_path, name, points):
    from rocketpy import GenericMotor

    firing = simulate(read_motor(example.with_name(name)))
    for suffix in ("eng", "rse"):
        export(tmp_path / f"motor.{suffix}", firing, points=points)
        load = getattr(GenericMotor, f"load_from_{suffix}_file")
        theirs = load(str(tmp_path / f"motor.{suffix}"))
        assert theirs.total_impulse == approx(firing.total_impulse, rel=1e-5)
        assert theirs.max_thrust == approx(firing.peak_thrust, rel=5e-3)
        assert theirs.propellant_initial_mass == approx(firing.propellant_mass, rel=1e-6)
        assert theirs.dry_mass == approx(firing.motor.hardware.dry_mass, rel=1e-5)
        assert len(theirs.thrust.x_array) <= points


def test_names_stay_text_in_simulator_files(bates, tmp_path):
    hardware = replace(bates.hardware, maker='A <b> & "c"; d\n\x01', delays="5, 10 p")
    firing = simulate(replace(bates, name="two\nlines", hardware=hardware))
    lines = eng_text(predicted_engine(firing)).splitlines()
    assert lines[1].split(" ") == [
        "J399",
        "54",
        "290",
        "5-10-P",
        "0.5736721",
        "1.023672",
        "A_b_c_d",
    ]
    assert (np.diff([0] + [float(line.split()[0]) for line in lines[2:-1]]) > 0).all()
    export(tmp_path / "motor.rse", firing)
    engine = ElementTree.parse(tmp_path / "motor.rse").find(".//engine")
    first, *_, last = (row.attrib for row in engine.find("data"))
    assert engine.get("mfg") == 'A <b> & "c"; d'
    assert first == {"t": "0.0", "f": "0.0", "m": "573.6721", "cg": "145.0"}
    assert (last["f"], last["m"]) == ("0.0", "0.0")
    # With 0, OpenRocket would fly the points' propellant mass and no hardware.
    assert engine.get("auto-calc-mass") == "1"


def test_the_rse_centre_is_the_whole_motors_from_its_forward_end(bates, tmp_path):
    solid = Grain(shape=Tube(outer_radius=0.023, core_radius=0.008), length=0.1)
    hollow = replace(solid, shape=replace(solid.shape, core_radius=0.02))
    export(tmp_path / "motor.rse", simulate(replace(bates, grains=[solid, hollow])))
    first, *_, last = ElementTree.parse(tmp_path / "motor.rse").iter("eng-data")
    masses = [1700 * np.pi * (0.023**2 - core**2) * 0.1 for core in (0.008, 0.02)]
    assert float(first.get("cg")) == approx(np.average([95, 195, 145], weights=[*masses, 0.45]))
    assert float(last.get("cg")) == 145


def test_hardware_smaller_than_its_grains_is_not_exported(bates):
    firing = simulate(replace(bates, hardware=replace(bates.hardware, length=0.05)))
    with pytest.raises(InputError, match=r"length \(50 mm\) is less than the grains' \(231 mm"):
        eng_text(predicted_engine(firing))


def test_a_table_states_its_units(bates, tmp_path):
    firing = simulate(bates)
    export(tmp_path / "curves.csv", firing, system="imperial")
    table = read_table(tmp_path / "curves.csv")
    assert table["pressure [psi]"].to_numpy() == approx(firing.pressure / 6894.757)
    assert table["grain_2_mass [lb]"].iloc[0] == approx(firing.propellant_mass / 3 / 0.45359237)


def test_a_ric_keeps_the_keys_that_we_do_not_know(samples, tmp_path):
    document = ric_yaml.load(samples / "fictional.ric")
    data = document["data"]
    data["igniter"] = {"pellets": 12, "form": "yes", "mass": -1.5, "gas": None}
    data["nozzle"]["material"] = "graphite"
    data["propellant"]["tabs"][0]["mu"] = 7.4e-5
    data["grains"][0]["properties"]["colour"] = [1, 2]
    document["version"] = [0, 7, 0]
    (tmp_path / "in.ric").write_text(json.dumps(document))
    write_motor(tmp_path / "via.toml", read_motor(tmp_path / "in.ric"))
    write_motor(tmp_path / "out.ric", read_motor(tmp_path / "via.toml"))
    written = ric_yaml.load(tmp_path / "out.ric")
    assert written["version"] == [0, 7, 0]
    assert repr(sorted(written["data"]["igniter"].items())) == repr(sorted(data["igniter"].items()))
    assert written["data"]["nozzle"]["material"] == "graphite"
    assert written["data"]["propellant"]["tabs"][0]["mu"] == 7.4e-5
    assert written["data"]["grains"][0]["properties"]["colour"] == [1, 2]


def test_no_flight_file_that_a_simulator_would_misread(burnfront, example, samples, tmp_path):
    table, eng, rse = (tmp_path / f"m.{ending}" for ending in ("csv", "eng", "rse"))
    exports = "--export", table, "--export", eng
    assert "--dry-mass" in burnfront("motor", "simulate", samples / "fictional.ric", *exports).error
    assert "7.5 s" in burnfront("motor", "simulate", example, "--delays", "7.5", *exports).error
    assert not list(tmp_path.iterdir())
    assert burnfront("motor", "simulate", example, "--delays", "7.5", "--export", rse).code == 0
    assert 'delays="7.5"' in rse.read_text()
