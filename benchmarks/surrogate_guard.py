"""How far a hydrogen step surrogate can be trusted, on states that it never saw.

python -m benchmarks.surrogate_guard MODEL [RUN.nc]

It steps random mixtures of burning and fresh gas, ignites random mixtures, and drives RUN from its
first snapshot to its last. It then does the last two again with the weights spoilt.
"""

import sys
import warnings
from dataclasses import replace

import numpy as np

from burnfront.chemistry.thermo import GAS_CONSTANT
from burnfront.detonation import load_case, simulate
from burnfront.surrogate import Surrogate

DT = 2e-8


def log_uniform(random, low, high, count):
    return np.exp(random.uniform(np.log(low), np.log(high), count))


def hydrogen_in_air(gas, phi):
    Y = np.zeros((len(phi), len(gas.species)))
    for name, moles in (("H2", 2 * phi), ("O2", 1), ("N2", 3.76)):
        Y[:, gas.species_index(name)] = moles * gas.weights[gas.species_index(name)]
    return Y / Y.sum(axis=1, keepdims=True)


def worst_mixture(model, random, count=50_000):
    """Its error in temperature [K]."""
    gas = model.mechanism
    fresh = hydrogen_in_air(gas, log_uniform(random, 0.25, 3, count))
    rho, age = log_uniform(random, 0.2, 20, count), log_uniform(random, 1e-8, 1e-4, count)
    burning = gas.advance(random.uniform(1100, 2200, count), rho, fresh, age, rtol=1e-3)
    share = random.random(count)
    T, Y = burning.T + share * (300 - burning.T), burning.Y + share[:, None] * (fresh - burning.Y)
    dt = np.where(random.random(count) < 0.5, DT, log_uniform(random, DT / 40, DT, count))
    return np.abs(model.advance(T, rho, Y, dt).T - gas.advance(T, rho, Y, dt).T).max()


def delays(chemistry, start, rho, Y):
    """In steps, to a rise of 400 K."""
    T, found, waiting, steps = start, np.zeros(len(start)), np.arange(len(start)), 0
    while len(waiting):
        heated, Y = chemistry.advance(T, rho[waiting], Y, DT)
        goal = start[waiting] + 400
        done = heated > goal
        found[waiting[done]] = steps + (goal - T)[done] / (heated - T)[done]
        T, Y, waiting, steps = heated[~done], Y[~done], waiting[~done], steps + 1
    return found


def worst_ignition(model, random, count=300):
    """Its error, as a share of the delay."""
    gas = model.mechanism
    Y, T = hydrogen_in_air(gas, random.uniform(0.3, 2, count)), random.uniform(1200, 1900, count)
    rho = 101325 * random.uniform(5, 50, count) / (GAS_CONSTANT * T * (Y @ (1 / gas.weights)))
    return np.abs(delays(model, T, rho, Y) / delays(gas, T, rho, Y) - 1).max()


def audited(model):
    audit = model.audit
    return (
        f"{audit.fell_back / audit.cells:.1%} of the cells fell back, the running error is "
        f"{audit.error:.1%}, and {audit.closed.sum()} regimes closed"
    )


def spoilt(model, gain=1):
    """Its corrections have the wrong sign, and its estimates of their error do not know."""
    *hidden, last = model.networks.layers
    last = last.copy()
    last[:, :-1] *= -gain
    return replace(model, networks=replace(model.networks, layers=(*hidden, last)))


def main(path, run=None):
    model = Surrogate.load(path)
    mixed = replace(model)
    error = worst_mixture(mixed, np.random.default_rng(0))
    print(f"50,000 mixtures: the worst is {error:.1f} K off; {audited(mixed)}")
    if run:
        case = load_case("stratified", start=run)
        exact = simulate(case, model.mechanism)
    for name, own in (("As trained", model), ("Spoilt", spoilt(model))):
        print(name)
        lit = replace(own)
        error = worst_ignition(lit, np.random.default_rng(1))
        print(f"300 ignitions: the worst is {error:.2%} off; {audited(lit)}")
        if run:
            driven = simulate(case, model.mechanism, own)
            mean_T = [one.snapshots["T"][-1].mean().item() for one in (driven, exact)]
            print(
                f"the run: front speed {driven.front_speed / exact.front_speed - 1:+.3%}, mean T "
                f"{mean_T[0] / mean_T[1] - 1:+.3%}, {driven.network_heat_share:.1%} of the heat "
                f"from the networks; {audited(own)}"
            )


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        main(*sys.argv[1:])
