"""The unwrapped annulus: its sides, its waves, and its balances."""

import numpy as np
import pytest
from pytest import approx

from burnfront.detonation import Mixture, load_case, simulate
from burnfront.detonation.annulus import find_waves, reservoirs_of
from burnfront.detonation.solver import Flow, Gas, Grid
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.regimes import FitSettings, analyse_regimes

pytestmark = pytest.mark.filterwarnings("ignore:the flow has not settled")

SMALL = {"length": "40 mm", "height": "10 mm"}


@pytest.fixture(scope="module")
def run(hydrogen):
    with pytest.warns(BurnfrontWarning, match="not settled"):
        return simulate(load_case("rotating", laps=2, snapshots=17, **SMALL), hydrogen)


@pytest.mark.parametrize(("back", "flux"), [(0.2, 0.68473), (0.9, 0.42258), (1.5, 0)])
def test_a_plenum_is_choked_subsonic_or_blocked(perfect, back, flux):
    """`flux` is in units of √(p₀ρ₀), from the isentropic tables for γ = 1.4."""
    plenum = Mixture.of(perfect, "HEAVY", 1e6, 600)
    grid = Grid(2, 16, 1e-3, 1e-3, ("periodic", "periodic", "plenum", "outlet"))
    still, zero = Mixture.of(perfect, "HEAVY", back * 1e6, 600).state, np.zeros(grid.shape)
    gas = Gas(zero + still.T, zero + still.rho, zero, zero, still.Y)
    flow = Flow.start(perfect, grid, gas, reservoirs=reservoirs_of(plenum, still.p))
    for steps in (1500, 50):
        time, mass_in, mass_out = flow.clock.time, flow.clock.mass_in, flow.clock.mass_out
        for _ in range(steps):
            flow.step(0.8 * flow.clock.longest_step)
    unit = (flow.clock.time - time) * 2e-3 * np.sqrt(1e6 * plenum.state.rho)
    assert (flow.clock.mass_in - mass_in) / unit == approx(flux, rel=5e-3, abs=1e-12)
    assert (flow.clock.mass_out - mass_out) / unit == approx(flux, rel=5e-3, abs=1e-12)


def test_waves_are_found_with_their_directions_across_the_seam():
    x = np.arange(200) + 0.5
    p = 3e5 + 5e6 * np.exp(-((200 - x) % 200) / 10) + 3e6 * np.exp(-((x - 60) % 200) / 10)
    places, directions = find_waves(p, 4e5)
    assert (places + 50) % 200 - 50 == approx([0, 60], abs=0.3) and list(directions) == [1, -1]


def test_one_wave_goes_round_near_the_cj_speed(run):
    assert [(lap.waves, lap.direction) for lap in run.laps] == [(1, 1)] * 2
    assert 0.88 < run.wave_speed / run.cj_speed < 1
    peaks = run.snapshots["p"].isel(y=0).idxmax("x").values
    speed = np.polyfit(run.snapshots["time"], np.unwrap(peaks, period=0.04), 1)[0]
    assert run.wave_speed == approx(speed, rel=0.02)
    cold = (run.snapshots["T"][9:] < 600).sum("y").max("x").mean() * run.grid.dy
    assert run.laps[1].fresh_height == approx(float(cold), rel=0.2)


def test_the_mass_that_crosses_the_ends_is_what_the_grid_gains(run):
    mass = run.snapshots["rho"].astype(float).sum(["x", "y"]).values * run.grid.dx**2
    gain = sum((lap.mass_in - lap.mass_out) * lap.time for lap in run.laps)
    assert gain == approx(mass[-1] - mass[0], abs=1e-3 * mass[0])


def test_the_heat_is_that_of_the_water_made(run):
    data, dx = run.snapshots.astype(float), run.grid.dx
    water = data["rho"] * data["Y_H2O"]
    lost = np.trapezoid((water * data["v"]).isel(y=-1).sum("x") * dx, data["time"])
    made = lost + float((water[-1] - water[0]).sum()) * dx**2
    heat = float(data["Qdot"][1:].sum(["x", "y"]).mean()) * dx**2 * run.time[-1]
    assert heat == approx(13.42e6 * made, rel=0.1)


def test_the_thin_front_gets_a_regime_that_holds_most_of_the_heat(run):
    found = analyse_regimes(run.snapshots).to_dict()
    assert {"premixed gas", "deflagration", "detonation front"} <= set(found["names"])
    assert any(name.startswith("products") for name in found["names"])
    front = found["names"].index("detonation front")
    assert found["sizes"][front] < 0.02 and found["heat_shares"][front] > 0.7
    plain = analyse_regimes(run.snapshots, settings=FitSettings(front_share=0)).to_dict()
    assert plain["sizes"][np.argmax(plain["heat_shares"])] > 1.5 * found["sizes"][front]


def test_a_start_on_finer_cells_keeps_the_plenum_and_the_wave(run, hydrogen):
    case = load_case("rotating", start=run.snapshots, snapshot=-1, cell_size="0.2 mm", steps=60)
    more = simulate(case, hydrogen)
    assert more.grid.shape == (50, 200) and more.mixture.pressure == 4e5
    assert more.wave_speed == approx(run.wave_speed, rel=0.05)


def test_a_flame_in_the_inlet_is_named_as_what_starved_the_wave(burnfront, tmp_path):
    coarse = ("--pressure", "10bar", "--cell-size", "0.5mm", "--laps", 1.5, "--snapshots", 2)
    files = ("-o", tmp_path / "r.nc", "--report", tmp_path / "r.html", "--json")
    found = burnfront("detonation", "run", "rotating", *coarse, *files).json
    assert (found["waves"], found["wave_speed"]) == (0, None)
    assert "a flame has anchored in the inlet" in found["notes"][0]


def test_a_short_run_takes_no_snapshot_twice(hydrogen):
    times = simulate(load_case("rotating", laps=0.05, **SMALL), hydrogen).snapshots["time"]
    assert (np.diff(times) > 0).all()


@pytest.mark.filterwarnings("ignore:resuming")
def test_an_interrupted_annulus_resumes_exactly(hydrogen, tmp_path, monkeypatch):
    case, step = load_case("rotating", laps=0.1, snapshots=3, **SMALL), Flow.step
    whole = simulate(case, hydrogen)

    def interrupted(flow, dt):
        if flow.clock.steps == whole.steps - 3:
            raise KeyboardInterrupt
        step(flow, dt)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Flow, "step", interrupted)
        simulate(case, hydrogen, output=tmp_path / "r.nc")
    resumed = simulate(case, hydrogen, output=tmp_path / "r.nc")
    np.testing.assert_array_equal(resumed.front, whole.front)
    np.testing.assert_array_equal(resumed.snapshots["Qdot"], whole.snapshots["Qdot"])


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("planar", {"laps": 2}, "belong to an annulus"),
        ("rotating", {"top": "wall"}, "belong to an annulus"),
        ("rotating", {"pressure": "1 bar"}, "below the plenum's"),
        ("rotating", {"front": 0.5}, "leave out front"),
        ("rotating", {"mixture": "air"}, "cannot detonate"),
        ("rotating", {"laps": 1e9}, "the limit is"),
    ],
)
def test_impossible_annuli_are_refused(hydrogen, name, changes, message):
    with pytest.raises(InputError, match=message):
        simulate(load_case(name, **changes), hydrogen)
