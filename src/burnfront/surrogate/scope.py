"""What a surrogate is for. With the mechanism, this fixes the code around its networks."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from burnfront.chemistry.kinetics import Kinetics
from burnfront.chemistry.thermo import Hold
from burnfront.errors import InputError, unknown
from burnfront.units import to_si

Target = Literal["rates", "step"]

COLD = 600.0
"""No network sees a cell colder than this [K]."""


@dataclass(frozen=True)
class Job:
    """What the networks stand in for.

    Parameters
    ----------
    target
        `"step"`, which a solver needs, or `"rates"`.
    hold
        What a step keeps constant: `"volume"` or `"pressure"`.
    steps
        The shortest and longest step [s], as numbers or text with units. Rates use them only to
        widen the training data.

    Examples
    --------
    >>> job = Job("step", "pressure", ("0.1 us", "10 us"))
    """

    target: Target
    hold: Hold = "volume"
    steps: tuple[float, float] = (5e-10, 2e-8)

    def __post_init__(self) -> None:
        for name, value, kind in (("target", self.target, Target), ("hold", self.hold, Hold)):
            if value not in get_args(kind):
                raise unknown(name, str(value), get_args(kind))
        shortest, longest = (float(to_si(step, "s", "steps")) for step in self.steps)
        object.__setattr__(self, "steps", (shortest, longest))
        if not 1e-15 <= shortest <= longest <= 1:
            raise InputError(
                f"the steps run from {shortest:g} to {longest:g} s; give the shorter first, and "
                "both between 1 fs and 1 s."
            )


@dataclass(frozen=True)
class Scope:
    """The job, and the chemistry that the training data hold. Species are indices."""

    job: Job
    known: tuple[int, ...]
    """The species that can be made of the data's elements."""
    changing: tuple[int, ...]
    """Those of them that react: a network has an output for each."""
    inert: tuple[int, ...]
    """Cold gas of these species alone does not react."""
    least_elements: tuple[float, ...]
    """A cell with less of an element [kmol/kg] is leaner or richer than the networks know."""
    least_density: float = 0.0
    """[kg/m³]"""

    def check_against(self, kinetics: Kinetics) -> None:
        lists = (self.known, self.changing, self.inert)
        if not (
            self.changing
            and all(list(indices) == sorted(set(indices)) for indices in lists)
            and {*self.changing, *self.inert} <= {*self.known} <= {*range(len(kinetics.species))}
            and len(self.least_elements) == len(kinetics.species[0].atoms)
            and all(0 <= amount < math.inf for amount in (*self.least_elements, self.least_density))
        ):
            raise InputError("its species do not fit its mechanism; train it again.")
