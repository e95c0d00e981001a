"""A rough step from one evaluation of the rate constants, which a step's networks then correct.

Each species relaxes by itself towards the balance of its gain and loss, as in Mott's
quasi-steady-state method. That is right for slow species and nearly so for fast ones. What it
misses is how they move each other within the step: a smooth, small and scale-free thing to learn.
"""

from dataclasses import dataclass

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import Cell
from burnfront.chemistry.codegen.expressions import Real, dot, maximum, sqrt, total
from burnfront.chemistry.kinetics import Kinetics, gains_and_losses, rate_constants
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


@dataclass(frozen=True)
class _Relaxation:
    """Of one species, over the step [kmol/kg]."""

    change: Real
    turnover: Real
    mean: Real


def _relaxed(start: Real, amount: Real, made: Real, used: Real) -> _Relaxation:
    """From `start`, if so much would be made and used up while the species stayed at `amount`.

    exp(−used / amount) takes a Padé form, which leaves no amount negative.
    """
    scale = 1 / (amount * amount + used * (amount + used / 2))
    damping, drive = (amount + used / 2) * scale, made * amount - used * start
    turnover = ((made + _LEAST_TURNOVER) * amount + used * start) * damping
    mean = start + drive * (amount + used) * (scale / 2)
    return _Relaxation(drive * damping, turnover, maximum(mean, _SEED))


def predict(kinetics: Kinetics, scope: Scope, cell: Cell, dt: Real) -> Prediction:
    starts = [amount + _SEED for amount in thermo.amounts_of(kinetics.species, cell.Y)]
    concentrations = [cell.rho * amount for amount in starts]
    constants = rate_constants(kinetics, cell.T, total(concentrations), concentrations)
    amounts, exposure = starts.copy(), dt / cell.rho
    # A fast species that is out of balance seems to feed its products at that pace all through the
    # step. A second pass mends that, with the rates at the first's mean amounts.
    for _ in range(scope.passes):
        gains, losses = gains_and_losses(kinetics, constants, concentrations)
        changes, turnovers, relative = [], [], []
        for k in scope.changing:
            made, used = maximum(gains[k] * exposure, 0.0), maximum(losses[k] * exposure, 0.0)
            step = _relaxed(starts[k], amounts[k], made, used)
            amounts[k], concentrations[k] = step.mean, cell.rho * step.mean
            changes.append(step.change)
            turnovers.append(step.turnover)
            relative.append(step.change / (2 * starts[k] + step.change + _FAINTEST))
    activity = sqrt(dot(relative, relative) / len(relative))
    return Prediction(changes, turnovers, relative, activity)
