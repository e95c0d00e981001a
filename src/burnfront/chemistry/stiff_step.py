"""The program for an adiabatic cell's stiff step.

A driver calls `start` once; then, unless `remaining` is zero, `attempt` until it is, and
`finish`. The unknowns are each species' amount, their sum, and the temperature. The last two obey
constraints, not rate equations, so energy cannot drift. Carrying the sum keeps third bodies and
density from filling the Jacobian.
"""

import math
from collections.abc import Sequence
from functools import reduce

from burnfront.chemistry import rodas, thermo
from burnfront.chemistry.cell import Cell, cleaned, is_valid
from burnfront.chemistry.codegen.expressions import (
    Dual,
    Real,
    absolute,
    dot,
    exp,
    log,
    maximum,
    minimum,
    partials_of,
    total,
    value_of,
    where_less,
)
from burnfront.chemistry.codegen.linear import Factors, factorise
from burnfront.chemistry.codegen.program import Program, Routine, Workspace, assemble
from burnfront.chemistry.conservation import conserving, density_at, held_by
from burnfront.chemistry.kinetics import Kinetics, molar_production

REMAINING, STEP, ENERGY, RTOL, ATOL, ORIGINAL = range(6)
"""Slots, counted from the end of the cell's. Before a cell's first attempt, `STEP` is the
substep to try and `ENERGY` is infinite. `finish` finds the starting cell at `ORIGINAL`."""
MAX_ATTEMPTS = 100_000
RETRIES, TIGHTENING = 2, 0.01
"""A cell that fails starts again this often, each time with its tolerances multiplied by this."""
SOLVER_RTOL, SOLVER_ATOL = 1e-4, 1e-9
"""Tolerances for a flow solver, whose splitting of chemistry from transport errs by more."""

_FROZEN = 1e-2
"""A cell that changes by less than this share of its tolerance takes one explicit step."""
_OVERESTIMATE = 50.0
"""The error estimate belongs to the embedded, lower-order solution. Divided by this, it leaves
the result about as accurate as Cantera's at the same tolerances."""
_MAJOR = 0.008
"""Larger mass fractions get the tolerance of this one, which bounds their absolute error."""
_SAFETY, _MOST_SHRINKING, _MOST_GROWTH = 0.9, 0.1, 10.0


def step_program(kinetics: Kinetics, hold: thermo.Hold) -> Program:
    step = StiffStep(kinetics, hold)
    return assemble(step.workspace, step.entries())


class StiffStep:
    """Writes the step's routines over one workspace."""

    def __init__(self, kinetics: Kinetics, hold: thermo.Hold) -> None:
        self.kinetics, self.species, self.hold = kinetics, kinetics.species, hold
        self.mechanics = hold
        """What sets the density. `hold` also says which energy the cell keeps."""
        self.workspace = Workspace()
        self.valid = self.workspace.slots(1)
        self.cell = Cell.reserve(self.workspace, len(self.species))
        self.remaining, self.step, self.energy, self.rtol, self.atol = self.workspace.slots(
            ORIGINAL
        )
        self.original = Cell.reserve(self.workspace, len(self.species))
        self.held, self.trial, self.elapsed = self.workspace.slots(3)
        self.begin, self.point, self.slope = (self._vector() for _ in range(3))

    def entries(self) -> dict[str, list[Routine]]:
        slope = Routine((self.slope, self._slope(self.point)))
        return {
            "start": self._start(slope),
            "attempt": self._attempt(slope),
            "finish": [self._finish()],
        }

    def _vector(self) -> list[Real]:
        return self.workspace.slots(len(self.species) + 2)

    def _unknowns(self, cell: Cell) -> list[Real]:
        amounts = thermo.amounts_of(self.species, cell.Y)
        return [*amounts, total(amounts), cell.T]

    def _cell(self, held: Real, amounts: Sequence[Real], T: Real) -> Cell:
        density = density_at(held, total(amounts), T, self.mechanics)
        return Cell(T, density, thermo.fractions_of(self.species, amounts))

    def _slope(self, unknowns: Sequence[Real]) -> list[Real]:
        """Each amount's rate of change, then the residuals of the two constraints."""
        *amounts, moles, T = unknowns
        density = density_at(self.held, moles, T, self.mechanics)
        concentrations = [density * amount for amount in amounts]
        rates = molar_production(self.kinetics, T, density * moles, concentrations)
        volume = 1 / density
        changes = [rate * volume for rate in rates]
        energy = thermo.energy_at(self.species, T, amounts, self.hold)
        return [*changes, total(amounts) - moles, self.energy - energy]

    def _against_tolerance(self, change: Sequence[Real], size: Sequence[Real]) -> Real:
        """The mean square of a change in the amounts, each over its tolerance."""
        ratios = [
            x / (self.atol / one.weight + self.rtol * minimum(absolute(y), _MAJOR / one.weight))
            for one, x, y in zip(self.species, change, size, strict=True)
        ]
        return dot(ratios, ratios) / len(ratios)

    def _if_timely(self, valid: Real) -> Real:
        """Zero if the step is negative or not finite."""
        finite = where_less(self.remaining, math.inf, valid, 0.0)
        return where_less(self.remaining, 0.0, 0.0, finite)

    def _start(self, slope: Routine) -> list[Routine]:
        cell = cleaned(self.cell)
        admit = Routine(
            (self.valid, [self._if_timely(is_valid(self.cell))]),
            ([self.held], [held_by(self.species, cell, self.hold)]),
            (self.cell.Y, cell.Y),
            (self.point, self._unknowns(cell)),
        )
        return [admit, slope, self._settle()]

    def _settle(self) -> Routine:
        """Ends the step of a frozen cell, whose traces of radicals still accumulate."""
        *amounts, _, T = self.point
        change = [self.remaining * slope for slope in self.slope[:-2]]
        activity = self._against_tolerance(change, amounts)
        state = thermo.properties(self.species, T)
        cooling = thermo.energy(state, T, change, self.hold)
        cooling = cooling / thermo.heat_capacity(state, amounts, self.hold)
        grown = [maximum(amount + gain, 0.0) for amount, gain in zip(amounts, change, strict=True)]
        return self._end_if_frozen(activity, self._cell(self.held, grown, T - cooling))

    def _end_if_frozen(self, activity: Real, ended: Cell) -> Routine:
        slots = [self.remaining, *self.cell.values()]
        pairs = zip([0.0, *ended.values()], slots, strict=True)
        return Routine((slots, [where_less(activity, _FROZEN**2, *pair) for pair in pairs]))

    def _energy(self, unknowns: Sequence[Real]) -> Real:
        """At the start of a substep [J/kg]."""
        energy = thermo.energy_at(self.species, unknowns[-1], unknowns[:-2], self.hold)
        return where_less(self.energy, math.inf, self.energy, energy)

    def _heating(self) -> Real:
        """From outside [W/kg]."""
        return 0.0

    def _attempt(self, slope: Routine) -> list[Routine]:
        unknowns = self._unknowns(self.cell)
        kept = [
            held_by(self.species, self.cell, self.mechanics),
            self._energy(unknowns),
            where_less(self.remaining, self.step * 1.05, self.remaining, self.step),
        ]
        routines = [Routine((self.begin, unknowns), ([self.held, self.energy, self.trial], kept))]
        linearise, factors = self._linearise()
        carried, solved = self._vector(), self._vector()
        driving = [f + c for f, c in zip(self.slope, carried, strict=True)]
        gained = [self._heating() * self.trial * time for time in rodas.stage_times()]
        solve = Routine((solved, factors.solve(driving)))
        routines += [linearise, Routine((carried, [0.0] * (len(carried) - 1) + gained[:1])), solve]
        stages: list[list[Real]] = []
        for a, c, gain in zip(rodas.A, rodas.C, gained[1:], strict=True):
            history = list(zip(*stages, solved, strict=True))
            stages.append(self._vector())
            point = [y + dot(a, k) for y, k in zip(self.begin, history, strict=True)]
            inverse_step = 1 / self.trial
            carry = [*(dot(c, k) * inverse_step for k in history[:-2]), 0.0, gain]
            combine = Routine((stages[-1], solved), (self.point, point), (carried, carry))
            routines += [combine, slope, solve]
        return [*routines, self._judge(solved, factors)]

    def _linearise(self) -> tuple[Routine, Factors]:
        """A routine that stores the slope and the factors of M/γh − J, and those stored factors."""
        slopes = self._slope([Dual(y, {index: 1.0}) for index, y in enumerate(self.begin)])
        shift = 1 / (rodas.GAMMA * self.trial)
        matrix = [{column: -x for column, x in partials_of(slope).items()} for slope in slopes]
        for index, row in enumerate(matrix[:-2]):
            row[index] = row.get(index, 0.0) + shift
        factors = factorise(matrix, keep_last=2)
        stored = [
            dict(zip(row, self.workspace.slots(len(row)), strict=True)) for row in factors.rows
        ]
        routine = Routine(
            (self.slope, map(value_of, slopes)),
            *(
                (list(slots.values()), row.values())
                for slots, row in zip(stored, factors.rows, strict=True)
            ),
        )
        return routine, Factors(stored, factors.order)

    def _judge(self, estimate: Sequence[Real], factors: Factors) -> Routine:
        """Accepts or rejects the attempt, and sizes the next."""
        ended = [y + k for y, k in zip(self.point, estimate, strict=True)]
        size = [maximum(before, after) for before, after in zip(self.begin, ended, strict=True)]
        error = self._against_tolerance(estimate[:-2], size[:-2]) / _OVERESTIMATE**2
        # A negative pivot means that the step outruns a growing mode, which the method would
        # damp with no sign in its error estimate: the cell would skip its ignition.
        pivot = reduce(minimum, (row[index] for index, row in enumerate(factors.rows)))
        error = where_less(0.0, pivot, minimum(error, 1e30), 1e30)
        factor = _SAFETY * exp(log(error + 1e-30) * (-0.5 / rodas.ERROR_ORDER))
        step = self.trial * minimum(maximum(factor, _MOST_SHRINKING), _MOST_GROWTH)
        # A substep that was cut short to end the step says little about the next one.
        step = where_less(1.0, factor, maximum(step, self.step), step)
        elapsed = where_less(error, 1.0, self.trial, 0.0)
        moved = self._cell(self.held, ended[:-2], ended[-1]).values()
        kept = self.cell.values()
        state = [where_less(error, 1.0, new, old) for new, old in zip(moved, kept, strict=True)]
        times = [self.remaining - elapsed, step, elapsed]
        return Routine((kept, state), ([self.remaining, self.step, self.elapsed], times))

    def _finish(self) -> Routine:
        amounts = thermo.amounts_of(self.species, self.cell.Y)
        original = cleaned(self.original)
        ended = conserving(self.species, original, amounts, self.cell.T, self.hold, iterations=2)
        return Routine((self.cell.values(), ended.values()))
