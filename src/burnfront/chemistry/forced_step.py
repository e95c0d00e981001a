"""The stiff step of a cell that a flow feeds with species and energy at constant rates.

The cell is a fixed volume. Until the step ends, amounts and energy are per unit of its first mass,
so its fractions need not sum to one. A flow's sources may make a trace negative, and the next step
gives it back, so nothing is clipped.
"""

import math
from collections.abc import Sequence

from burnfront.chemistry import thermo
from burnfront.chemistry.cell import SUM_TOLERANCE, Cell
from burnfront.chemistry.codegen.expressions import (
    Real,
    absolute,
    maximum,
    minimum,
    total,
    where_less,
)
from burnfront.chemistry.codegen.program import Program, Routine
from burnfront.chemistry.kinetics import Kinetics
from burnfront.chemistry.stiff_step import StiffStep

_NEWTON_STEPS = 8
_SENSITIVITY = 20.0
"""A usual rate's relative change over that of the temperature."""


def forced_program(kinetics: Kinetics, hold: thermo.Hold) -> Program:
    """The forced energy is the internal energy for `hold="volume"`, and otherwise the enthalpy."""
    return ForcedStep(kinetics, hold).program()


class ForcedStep(StiffStep):
    """The slots at `ORIGINAL` hold the first energy [J/kg], its source [W/m³] and the species'
    sources [kg/m³/s]. `finish` finds the whole step at `REMAINING`."""

    def __init__(self, kinetics: Kinetics, hold: thermo.Hold) -> None:
        super().__init__(kinetics, hold)
        self.mechanics = "volume"
        self.first_energy, self.energy_source, *self.mass_sources = self.original.values()

    def _heating(self) -> Real:
        return self.energy_source / self.cell.rho

    def _feeding(self) -> list[Real]:
        volume = 1 / self.cell.rho
        return thermo.amounts_of(self.species, [source * volume for source in self.mass_sources])

    def _energy(self, unknowns: Sequence[Real]) -> Real:
        later = self.energy + self._heating() * self.elapsed
        return where_less(self.energy, math.inf, later, self.first_energy)

    def _admissible(self, amounts: Sequence[Real]) -> list[Real]:
        return list(amounts)

    def _last_energy(self) -> Real:
        return self.first_energy + self._heating() * self.remaining

    def _slope(self, unknowns: Sequence[Real], concentrations: Sequence[Real] = ()) -> list[Real]:
        sources = [*self._feeding(), 0.0, 0.0]
        return [
            own + fed
            for own, fed in zip(super()._slope(unknowns, concentrations), sources, strict=True)
        ]

    def _temperature(self, T: Real, amounts: Sequence[Real], energy: Real) -> Real:
        """From a guess; NaN if no temperature gives that energy."""
        for _ in range(_NEWTON_STEPS):
            guess = minimum(maximum(T, 10.0), 1e4)
            T = thermo.newton_temperature(self.species, guess, amounts, energy, self.hold)
        return where_less(absolute(T - guess), 1.0, T, math.nan)

    def _ended(self, amounts: Sequence[Real], guess: Real) -> Cell:
        Y = thermo.fractions_of(self.species, amounts)
        mass = total(Y)
        T = self._temperature(guess, amounts, self._last_energy())
        return Cell(T, self.cell.rho * mass, [fraction * (1 / mass) for fraction in Y])

    def _start(self, slope: Routine) -> list[Routine]:
        """A cell is frozen if it is so both as it comes, and as the flow alone would leave it."""
        amounts = thermo.amounts_of(self.species, self.cell.Y)
        T = self._temperature(self.cell.T, amounts, self.first_energy)
        valid = where_less(absolute(total(self.cell.Y) - 1), SUM_TOLERANCE, 1.0, 0.0)
        for quantity in (T, self.cell.rho):
            valid = where_less(0.0, quantity, valid, 0.0)
        admit = Routine(
            ([*self.valid, self.held, self.cell.T], [self._if_timely(valid), self.cell.rho, T]),
            (self.point, [*amounts, total(amounts), T]),
        )
        fed = [x + self.remaining * rate for x, rate in zip(amounts, self._feeding(), strict=True)]
        T = self._temperature(self.cell.T, fed, self._last_energy())
        feed = Routine((self.begin, self.slope), (self.point, [*fed, total(fed), T]))
        return [admit, slope, feed, slope, self._settle()]

    def _settle(self) -> Routine:
        *amounts, _, T = self.point
        early, late = (
            [self.remaining * (x - fed) for x, fed in zip(slope[:-2], self._feeding(), strict=True)]
            for slope in (self.begin, self.slope)
        )
        activity = self._against_tolerance(early, amounts) + self._against_tolerance(late, amounts)
        grown = [x + (a + b) / 2 for x, a, b in zip(amounts, early, late, strict=True)]
        ended = self._ended(grown, T)
        activity = where_less(0.0, ended.T, activity, math.inf)
        fed = self._against_tolerance([self.remaining * x for x in self._feeding()], amounts)
        heated = _SENSITIVITY * (T / self.cell.T - 1) / self.rtol
        overshoot = self._overshoot(late, amounts)
        return self._sort(activity + overshoot, activity + fed + heated * heated, ended)

    def _finish(self) -> Routine:
        ended = self._ended(thermo.amounts_of(self.species, self.cell.Y), self.cell.T)
        return Routine((self.cell.values(), ended.values()))
