"""Ignition delays against Cantera's reactor at tight tolerances."""

from pathlib import Path

import cantera
import numpy as np
import pandas as pd
import pytest

from burnfront.chemistry import Mechanism
from burnfront.chemistry.ignition import ignition_delays
from burnfront.errors import InputError

SAMPLES = Path(__file__).with_name("samples")
AIR = "O2:1,N2:3.76"
SLOW = pytest.mark.slow


def cantera_delay(gas, hold, end):
    kind = cantera.IdealGasReactor if hold == "volume" else cantera.IdealGasConstPressureReactor
    reactor = kind(gas, clone=False)
    network = cantera.ReactorNet([reactor])
    network.rtol, network.atol, network.max_time_step = 1e-8, 1e-18, end / 2000
    history = [(0.0, reactor.T)]
    while history[-1][0] < end:
        history.append((network.step(), reactor.T))
    times, T = np.transpose(history)
    at = np.argmax(np.diff(T) / np.diff(times))
    return times[at : at + 2].mean()


@pytest.mark.parametrize(
    "name, phase, fuel, oxidiser, coldest, hold, count",
    [
        ("h2o2.yaml", None, "H2", AIR, 900, "volume", 8),
        ("h2o2.yaml", None, "H2", "O2:1,AR:100", 1050, "volume", 8),
        ("h2o2.yaml", None, "H2", "O2:1", 900, "pressure", 4),
        pytest.param("h2o2.yaml", None, "H2", AIR, 900, "volume", 200, marks=SLOW),
        pytest.param("gri30.yaml", None, "CH4", AIR, 1000, "volume", 40, marks=SLOW),
        pytest.param("gri30.yaml", None, "C2H4", "O2:1,AR:50", 1100, "volume", 30, marks=SLOW),
        pytest.param(
            "nDodecane_Reitz.yaml", "nDodecane_IG", "c12h26", AIR, 650, "volume", 20, marks=SLOW
        ),
    ],
)
def test_delays_equal_canteras(name, phase, fuel, oxidiser, coldest, hold, count):
    gas = Mechanism.load(name, phase)
    solution, random = gas.solution(), np.random.default_rng(0)
    for ratio, T, decades in random.uniform([0.5, coldest, 5], [2, 2 * coldest, 6.7], (count, 3)):
        state = {"temperature": T, "pressure": 10**decades, "equivalence_ratio": ratio}
        (delay,) = ignition_delays(gas, fuel=fuel, oxidiser=oxidiser, hold=hold, **state).delay
        solution.TP = T, 10**decades
        solution.set_equivalence_ratio(ratio, fuel, oxidiser)
        assert delay == pytest.approx(cantera_delay(solution, hold, 2 * delay), rel=0.005), state


def test_a_sweep_is_its_cases_one_by_one():
    gas = Mechanism.load("h2o2.yaml")
    ranges = {"temperature": ["1000 K", 1200], "pressure": [1e5, 1e6], "equivalence_ratio": [1, 2]}
    sweep = ignition_delays(gas, fuel="H2", **ranges).to_pandas()
    assert len(sweep) == 8
    for case in sweep.to_dict("records"):
        delay = case.pop("delay")
        assert ignition_delays(gas, fuel="H2", **case).delay == pytest.approx(delay, rel=1e-9)


def test_gas_that_does_not_ignite_has_no_delay():
    gas = Mechanism.load("h2o2.yaml")
    result = ignition_delays(gas, fuel="H2", temperature=[300, 900, 1200], max_time="1 ms")
    assert np.isnan(result.delay).tolist() == [True, True, False]
    assert "2 of 3 cases had not ignited after 0.001 s" in str(result)
    for inert in ("N2", "O2:1,N2:4", "H2O"):
        assert np.isnan(ignition_delays(gas, inert, temperature=[1500, 3000]).delay).all()


def test_the_command(burnfront, tmp_path, read_report):
    table, plot = tmp_path / "delays.csv", tmp_path / "delays.svg"
    line = "chemistry ignition -m h2o2.yaml --fuel H2 --phi 0.5..2:2 --temperature 1000K..1500K"
    command = (*line.split(), "--points", 3, "-o", table, "--report", plot, "--json")
    table.write_text("mine")
    assert "--force" in burnfront(*command).error
    assert table.read_text() == "mine"
    assert burnfront(*command, "--force").code == 0
    found = burnfront(*command).json
    assert found["temperature"] == [1000, 1250, 1500] * 2
    assert pd.read_csv(table)["delay [s]"].tolist() == pytest.approx(found["delay"])
    assert "<svg" in plot.read_text()
    report, delays = read_report(plot), 1e3 * np.array(found["delay"])
    assert report.plots("delay", delays[:3]) and report.plots("delay", delays[3:])


@pytest.mark.parametrize(
    "change, message",
    [
        ({"temperature": []}, "at least one"),
        ({"temperature": [1000, 1e5]}, "must lie from"),
        ({"pressure": "1 m"}, "pressure: "),
        ({"max_time": 0}, "max_time"),
        ({"hold": "energy"}, "unknown hold"),
        ({"temperature": np.full(2000, 1e3), "pressure": np.full(2000, 1e5)}, "the limit"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises(InputError, match=message):
        ignition_delays(Mechanism.load("h2o2.yaml"), fuel="H2", **{"temperature": 1000} | change)


@pytest.mark.parametrize(
    "command",
    [
        "chemistry ignition --fuel H2 --temperature 1000K",
        "chemistry export -o gas.c",
        "detonation znd --fuel H2",
        "detonation run planar -o run.nc",
    ],
)
def test_a_mechanism_with_no_reactions_is_refused(burnfront, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mechanism = ("-m", SAMPLES / "no-reactions.inp", "--thermo", SAMPLES / "therm.dat")
    assert "no reactions" in burnfront(*command.split(), *mechanism).error
    assert not list(tmp_path.iterdir())
