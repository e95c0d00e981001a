"""Internal ballistics, motor files and static fires. Values are SI, and frozen.

Quantities may be given as text with a unit. Vary a motor with `dataclasses.replace`; an impossible
value raises an `InputError` that names its field. The last few grains' burn-backs are kept, so a
change of nozzle or propellant is cheap, and `simulate` may be called from several threads.

Examples
--------
>>> from dataclasses import replace
>>> motor = read_motor("examples/bates.toml")
>>> firing = simulate(replace(motor, nozzle=replace(motor.nozzle, throat_diameter="9 mm")))
>>> fit = calibrate(motor, read_static_fire("examples/static_fire.csv"))
"""

from burnfront.motor.alerts import Alert
from burnfront.motor.figures import CAUTION, CURVES, FIGURES, title
from burnfront.motor.firing import Firing
from burnfront.motor.formats.files import read_motor, read_propellant, write_motor, write_propellant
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
from burnfront.motor.parts.propellant import BurnLaw, Propellant, PropellantFit
from burnfront.motor.parts.settings import Hardware, Limits, Options
from burnfront.motor.simulation import simulate
from burnfront.runtime.lazy_names import lazy_names
from burnfront.units import display_unit, shown

_LAZY = {
    "Calibration": "stand.calibration",
    "Characterization": "stand.characterization",
    "characterize": "stand.characterization",
    "Comparison": "stand.comparison",
    "Reduction": "stand.reduction",
    "reduce_log": "stand.reducing",
    "Scatter": "monte_carlo",
    "StaticFire": "stand.static_fire",
    "Tolerances": "monte_carlo",
    "calibrate": "stand.calibration",
    "compare": "stand.comparison",
    "export": "formats.export",
    "read_static_fire": "stand.static_fire",
    "scatter": "monte_carlo",
    "with_factors": "stand.factors",
}
__getattr__ = lazy_names(__name__, _LAZY)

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
    "PropellantFit",
    "display_unit",
    "motor_from_table",
    "motor_to_table",
    "part_from_table",
    "part_to_table",
    "propellant_from_table",
    "propellant_to_table",
    "read_motor",
    "read_propellant",
    "shown",
    "simulate",
    "title",
    "write_motor",
    "write_propellant",
]
__all__ += _LAZY
