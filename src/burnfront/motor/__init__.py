"""Internal ballistics and motor files. Everything is SI, and every value is frozen.

    motor = Motor(
        grains=[Grain(shape=Tube(outer_radius=0.025, core_radius=0.01), length=0.08)] * 3,
        propellant=Propellant(density=1700, laws=[BurnLaw(
            rate=0.006, reference_pressure=5e6, exponent=0.35,
            gamma=1.2, temperature=2500, molar_mass=0.025)]),
        nozzle=Nozzle(throat_diameter=0.01, exit_diameter=0.025),
    )
    firing = simulate(motor)       # a Firing
    firing.time, firing.pressure, firing.thrust               # and the rest of CURVES
    firing.total_impulse, firing.burn_time, firing.designation    # and the rest of FIGURES
    [alert.message("imperial") for alert in firing.alerts]    # each has code, value and limit
    firing.summary()               # figures and alerts, for JSON

Vary a motor with `dataclasses.replace`; an impossible value raises an `InputError` that names its
field. `Nozzle`, `Propellant`, `BurnLaw`, `Options`, `Limits` and `Hardware` describe their fields
as shapes do, by `variables()` and `values()`; `display_unit(variable.kind, "imperial")` gives the
unit for a form, and `shown` a value as text. The last few grains' burn-backs are kept, so a change
of nozzle or propellant is cheap, and `simulate` may be called from several threads.

`read_motor` and `write_motor` take TOML and openMotor's `.ric`. `motor_from_table` and
`motor_to_table` do the same with a document in memory, and `part_from_table` and
`propellant_from_table` with one of its tables.

Modules that load more, and so are imported by name: `export` (`.eng`, `.rse`, tables),
`static_fire`, `comparison`, `calibration` and `factors` (measurements, and fits to them), and
`scatter` (Monte Carlo).
"""

from burnfront.motor.alerts import Alert
from burnfront.motor.firing import CAUTION, CURVES, FIGURES, Firing
from burnfront.motor.formats.files import read_motor, write_motor
from burnfront.motor.formats.toml_file import (
    motor_from_table,
    motor_to_table,
    part_from_table,
    part_to_table,
    propellant_from_table,
    propellant_to_table,
)
from burnfront.motor.parts.motor import Motor
from burnfront.motor.parts.nozzle import Nozzle
from burnfront.motor.parts.propellant import BurnLaw, Propellant
from burnfront.motor.parts.settings import Hardware, Limits, Options
from burnfront.motor.simulation import simulate
from burnfront.units import display_unit, shown

__all__ = [
    "CAUTION",
    "CURVES",
    "FIGURES",
    "Alert",
    "BurnLaw",
    "Firing",
    "Hardware",
    "Limits",
    "Motor",
    "Nozzle",
    "Options",
    "Propellant",
    "display_unit",
    "motor_from_table",
    "motor_to_table",
    "part_from_table",
    "part_to_table",
    "propellant_from_table",
    "propellant_to_table",
    "read_motor",
    "shown",
    "simulate",
    "write_motor",
]
