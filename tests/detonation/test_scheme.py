"""The flow solver against exact solutions and conservation laws."""

import cantera
import numpy as np
import pytest
from scipy.optimize import brentq

from burnfront.detonation import Mixture, post_shock
from burnfront.detonation.solver import Flow, Gas, Grid
from burnfront.runtime.threads import use_threads

GAMMAS = np.array([7 / 5, 5 / 3])
OPEN, PERIODIC = ("outflow",) * 4, ("periodic",) * 4


def start(mechanism, grid, rho, u, p, Y, v=0.0):
    T = p / (rho * cantera.gas_constant * (Y / mechanism.weights).sum(-1))
    return Flow.start(mechanism, grid, Gas(T, rho, u, v, Y))


def run(flow, until):
    while (left := until - flow.clock.time) > 1e-12 * until:
        flow.step(left / np.ceil(left / (0.8 * flow.clock.longest_step)))
    flow.synchronise()
    return flow


def exact_density(left, right, speed):
    """The Riemann problem's density along x/t = `speed`, for sides (rho, u, p, gamma)."""

    def velocity_jump(pressure, rho, _, p, gamma):
        if pressure > p:
            return (pressure - p) / np.sqrt(rho * ((gamma + 1) * pressure + (gamma - 1) * p) / 2)
        power = (pressure / p) ** ((gamma - 1) / (2 * gamma))
        return 2 * np.sqrt(gamma * p / rho) / (gamma - 1) * (power - 1)

    def mismatch(p):
        return velocity_jump(p, *left) + velocity_jump(p, *right) + right[1] - left[1]

    star = brentq(mismatch, 1e-6, 1e10)
    contact = left[1] - velocity_jump(star, *left)

    def left_side(rho, u, p, gamma, contact, speed):
        if star > p:
            mu = (gamma - 1) / (gamma + 1)
            behind = rho * (star / p + mu) / (mu * star / p + 1)
            return np.where(speed < (behind * contact - rho * u) / (behind - rho), rho, behind)
        fan = (2 + (gamma - 1) * (u - speed) / np.sqrt(gamma * p / rho)) / (gamma + 1)
        lowest = (star / p) ** ((gamma - 1) / (2 * gamma))
        return rho * np.clip(fan, lowest, 1) ** (2 / (gamma - 1))

    mirrored = left_side(right[0], -right[1], *right[2:], -contact, -speed)
    return np.where(speed < contact, left_side(*left, contact, speed), mirrored)


def shock_tube(perfect, left, right, cells, time):
    """Sides are (rho, u, p, which gas). Gives the flow, and its mean error in density."""
    grid = Grid(cells, 1, 1 / cells, 1, OPEN)
    rho, u, p, gas = np.where(grid.x[:, None] < 0.5, left, right).T
    flow = run(start(perfect, grid, rho, u, p, np.eye(2)[gas.astype(int)]), time)
    exact = exact_density(*((*s[:3], GAMMAS[s[3]]) for s in (left, right)), (grid.x - 0.5) / time)
    return flow, np.abs(flow["rho"] - exact).mean() / exact.mean()


@pytest.mark.parametrize(
    ("left", "right", "time", "bound"),
    [
        pytest.param((1, 0, 1e5, 0), (0.125, 0, 1e4, 0), 6.3e-4, 0.00235, id="Sod"),
        pytest.param((1, 0, 1e5, 0), (0.125, 0, 1e4, 1), 6.3e-4, 0.00315, id="two gases"),
        pytest.param((1, 0, 1e6, 0), (1, 0, 10, 0), 3.8e-4, 0.04, id="blast"),
        pytest.param((1, -1000, 4e4, 0), (1, 1000, 4e4, 0), 3e-4, 0.02, id="near vacuum"),
    ],
)
def test_shock_tubes_converge_to_the_exact_solution(perfect, left, right, time, bound):
    (_, coarse), (flow, fine) = (shock_tube(perfect, left, right, n, time) for n in (100, 400))
    assert fine < min(bound, coarse / 2.2)
    assert min(flow["rho"].min(), flow["p"].min()) > 0 and flow["Y"].min() >= 0


def test_gas_pulled_into_a_vacuum_stays_positive(perfect):
    grid = Grid(200, 1, 0.005, 1, OPEN)
    flow = run(start(perfect, grid, 1.0, np.sign(grid.x - 0.5) * 5e3, 1e5, np.eye(2)[0]), 6e-5)
    assert 0 < flow["rho"].min() < 0.01 and flow["p"].min() > 0


@pytest.mark.parametrize("seed", range(6))
def test_violent_noise_stays_positive_and_keeps_each_gas(perfect, seed):
    random = np.random.default_rng(seed)
    grid = Grid(33, 17, 1e-3, 1e-3, PERIODIC if seed % 2 else ("wall",) * 4)
    T, rho = 10 ** random.uniform(1.5, 3.7, grid.shape), 10 ** random.uniform(-4, 1, grid.shape)
    Y = np.eye(2)[random.integers(0, 2, grid.shape)]
    flow = Flow.start(perfect, grid, Gas(T, rho, *random.normal(0, 2000, (2, *grid.shape)), Y))
    for _ in range(30):
        flow.step(0.8 * flow.clock.longest_step)
        assert min(flow["rho"].min(), flow["p"].min()) > 0 and flow["Y"].min() >= 0
    masses = np.tensordot(flow["rho"], flow["Y"])
    np.testing.assert_allclose(masses, np.tensordot(rho, Y), rtol=1e-12)


def test_second_order_on_an_advected_vortex(perfect):
    def error(cells):
        grid = Grid(cells, cells, 14 / cells, 14 / cells, PERIODIC)

        def vortex(centre):
            x, y = np.meshgrid(grid.x - centre, grid.y - centre)
            swirl = 0.8 * np.exp((1 - x**2 - y**2) / 2)
            heat = 1 - swirl**2 / 7
            return heat**2.5, 300 * (1 - y * swirl), 9e4 * heat**3.5, 300 * (1 + x * swirl)

        rho, u, p, v = vortex(6.5)
        flow = run(start(perfect, grid, rho, u, p, np.eye(2)[0], v), 1 / 300)
        return np.abs(flow["rho"] - vortex(7.5)[0]).mean()

    assert np.log2(error(64) / error(128)) > 2.25


def test_second_order_with_chemistry(hydrogen):
    def solution(cells):
        grid = Grid(cells, 1, 2e-3 / cells, 1, PERIODIC)
        wave = np.sin(2 * np.pi * grid.x / 2e-3)
        moles = Mixture.of(hydrogen, "H2:2,O2:1,H:0.03,AR:7").X * np.ones((cells, 1))
        moles[:, 0] *= 1 + 0.3 * wave
        Y = moles * hydrogen.weights / (moles @ hydrogen.weights)[:, None]
        flow = start(hydrogen, grid, 0.25 + 0.01 * wave, 300 + 30 * wave, 1e5, Y)
        return run(flow, 1.5e-6)["T"][0]

    coarse, middle, fine = map(solution, (64, 128, 256))
    gaps = [abs(a - b.reshape(-1, 2).mean(1)).mean() for a, b in ((coarse, middle), (middle, fine))]
    assert np.log2(gaps[0] / gaps[1]) > 1.8


def exploding_box(hydrogen, sides, seed):
    random, grid = np.random.default_rng(seed), Grid(37, 21, 5e-5, 7e-5, sides)
    hot = random.random(grid.shape) < 0.1
    moles = Mixture.of(hydrogen, fuel="H2").X * random.uniform(0.5, 1.5, (*grid.shape, 10))
    Y = moles * hydrogen.weights / (moles @ hydrogen.weights)[..., None]
    u, v = random.normal(0, 300, (2, *grid.shape))
    return start(hydrogen, grid, 0.9, u, np.where(hot, 1.2e6, 5e5), Y, v)


@pytest.mark.parametrize("side", ["wall", "periodic"])
@pytest.mark.parametrize("seed", range(2))
def test_a_closed_box_keeps_its_mass_elements_and_energy(hydrogen, side, seed):
    gas = cantera.Solution("h2o2.yaml")
    atoms = np.array([[gas.n_atoms(k, e) for e in "HON"] for k in gas.species_names])

    def totals(flow):
        rho, Y = flow["rho"].ravel(), flow["Y"].reshape(-1, 10)
        states = cantera.SolutionArray(gas, len(rho))
        states.TDY = flow["T"].ravel(), rho, Y
        energy = states.int_energy_mass + (flow["u"] ** 2 + flow["v"] ** 2).ravel() / 2
        return [rho.sum(), *(rho @ Y / hydrogen.weights @ atoms), rho @ energy]

    flow = exploding_box(hydrogen, (side,) * 4, seed)
    before = totals(flow)
    run(flow, 4e-6)
    assert flow["T"].min() > 2000 and flow["Y"].min() >= 0
    np.testing.assert_allclose(totals(flow), before, rtol=1e-12)


def test_threads_do_not_change_the_result(hydrogen):
    results = []
    for threads in (1, 3):
        with use_threads(threads):
            results.append(run(exploding_box(hydrogen, OPEN, 0), 3e-7)["T"])
    np.testing.assert_array_equal(*results)


@pytest.mark.parametrize("along_x", [True, False])
@pytest.mark.parametrize("standing", [True, False])
def test_a_rippled_strong_shock_grows_no_carbuncle(perfect, along_x, standing):
    mixture, speed = Mixture.of(perfect, "HEAVY"), 3000.0
    fresh, shocked = mixture.state, post_shock(mixture, speed)
    behind = np.arange(400) < (200 if standing else 20)
    rho, u, p = (
        np.where(behind, getattr(shocked, name), getattr(fresh, name)) * np.ones((12, 1))
        for name in ("rho", "u", "p")
    )
    rho *= 1 + 1e-4 * np.random.default_rng(0).normal(size=rho.shape)
    u -= speed * (0.99 if standing else 0)
    if along_x:
        grid = Grid(400, 12, 1e-3, 1e-3, ("inflow", "inflow", "wall", "wall"))
        flow = start(perfect, grid, rho, u, p, fresh.Y)
    else:
        grid = Grid(12, 400, 1e-3, 1e-3, ("wall", "wall", "inflow", "inflow"))
        flow = start(perfect, grid, rho.T, 0.0, p.T, fresh.Y, u.T)
    sideways = run(flow, 1.2e-4)["v" if along_x else "u"]
    assert np.abs(sideways).max() < 1e-3 * speed
