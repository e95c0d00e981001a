import warnings

import cantera
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import brentq, minimize_scalar

from burnfront.chemistry import Mechanism
from burnfront.detonation import (
    Mixture,
    chapman_jouguet,
    cj_sweep,
    post_shock,
    znd_profile,
    znd_sweep,
)
from burnfront.errors import BurnfrontWarning, InputError

pytestmark = pytest.mark.filterwarnings("ignore:the CJ temperature")

# From Caltech's Shock and Detonation Toolbox: speed, CJ T and p, von Neumann T and p, induction.
TOOLBOX = {
    ("h2o2.yaml", "H2:2,O2:1,N2:3.76", "1atm", "300K"): (
        (1976.32, 2964.0, 1575.2e3, 1540.2, 2803.6e3, 0.2321e-3)
    ),
    ("h2o2.yaml", "H2:2,O2:1,Ar:7", "6670Pa", "298K"): (
        (1616.93, 2801.5, 104.7e3, 1902.2, 174.7e3, 1.517e-3)
    ),
    ("gri30.yaml", "CH4:1,O2:2", "1atm", "300K"): (
        (2390.27, 3723.2, 2952.8e3, 1882.8, 5588.8e3, 0.199e-3)
    ),
}


@pytest.mark.parametrize("gas", TOOLBOX)
def test_znd_command_matches_the_toolbox(burnfront, gas):
    options = zip(("--mechanism", "--mixture", "--pressure", "--temperature"), gas, strict=True)
    result = burnfront("detonation", "znd", *(word for pair in options for word in pair), "--json")
    found, (speed, T, p, shocked_T, shocked_p, induction) = result.json, TOOLBOX[gas]
    assert found["speed"] == approx(speed, abs=0.005)
    assert found["temperature"] == approx(T, rel=1e-3)
    assert found["pressure"] == approx(p, rel=2e-3)
    assert found["von_neumann"]["temperature"] == approx(shocked_T, rel=1e-3)
    assert found["von_neumann"]["pressure"] == approx(shocked_p, rel=1e-3)
    assert found["induction_length"] == approx(induction, abs=5e-7)


def test_ethylene_matches_cea_and_says_that_it_is_past_the_fits():
    mixture = Mixture.of(Mechanism.load("gri30.yaml"), "C2H4:1,O2:3.01", 1e5, 298.15)
    with pytest.warns(BurnfrontWarning, match="above the 3000 K"):
        assert chapman_jouguet(mixture).speed == approx(2371.6, rel=5e-4)


def test_burnt_gas_leaves_at_the_equilibrium_speed_of_sound(hydrogen):
    wave = chapman_jouguet(Mixture.of(hydrogen, fuel="H2", equivalence_ratio=0.7))
    gas = cantera.Solution("h2o2.yaml")
    gas.TPY = wave.burnt.T, wave.burnt.p, wave.burnt.Y
    gas.SP = gas.s, gas.P * 1.001
    gas.equilibrate("SP")
    sound_speed = np.sqrt((gas.P - wave.burnt.p) / (gas.density - wave.burnt.rho))
    assert wave.speed - wave.burnt.u == approx(sound_speed, rel=1e-3)


@pytest.mark.parametrize("mach", [1.05, 2, 8])
def test_shock_in_a_perfect_gas(perfect, mach):
    mixture = Mixture.of(perfect, "HEAVY")
    shocked = post_shock(mixture, mach * mixture.solution().sound_speed)
    assert shocked.p / mixture.pressure == approx((7 * mach**2 - 1) / 6)
    assert shocked.rho / mixture.state.rho == approx(6 * mach**2 / (mach**2 + 5))


@pytest.mark.parametrize("overdrive", [1, 1.5])
def test_profile_keeps_its_total_enthalpy(hydrogen, overdrive):
    mixture = Mixture.of(hydrogen, fuel="H2")
    profile = znd_profile(mixture, overdrive)
    states = cantera.SolutionArray(cantera.Solution("h2o2.yaml"), len(profile.T))
    states.TDY = profile.T, profile.rho, profile.Y
    total = states.enthalpy_mass + (profile.speed - profile.u) ** 2 / 2
    assert total == approx(mixture.solution().enthalpy_mass + profile.speed**2 / 2, rel=1e-4)


def test_profile_is_written_with_its_half_height_width(burnfront, tmp_path, read_report):
    table, page = tmp_path / "znd.csv", tmp_path / "znd.html"
    found = burnfront("detonation", "znd", "--fuel", "H2", "-o", table, "--report", page, "--json")
    profile = pd.read_csv(table)
    strong = profile[profile["thermicity (1/s)"] > profile["thermicity (1/s)"].max() / 2]
    assert found.json["reaction_length"] == approx(np.ptp(strong["x (m)"]), rel=0.05)
    assert profile["T (K)"].iloc[-1] == approx(found.json["temperature"], rel=1e-3)
    report = read_report(page)
    assert len(report.images) == 1
    assert report.numbers("induction length") == approx(
        [1e3 * found.json["induction_length"]], rel=1e-3
    )
    ((x, T),) = report.plotted("T [K]")
    np.testing.assert_allclose(T, np.interp(x / 1e3, profile["x (m)"], profile["T (K)"]), 1e-4)


@pytest.mark.parametrize(("command", "option"), [("cj", "--report"), ("znd", "-o")])
def test_only_own_output_is_replaced(burnfront, tmp_path, command, option):
    output = tmp_path / "out.csv"
    line = ("detonation", command, "--fuel", "H2", option, output)
    assert burnfront(*line).code == burnfront(*line).code == 0
    output.write_text("mine")
    assert "--force" in burnfront(*line).error and output.read_text() == "mine"


def test_a_sweep_of_cj_states_has_a_row_for_each_combination(burnfront, tmp_path, read_report):
    table, page = tmp_path / "cj.csv", tmp_path / "cj.html"
    ranges = ("--phi", "0.5..1.5:3", "--pressure", "1atm,2atm", "-o", table, "--report", page)
    found = burnfront("detonation", "cj", "--fuel", "H2", *ranges, "--json").json
    assert found["equivalence_ratio"] == [0.5, 0.5, 1, 1, 1.5, 1.5]
    assert found["initial_pressure"] == [101325, 202650] * 3
    speed, T, p, shocked_T, *_ = next(iter(TOOLBOX.values()))
    row = pd.read_csv(table).iloc[2]
    names = ["speed (m/s)", "temperature (K)", "pressure (Pa)", "von_neumann_temperature (K)"]
    assert list(row[names]) == approx([speed, T, p, shocked_T], rel=3e-3)
    report = read_report(page)
    assert len(report.images) == 1
    assert report.numbers("1")[:3] == approx([101.3, 300, speed], rel=1e-3)
    assert report.plots("CJ speed", found["speed"][::2]) and report.plots(
        "CJ speed", found["speed"][1::2]
    )


def test_a_sweep_leaves_a_gap_where_nothing_detonates(hydrogen):
    found = znd_sweep(hydrogen, fuel="H2", equivalence_ratio=np.array([1e-3, 1]), pressure="1 atm")
    lengths = found.to_pandas()["induction_length"]
    assert np.isnan(lengths[0]) and lengths[1] == approx(0.2321e-3, rel=0.02)
    assert "row 1" in found.notes[0] and "cannot detonate" in found.notes[0]
    with pytest.raises(InputError, match="cannot detonate"):
        cj_sweep(hydrogen, "air", temperature=[300, "400 K"])
    with pytest.raises(InputError, match="must lie from 1"):
        znd_sweep(hydrogen, fuel="H2", overdrive=[1, 3])


@pytest.mark.parametrize("ratio", [0.4, 1, 2.5])
def test_equivalence_ratio_is_canteras(hydrogen, ratio):
    gas = cantera.Solution("h2o2.yaml")
    gas.set_equivalence_ratio(ratio, "H2:3,AR:1", "O2:1,N2:2")
    blend = {"fuel": "H2:3,AR:1", "oxidiser": "O2:1,N2:2", "equivalence_ratio": ratio}
    np.testing.assert_allclose(Mixture.of(hydrogen, **blend).X, gas.X)


@pytest.mark.parametrize(
    "text",
    [{"H2": 2, "o2": 1.0}, "h2:2 o2:1", " H2 = 2; O2 = 1 ", "H2:1,O2:1,H2:1,", "H2:2e3,O2:1e3"],
)
def test_ways_to_write_a_mixture(hydrogen, text):
    np.testing.assert_allclose(Mixture.of(hydrogen, text).X, Mixture.of(hydrogen, "H2:2,O2:1").X)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["H2", "o2", "H2:1", "O2=3", *":,; =.-e1025"])).map("".join))
def test_any_text_is_a_mixture_of_what_it_names_or_is_refused(hydrogen, text):
    try:
        X = Mixture.of(hydrogen, text).X
    except InputError:
        return
    assert X.min() >= 0 and X.sum() == approx(1)
    assert all(name in text.upper() for name in np.array(hydrogen.species)[X > 0])


def test_a_sooting_mixture_is_said_to_be_one():
    with pytest.warns(BurnfrontWarning, match="would form soot"):
        chapman_jouguet(Mixture.of(Mechanism.load("gri30.yaml"), "C2H2:2,O2:1"))


@pytest.mark.parametrize("text", ["", "H2:2,O2:1,N2:3,76", "H2:-1,O2:1", "H2:nan", "H2:0", "CH4:1"])
def test_unreadable_mixtures(hydrogen, text):
    with pytest.raises(InputError, match="mixture"):
        Mixture.of(hydrogen, text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("cj", "--mixture", "air"), "cannot detonate"),
        (("cj", "--mixture", "H2"), "cannot detonate"),
        (("znd", "--mixture", "H2:0.02,O2:1"), "cannot detonate"),
        (("cj", "-m", "gri30.yaml", "--mixture", "C2H2"), "may still detonate by forming soot"),
        (("cj",), "give a mixture"),
        (("cj", "--fuel", "N2"), "takes up no oxygen"),
        (("cj", "--fuel", "H2", "--mixture", "H2:2,O2:1"), "either"),
        (("cj", "--fuel", "H2", "--pressure", "1"), "no unit"),
        (("cj", "--fuel", "H2", "--temperature", "-5K"), "must lie from"),
    ],
)
@pytest.mark.filterwarnings("ignore:the shock heats")
def test_refusals(burnfront, arguments, message):
    assert message in burnfront("detonation", *arguments).error


@pytest.mark.parametrize("seed", range(12))
def test_the_cj_speed_is_the_least_on_the_equilibrium_hugoniot(hydrogen, seed):
    fuel, argon, pressure, T = np.exp(
        np.random.default_rng(seed).uniform(
            np.log([0.2, 0.1, 2e3, 200]), np.log([10, 20, 5e6, 900])
        )
    )
    mixture = Mixture.of(hydrogen, f"H2:{fuel},O2:1,AR:{argon}", pressure, T)
    gas = mixture.solution()
    energy, volume = gas.u, gas.v

    def speed(compression):
        def excess(T):
            gas.TD = T, compression / volume
            gas.equilibrate("TV")
            return gas.u - energy - (gas.P + pressure) * (volume - gas.v) / 2

        excess(brentq(excess, 300, 5500))
        return volume * np.sqrt((gas.P - pressure) / (volume - gas.v))

    least = minimize_scalar(speed, bounds=(1.05, 2), options={"xatol": 1e-5})
    with warnings.catch_warnings(action="ignore"):
        wave = chapman_jouguet(mixture)
    assert wave.speed == approx(least.fun, rel=1e-6)
    assert wave.burnt.rho * volume == approx(least.x, rel=1e-3)


def test_only_znd_offers_an_overdrive(burnfront):
    assert "--overdrive" not in burnfront("detonation", "cj", "--help").out
    assert "--overdrive" in burnfront("detonation", "znd", "--help").out
    wave = burnfront("detonation", "znd", "--fuel", "H2", "--overdrive", "1.21", "--json").json
    assert wave["wave_speed"] == pytest.approx(1.1 * wave["speed"])
