"""The gas beyond a grid that is fed from below and vents at the top."""

from dataclasses import dataclass

import numpy as np

from burnfront.chemistry.mixture import Floats, GasState
from burnfront.detonation.solver.grid import Gas


@dataclass(frozen=True)
class Reservoirs:
    """A plenum behind a wall of short converging nozzles, and the pressure outside the outlet."""

    plenum: GasState
    """At rest."""
    gamma: float
    """Of the plenum's gas."""
    back_pressure: float
    """[Pa]"""

    @property
    def choking_pressure(self) -> float:
        """The pressure at the wall below which the nozzles are sonic [Pa]."""
        return float(self.plenum.p * (2 / (self.gamma + 1)) ** (self.gamma / (self.gamma - 1)))

    def injected(self, wall_pressure: Floats) -> Gas:
        """The plenum's gas, expanded to the wall's pressure. Blocked gas is at rest."""
        plenum, gamma = self.plenum, self.gamma
        ratio = np.clip(wall_pressure, self.choking_pressure, plenum.p) / plenum.p
        cooling = ratio ** ((gamma - 1) / gamma)
        v = np.sqrt(2 * gamma / (gamma - 1) * plenum.p / plenum.rho * (1 - cooling))
        Y = np.broadcast_to(plenum.Y, (*v.shape, len(plenum.Y)))
        return Gas(plenum.T * cooling, plenum.rho * ratio / cooling, np.zeros_like(v), v, Y)

    def vented(self, last: Gas, p: Floats, gamma: Floats) -> Gas:
        """The last row's gas, expanded to the back pressure unless it leaves faster than sound."""
        is_supersonic = last.v >= np.sqrt(gamma * p / last.rho)
        ratio = np.where(is_supersonic, 1, self.back_pressure / p)
        cooling = ratio ** ((gamma - 1) / gamma)
        return Gas(last.T * cooling, last.rho * ratio / cooling, last.u, last.v, last.Y)
