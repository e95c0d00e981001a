"""The generated program that marches along a line of cells, one line in each lane.

`march` takes the next cell of the line and gives the new state of the cell two back. `admit`
and `burn` give a cell's energy at the start and after chemistry. After any of them, `relax` is
repeated until the temperature agrees with the energy.
"""

import math
from collections.abc import Sequence
from functools import reduce

from burnfront.chemistry import thermo
from burnfront.chemistry.codegen.expressions import (
    Real,
    absolute,
    dot,
    maximum,
    minimum,
    total,
    where_less,
)
from burnfront.chemistry.codegen.program import Program, Routine, Workspace, assemble
from burnfront.chemistry.kinetics import Kinetics
from burnfront.detonation.solver import scheme
from burnfront.detonation.solver.scheme import Bulk, Composition

DENSITY, ALONG, ACROSS, PRESSURE, ENERGY, GAMMA, TEMPERATURE, FIELDS = range(8)
"""A cell's slots: `Bulk` and T, then from `FIELDS` its mass fractions."""
RATIO, BELOW, ABOVE, CAUTIOUS, VALID, UNSETTLED, HEAT, SOUND_SPEED, MASS_FLUX, INCOMING = range(10)
"""The workspace's first slots. The incoming cell's follow, and then the outgoing cell's."""

COLDEST = 200.0
"""Heat capacities are constant below this temperature [K], so energy and T vanish together."""
BLOWN_UP = 1e5
"""A temperature [K] that only a run which has failed reaches."""
_SHOCK_JUMPS = (1.3, 2.0)
"""Pressure ratios across a line's neighbours, over which HLLC turns to HLL."""
_ROUNDING, _TRACE = 1e-14, 1e-60


def flow_program(kinetics: Kinetics, hottest: float) -> Program:
    """Heat capacities are constant above `hottest` [K], where polynomials would turn over."""
    line = _Line(kinetics.species, hottest)
    routines = (line.march, line.admit, line.burn, line.relax)
    return assemble(line.workspace, {routine.__name__: [routine()] for routine in routines})


class _Cell:
    def __init__(self, workspace: Workspace, species: int) -> None:
        self.slots = workspace.slots(FIELDS + species)
        self.bulk = Bulk(*self.slots[:TEMPERATURE])
        self.T, self.Y = self.slots[TEMPERATURE], self.slots[FIELDS:]


class _Line:
    def __init__(self, species: Sequence[thermo.Species], hottest: float) -> None:
        self.species, self.hottest = species, hottest
        self.workspace = Workspace()
        self.control = self.workspace.slots(INCOMING)
        self.incoming, self.outgoing, self.middle, self.behind = (
            _Cell(self.workspace, len(species)) for _ in range(4)
        )
        # What each species' energy would be at 0 K [J/kg].
        self.chemical = [self._energy([one], COLDEST, [1.0], at=0.0)[0] for one in species]

    @staticmethod
    def _energy(
        species: Sequence[thermo.Species], T: Real, Y: Sequence[Real], at: Real
    ) -> tuple[Real, Real]:
        """Internal energy at the temperature `at` by the tangent at `T`, and that slope."""
        state, amounts = thermo.properties(species, T), thermo.amounts_of(species, Y)
        cv = thermo.heat_capacity(state, amounts, "volume")
        return thermo.energy(state, T, amounts, "volume") + cv * (at - T), cv

    def _thermal_energy(self, cell: _Cell) -> tuple[Real, Real]:
        fitted = minimum(maximum(cell.T, COLDEST), self.hottest)
        energy, cv = self._energy(self.species, fitted, cell.Y, at=cell.T)
        return energy - dot(cell.Y, self.chemical), cv

    def march(self) -> Routine:
        ratio, behind, middle = self.control[RATIO], self.behind, self.middle
        stencil = (behind, middle, self.incoming)
        # What the last call left: of the middle cell, of the one behind, and the flux into that.
        steepness, damping, damping_behind = self.workspace.slots(3)
        face_behind = Bulk(*self.workspace.slots(TEMPERATURE))
        slopes_behind = self.workspace.slots(len(self.species))
        flux_in = self.workspace.slots(4 + len(self.species))

        near_face, far_face = scheme.faces([cell.bulk for cell in stencil], ratio, steepness)
        slopes = scheme.species_slopes([cell.Y for cell in stencil], steepness)
        flux = scheme.riemann_flux(face_behind, near_face, maximum(damping, damping_behind))
        left = Composition(behind.bulk.rho, behind.Y, slopes_behind)
        right = Composition(middle.bulk.rho, middle.Y, slopes)
        flux += scheme.species_flux(flux[0], left, right, ratio)

        amounts = behind.bulk.conserved() + [behind.bulk.rho * fraction for fraction in behind.Y]
        rho, *rest = (a + ratio * (f - g) for a, f, g in zip(amounts, flux_in, flux, strict=True))
        volume = 1 / rho
        u, v, energy, *Y = (amount * volume for amount in rest)
        new = self.outgoing
        return Routine(
            (new.slots[:PRESSURE], [rho, u, v]),
            ([new.bulk.e, new.T], [energy - (u * u + v * v) / 2, behind.T]),
            *self._clipped(Y),
            ([steepness, damping], [1 - self.control[CAUTIOUS], self._damping()]),
            ([damping_behind, *face_behind], [damping, *far_face]),
            (slopes_behind, slopes),
            ([*flux_in, self.control[MASS_FLUX]], [*flux, flux[0]]),
            (behind.slots, middle.slots),
            (middle.slots, self.incoming.slots),
        )

    def _damping(self) -> Real:
        """One where the incoming cell lies in a shock that runs along the line.

        HLLC leaves the ripples of such a shock undamped, and they grow into a carbuncle.
        """
        below, above = self.control[BELOW], self.control[ABOVE]
        weak, strong = _SHOCK_JUMPS
        jump = (maximum(below, above) / minimum(below, above) - weak) / (strong - weak)
        return minimum(maximum(jump, self.control[CAUTIOUS]), 1.0)

    def _clipped(self, Y: Sequence[Real]) -> list[tuple[Sequence[Real], list[Real]]]:
        """Assignments that check the outgoing fractions, and zero what rounding left of them."""
        valid = where_less(reduce(minimum, Y), -_ROUNDING, 0.0, 1.0)
        valid = where_less(absolute(total(Y) - 1), 1e-4, valid, 0.0)
        kept = [where_less(fraction, _TRACE, 0.0, fraction) for fraction in Y]
        return [([self.control[VALID]], [valid]), (self.outgoing.Y, kept)]

    def admit(self) -> Routine:
        """The outgoing cell's energy, from its temperature."""
        cell = self.outgoing
        return Routine(([cell.bulk.e], [self._thermal_energy(cell)[0]]), *self._clipped(cell.Y))

    def burn(self) -> Routine:
        """Heats the outgoing cell by what the incoming one's fractions gave up in becoming its."""
        old, new = self.incoming, self.outgoing
        heat = dot((a - b for a, b in zip(old.Y, new.Y, strict=True)), self.chemical)
        return Routine(
            ([new.bulk.e, self.control[HEAT]], [old.bulk.e + heat, old.bulk.rho * heat]),
            *self._clipped(new.Y),
        )

    def relax(self) -> Routine:
        """One Newton step on the outgoing cell's temperature, and what follows from it."""
        cell = self.outgoing
        energy, cv = self._thermal_energy(cell)
        change = (cell.bulk.e - energy) / cv
        T = cell.T + change
        gas_constant = total(thermo.amounts_of(self.species, cell.Y)) * thermo.GAS_CONSTANT
        bulk = cell.bulk._replace(p=cell.bulk.rho * gas_constant * T, gamma=1 + gas_constant / cv)
        # Newton's error is the square of its last change, so this leaves about 1e-9.
        unsettled = where_less(1e-4 * absolute(T), absolute(change), 1.0, 0.0)
        sound_speed = bulk.sound_speed()
        for quantity, most in ((T, BLOWN_UP), (bulk.rho, math.inf)):
            sound_speed = where_less(0.0, quantity, where_less(quantity, most, sound_speed, 0), 0)
        return Routine(
            ([cell.T, cell.bulk.p, cell.bulk.gamma], [T, bulk.p, bulk.gamma]),
            ([self.control[UNSETTLED], self.control[SOUND_SPEED]], [unsettled, sound_speed]),
        )
