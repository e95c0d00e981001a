"""One-dimensional flames, and training with no data."""

import re

import cantera
import numpy as np
import pytest

from burnfront.chemistry import Mechanism
from burnfront.chemistry.mixture import Mixture
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.surrogate import Job, Surrogate
from burnfront.surrogate.flames import diffusion_flames, premixed_flames
from burnfront.surrogate.sources import flame_gas, gather

BRIEFLY = ("--steps", 200, "--examples", 5000, "--width", 32, "--no-baseline")


def hydrogen(gas, phi=1.0):
    return Mixture.of(gas, fuel="H2", equivalence_ratio=phi)


@pytest.mark.parametrize(("power", "model"), [(1, "mixture-averaged"), (0, "unity-Lewis-number")])
def test_a_premixed_flame_moves_as_canteras_does(gas, power, model):
    flames = premixed_flames(gas, flame_gas([hydrogen(gas)]), power)
    start, dt = flames.position(), flames.time_scale / 100
    for _ in range(400):
        flames.diffuse(dt)
        flames.burn(gas, dt)
    solution = cantera.Solution("h2o2.yaml", transport_model=model)
    solution.TPX = 300, cantera.one_atm, hydrogen(gas).X
    reference = cantera.FreeFlame(solution, width=0.01)
    reference.set_refine_criteria(ratio=3, slope=0.1, curve=0.2)
    reference.solve(loglevel=0)
    speed = (flames.position() - start) / (400 * dt)
    assert speed.item() == pytest.approx(reference.velocity[0], rel=0.12)


def test_a_diffusion_flame_burns_where_the_streams_balance(gas):
    fuel, air = (Mixture.of(gas, name).state.Y for name in ("H2", "air"))
    premixed = premixed_flames(gas, flame_gas([hydrogen(gas)]), 0)
    flames = diffusion_flames(premixed, fuel, air, np.random.default_rng(0))
    amounts = flames.Y[0] / gas.weights
    balance = np.abs(amounts @ (gas.atoms("H") - 2 * gas.atoms("O"))).argmin()
    assert 1900 < flames.T.max() < 2450
    assert (
        abs(flames.T.argmax() - balance) < 8
    )  # of 120 cells; the peak lies a little on the rich side


def test_without_transport_data_flames_take_lewis_numbers_of_one(gas):
    bare = Mechanism.from_text("bare", re.sub(r"    transport:\n(      .*\n)+", "", gas.text))
    with pytest.warns(BurnfrontWarning, match="Lewis numbers of one"):
        assert (premixed_flames(bare, flame_gas([hydrogen(bare)])).transport.lewis == 1).all()


def test_the_job_comes_from_the_data(gas, training_run):
    job = gather(training_run.assign_attrs(time_step=7.5e-8), gas, Job(), 0).job
    assert (job.hold, job.steps) == ("volume", (3e-9, 1e-7))
    counts = np.arange(training_run.sizes["time"]) * 20
    shortest, longest = gather(training_run.drop_attrs(deep=False), gas, Job(), 0).job.steps
    assert shortest < np.ptp(training_run.time.values) / np.ptp(counts) < longest

    even = training_run.drop_attrs(deep=False).drop_vars("rho")
    even["p"] = 0 * even.p + 1e5
    with pytest.raises(InputError, match="does not say what steps"):
        gather(even, gas, Job(), 0)
    assert gather(even, gas, Job(steps="1 us"), 0).job.hold == "pressure"


def test_a_surrogate_for_waves_needs_no_data(burnfront, tmp_path):
    options = ("--for", "detonation", "--fuel", "H2", "--phi", "0.8..1.2", *BRIEFLY)
    found = burnfront(
        "surrogate", "train", "-m", "h2o2.yaml", *options, "-o", tmp_path / "m", "--json"
    )
    assert (found.json["hold"], len(found.json["regimes"])) == ("volume", 6)
    assert found.json["dt"][0] < 5e-9 < found.json["dt"][1]


@pytest.mark.slow
def test_a_surrogate_for_flames_needs_no_data_and_burns_one(burnfront, tmp_path):
    options = ("--for", "flame", "--fuel", "H2", "--phi", "0.8..1.2", "-o", tmp_path / "model")
    effort = ("--steps", 4000, "--examples", 300_000, "--no-baseline")
    assert burnfront("surrogate", "train", "-m", "h2o2.yaml", *options, *effort).code == 0
    job = Surrogate.load(tmp_path / "model").scope.job
    assert job.hold == "pressure"
    flame = burnfront("surrogate", "check", tmp_path / "model", "--json").json["flame"]
    assert max(flame["dt"]) > job.usual_step
    assert np.abs(flame["speed_errors"]).max() < 0.01
    assert np.abs(flame["peak_errors"]["OH"]).max() < 0.05
    assert flame["network_heat_share"] > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "give data to train on, or --for"),
        (("--for", "flame"), "with --fuel"),
        (("data.nc", "--for", "flame", "--fuel", "H2"), "either data, or --for"),
        (("--for", "flame", "--fuel", "CH4"), "unknown species 'CH4'"),
        (("--for", "flame", "--fuel", "H2", "--phi", "0..1"), "--phi must be one positive"),
        (("--for", "flame", "--fuel", "H2", "--phi", "0.01..1"), "no flame travels in H2 0.0%"),
    ],
)
def test_bad_conditions_get_one_line(burnfront, options, message, tmp_path):
    line = ("surrogate", "train", "-m", "h2o2.yaml", *options, "-o", tmp_path / "model")
    assert message in burnfront(*line).error
