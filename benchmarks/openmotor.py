"""openMotor, run from a checkout that the user names."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from burnfront.motor import Motor, write_motor
from burnfront.motor.formats import ric_yaml


def runner(checkout: Path, motor: Motor, folder: Path) -> Callable[[], Any]:
    """A job that takes a motor from a file to curves in openMotor, without its windows.

    The file is our own `.ric`, and our reader stands in for openMotor's slower one.
    """
    if str(checkout) not in sys.path:
        sys.path.append(str(checkout))
    from motorlib.motor import Motor as TheirMotor

    path = folder / f"{motor.name}.ric"
    write_motor(path, motor)
    return lambda: TheirMotor(ric_yaml.load(path)["data"]).runSimulation()
