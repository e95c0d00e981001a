"""Burn laws from static fires, and the high estimate of peak pressure."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

from benchmarks.burn_law_fits import logged, trial
from burnfront.grain import Grain, Tube
from burnfront.motor import (
    Limits,
    calibrate,
    characterize,
    motor_from_table,
    motor_to_table,
    read_motor,
    read_propellant,
    reduce_log,
    simulate,
)

pytestmark = pytest.mark.filterwarnings("ignore::burnfront.errors.BurnfrontWarning")


def with_throat(motor, diameter):
    return replace(motor, nozzle=replace(motor.nozzle, throat_diameter=diameter))


def test_three_noisy_firings_give_the_law_and_a_range_that_holds():
    trials = [trial(seed) for seed in range(8)]
    assert max(abs(each.exponent_error) for each in trials) < 0.0035
    assert max(abs(each.rate_error) for each in trials) < 0.00125
    assert all(0 < each.margin < 0.15 for each in trials)


@pytest.mark.parametrize("command", ["compare", "characterize"])
def test_one_firing_does_not_test_the_exponent(burnfront, cases, tmp_path, command):
    files, out = (cases / "small-motor.toml", cases / "small-motor.csv"), tmp_path / "out.toml"
    notes = burnfront("motor", command, *files, "-o", out, "--json").json["notes"]
    assert any("one firing does not test the exponent" in note for note in notes)
    fitted = read_motor(out).propellant if command == "compare" else read_propellant(out)
    large = with_throat(replace(read_motor(cases / "motor.toml"), propellant=fitted), 0.018)
    firing = simulate(large)
    assert firing.peak_pressure == approx(5.69e6, rel=3e-3)
    assert 7.98e6 < firing.peak_pressure_high < 1.25 * 7.98e6
    assert "untested exponent" in firing.pressure_range()
    assert motor_from_table(motor_to_table(large)).propellant.fit == fitted.fit


def test_a_curve_that_hints_at_a_far_exponent_widens_the_range(bates):
    true = bates.propellant.steeper(0.3, 3.5e6)
    fit = calibrate(bates, logged(replace(bates, propellant=true), np.random.default_rng(0)))
    narrow = with_throat(bates, 0.0085)
    high = simulate(replace(narrow, propellant=fit.motor.propellant)).peak_pressure_high
    assert high > simulate(replace(narrow, propellant=true)).peak_pressure


def test_one_firing_whose_pressure_varies_enough_fixes_the_exponent(bates):
    grain = Grain(shape=Tube(outer_radius=0.023, core_radius=0.008), length=0.23, inhibited="both")
    motor = replace(bates, grains=[grain])
    true = replace(motor, propellant=motor.propellant.steeper(0.1, 3e6))
    found = characterize([(motor, logged(true, np.random.default_rng(0)))])
    assert found.exponent == approx(0.45, abs=0.015) and found.record.exponent_tested
    assert found.c_star == approx(true.propellant.laws[0].c_star, rel=0.005)


def test_firings_that_disagree_widen_the_uncertainty_and_show_in_their_residuals(bates):
    def fitted(batches):
        random, motors = (
            np.random.default_rng(0),
            [with_throat(bates, d) for d in (0.009, 0.01, 0.012)],
        )
        made = [
            replace(m, propellant=m.propellant.faster(b))
            for m, b in zip(motors, batches, strict=True)
        ]
        return characterize([(m, logged(own, random)) for m, own in zip(motors, made, strict=True)])

    alike, unlike = fitted([1, 1, 1]), fitted([1, 1.04, 1])
    assert unlike.uncertainty["exponent"] > 5 * alike.uncertainty["exponent"]
    assert unlike.record.firing_scatter > 0.02
    assert unlike.to_pandas()["peak_pressure_error"].idxmin() == 1


def test_the_erosive_peak_matches_an_integral_of_mukunda_and_pauls_law(bates):
    """At ignition of one long tube with a wide port, where the port's loss is slight."""
    radius, length, throat = 0.01, 0.45, 0.009
    shape = Tube(outer_radius=radius + 1e-5, core_radius=radius)
    motor = with_throat(
        replace(bates, grains=[Grain(shape=shape, length=length, inhibited="both")]), throat
    )
    law, density = motor.propellant.laws[0], motor.propellant.density

    def surplus(pressure):
        blowing, flow = density * law.coefficient * pressure**law.exponent, 0.0
        for _ in range(2000):
            g = flow / (np.pi * radius**2) / blowing * (blowing * 2 * radius / 0.1) ** -0.125
            flow += (
                blowing * (1 + 0.023 * max(g**0.8 - 35**0.8, 0)) * np.pi * radius * length / 1000
            )
        return flow - pressure * np.pi / 4 * throat**2 / law.c_star

    firing, peak = simulate(motor), brentq(surplus, 1e6, 5e7)
    assert peak > 1.15 * firing.peak_pressure
    assert 1 < firing.peak_pressure_high / peak < 1.04


def test_alerts_judge_the_high_estimate(cases):
    motor = read_motor(cases / "regressive.toml")
    firing = simulate(
        replace(motor, limits=Limits(max_pressure=1.1 * simulate(motor).peak_pressure))
    )
    assert "pressure" not in [alert.code for alert in firing.nominal_alerts]
    assert (firing.alerts[0].code, firing.alerts[0].value) == (
        "pressure",
        firing.peak_pressure_high,
    )


def test_a_fit_that_lowers_the_peak_keeps_the_unfitted_one(bates):
    slow = replace(bates, propellant=bates.propellant.faster(0.7))
    fitted = calibrate(bates, logged(slow, np.random.default_rng(0))).motor
    again = calibrate(fitted, logged(slow, np.random.default_rng(1))).motor
    assert simulate(again).peak_pressure_high == approx(simulate(bates).peak_pressure_high)


def test_the_high_estimate_holds_real_fires(motors):
    ratios, cases = [], {}
    for path in (motors / "static-fire").glob("*.csv"):
        motor, burn = (
            read_motor(motors / "ric" / f"{path.stem}.ric"),
            reduce_log(path, {"time": "s"}),
        )
        ratios.append(simulate(motor).peak_pressure_high / burn.peak_pressure)
        cases[path.stem] = motor, burn
    assert len(ratios) == 6 and 1 / min(ratios) < 1.12 and np.median(ratios) < 1.25
    motor, burn = cases["om-o3800"]
    for fitted in (calibrate(*cases["om-o3100"]).motor, characterize([cases["om-o3100"]])):
        firing = simulate(replace(motor, propellant=fitted.propellant))
        assert 0.95 * firing.peak_pressure < burn.peak_pressure < 1.05 * firing.peak_pressure_high
