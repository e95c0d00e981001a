"""Whole runs: their physics, and what callers read from them."""

from dataclasses import replace

import cantera
import numpy as np
import pytest
from pytest import approx
from scipy.signal import find_peaks

from burnfront.detonation import load_case, simulate
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.fields import open_fields

pytestmark = pytest.mark.filterwarnings("ignore:.* cells to the induction length")

ARGON = {"mixture": "H2:2,O2:1,AR:7", "pressure": 6670, "temperature": 298}


def test_planar_holds_the_cj_speed(burnfront, tmp_path):
    found = burnfront("detonation", "run", "planar", "-o", tmp_path / "planar.nc", "--json").json
    assert found["cj_speed"] == approx(1976.32, rel=5e-4)
    assert found["front_speed"] == approx(found["cj_speed"], rel=0.00115)
    data = open_fields(tmp_path / "planar.nc")
    assert data["T"].shape == (25, found["cells"])
    assert float(data["offset"][-1]) == approx(found["front_speed"] * found["time"], rel=0.02)


def test_a_resolved_wave_in_thinner_hydrogen_air_lasts(hydrogen):
    size = {"length": "16 induction lengths", "travel": "100 induction lengths", "resolution": 24}
    run = simulate(load_case("planar", pressure=20e3, **size), hydrogen)
    assert run.front_speed == approx(run.cj_speed, rel=0.01)
    assert run.induction_length == approx(run.profile.induction_length, rel=0.1)


def test_a_stable_wave_converges_to_the_znd_profile(hydrogen):
    size = {"length": "10 induction lengths", "travel": "30 induction lengths", "snapshots": 2}
    errors = []
    for resolution in (16, 32, 64):
        run = simulate(load_case("planar", resolution=resolution, **ARGON, **size), hydrogen)
        last, znd = run.snapshots.isel(time=-1), run.profile
        behind = run.front[-1] - (last["x"] + last["offset"]).values
        exact = np.interp(behind, znd.distance, znd.T)
        errors.append(np.abs(last["T"].values / exact - 1)[behind > 0].mean())
    assert errors[2] < errors[1] / 1.5 < errors[0] / 1.5**2
    assert np.less(errors, [0.00275, 0.00115, 0.00055]).all()
    assert run.induction_length == approx(znd.induction_length, rel=0.0175)
    assert run.front_speed == approx(znd.speed, rel=0.001)


def test_a_wave_that_dies_is_reported(hydrogen):
    case = load_case("planar", resolution=14, travel="100 induction lengths")
    with pytest.warns(BurnfrontWarning, match="the wave has failed"):
        simulate(case, hydrogen)


def test_a_grid_too_coarse_for_the_induction_zone_gives_no_length(hydrogen):
    case = load_case("planar", resolution=6, travel="100 induction lengths")
    with pytest.warns(BurnfrontWarning, match="the induction zone is not resolved"):
        assert simulate(case, hydrogen).to_dict()["induction_length"] is None


@pytest.mark.parametrize(
    "steps", [1, 3, 10, 19, 20, 23, 31, 60, 200, 1500, pytest.param(50_000, marks=pytest.mark.slow)]
)
def test_resolved_matches_znd_and_cj_at_any_length(hydrogen, steps):
    run = simulate(load_case("resolved", steps=steps), hydrogen)
    if steps >= 3:
        assert run.induction_length == approx(1.517e-3, rel=0.04)  # the Toolbox's
    assert run.front_speed == (approx(1616.93, rel=0.01) if steps >= 19 else None)


def test_a_wave_that_outruns_its_window_is_reported(hydrogen):
    size = {"length": "5 induction lengths", "height": "0.5 induction lengths", "resolution": 4}
    with pytest.warns(BurnfrontWarning, match="has left the window"):
        simulate(load_case("cellular", steps=10, **size), hydrogen)


def test_cellular_draws_cells_on_the_foil(hydrogen):
    size = {"length": "14 induction lengths", "height": "8 induction lengths"}
    run = simulate(load_case("cellular", **size), hydrogen)
    end = int(run.front[-1] / run.grid.dx) - 10
    foil = run.foil[:, end - 150 : end]
    for line in (foil[len(foil) // 2], foil[:, -1]):
        assert len(find_peaks(line, prominence=0.1 * foil.mean())[0]) >= 2
    assert run.front_speed == approx(run.cj_speed, rel=0.03)


def fresh_ratio(hydrogen, name, **changes):
    """The equivalence ratio at the start, well ahead of the wave."""
    first = simulate(load_case(name, steps=1, **changes), hydrogen).snapshots.isel(time=0)
    return (first["Y_H2"] / 2.016 / (2 * first["Y_O2"] / 31.998)).values[:, 130:]


def test_injector_has_columns_in_air(hydrogen):
    ratio = fresh_ratio(hydrogen, "injector")
    assert ratio[-1].max() == 0 and (ratio[0].min(), ratio[0].max()) == (0, approx(1))
    assert np.count_nonzero(np.diff(ratio[0] > 0.5)) in (8, 9, 10)


def test_strata_follow_the_seed_and_the_spread(hydrogen):
    one, same, other = (fresh_ratio(hydrogen, "stratified", seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(one, same) and np.abs(one - other).max() > 0.3
    assert 0.4 <= one.min() < 0.55 and 1.45 < one.max() <= 1.6


def test_a_moving_window_meets_the_same_gas_as_a_long_grid(hydrogen):
    common = {"height": "2 induction lengths", "travel": "30 induction lengths", "wrinkle": 0}
    window = {"length": "32 induction lengths", "front": 0.75, "follow": True}
    long = {"length": "64 induction lengths", "front": 0.375}
    moving, fixed = (
        simulate(load_case("stratified", **common, **k), hydrogen) for k in (window, long)
    )
    assert moving.snapshots["offset"][-1] > 20 * moving.profile.induction_length
    assert moving.front[-1] == approx(fixed.front[-1], abs=0.2 * fixed.grid.dx)
    swept = slice(130, 200)
    np.testing.assert_allclose(moving.foil[:, swept], fixed.foil[:, swept], rtol=0.02)


class HotCellsFallBack:
    def __init__(self, mechanism):
        self.mechanism, self.species, self.steps = mechanism, mechanism.species, []
        self.cells, self.heat = np.zeros(2), np.zeros(2)
        gas = mechanism.solution()
        gas.TP = 200, 1e5
        at_zero = gas.partial_molar_int_energies - 200 * (gas.partial_molar_cp - 8314.46261815324)
        self.chemical = at_zero / mechanism.weights

    def advance(self, T, rho, Y, dt):
        step, hot = self.mechanism.advance(T, rho, Y, dt), T > 2500
        self.steps.append(dt)
        self.cells += np.bincount(hot)
        self.heat += np.bincount(hot, np.abs(rho * ((Y - step.Y) @ self.chemical)))
        return replace(step, fell_back=hot)


def test_other_chemistry_is_called_once_a_step_and_its_fallbacks_counted(hydrogen):
    chemistry = HotCellsFallBack(hydrogen)
    run = simulate(load_case("planar", steps=200, snapshots=2), hydrogen, chemistry)
    assert (run.steps, len(chemistry.steps)) == (200, 201)
    assert sum(chemistry.steps) == approx(run.time[-1], rel=1e-12)
    assert run.fallback_share == approx(chemistry.cells[1] / chemistry.cells.sum())
    assert run.network_heat_share == approx(chemistry.heat[0] / chemistry.heat.sum())


@pytest.mark.parametrize("name", ["planar", "rotating"])
def test_fuel_and_oxidiser_need_reactions(tmp_path, name):
    species = cantera.Solution("h2o2.yaml").species()
    gas = cantera.Solution(thermo="ideal-gas", kinetics="gas", species=species, reactions=[])
    gas.write_yaml(tmp_path / "bare.yaml")
    with pytest.raises(InputError, match="has no reactions"):
        simulate(load_case(name, mechanism=tmp_path / "bare.yaml", steps=1))


def test_chemistry_of_another_mechanism_is_refused(hydrogen, perfect):
    with pytest.raises(InputError, match="species are not those of"):
        simulate(load_case("planar"), hydrogen, perfect)


@pytest.mark.parametrize("order", [("time", "y", "x"), ("time", "x", "y")])
def test_a_start_from_a_snapshot_continues_the_run(hydrogen, order):
    size = {"length": "20 induction lengths", "height": "3 induction lengths"}
    whole = simulate(load_case("cellular", steps=120, snapshots=3, **size), hydrogen)
    rest = simulate(load_case("cellular", start=whole.snapshots.transpose(*order), snapshot=1))
    np.testing.assert_array_equal(rest.snapshots["time"], whole.snapshots["time"][1:])
    assert rest.front[-1] == approx(whole.front[-1], abs=0.1 * whole.grid.dx)
    assert rest.cj_speed == approx(whole.cj_speed, rel=1e-5)


def test_follows_pelec(shared_data):
    folder = shared_data / "detonation"
    case = load_case(
        "stratified", start=folder / "stratified.nc", mechanism=folder / "LiDryer.yaml"
    )
    ours, theirs = simulate(case).snapshots, open_fields(folder / "stratified.nc")

    def front(data):
        return data["x"].where(data["p"] > 2 * 101325).max("x").mean("y").values

    travelled = front(theirs) - front(theirs)[0]
    assert (np.abs(front(ours) - front(theirs))[1:] < 0.006 * travelled[1:]).all()
    assert abs(front(ours) - front(theirs))[-1] < 0.0015 * travelled[-1]
    behind = theirs["x"].values < front(theirs)[:, None]
    for name, stated in {"T": 0.0065, "p": 0.0085}.items():
        error = ours[name].values.mean(1) / theirs[name].values.mean(1) - 1
        assert np.sqrt(np.mean(error**2, axis=1, where=behind)).max() < stated
