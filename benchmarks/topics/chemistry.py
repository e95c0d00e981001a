"""Exact chemistry against Cantera and Pyrometheus. Times are per cell."""

import os
import subprocess
import sys
import time
from functools import partial
from tempfile import TemporaryDirectory

import cantera
import jax
from pyrometheus import get_thermochem_class

from benchmarks.harness import Row, best_time
from benchmarks.reaction_zone import reaction_zone, repeated
from burnfront.chemistry import Mechanism
from burnfront.surrogate.checking.timing import cantera_rates, cantera_stepper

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


def _rates(mechanism, goal):
    gas, zone = Mechanism.load(mechanism), reaction_zone(mechanism, 2000)
    job = f"{NAMES[mechanism]} rates"
    cells = 100_000
    ours = partial(gas.production_rates, *repeated(zone, cells))
    alone = best_time(ours) / cells
    yield Row(
        job, alone, "Cantera loop", best_time(partial(cantera_rates(gas), *zone)) / 2000, goal
    )
    if mechanism == "h2o2.yaml":
        with jax.enable_x64():
            theirs = min(
                best_time(_pyrometheus_rates(mechanism, repeated(zone, batch))) / batch
                for batch in (2000, 20_000)
            )
        yield Row(job, alone, "Pyrometheus on JAX", theirs, 4)
        cells = 1_000_000
        ours = partial(gas.production_rates, *repeated(zone, cells))
        one, two = (best_time(ours, 10, threads) / cells for threads in (1, 2))
        yield Row(f"{job}, two threads", two, "one thread", one, 1.7)


def _steps(mechanism, goal):
    gas, zone = Mechanism.load(mechanism), reaction_zone(mechanism, 100)
    stepper = cantera_stepper(gas, "volume")
    for dt, label in ((1e-6, "1 µs"), (1e-8, "10 ns")):
        theirs = best_time(partial(stepper, *zone, dt), 2) / 100
        ours = best_time(partial(gas.advance, *repeated(zone, 2000), dt), 3) / 2000
        yield Row(f"{NAMES[mechanism]} step of {label}", ours, "Cantera reactor", theirs, goal)
    for cells in (100, 1_000_000):
        ours = best_time(partial(gas.advance, *repeated(zone, cells), dt), 20 if cells < 1e6 else 1)
        job = f"{NAMES[mechanism]} step of {label}, batch of {cells:,}"
        yield Row(job, ours / cells, "Cantera reactor", theirs)
    singly = best_time(lambda: [gas.advance(*cell, dt) for cell in zip(*zone, strict=True)]) / 100
    yield Row(f"{NAMES[mechanism]} step of {label}, batch of 1", singly, "Cantera reactor", theirs)


def _start_up(mechanism):
    script = (
        f"from burnfront.chemistry import Mechanism; gas = Mechanism.load({mechanism!r}); "
        "Y = gas.weights / gas.weights.sum(); gas.production_rates(1500, 1, Y); "
        "gas.advance(1500, 1, Y, 1e-9)"
    )
    with TemporaryDirectory() as cache:
        for when in ("first use", "next process"):
            started = time.perf_counter()
            environment = os.environ | {"BURNFRONT_CACHE": cache}
            subprocess.run([sys.executable, "-c", script], env=environment, check=True)
            yield Row(f"{NAMES[mechanism]} rates and step, {when}", time.perf_counter() - started)


def run(settings):
    for mechanism, rates_goal, step_goal in (("h2o2.yaml", 25, 30), ("gri30.yaml", 8, 15)):
        yield from _rates(mechanism, rates_goal)
        yield from _steps(mechanism, step_goal)
        yield from _start_up(mechanism)
