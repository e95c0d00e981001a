"""Options that take a range, such as `--phi 0.5..2` or `--temperature 900K..1500K`."""

import math
import re
from typing import Annotated

import typer

from burnfront.errors import InputError, located
from burnfront.units import parse_quantity

MAX_POINTS = 10_000
Points = Annotated[
    int,
    typer.Option(min=2, max=MAX_POINTS, help="Values in each range; or end one with :N."),
]

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def bounds(flag: str, text: str, unit: str = "") -> tuple[float, float]:
    """The two ends in `unit`, the lower first. One value is both ends.

    A unit after the upper end serves both, as in `900..1500K`. With no `unit`, they are numbers.
    """
    with located(flag):
        if "..." in text or len(ends := [end.strip() for end in text.split("..")]) > 2:
            raise InputError(f"{text!r} is not a range; write it as LOW..HIGH, with two points.")
        if re.fullmatch(_NUMBER, ends[0]):
            ends[0] += re.sub(f"^{_NUMBER}", "", ends[-1])
        high, low = _value(ends[-1], unit), _value(ends[0], unit)
        if low > high:
            raise InputError(f"{text!r} runs backwards; put the lower end first.")
    return low, high


def sweep(flag: str, text: str, unit: str = "", points: int = 7) -> list[float]:
    """The values in `unit` of `1atm`, of a list `1atm,10atm`, or of a range `1atm..10atm`.

    A range has `points` even steps, or as many as follow it: `900K..1500K:13`. One that spans a
    factor of ten or more has even ratios instead.
    """
    if ".." not in text:
        with located(flag):
            return [_value(item, unit) for item in text.split(",")]
    span, colon, count = text.partition(":")
    if colon:
        if not (re.fullmatch(r"\s*[0-9]{1,9}\s*", count) and 2 <= int(count) <= MAX_POINTS):
            raise InputError(f"{flag}: the count after ':' must lie from 2 to {MAX_POINTS:,}.")
        points = int(count)
    low, high = bounds(flag, span, unit)
    if low == high:
        return [low]
    shares = [step / (points - 1) for step in range(points - 1)]
    if low > 0 and high / low > 9.999:
        return [*(low * (high / low) ** share for share in shares), high]
    return [*(low + (high - low) * share for share in shares), high]


def _value(text: str, unit: str) -> float:
    if unit:
        return parse_quantity(text, unit)
    if not re.fullmatch(_NUMBER, text.strip()) or not math.isfinite(float(text)):
        raise InputError(f"{text!r} is not a number; write it like 0.5, or a range like 0.5..2.")
    return float(text)
