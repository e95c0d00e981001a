"""Reading openMotor's `.ric` files, from version 0.1."""

import math
from collections.abc import Mapping
from typing import Any

from burnfront.errors import InputError, located
from burnfront.grain.shape import Dimensions
from burnfront.motor.formats import ric_other_keys, ric_yaml
from burnfront.motor.formats.ric_grains import (
    GRAIN_KEYS,
    check_spelling,
    grain_from_ric,
    number,
    word,
)
from burnfront.motor.parts.motor import MAX_GRAINS, Motor
from burnfront.motor.parts.nozzle import Nozzle
from burnfront.motor.parts.propellant import MAX_LAWS, BurnLaw, Propellant
from burnfront.motor.parts.settings import Limits, OpenMotorSettings, Options
from burnfront.store import PathLike

MOTOR_FILE, _NEWEST_VERSION = 3, (0, 7)
_REFERENCE_PRESSURE = 1e6
KEYS: dict[type[Dimensions], dict[str, str]] = {
    Nozzle: {
        "throat": "throat_diameter",
        "exit": "exit_diameter",
        "throatLength": "throat_length",
        "divAngle": "divergence_angle",
        "convAngle": "convergence_angle",
        "efficiency": "efficiency",
        "erosionCoeff": "erosion",
        "slagCoeff": "slag",
    },
    BurnLaw: {
        "minPressure": "min_pressure",
        "maxPressure": "max_pressure",
        "n": "exponent",
        "k": "gamma",
        "t": "temperature",
        "m": "molar_mass",
    },
    Limits: {
        "maxPressure": "max_pressure",
        "maxMassFlux": "max_mass_flux",
        "minPortThroat": "min_port_to_throat",
        "maxMachNumber": "max_mach",
        "sepPressureRatio": "separation_ratio",
        "flowSeparationWarnPercent": "max_separated_share",
    },
    Options: {"ambPressure": "ambient_pressure"},
    OpenMotorSettings: {
        "timestep": "time_step",
        "mapDim": "map_size",
        "burnoutWebThres": "web_threshold",
        "burnoutThrustThres": "thrust_threshold",
    },
}
TO_SI = {"divAngle": math.pi / 180, "convAngle": math.pi / 180, "m": 1e-3}


def _block(entry: object, name: str) -> Any:
    if not isinstance(entry, dict):
        raise InputError(f"{name} is missing, or is not a block of keys.")
    return entry


def _blocks(entry: object, name: str, most: int) -> list[Any]:
    if not isinstance(entry, list) or not 1 <= len(entry) <= most:
        raise InputError(f"{name} must be a list of 1 to {most} entries.")
    return [_block(each, f"an entry of {name}") for each in entry]


def _values(kind: type[Dimensions], block: Mapping[str, Any]) -> dict[str, Any]:
    """The SI values that a block gives, each checked under openMotor's name for it."""
    variables, values = {variable.name: variable for variable in kind.variables()}, {}
    check_spelling(block, KEYS[kind])
    for key, name in KEYS[kind].items():
        if key in block or variables[name].default is None:
            values[name] = number(block, key) * TO_SI.get(key, 1)
            if not variables[name].allows(values[name]):
                with located(key):
                    variables[name].checked(values[name])
    return values


def _propellant(block: Mapping[str, Any]) -> Propellant:
    tabs = block.get("tabs", [{"maxPressure": 10.342e6, **block}])  # before 0.4, one law
    laws = []
    for place, tab in enumerate(_blocks(tabs, "tabs", MAX_LAWS), 1):
        with located(f"tab {place}"):
            values = _values(BurnLaw, tab)
            rate = number(tab, "a") * _REFERENCE_PRESSURE ** values["exponent"]
            laws.append(BurnLaw(rate=rate, reference_pressure=_REFERENCE_PRESSURE, **values))
    return Propellant(name=word(block, "name"), density=number(block, "density"), laws=laws)


def _version(document: Mapping[str, Any]) -> tuple[float, ...]:
    if document.get("type", MOTOR_FILE) not in (MOTOR_FILE, [MOTOR_FILE]):
        raise InputError(
            "its type is not a motor's; it may be a propellant library or preferences."
        )
    version = document.get("version", list(_NEWEST_VERSION))
    if not isinstance(version, list) or not all(isinstance(part, int | float) for part in version):
        raise InputError("version must be a list of numbers, like [0, 6, 1].")
    if tuple(version[:2]) > _NEWEST_VERSION:
        newest = ".".join(map(str, _NEWEST_VERSION))
        raise InputError(f"written by an openMotor newer than {newest}; upgrade burnfront.")
    return tuple(version)


def _other_keys(document: Mapping[str, Any], version: tuple[float, ...]) -> str:
    of_laws = {*KEYS[BurnLaw], "a"}
    known = {
        "file": {"data", "type", "version"},
        "data": {"grains", "nozzle", "propellant", "config"},
        "nozzle": set(KEYS[Nozzle]),
        "config": {*KEYS[Options], *KEYS[Limits], *KEYS[OpenMotorSettings]},
        "propellant": {"name", "density", "tabs", *of_laws},
        "tab": of_laws,
        "grain": {"type", "properties", *GRAIN_KEYS},
    }
    found = {
        name: ric_other_keys.others(block, known[name.split()[0]])
        for name, block in ric_other_keys.blocks_of(document).items()
    }
    if any(found.values()) and "version" in document and version > (0, 6, 1):
        found["file"]["version"] = version  # or its own program would fill those keys in anew
    return ric_other_keys.as_text(found)


def read_ric(path: PathLike) -> Motor:
    """The motor in an openMotor file. Keys that other versions add are kept aside."""
    with located(path):
        document = _block(ric_yaml.load(path), "data")
        version, data = _version(document), _block(document.get("data"), "data")
        grains = []
        for place, grain in enumerate(_blocks(data.get("grains"), "grains", MAX_GRAINS), 1):
            with located(f"line {grain.line}, grain {place}"):
                if not word(grain, "type"):
                    raise InputError("it has no type; indent `type:` as far as `properties:`.")
                properties = _block(grain.get("properties"), "properties")
                grains.append(grain_from_ric(word(grain, "type"), properties))
        blocks = {key: _block(data.get(key), key) for key in ("propellant", "nozzle")}
        with located("propellant"):
            propellant = _propellant(blocks["propellant"])
        with located("nozzle"):
            given = blocks["nozzle"]
            if version < (0, 3):
                given = {"convAngle": 55, "throatLength": 0.35 * number(given, "throat"), **given}
            nozzle = Nozzle(**_values(Nozzle, given))
        config = _block(data.get("config") or {}, "config")
        with located("config"):
            options, limits, settings = (
                _values(kind, config) for kind in (Options, Limits, OpenMotorSettings)
            )
        return Motor(
            grains=grains,
            propellant=propellant,
            nozzle=nozzle,
            options=Options(**options),
            limits=Limits(**limits),
            openmotor=OpenMotorSettings(**settings, other_keys=_other_keys(document, version)),
        )
