"""A damaged motor file or log gives a sound firing or one line, and soon."""

import json
import tomllib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mangling import mangled

from burnfront.errors import InputError
from burnfront.motor import motor_from_table, motor_to_table, read_motor, simulate
from burnfront.motor.formats import ric_yaml
from burnfront.motor.stand.comparison import compare
from burnfront.motor.stand.static_fire import read_static_fire

pytestmark = pytest.mark.filterwarnings("ignore::burnfront.errors.BurnfrontWarning")

ODD = st.sampled_from(
    [0, -1, 3, 0.5, 0.99, 1e-300, 1e-6, 1e9, 1e308, 10**400, float("nan"), float("inf"), True, {},
     [], "", "5", "5 mm", "0.001 mm", "90 m", "1 Pa", "5 kg", "1e300 m", "both", "a\0b"]
)  # fmt: skip
CELLS = st.sampled_from(["", "0", "-3", "1e308", "-1e308", "inf", "nan", "x", "2 kg", "#N/A", '"'])
GRAINS = [
    {"shape": "finocyl", "core_radius": "8 mm", "fins": 6, "fin_width": "2 mm",
     "fin_length": "7 mm", "inverted": False, "inhibited": "aft"},
    {"shape": "custom", "unit": "mm", "loops": [[[-9, -5], [9, -5, 1], [9, 5]]]},
    {"shape": "revolved", "aft_dome": "5 mm", "unit": "mm", "wall": [[0, 8, 0.02], [90, 12]]},
]  # fmt: skip


def assert_sound(motor):
    """What leaves the nozzle is what was loaded."""
    firing = simulate(motor)
    assert np.isfinite([firing.total_impulse, firing.peak_pressure, firing.burn_time]).all()
    passed = np.trapezoid(firing.mass_flow, firing.time)
    assert passed == pytest.approx(firing.propellant_mass, rel=0.02)
    assert firing.to_dict()["propellant_mass"] > 0


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mangled")


@settings(max_examples=200)
@given(st.sampled_from(GRAINS), st.data())
def test_a_mangled_table_fires_and_is_written_back_or_is_refused(example, grain, data):
    table = tomllib.loads(example.read_text())
    table["grain"].append({"outer_radius": "23 mm", "length": "90 mm"} | grain)
    with suppress(InputError):
        motor = motor_from_table(mangled(table, data, ODD))
        assert_sound(motor)
        again = motor_from_table(motor_to_table(motor))
        assert simulate(again).peak_pressure == pytest.approx(simulate(motor).peak_pressure)


@settings(max_examples=200)
@given(st.data())
def test_a_mangled_ric_fires_or_is_refused(samples, folder, data):
    document = json.loads(json.dumps(ric_yaml.load(samples / "fictional.ric")))
    (folder / "motor.ric").write_text(ric_yaml.dump(mangled(document, data, ODD)))
    with suppress(InputError):
        assert_sound(read_motor(folder / "motor.ric"))


@settings(max_examples=150)
@given(st.sampled_from(["fictional.ric", "version_1.toml"]), st.data())
def test_a_file_with_a_slip_of_the_hand_fires_or_is_refused(samples, folder, name, data):
    content = (samples / name).read_bytes()
    place, lost = data.draw(st.integers(0, len(content))), data.draw(st.sampled_from([0, 1, 9999]))
    slip = data.draw(
        st.sampled_from([b"", *(bytes([each]) for each in b"\n\t ,.:-&*![{\"'0\0\xff")])
    )
    (folder / name).write_bytes(content[:place] + slip + content[place + lost :])
    with suppress(InputError):
        assert_sound(read_motor(folder / name))


@settings(max_examples=60)
@given(st.data())
def test_a_log_with_a_mangled_cell_compares_or_is_refused(example, bates, folder, data):
    rows = [
        line.split(",") for line in example.with_name("static_fire.csv").read_text().split("\n")
    ]
    row = data.draw(st.sampled_from(rows[1:-1]))
    row[data.draw(st.integers(0, 2))] = data.draw(CELLS)
    (folder / "log.csv").write_text("\n".join(map(",".join, rows)))
    with suppress(InputError):
        errors = compare(simulate(bates), read_static_fire(folder / "log.csv")).errors
        assert np.isfinite(list(errors.values())).all()
        assert abs(errors.get("total_impulse", 0)) < 0.1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("inhibitedEnds", "inhibitedends", "did you mean 'inhibitedEnds'"),
        ("efficiency", "efficency", "nozzle: unknown key 'efficency'"),
        ("length: 0.15", "length: yes", "length must be a number, not true"),
    ],
)
def test_a_slip_in_a_ric_is_not_read_as_a_default(samples, edited, old, new, message):
    with pytest.raises(InputError, match=message):
        read_motor(edited(samples / "fictional.ric", old, new))


def test_a_failed_sensors_mark_is_named(example, edited):
    log = edited(example.with_name("static_fire.csv"), "0.04,1.3,", "0.04,9.9e37,")
    assert "row 5" in read_static_fire(log).notes[0].text
    log.write_text("time [s],thrust [N]\n" + "".join(f"{t},9.9e37\n" for t in range(9)))
    with pytest.raises(InputError, match=r"row 2: 9.9(0*1)?e\+37 is no reading"):
        read_static_fire(log)


LAUGHS = "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
CUSTOM = "data: {grains: [{type: Custom Grain, properties: {diameter: 1, points: [[%s]]}}]}"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.ric", lambda: LAUGHS + CUSTOM % "*a60, *a60, *a60", "point 1"),
        ("m.ric", lambda: "data: " + "1" * 10**7 + "x", "data is missing"),
        ("m.ric", lambda: "data: [" + "1," * 8 * 10**6 + "]", "the limit"),
        ("m.toml", lambda: "propellant = 1\nnozzle = 1\n" + "[[grain]]\n" * 10**5, "the limit"),
    ],
    ids=["aliases", "digits", "entries", "grains"],
)
def test_a_file_past_a_limit_is_refused_soon(refused_under_caps, tmp_path, name, text, message):
    (tmp_path / name).write_text(text())
    assert message in refused_under_caps("motor", "simulate", tmp_path / name)
