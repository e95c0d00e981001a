"""What a surrogate is for. With the mechanism, this fixes the code around its networks."""

import math
from dataclasses import dataclass

from burnfront.chemistry.kinetics import Kinetics
from burnfront.errors import InputError
from burnfront.surrogate.jobs import SettledJob

COLD = 600.0
"""Unburnt gas that is colder than this does not react [K]."""


@dataclass(frozen=True)
class Scope:
    """The job, and the chemistry that the training data hold. Species are indices."""

    job: SettledJob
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
    major: tuple[int, ...] | None = None
    """The known species that the networks are told most about; None for all."""
    coldest: float = COLD
    """No network sees a cell colder than this [K]."""
    faint: float = 1e-10
    """Below this amount [kmol/kg], a species' errors count less and less."""
    passes: int = 0
    """Of the predicted step. There is none for rates, or in format 1."""

    @property
    def corrects(self) -> bool:
        """Whether the networks correct a predicted step."""
        return self.passes > 0

    @property
    def ignites(self) -> bool:
        """Whether its gas ignites by itself, so that the faintest traces count."""
        return self.faint <= Scope.faint

    @property
    def watched(self) -> tuple[int, ...]:
        return self.known if self.major is None else self.major

    @property
    def gauged(self) -> tuple[int, ...]:
        """The watched species that react."""
        return tuple(k for k in self.watched if k in self.changing)

    def check_against(self, kinetics: Kinetics) -> None:
        lists = (self.known, self.changing, self.inert, self.watched)
        if not (
            self.gauged
            and all(list(indices) == sorted(set(indices)) for indices in lists)
            and {*self.changing, *self.inert, *self.watched} <= {*self.known}
            and {*self.known} <= {*range(len(kinetics.species))}
            and 0 <= self.coldest <= COLD
            and 0 < self.faint < 1
            and 0 <= self.passes <= (2 if self.job.target == "step" else 0)
            and len(self.least_elements) == len(kinetics.species[0].atoms)
            and all(0 <= amount < math.inf for amount in (*self.least_elements, self.least_density))
        ):
            raise InputError("its species do not fit its mechanism; train it again.")
