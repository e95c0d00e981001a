"""A rough step from one evaluation of the exact rates, which a step's networks then correct.

Each species relaxes by itself towards the balance of its gain and loss, as in Mott's
quasi-steady-state method. That is right for slow species and nearly so for fast ones. What it
misses is how they move each other within the step: a smooth, small and scale-free thing to learn.
"""

from dataclasses import dataclass

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell
from burnfront.chemistry.codegen.expressions import Real, dot, maximum, sqrt, total
from burnfront.chemistry.kinetics import Kinetics, gains_and_losses
from burnfront.surrogate.scope import Scope

_SEED = 1e-30
"""Added to each amount [kmol/kg], so that an absent species has a lifetime too."""
_FAINTEST = 1e-11
"""Below this amount [kmol/kg], a species' changes count less and less."""
_LEAST_TURNOVER = 1e-13
"""[kmol/kg]: it lets a network make a species whose parents are made within the step."""


@dataclass(frozen=True)
class Prediction:
    """The lists are for the species that react."""

    changes: list[Real]
    """[kmol/kg]"""
    turnovers: list[Real]
    """The amount made and used up, or for a fast species about twice its own [kmol/kg]."""
    relative: list[Real]
    """Each change over the sum of the amounts before and after: from −1 to 1."""
    activity: Real
    """The RMS of those: zero at equilibrium, and in gas that is frozen."""


def predict(kinetics: Kinetics, scope: Scope, cell: Cell, dt: Real) -> Prediction:
    amounts = [amount + _SEED for amount in thermo.amounts_of(kinetics.species, cell.Y)]
    concentrations = [cell.rho * amount for amount in amounts]
    gains, losses = gains_and_losses(kinetics, cell.T, total(concentrations), concentrations)
    exposure = dt / cell.rho
    changes, turnovers, relative = [], [], []
    for k in scope.changing:
        amount = amounts[k]
        made, used = maximum(gains[k] * exposure, 0.0), maximum(losses[k] * exposure, 0.0)
        # A Padé form of (1 − exp(−z)) / z, for z = used / amount. It leaves no amount negative.
        held = amount * (amount + used / 2)
        damping = held / (held + used * (amount + used) / 2)
        change = (made - used) * damping
        changes.append(change)
        turnovers.append((made + used) * damping + _LEAST_TURNOVER)
        relative.append(change / (2 * amount + change + _FAINTEST))
    activity = sqrt(dot(relative, relative) / len(relative))
    return Prediction(changes, turnovers, relative, activity)
