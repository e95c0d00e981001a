"""From a motor file to its curves, against openMotor."""

import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import openmotor
from benchmarks.harness import Row, Settings, best_time
from burnfront.motor import Options, read_motor, simulate
from burnfront.motor.ballistics.charge import solved

EXAMPLES = Path(__file__).parents[2] / "examples"
CASES = (("finocyl", "om-n2950", 0.86), ("BATES", "om-o3100", 0.046))
"""Each with openMotor's recorded seconds."""


def _from_file(path: Path) -> None:
    solved.cache_clear()  # or every repeat would skip the burn-back
    simulate(read_motor(path)).designation  # noqa: B018


def run(settings: Settings) -> Iterator[Row]:
    example = EXAMPLES / "bates.toml"
    motor = read_motor(example)
    for name in ("transient", "erosive"):
        job = partial(simulate, replace(motor, options=Options(**{name: True})))
        yield Row(f"three tubes, {name}", best_time(job))
    if settings.data is None:
        return
    for kind, name, theirs in CASES:
        path = settings.data / "motors" / "ric" / f"{name}.ric"
        motor, ours = read_motor(path), best_time(partial(_from_file, path), 50)
        if checkout := settings.peers.get("openmotor"):
            with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
                theirs = best_time(openmotor.runner(checkout, motor, Path(folder)), 3)
        yield Row(f"{kind} motor, file to curves", ours, "openMotor", theirs, recorded=not checkout)
        high = best_time(lambda motor=motor: simulate(motor).peak_pressure_high)
        yield Row(f"{kind} motor, with the high estimate", high)
