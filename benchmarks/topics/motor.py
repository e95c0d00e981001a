"""From a motor file to its curves, against openMotor."""

import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import openmotor
from benchmarks.harness import Row, Settings, best_time
from burnfront.motor import Motor, Options, read_motor, reduce_log, simulate
from burnfront.motor.ballistics.charge import solved
from burnfront.motor.monte_carlo import scatter
from burnfront.tables import write_table

EXAMPLES = Path(__file__).parents[2] / "examples"
CASES = (("finocyl", "om-n2950", 0.4, 100), ("BATES", "om-o3100", 0.065, 30))
"""Each with openMotor's recorded seconds, and the goal."""


def _from_file(path: Path) -> None:
    solved.cache_clear()  # or every repeat would skip the burn-back
    simulate(read_motor(path)).designation  # noqa: B018


def _long_log(motor: Motor, path: Path) -> Path:
    """Ten seconds of noisy thrust and pressure, at 100 kHz."""
    firing, time, random = simulate(motor), np.arange(10**6) / 1e5, np.random.default_rng(0)
    columns = {"time [s]": time}
    for name, curve in (("thrust [N]", firing.thrust), ("pressure [kPa]", firing.pressure / 1e3)):
        noise = random.normal(0, curve.max() / 100, len(time))
        columns[name] = (np.interp(time - 3, firing.time, curve, curve[-1]) + noise).round(2)
    write_table(path, pd.DataFrame(columns))
    return path


def run(settings: Settings) -> Iterator[Row]:
    example = EXAMPLES / "bates.toml"
    motor = read_motor(example)
    for name in ("transient", "erosive"):
        job = partial(simulate, replace(motor, options=Options(**{name: True})))
        yield Row(f"three tubes, {name}", best_time(job))
    with tempfile.TemporaryDirectory() as folder:
        log = _long_log(motor, Path(folder, "log.csv"))
        yield Row("a log of a million rows, reduced", best_time(partial(reduce_log, log), 3))
    if settings.data is None:
        return
    for kind, name, theirs, goal in CASES:
        path = settings.data / "motors" / "ric" / f"{name}.ric"
        motor, ours = read_motor(path), best_time(partial(_from_file, path), 50)
        if checkout := settings.peers.get("openmotor"):
            with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
                theirs = best_time(openmotor.runner(checkout, motor, Path(folder)), 3)
        yield Row(f"{kind} motor, file to curves", ours, "openMotor", theirs, goal, not checkout)
        high = best_time(lambda motor=motor: simulate(motor).peak_pressure_high)
        yield Row(f"{kind} motor, with the high estimate", high)
        yield Row(f"{kind} motor, 1,000 runs", best_time(partial(scatter, motor), 1))
