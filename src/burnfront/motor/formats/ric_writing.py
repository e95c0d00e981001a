"""Writing openMotor's `.ric` files."""

import warnings
from typing import Any

from burnfront.errors import BurnfrontWarning, InputError, located
from burnfront.grain.shape import Dimensions
from burnfront.motor.formats import ric_other_keys, ric_yaml
from burnfront.motor.formats.ric import KEYS, MOTOR_FILE, TO_SI
from burnfront.motor.formats.ric_grains import grain_to_ric
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.settings import Hardware, Limits

_RANGES = {
    "length": (0, 3),
    "diameter": (0, 1),
    "exit": (0, 1),
    "throat": (0, 0.5),
    "numFins": (0, 64),
    "numPoints": (0, 64),
    "a": (1e-8, 2),
    "m": (0, 100),
    "density": (1, 1e4),
    "ambPressure": (0, 102e3),
    "slagCoeff": (0, 1e6),
}
"""openMotor replaces a value outside these in silence."""
_CEILINGS = {"maxPressure": 7e7, "maxMassFlux": 1e4}
"""A limit above these would become zero there, so it is written as the ceiling."""


def _entries(part: Dimensions) -> dict[str, Any]:
    entries = {key: getattr(part, name) for key, name in KEYS[type(part)].items()}
    return entries | {key: round(entries[key] / TO_SI[key], 12) for key in TO_SI.keys() & entries}


def _fit_ranges(data: dict[str, Any]) -> None:
    propellant, grains = data["propellant"], [grain["properties"] for grain in data["grains"]]
    for block in (data["nozzle"], data["config"], propellant, *propellant["tabs"], *grains):
        block |= {key: min(block[key], most) for key, most in _CEILINGS.items() if key in block}
        for key, (low, high) in _RANGES.items():
            if not low <= block.get(key, low) <= high:
                raise InputError(
                    f"openMotor takes {key} only from {low:g} to {high:g}, and would ignore this "
                    f"motor's {block[key]:g}; save the motor as .toml."
                )


def check_fits_ric(motor: Motor) -> None:
    """Refuse a motor whose prediction would change."""
    if len(set(motor.propellants)) > 1:
        raise InputError("openMotor has one propellant for all grains; save the motor as .toml.")
    modelled = {
        "chamber filling": motor.options.transient,
        "erosive burning": motor.is_erosive,
        "a discharge coefficient": motor.nozzle.discharge_coefficient != 1,
    }
    if lost := [name for name, is_used in modelled.items() if is_used]:
        raise InputError(
            f"a .ric file has no place for {' or '.join(lost)}, so its prediction would differ; "
            "save the motor as .toml, or turn that off."
        )


def ric_text(motor: Motor) -> str:
    """A file that openMotor opens. What it has no place for is refused or noted."""
    propellant = motor.propellants[0]
    check_fits_ric(motor)
    grains = []
    for place, grain in enumerate(motor.grains, 1):
        with located(f"grain {place}"):
            grains.append(grain_to_ric(grain))
    extras = {
        "erosive coefficients": propellant.erosive_alpha,
        "the fit's uncertainty, which the high estimate takes in": propellant.fit,
        "the hardware": motor.hardware != Hardware(),
    }
    if lost := [name for name, is_used in extras.items() if is_used]:
        notice = f"a .ric file has no place for {' or '.join(lost)}; a .toml file keeps everything."
        warnings.warn(notice, BurnfrontWarning, stacklevel=2)
    # c* goes as the root of temperature, so this carries the efficiency exactly.
    cooling = propellant.combustion_efficiency**2
    tabs = [
        _entries(law) | {"a": law.coefficient, "t": law.temperature * cooling}
        for law in propellant.laws
    ]
    data = {
        "grains": grains,
        "nozzle": _entries(motor.nozzle),
        "propellant": {"name": propellant.name, "density": propellant.density, "tabs": tabs},
        "config": _entries(motor.options) | _entries(motor.limits) | _entries(motor.openmotor),
    }
    _fit_ranges(data)
    # The oldest version that holds everything, since openMotor refuses any newer than itself.
    open_cones = any(g.shape.name == "cone" and g.inhibited != "both" for g in motor.grains)
    version = (0, 6, int(open_cones or motor.limits.max_mach != Limits().max_mach))
    kind = ric_yaml.FileType([MOTOR_FILE])
    document: dict[str, Any] = {"data": data, "type": kind}
    kept = ric_other_keys.from_text(motor.openmotor.other_keys)
    for name, block in ric_other_keys.blocks_of(document).items():
        block |= ric_other_keys.others(kept.get(name, {}), block)
    return ric_yaml.dump(document | {"version": tuple(document.get("version", version))})
