import cantera
import numpy as np
import pytest

from burnfront.chemistry import CellError, Mechanism, mechanism, rodas
from burnfront.errors import InputError
from burnfront.runtime.threads import use_threads

SHOCKED = {
    "h2o2.yaml": (1540.2, 2803.6e3, "H2:2,O2:1,N2:3.76"),
    "gri30.yaml": (1882.8, 5588.8e3, "CH4:1,O2:2"),
}
REACTORS = {"volume": cantera.IdealGasReactor, "pressure": cantera.IdealGasConstPressureReactor}


def tight_network(solution, hold):
    network = cantera.ReactorNet([REACTORS[hold](solution, clone=False)])
    network.rtol, network.atol = 1e-10, 1e-17
    return network


def ignition(name, hold="volume"):
    """Every step that Cantera takes through an ignition behind a shock."""
    solution = cantera.Solution(name)
    solution.TPX = SHOCKED[name]
    network = tight_network(solution, hold)
    path = cantera.SolutionArray(solution, 1, extra={"t": [0.0]})
    while network.time < 2e-6:
        network.step()
        path.append(solution.state, t=network.time)
    return path


def elements(gas, Y):
    return (Y / gas.weights) @ np.array([one.atoms for one in gas.kinetics.species])


@pytest.mark.parametrize(
    ("name", "hold", "cells"),
    [("h2o2.yaml", "volume", 30), ("h2o2.yaml", "pressure", 30), ("gri30.yaml", "volume", 8)],
)
def test_steps_match_a_converged_reactor_and_conserve(name, hold, cells):
    gas, solution, path = Mechanism.load(name), cantera.Solution(name), ignition(name)
    chosen = np.linspace(0, len(path) - 1, cells).astype(int)
    T, rho, Y = path.T[chosen], path.density[chosen], np.maximum(path.Y[chosen], 0)
    before = gas.properties(T, rho, Y)
    for dt in (1e-9, 1e-8, 1e-7, 1e-6):
        step = gas.advance(T, rho, Y, dt, hold=hold)
        for cell in range(cells):
            solution.TDY = T[cell], rho[cell], Y[cell]
            tight_network(solution, hold).advance(dt)
            assert step.T[cell] == pytest.approx(solution.T, rel=1e-4)
            assert step.density[cell] == pytest.approx(solution.density, rel=1e-4)
            assert step.Y[cell] == pytest.approx(solution.Y, abs=1e-5)
        after = gas.properties(step.T, step.density, step.Y)
        kept = "energy" if hold == "volume" else "enthalpy"
        np.testing.assert_allclose(getattr(after, kept), getattr(before, kept), rtol=0, atol=1e-5)
        np.testing.assert_allclose(elements(gas, step.Y), elements(gas, Y), rtol=1e-12)
        assert step.Y.min() >= 0


@pytest.mark.parametrize("name", SHOCKED)
def test_ignition_delay_matches_a_converged_reactor(name):
    gas, path = Mechanism.load(name), ignition(name)
    hot = path.T[0] + 400
    delay = np.interp(hot, np.maximum.accumulate(path.T), path.t)
    start = [np.repeat([values[0]], 2, axis=0) for values in (path.T, path.density, path.Y)]
    ends = delay * np.array([0.999, 1.001])
    in_one_step = gas.advance(*start, ends).T
    T, rho, Y = start
    for _ in range(100):
        T, Y = gas.advance(T, rho, Y, ends / 100)
    assert in_one_step[0] < hot < in_one_step[1]
    assert T[0] < hot < T[1]


def test_a_long_step_ends_at_equilibrium():
    gas, solution = Mechanism.load("h2o2.yaml"), cantera.Solution("h2o2.yaml")
    solution.TPX = 1000, cantera.one_atm, "H2:2,O2:1,N2:3.76"
    T, Y = gas.advance(*solution.TDY, dt=1.0)
    solution.equilibrate("UV")
    assert pytest.approx(solution.T, rel=1e-6) == T
    assert pytest.approx(solution.Y, abs=1e-6) == Y


@pytest.mark.parametrize("hold", REACTORS)
def test_any_state_steps_the_same_on_any_number_of_threads(hold, random_states):
    gas = Mechanism.load("h2o2.yaml")
    states = random_states(gas.solution(), 3000)
    dt = 10 ** np.random.default_rng(0).uniform(-12, -3, len(states))
    steps = []
    for threads in (1, 3):
        with use_threads(threads):
            steps.append(gas.advance(states.T, states.density, states.Y, dt, hold=hold))
    assert np.array_equal(steps[0].Y, steps[1].Y)
    assert steps[0].Y.min() >= 0
    np.testing.assert_allclose(elements(gas, steps[0].Y), elements(gas, states.Y), atol=1e-13)


def test_cold_gas_and_a_step_of_zero_change_nothing():
    gas, solution = Mechanism.load("h2o2.yaml"), cantera.Solution("h2o2.yaml")
    solution.X = "H2:2,O2:1,N2:3.76"
    T, Y = gas.advance([300, 2000], [1, 1], [solution.Y] * 2, [1e-6, 0])
    assert T.tolist() == [300, 2000]
    np.testing.assert_allclose(Y, [solution.Y] * 2, atol=1e-15)


def test_a_cell_that_cannot_be_stepped_is_named():
    with pytest.raises(CellError, match="cell 1 ") as failure:
        Mechanism.load("h2o2.yaml").advance([1500, 1e9], 1, np.full(10, 0.1), 1e-6)
    assert failure.value.cell == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dt": -1}, "dt must be"),
        ({"dt": [1e-9, np.nan]}, "dt must be"),
        ({"dt": [1e-9] * 3}, "dt has shape"),
        ({"dt": 1e-9, "hold": "presure"}, "did you mean 'pressure'"),
        ({"dt": 1e-9, "rtol": 0}, "rtol must"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Mechanism.load("h2o2.yaml").advance([1500, 1500], 1, np.full(10, 0.1), **options)


def error_in_change(gas, states, dt, **tolerances):
    """The largest error in the change of H2O or OH, over that species' largest change."""
    columns = [gas.species_index(name) for name in ("H2O", "OH")]
    exact = gas.advance(*states, dt, "pressure", rtol=1e-10, atol=1e-16).Y
    error = gas.advance(*states, dt, "pressure", **tolerances).Y - exact
    largest = np.abs(exact - states[2])[:, columns].max(axis=0)
    return (np.abs(error[:, columns]) / largest).max()


@pytest.mark.parametrize("dt", [1e-7, 1e-6, 1e-5, 5e-4])
def test_errors_follow_the_tolerance_in_gas_that_has_just_been_mixed(dt):
    gas = Mechanism.load("h2o2.yaml")
    burnt = cantera.SolutionArray(gas.solution(), 200)
    burnt.TP = 300, cantera.one_atm
    burnt.set_equivalence_ratio(np.geomspace(0.3, 4, 200), "H2", "O2:1,N2:3.76")
    fresh = burnt.Y
    burnt.equilibrate("HP")
    share = 10 ** np.random.default_rng(0).uniform(-3, -0.5, (200, 1))
    burnt.HPY = burnt.h, burnt.P, burnt.Y + share * (fresh - burnt.Y)
    states = (burnt.T, burnt.density, burnt.Y)
    assert error_in_change(gas, states, dt, rtol=0.1, atol=0.1) < 0.03
    for rtol in (1e-4, 1e-6, 1e-8):
        assert error_in_change(gas, states, dt, rtol=rtol, atol=rtol * 1e-5) < 30 * rtol


@pytest.mark.parametrize("steps", [1, 5, 30, 1000])
@pytest.mark.parametrize(("rtol", "atol", "margin"), [(0.1, 0.1, 0.08), (1e-4, 1e-9, 0.03)])
def test_no_tolerance_skips_an_ignition(rtol, atol, margin, steps):
    """Fresh gas has no radicals, so at first it changes by far less than a loose `atol`."""
    gas, solution = Mechanism.load("h2o2.yaml"), cantera.Solution("h2o2.yaml")
    random, states, delays = np.random.default_rng(0), [], []
    for _ in range(40):
        T, pressure = random.uniform(850, 1800), 10 ** random.uniform(3.5, 7)
        solution.TPX = T, pressure, f"H2:{random.uniform(0.6, 6)},O2:1,N2:3.76"
        states.append(solution.TDY)
        network = tight_network(solution, "volume")
        while solution.T < T + 100:
            network.step()
        delays.append(network.time)
    start = [np.array(values) for values in zip(*states, strict=True)]
    for sign in (-1, 1):
        T, rho, Y = start
        dt = np.array(delays) * (1 + sign * margin) / steps
        for _ in range(steps):
            T, Y = gas.advance(T, rho, Y, dt, rtol=rtol, atol=atol)
        assert (sign * (T - start[0] - 100) > 0).all()


def test_the_linear_weights_approximate_the_exponential():
    z = -np.geomspace(1e-3, 1e6, 500)
    powers = (1 - rodas.GAMMA * z[:, None]) ** -np.arange(1.0, 8)
    error = np.abs(rodas.GAMMA * powers @ rodas.LINEAR_WEIGHTS / (np.expm1(z) / z) - 1)
    assert error.max() < 0.001 and error[0] < 1e-7 and error[-1] < 1e-5


def test_quantities_may_have_units_and_a_composition_names():
    gas = Mechanism.load("h2o2.yaml")
    by_name = {"h2": [0.028, 0.02], "O2": [0.226, 0.234], "N2": 0.746}
    step = gas.advance("1226.85 degC", "4.6 g/L", by_name, "0.1 us")
    Y = np.zeros((2, 10))
    Y[:, [0, 3, 9]] = [[0.028, 0.226, 0.746], [0.02, 0.234, 0.746]]
    expected = gas.advance(1500, 4.6, Y, 1e-7)
    frame = step.to_pandas()
    np.testing.assert_allclose(frame["Y_H2O"], expected.Y[:, 5], rtol=1e-9)
    assert step.to_dict()["highest_T"] == pytest.approx(expected.T.max())
    with pytest.raises(InputError, match="did you mean 'H2O'"):
        gas.properties(300, 1, {"H2OO": 1})
    with pytest.raises(InputError, match="same cells"):
        gas.properties(300, 1, {"H2": [1, 1], "O2": [0, 0, 0]})


def test_a_cell_that_fails_starts_again_with_the_next_tolerances(monkeypatch):
    gas, state = Mechanism.load("h2o2.yaml"), (1500, 1, np.full(10, 0.1), 1e-6)
    expected, tries = gas.advance(*state), mechanism._tolerances(1e-6, 1e-12)
    np.testing.assert_allclose(tries, [[1e-6, 1e-12], [1e-8, 1e-14], [1e-10, 1e-16]])
    hopeless = [0, 1e-200]
    monkeypatch.setattr(mechanism, "_tolerances", lambda *_: np.array([hopeless, tries[0]]))
    assert np.array_equal(gas.advance(*state).Y, expected.Y)
    monkeypatch.setattr(mechanism, "_tolerances", lambda *_: np.array([hopeless, hopeless]))
    with pytest.raises(CellError, match="even at tighter tolerances"):
        gas.advance(*state)
