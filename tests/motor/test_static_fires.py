from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from burnfront.errors import BurnfrontWarning, InputError
from burnfront.motor import read_motor, reduce_log, simulate
from burnfront.motor.stand.calibration import calibrate
from burnfront.motor.stand.comparison import compare
from burnfront.motor.stand.factors import with_factors
from burnfront.motor.stand.static_fire import StaticFire, read_static_fire

TRUTH = {"burn_rate": 1.15, "combustion_efficiency": 0.93, "nozzle_efficiency": 0.96}


def measured(motor, factors, noise=0.0, seed=0):
    """A log at 200 Hz that starts two seconds before ignition, with gauge pressure."""
    firing, random = simulate(with_factors(motor, factors)), np.random.default_rng(seed)
    time = np.arange(-2, 5, 0.005) + 0.0025
    curves = [
        np.interp(time, firing.time, c, 0, 0) for c in (firing.thrust, firing.pressure - 101325)
    ]
    thrust, pressure = (c + random.normal(0, noise * c.max(), len(time)) for c in curves)
    return StaticFire(time + 100, thrust, pressure, gauge=True)


def test_a_fit_finds_known_factors(bates):
    fit = calibrate(bates, measured(bates, TRUTH))
    assert fit.factors == approx(TRUTH, rel=2e-3)
    assert fit.before.errors["total_impulse"] > 0.08
    assert abs(fit.after.errors["total_impulse"]) < 1e-3


def test_the_stated_uncertainty_is_the_scatter_between_noisy_logs(bates):
    fits = [calibrate(bates, measured(bates, TRUTH, 0.01, seed)) for seed in range(20)]
    for name in TRUTH:
        scatter = np.std([fit.factors[name] for fit in fits], ddof=1)
        assert 0.5 < np.mean([fit.uncertainty[name] for fit in fits]) / scatter < 2, name


def test_one_sensor_fits_what_it_can_tell(bates):
    truth = {"burn_rate": 0.9, "nozzle_efficiency": 0.9}
    fire = replace(measured(bates, truth), pressure=None)
    with pytest.warns(BurnfrontWarning, match="lowers the predicted peak pressure by 15%"):
        assert calibrate(bates, fire).factors == approx(truth, rel=3e-3)
    with pytest.raises(InputError, match="without measured pressure"):
        calibrate(bates, fire, ["combustion_efficiency"])
    truth = {"burn_rate": 1.1, "throat_erosion": 8e-11}
    fire = replace(measured(bates, truth), thrust=None)
    assert calibrate(bates, fire, list(truth)).factors == approx(truth, rel=0.01, abs=0)


def test_a_gauge_that_reads_low_does_not_lower_the_predicted_pressure(bates):
    motor = replace(bates, nozzle=replace(bates.nozzle, efficiency=1.02))
    fire = measured(motor, {})
    with pytest.warns(BurnfrontWarning, match="pressure is 15% too low for its thrust"):
        fit = calibrate(motor, replace(fire, pressure=0.85 * fire.pressure))
    assert fit.after.firing.peak_pressure == approx(fit.before.firing.peak_pressure, rel=3e-3)


def test_an_erosive_spike_is_fitted_or_said_to_be_missed(bates):
    truth = {"erosive_alpha": 2e-5, "throat_erosion": 5e-11}
    fire = measured(bates, truth)
    fit = calibrate(bates, fire)
    assert {name: fit.factors[name] for name in truth} == approx(truth, rel=0.03, abs=0)
    assert abs(fit.after.errors["peak_pressure"]) < 0.01
    with pytest.warns(BurnfrontWarning) as notices:
        plain = calibrate(bates, fire, erosive=False)
    assert not plain.motor.options.erosive
    assert "below the log's, which is the unsafe side" in str(notices[0].message)


def test_an_igniter_pop_and_a_knock_do_not_stretch_the_burn(bates):
    fire = measured(bates, {})
    fire.thrust[[100, 101, -50]] = 100
    errors = compare(simulate(bates), fire).errors
    assert max(abs(errors[name]) for name in ("total_impulse", "action_time")) < 3e-3


def test_a_log_in_the_wrong_unit_is_not_fitted(bates):
    fire = measured(bates, {})
    with pytest.raises(InputError, match="too far apart"):
        calibrate(bates, replace(fire, time=fire.time * 1000))


@pytest.fixture
def log(bates, tmp_path):
    fire = measured(bates, {})

    def write(header, scales=(1, 1, 1), offsets=(0, 0, 0), separator=","):
        table = np.column_stack([fire.time, fire.thrust, fire.pressure]) / scales + offsets
        np.savetxt(tmp_path / "log.csv", table, "%.9g", separator, header=header, comments="")
        return tmp_path / "log.csv"

    write.fire = fire
    return write


@pytest.mark.parametrize(
    ("header", "scales", "choices"),
    [
        ("time (s),force (n),pressure (pa)", (1, 1, 1), {}),
        ("Stand 2\nt_ms,Thrust_lbf,Pc_psig", (1e-3, 4.4482216, 6894.757), {}),
        ("Time,Load,Pressure\ns,kg,MPa", (1, 9.80665, 1e6), {}),
        ("timeMs,thrustKN,chamber pressure [N/mm^2]", (1e-3, 1e3, 1e6), {}),
        ("time_s,thrust (kilo newtons),pressure (k Pa)", (1, 1e3, 1e3), {}),
        ("time,thrust,pressure", (1, 1, 1e5), {"time": "s", "thrust": "N", "pressure": "[bar]"}),
        ("a,b,c [kPa]", (60, 1, 1e3), {"time": "a [min]", "thrust": "B [n]", "pressure": "c"}),
    ],
)
def test_logs_as_stands_write_them(log, header, scales, choices):
    fire = read_static_fire(log(header, scales), choices)
    for name in ("time", "thrust", "pressure"):
        assert getattr(fire, name) == approx(getattr(log.fire, name), rel=1e-6)
    assert fire.gauge


def test_a_log_without_a_header_and_with_a_tare(log):
    path = log("", offsets=(0, 30, 101325), separator=";")
    burn = reduce_log(path, columns=["time [s]", "thrust [N]", "pressure [Pa]"])
    assert burn.notes == ["thrust reads 30 N at rest; that tare is removed."]
    for name, curve in reduce_log(log.fire).curves.items():
        assert burn.curves[name] == approx(curve, abs=0.01)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("time,thrust [N],x", "'time': it states no unit of time; .* give time='s'"),
        ("time [s],thrust [x1000 lbf],x", "is no unit of thrust"),
        ("time [s],a,b", "named as thrust or pressure"),
        ("time [s],thrust 1 [N],thrust 2 [N]", "could both be thrust"),
        ("thrust [N],time [s],x", r"row \d+: time runs backward"),
    ],
)
def test_nothing_is_guessed(log, header, message):
    with pytest.raises(InputError, match=f"log.csv: .*{message}"):
        read_static_fire(log(header))


@pytest.mark.filterwarnings("ignore::burnfront.errors.BurnfrontWarning")
def test_fitting_real_fires_brings_the_curves_closer(motors):
    for path in (motors / "static-fire").glob("*.csv"):
        motor = read_motor(motors / "ric" / f"{path.stem}.ric")
        fit = calibrate(motor, read_static_fire(path, {"time": "s"}))
        assert fit.after.errors["pressure_rms"] < fit.before.errors["pressure_rms"], path
        assert abs(fit.after.errors.get("total_impulse", 0)) < 0.02, path
        assert abs(fit.after.errors["peak_pressure"]) < 0.1, path
