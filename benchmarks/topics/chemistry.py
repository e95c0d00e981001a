"""Exact chemistry against Cantera and Pyrometheus. Times are per cell."""

from functools import partial

import cantera
import jax
from pyrometheus import get_thermochem_class

from benchmarks import cantera_loops
from benchmarks.harness import Row, best_time, has_two_cores
from benchmarks.reaction_zone import reaction_zone, repeated
from burnfront.chemistry import Mechanism

NAMES = {"h2o2.yaml": "hydrogen", "gri30.yaml": "GRI-3.0"}


def _pyrometheus_rates(mechanism, states):
    """Compiled by JAX, on arrays that it already holds in the layout that it prefers."""
    gas = cantera.Solution(mechanism)
    peer = get_thermochem_class(gas)(jax.numpy)
    peer._pyro_make_array = lambda rows: jax.numpy.stack(jax.numpy.broadcast_arrays(*rows))
    weights = gas.molecular_weights[:, None]
    rates = jax.jit(lambda T, rho, Y: peer.get_net_production_rates(rho, T, Y) * weights)
    held = [jax.numpy.asarray(values.T) for values in states]
    return lambda: rates(*held).block_until_ready()


def _rates(mechanism):
    gas, zone = Mechanism.load(mechanism), reaction_zone(mechanism, 2000)
    job, cells = f"{NAMES[mechanism]} rates", 100_000
    alone = best_time(partial(gas.production_rates, *repeated(zone, cells))) / cells
    theirs = best_time(partial(cantera_loops.rates, gas.solution(), *zone)) / 2000
    yield Row(job, alone, "Cantera loop", theirs)
    if mechanism != "h2o2.yaml":
        return
    with jax.enable_x64():
        theirs = min(
            best_time(_pyrometheus_rates(mechanism, repeated(zone, batch))) / batch
            for batch in (2000, 20_000)
        )
    yield Row(job, alone, "Pyrometheus on JAX", theirs)
    if has_two_cores():
        cells = 1_000_000
        ours = partial(gas.production_rates, *repeated(zone, cells))
        one, two = (best_time(ours, 10, threads) / cells for threads in (1, 2))
        yield Row(f"{job}, two threads", two, "one thread", one)


def _steps(mechanism, dt=1e-8):
    gas, zone = Mechanism.load(mechanism), reaction_zone(mechanism, 100)
    theirs = best_time(partial(cantera_loops.advance, gas.solution(), zone, dt), 2) / 100
    job, peer = f"{NAMES[mechanism]} step of 10 ns", "Cantera reactor"
    singly = best_time(lambda: [gas.advance(*cell, dt) for cell in zip(*zone, strict=True)]) / 100
    yield Row(f"{job}, one cell a call", singly, peer, theirs)
    together = best_time(partial(gas.advance, *repeated(zone, 10_000), dt), 3) / 10_000
    yield Row(f"{job}, 10,000 cells a call", together, peer, theirs)


def run(settings):
    for mechanism in NAMES:
        yield from _rates(mechanism)
        yield from _steps(mechanism)
