"""Where editing begins: a real grain of each shape, and a first motor."""

from dataclasses import replace
from typing import Any

from burnfront.grain import Grain, Tube, shape_named
from burnfront.motor import BurnLaw, Hardware, Motor, Nozzle, Propellant

_FINS = {"core_radius": 0.32, "fins": 6, "fin_width": 0.1, "fin_length": 0.3}
PROPORTIONS: dict[str, dict[str, Any]] = {
    "tube": {"core_radius": 0.36},
    "star": {"points": 6, "inner_radius": 0.2, "web": 0.36, "fillet": 0.05, "angle_fraction": 0.8},
    "finocyl": _FINS,
    "moon": {"core_radius": 0.34, "offset": 0.4},
    "pointed_star": {"points": 5, "point_length": 0.7, "point_width": 0.45},
    "wagon_wheel": {
        "spokes": 5,
        "web": 0.25,
        "inner_radius": 0.2,
        "spoke_width": 0.3,
        "tip_length": 0.2,
    },
    "dog_bone": {"arms": 2, "arm_length": 0.45, "arm_width": 0.2, "lobe_radius": 0.22},
    "x": {"slot_width": 0.18, "slot_length": 0.65},
    "c": {"slot_width": 0.3, "slot_offset": -0.15},
    "d": {"slot_offset": 0.5},
    "slotted_tube": {"core_radius": 0.34, "slots": 3, "slot_width": 0.12},
    "multi_port": {"ports": 6, "port_radius": 0.14, "ring_radius": 0.6, "core_radius": 0.14},
    "rod_and_tube": {"core_radius": 0.66, "rod_radius": 0.38, "support_radius": 0.06},
    "end_burner": {},
    "cone": {"forward_radius": 0.25, "aft_radius": 0.5},
    "partial_finocyl": _FINS | {"fin_fraction": 0.4, "ramp_fraction": 0.3},
    "revolved": {},
}
"""Lengths are shares of the case's radius. Shapes that come from a file have none."""
_WALL = ((0.0, 0.3), (0.55, 0.3), (0.7, 0.6), (0.8, 0.4), (1.0, 0.4))


def starter(name: str, radius: float, length: float) -> Grain:
    """A grain of this shape in a case of this `radius` and `length` [m]."""
    kind = shape_named(name)
    lengths = {variable.name for variable in kind.variables() if variable.unit}
    values = {
        key: float(f"{share * radius:.3g}") if key in lengths else share
        for key, share in PROPORTIONS[kind.name].items()
    }
    if "wall" in kind.geometry_keys:
        values["wall"] = [(z * length, share * radius) for z, share in _WALL]
    return Grain(shape=kind(outer_radius=radius, **values), length=length)


def bates_motor() -> Motor:
    """Three tubes whose ends burn, each near the neutral length of 1.5 D + 0.5 d."""
    segment = Grain(shape=Tube(outer_radius=0.023, core_radius=0.008), length=0.077)
    nozzle = Nozzle(throat_diameter=0.01, exit_diameter=0.024, efficiency=0.95)
    return replace(
        first_motor(),
        name="BATES motor",
        grains=[segment] * 3,
        nozzle=nozzle,
        hardware=Hardware(dry_mass=0.45),
    )


def first_motor() -> Motor:
    law = BurnLaw(
        rate=0.006,
        reference_pressure=5e6,
        exponent=0.35,
        gamma=1.2,
        temperature=2500,
        molar_mass=0.025,
    )
    return Motor(
        name="Example motor",
        grains=[Grain(shape=starter("star", 0.04, 0.3).shape, length=0.3, inhibited="both")],
        propellant=Propellant(name="Fictional: enter your own", density=1700, laws=[law]),
        nozzle=Nozzle(throat_diameter=0.015, exit_diameter=0.036, efficiency=0.95),
        hardware=Hardware(dry_mass=1.5),
    )
