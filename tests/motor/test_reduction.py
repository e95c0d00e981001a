import shlex

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks.damaged_logs import trial
from burnfront.errors import InputError
from burnfront.motor import StaticFire, read_motor, reduce_log, simulate

IMPULSE, TIME, PRESSURE = 9894, 4.55, 5.18e6


@pytest.fixture(scope="module")
def clean(cases):
    """Columns of time [s], thrust [N] and gauge pressure [psi]."""
    text = (cases / "colon.txt").read_text().replace(":", ",")
    return np.loadtxt(text.splitlines(), delimiter=",") * (1e-3, 1, 1)


def assert_clean(burn):
    assert burn.action_time == approx(TIME, rel=0.01)
    if burn.thrust is not None:
        assert burn.total_impulse == approx(IMPULSE, rel=0.004)
    if burn.pressure is not None:
        assert burn.peak_pressure == approx(PRESSURE, rel=0.003)


@pytest.mark.parametrize(
    ("log", "flags", "note"),
    [
        ("check-weight.csv", (), "before the burn"),
        ("glitch.csv", (), "row 352"),
        ("clock-time.csv", (), ""),
        ("colon.txt", ("--columns", "time [ms],thrust [N],pressure [psig]"), ""),
        ("repeated-name.csv", (), ""),
    ],
)
def test_damaged_logs_give_the_clean_figures(burnfront, cases, log, flags, note):
    found = burnfront("motor", "compare", cases / "motor.toml", cases / log, *flags, "--json").json
    right = {"total_impulse": IMPULSE, "action_time": TIME, "peak_pressure": PRESSURE}
    for name in right.keys() & found["measured"].keys():
        assert found["measured"][name] == approx(right[name], rel=0.007), name
    assert list(found["factors"].values()) == approx([1] * len(found["factors"]), abs=0.005)
    notes = burnfront("motor", "reduce", cases / log, *flags, "--json").json["notes"]
    assert [note in each for each in notes] == ([True] if note else [])


@pytest.mark.parametrize(
    ("motor", "log", "note"),
    [
        ("motor.toml", "saturated-thrust.csv", "saturated"),
        ("motor.toml", "saturated-pressure.csv", "saturated"),
        ("regressive.toml", "cut-short.csv", "ends early"),
    ],
)
def test_what_a_log_lacks_is_named_and_not_fitted(burnfront, cases, tmp_path, motor, log, note):
    found = burnfront("motor", "compare", cases / motor, cases / log, "--json").json
    assert list(found["factors"].values()) == approx([1, 1], abs=0.006)
    assert note in " ".join(found["cautions"]) and note in " ".join(found["notes"])
    flags = shlex.split("--propellant-mass 5kg --dry-mass 3kg --diameter 98mm --length 702mm")
    assert burnfront("motor", "reduce", cases / log, *flags, "--export", tmp_path / "m.eng").error


def test_a_shifted_zero_and_decanewtons(cases):
    shifted = reduce_log(cases / "zero-shift.csv")
    assert shifted.total_impulse == approx(1115, rel=0.003) and "shifts by 3.9" in shifted.notes[0]
    assert reduce_log(cases / "daN.csv").total_impulse == approx(1047, rel=0.003)


def test_random_mixes_of_faults_give_the_truth_or_a_message():
    for seed in range(150):
        assert not trial(seed), seed


def _clock(seconds):
    stamp = pd.Timestamp("2020-01-01 23:59:53") + pd.Timedelta(round(1000 * seconds), "ms")
    return stamp.strftime("%H:%M:%S.%f")[:-3]


FORMS = {
    "midnight": ("Time,Thrust (N)", lambda t, f, p: f"{_clock(t)},{f}", {}),
    "date": (
        "Date;Time;F [N]",
        lambda t, f, p: "01.01.2020;" + f"{_clock(t)};{f}".replace(".", ","),
        {},
    ),
    "minutes": ("Time,Thrust (N)", lambda t, f, p: f"00:{t:05.2f},{f}", {}),
    "whole seconds": ("Time,Thrust (N)", lambda t, f, p: f"{_clock(int(t))[:8]},{f}", {}),
    "serial monitor": (
        "ready",
        lambda t, f, p: f"{_clock(t)} -> {f}, {p}",
        {"columns": ["time", "thrust [N]", "pressure [psig]"]},
    ),
    "labels": ("", lambda t, f, p: f"t={t * 1e3:.0f} ms, Thrust: {f} N, Pc: {p} psi", {}),
    "bare labels": (
        "",
        lambda t, f, p: f"time:{t} force:{f}",
        {"choices": {"time": "s", "thrust": "N"}},
    ),
    "header with colon": ("time [s]: thrust [N], p [psi]", lambda t, f, p: f"{t}: {f}, {p}", {}),
    "mixed marks": ("time [s]; thrust [N], p [psi]", lambda t, f, p: f"{t}; {f}, {p}", {}),
    "flipped": ("time [s],thrust [N]", lambda t, f, p: f"{t},{5000 - f}", {}),
    "minutes and millibars": ("t [min],p [mbar]", lambda t, f, p: f"{t / 60},{p * 68.9476}", {}),
    "microseconds": ("time (microSec),p [hPa]", lambda t, f, p: f"{t * 1e6},{p * 68.9476}", {}),
    "volts": (
        "time (milliseconds),Load cell 500 kg (mV),Pressure 2500 psi sensor [V]",
        lambda t, f, p: f"{t * 1e3},{f / 9.80665 / 25},{0.5 + p / 625}",
        {
            "thrust_calibration": "500 kg/0.02 V",
            "pressure_calibration": "0.5 V = 0 psi, 4500 mV = 2500 psi",
        },
    ),
    "counts": (
        "time [s],load",
        lambda t, f, p: f"{t},{8_000_000 + round(f * 100)}",
        {"thrust_calibration": "0.01 N/count"},
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_logs_as_loggers_write_them(clean, tmp_path, form):
    header, line, settings = FORMS[form]
    path = tmp_path / "log.txt"
    path.write_text("\n".join([header, *(line(*row) for row in clean.tolist())]).strip())
    assert_clean(reduce_log(path, **settings))
    if "volts" in form:
        with pytest.raises(InputError, match=r"is in mV.* thrust_calibration="):
            reduce_log(path)


@pytest.mark.parametrize("name", ["rows.csv", "rows.xlsx"])
def test_rows_for_columns(clean, tmp_path, name):
    frame = pd.DataFrame(clean.T, index=["time [s]", "thrust [N]", "pressure [psig]"])
    (frame.to_csv if name.endswith("csv") else frame.to_excel)(tmp_path / name, header=False)
    assert_clean(reduce_log(tmp_path / name))


def test_thrust_and_pressure_in_separate_files(burnfront, cases):
    logs = cases / "clock-time.csv", cases / "check-weight.csv"
    flags = "--propellant-mass", "4.935kg", "--throat", "20mm", "--json"
    found = burnfront("motor", "reduce", *logs, *flags).json
    motor = read_motor(cases / "motor.toml")
    firing, c_star = simulate(motor), motor.propellant.laws[0].c_star
    assert found["specific_impulse"] == approx(firing.specific_impulse, rel=0.004)
    assert found["c_star"] == approx(c_star, rel=0.004)
    exhaust_speed = firing.total_impulse / firing.propellant_mass
    assert found["thrust_coefficient"] == approx(exhaust_speed / c_star, rel=0.002)
    assert "one must hold thrust" in burnfront("motor", "reduce", logs[1], logs[1]).error


def test_start_and_end_choose_one_of_two_firings(clean):
    thrust = np.r_[2 * clean[:, 1], clean[:, 1]]
    fire = StaticFire(0.02 * np.arange(len(thrust)), thrust)
    assert reduce_log(fire).total_impulse == approx(2 * IMPULSE, rel=0.004)
    assert "after the burn" in reduce_log(fire).notes[0]
    assert_clean(reduce_log(fire, start="15 s"))
    with pytest.raises(InputError, match=r"runs from 0 to 31\.98 s"):
        reduce_log(fire, start=40)
    with pytest.raises(InputError, match="shows no burn"):
        reduce_log(fire, end=4)


def test_noise_and_hum_are_averaged_but_a_real_spike_stays():
    time, random = np.arange(0, 6, 1e-3), np.random.default_rng(0)
    level = 100.0 * ((time > 1) & (time < 5))
    noisy = level + random.normal(0, 3, len(time)) + 4 * np.sin(2 * np.pi * 60 * time)
    assert reduce_log(StaticFire(time, noisy)).peak_thrust == approx(100, rel=0.01)
    spike = 60 * np.exp(-(((time - 1.1) / 0.03) ** 2))
    assert reduce_log(StaticFire(time, noisy + spike)).peak_thrust == approx(160, rel=0.04)


def test_a_low_sustain_is_no_zero_and_a_level_burn_no_ceiling():
    time, random = np.arange(0, 12, 0.01), np.random.default_rng(0)
    thrust = np.interp(time, [1, 1.01, 2, 2.1, 8, 8.1], [0, 1000, 1000, 80, 80, 0])
    for curve in (thrust, thrust + random.normal(0, 2, len(time))):
        burn = reduce_log(StaticFire(time, curve))
        assert burn.total_impulse == approx(np.trapezoid(thrust, time), rel=0.003)
        assert not burn.notes


def noisy(time, corners, values, seed):
    """A curve with 0.5 % of noise, which comes after any clipping."""
    noise = np.random.default_rng(seed).normal(0, 0.005 * max(values), len(time))
    return np.interp(time, corners, values, 0, 0) + noise


@pytest.mark.parametrize("seed", range(5))
def test_a_ceiling_is_found_beneath_noise(seed):
    time, corners = np.arange(0, 6, 0.004), [1, 1.02, 3, 4, 4.05]
    rising = reduce_log(StaticFire(time, noisy(time, corners, [0, 400, 800, 800, 0], seed)))
    assert rising.ceilings == {"thrust": approx(800, rel=0.003)}
    assert "saturated" in rising.notes[0]

    # A top that is flat from ignition needs the gauge to tell.
    flat = noisy(time, corners, [0, 800, 800, 800, 0], seed)
    alone = reduce_log(StaticFire(time, flat))
    assert not alone.ceilings and "if that is the sensor's limit" in alone.notes[0]
    climbing = 101325 + noisy(time, corners, [0, 3e6, 4e6, 5e6, 0], seed + 5)
    assert list(reduce_log(StaticFire(time, flat, climbing)).ceilings) == ["thrust"]
    level = 101325 + noisy(time, corners, [0, 4e6, 4e6, 4e6, 0], seed + 5)
    assert not reduce_log(StaticFire(time, flat, level)).notes


def test_a_rounded_top_or_a_slow_filling_is_no_ceiling(example):
    firing, time = simulate(read_motor(example)), np.arange(-1, 5, 0.004)
    burning = np.linspace(0, 3, 500)
    for seed in range(20):
        hump = noisy(time, firing.time, firing.thrust, seed)
        assert "level" not in str(reduce_log(StaticFire(time, hump)).notes)
        filling = noisy(time, burning, 500 * (1 - np.exp(-burning / 0.1)), seed)
        for thrust in (hump, filling):
            assert not reduce_log(StaticFire(time, thrust)).ceilings


@pytest.mark.parametrize("name", ["m.eng", "m.rse"])
def test_a_measured_curve_is_written_for_simulators_and_read_back(burnfront, cases, tmp_path, name):
    line = "motor", "reduce", cases / "glitch.csv", "--export", tmp_path / name
    case = shlex.split("--propellant-mass 4.935kg --diameter 98mm --length 702mm --delays 5.0-10")
    assert "--dry-mass" in burnfront(*line, *case).error
    written = burnfront(*line, *case, "--dry-mass", "3.2kg", "--json").json
    back = reduce_log(tmp_path / name)
    assert back.total_impulse == approx(written["total_impulse"], rel=1e-5)
    assert back.peak_thrust == approx(written["peak_thrust"], rel=0.003)
    assert (back.hardware.dry_mass, back.hardware.delays) == (approx(3.2), "5-10")
    assert back.specific_impulse == approx(written["specific_impulse"], rel=1e-5)


def test_commercial_files_give_their_stated_impulse(motors):
    for name, impulse in (("eng/AMW_1791K710-P.eng", 1791), ("rse/AeroTech_C3.rse", 8.959)):
        assert reduce_log(motors / name).total_impulse == approx(impulse, rel=2e-4)
    assert reduce_log(motors / "eng/Cesaroni_M1670.eng").ignition == approx(0.055, abs=0.002)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.eng", "; only a comment", "no header line"),
        ("m.eng", "K1 54 400 P 1 2 X\n0.1 5\n0.2 five", "line 3: thrust"),
        ("m.eng", "K1 54 400 P 1 2 X\n0.2 5\n0.1 0", "ascending times"),
        ("m.rse", "<engine-database>", "not valid XML"),
        ("m.csv", "0,1\n1,2\n2,3", "name its columns"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        reduce_log(tmp_path / name)


def test_a_prediction_with_no_rest_at_either_end_reads_back(example):
    firing = simulate(read_motor(example.with_name("boost_sustain.toml")))
    burn = reduce_log(StaticFire(firing.time, firing.thrust, firing.pressure))
    assert burn.total_impulse == approx(firing.total_impulse, rel=1e-3)
    assert burn.peak_pressure == approx(firing.peak_pressure, rel=1e-3)
