"""The reactive Euler equations on a uniform grid. Nothing here knows about cases or files."""

from burnfront.detonation.solver.flow import Chemistry, Flow
from burnfront.detonation.solver.grid import Gas, Grid, Side
from burnfront.detonation.solver.reservoirs import Reservoirs
