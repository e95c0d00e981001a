"""Internal ballistics, motor files and static fires. Values are SI, and frozen.

Quantities may be given as text with a unit. Vary a motor with `dataclasses.replace`; an impossible
value raises an `InputError` that names its field. The last few grains' burn-backs are kept, so a
change of nozzle or propellant is cheap, and `simulate` may be called from several threads.

Examples
--------
>>> from dataclasses import replace
>>> motor = read_motor("examples/bates.toml")
>>> firing = simulate(replace(motor, nozzle=replace(motor.nozzle, throat_diameter="9 mm")))
>>> fit = calibrate(motor, reduce_log("examples/static_fire.csv"))
"""

from typing import TYPE_CHECKING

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
from burnfront.runtime.public_names import public_names
from burnfront.units import display_unit, shown

if TYPE_CHECKING:
    from burnfront.motor.formats.export import export
    from burnfront.motor.monte_carlo import Scatter, Tolerances, scatter
    from burnfront.motor.sizing import SizedNozzle, size_nozzle
    from burnfront.motor.stand.calibration import Calibration, calibrate
    from burnfront.motor.stand.characterization import Characterization, characterize
    from burnfront.motor.stand.comparison import Comparison, compare
    from burnfront.motor.stand.factors import with_factors
    from burnfront.motor.stand.reducing import reduce_log
    from burnfront.motor.stand.reduction import Reduction
    from burnfront.motor.stand.static_fire import StaticFire, read_static_fire

__all__, __getattr__, __dir__ = public_names(__name__)
