"""Reading a thrust curve from RASP's `.eng` or RockSim's `.rse`."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from burnfront.errors import InputError, located
from burnfront.grain.arrays import Floats
from burnfront.motor.parts.settings import Hardware
from burnfront.store import PathLike

FLIGHT_FORMATS = (".eng", ".rse")
MAX_FLIGHT_BYTES = 2**24


class ThrustCurve(NamedTuple):
    """In SI, from (0, 0)."""

    time: Floats
    thrust: Floats
    propellant_mass: float
    hardware: Hardware


def read_flight_file(path: PathLike) -> tuple[ThrustCurve, int]:
    """The first motor in a file, and how many more it holds."""
    with Path(path).open("rb") as file, located(path):
        content = file.read(MAX_FLIGHT_BYTES + 1)
        if len(content) > MAX_FLIGHT_BYTES:
            raise InputError(f"larger than {MAX_FLIGHT_BYTES >> 20} MiB, the limit.")
        return _rse(content) if Path(path).suffix.lower() == ".rse" else _eng(content)


def _number(text: str | None, name: str) -> float:
    try:
        value = float(text or "")
    except ValueError as error:
        raise InputError(f"{name} ({text!r:.40}) is not a number.") from error
    if not abs(value) < 1e12:
        raise InputError(f"{name} ({text!r:.40}) is out of range.")
    return value


def _eng(content: bytes) -> tuple[ThrustCurve, int]:
    text = content.decode("utf-8-sig", errors="replace")
    lines = [line.partition(";")[0].split() for line in text.splitlines()]
    headers = [place for place, fields in enumerate(lines) if len(fields) >= 7]
    if not headers:
        raise InputError("no header line of seven fields; this is not a RASP file.")
    points = []
    for place in range(headers[0] + 1, (headers[1:] or [len(lines)])[0]):
        with located(f"line {place + 1}"):
            if len(lines[place]) not in (0, 2):
                raise InputError("a point must be a time and a thrust.")
            if lines[place]:
                points.append(
                    (_number(lines[place][0], "time"), _number(lines[place][1], "thrust"))
                )
    _, diameter, length, delays, propellant, loaded, *maker = lines[headers[0]]
    sizes = _number(diameter, "diameter"), _number(length, "length")
    masses = _number(propellant, "propellant mass"), _number(loaded, "loaded mass")
    return _engine(" ".join(maker), delays, sizes, masses, points), len(headers) - 1


def _rse(content: bytes) -> tuple[ThrustCurve, int]:
    if b"<!ENTITY" in content:
        raise InputError("it declares XML entities, which no RockSim file does.")
    try:
        engines = list(ElementTree.fromstring(content.lstrip()).iter("engine"))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"not valid XML: {error}.") from error
    if not engines:
        raise InputError("it holds no <engine>; this is not a RockSim file.")
    first = engines[0]
    points = [(_number(p.get("t"), "t"), _number(p.get("f"), "f")) for p in first.iter("eng-data")]
    diameter, length, propellant, loaded = (
        _number(first.get(key, "0"), key) for key in ("dia", "len", "propWt", "initWt")
    )
    words = first.get("mfg", ""), first.get("delays", "P")
    masses = propellant / 1e3, loaded / 1e3
    return _engine(*words, (diameter, length), masses, points), len(engines) - 1


def _engine(
    maker: str,
    delays: str,
    sizes: tuple[float, float],
    masses: tuple[float, float],
    points: list[tuple[float, float]],
) -> ThrustCurve:
    """Sizes are in mm, and masses in kg."""
    time, thrust = np.array([(0.0, 0.0), *points]).T
    if (np.diff(time) < 0).any() or not time[-1] > 0 or not thrust.max() > 0:
        raise InputError("its curve needs ascending times from zero, and some thrust.")
    time += 1e-9 * time[-1] * np.arange(len(time))  # two points at one time are a step
    dry_mass = max(masses[1] - masses[0], 0.0)
    hardware = Hardware(
        maker=maker, dry_mass=dry_mass, diameter=sizes[0] / 1e3, length=sizes[1] / 1e3
    )
    with suppress(InputError):  # makers also write words there, such as `None` or `S,M,L`
        hardware = replace(hardware, delays=re.sub(r"\b1000?\b", "P", delays))
    return ThrustCurve(time, thrust, masses[0], hardware)
