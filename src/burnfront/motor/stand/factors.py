"""The changes to a motor that a static fire can decide."""

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import NamedTuple

from burnfront.documents import known_entries
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.propellant import Propellant


class _Factor(NamedTuple):
    kind: str
    start: float
    low: float
    high: float
    scale: float = 1.0


FACTORS = {
    "burn_rate": _Factor("fraction", 1.0, 0.2, 5.0),
    "combustion_efficiency": _Factor("fraction", 1.0, 0.3, 1.5),
    "nozzle_efficiency": _Factor("fraction", 1.0, 0.3, 2.0),
    "throat_erosion": _Factor("erosion", 1e-11, 0.0, 5e-9, 1e-10),
    "erosive_alpha": _Factor("fraction", 5e-6, 0.0, 1e-3, 1e-5),
}
"""What can be fitted. The first three multiply the motor's values; the others replace them."""
NEEDS = {"combustion_efficiency": "pressure", "nozzle_efficiency": "thrust"}


def usual_factors(measured: Container[str]) -> list[str]:
    """Thrust alone cannot tell the efficiencies apart, and pressure does not see the nozzle's."""
    return ["burn_rate", *(name for name, curve in NEEDS.items() if curve in measured)]


def with_factors(motor: Motor, factors: Mapping[str, float]) -> Motor:
    """A motor with `FACTORS` applied, such as those fitted on another with the same propellant."""
    factors = known_entries(factors, "factor", FACTORS)

    def changed(propellant: Propellant) -> Propellant:
        efficiency = propellant.combustion_efficiency * factors.get("combustion_efficiency", 1)
        return replace(
            propellant.faster(factors.get("burn_rate", 1)),
            combustion_efficiency=efficiency,
            erosive_alpha=factors.get("erosive_alpha", propellant.erosive_alpha),
        )

    nozzle = replace(
        motor.nozzle,
        efficiency=motor.nozzle.efficiency * factors.get("nozzle_efficiency", 1),
        erosion=factors.get("throat_erosion", motor.nozzle.erosion),
    )
    options = replace(motor.options, erosive=motor.options.erosive or "erosive_alpha" in factors)
    return replace(motor.with_propellants(changed), nozzle=nozzle, options=options)
