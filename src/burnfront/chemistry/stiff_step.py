"""The program for an adiabatic cell's stiff step.

A driver calls `start` once, which sorts the cell by `PACE`. A frozen cell is then done. A mild one
gets one `linear` attempt. If any time remains, the driver calls `attempt` until none does. `finish`
ends all but frozen cells.

The unknowns are each species' amount, their sum, and the temperature. The last two obey
constraints, not rate equations, so energy cannot drift. Carrying the sum keeps third bodies and
density from filling the Jacobian.
"""

import math
import operator
from collections.abc import Sequence
from functools import reduce

from burnfront.chemistry import rodas, thermo
from burnfront.chemistry.cell import Cell, cleaned, is_valid
from burnfront.chemistry.codegen.expressions import (
    Dual,
    Real,
    Symbol,
    absolute,
    dot,
    exp,
    log,
    maximum,
    minimum,
    partials_of,
    sqrt,
    total,
    value_of,
    where_less,
)
from burnfront.chemistry.codegen.linear import Factors, Rows, factorise
from burnfront.chemistry.codegen.program import Program, Routine, Workspace, assemble, waves
from burnfront.chemistry.conservation import conserving, density_at, held_by, with_elements_of
from burnfront.chemistry.kinetics import Kinetics, molar_production

REMAINING, STEP, ENERGY, RTOL, ATOL, PACE, ORIGINAL = range(7)
"""Slots, counted from the end of the cell's. `STEP` is the substep to try, which `start` guesses if
it is zero. `ENERGY` is infinite before a cell's first attempt. `finish` finds the starting cell at
`ORIGINAL`."""
FROZEN, MILD, STIFF, INTEGRATED = range(4)
"""The values of `PACE`, and a driver's mark for a cell that waits for `finish`."""
MAX_ATTEMPTS = 100_000
RETRIES, TIGHTENING = 2, 0.01
"""A cell that fails starts again this often, each time with its tolerances multiplied by this."""
SOLVER_RTOL, SOLVER_ATOL = 1e-4, 1e-9
"""Tolerances for a flow solver, whose splitting of chemistry from transport errs by more."""
LOOSEST_RTOL, LOOSEST_ATOL = 3e-4, 1e-7
"""Looser tolerances act as these, since they could leave errors of tens of per cent."""
TIGHTEST_RTOL, TIGHTEST_ATOL = 1e-13, 1e-100

_MAJOR = 0.008
"""Larger mass fractions get the tolerance of this one, which bounds their absolute error."""
_LAST_ERROR, _EARLIER_ERROR = 10.0, 200.0
"""The estimated error that a substep may have, in tolerances. The estimate belongs to the embedded
solution, of lower order. Most of it lies in fast species, where any later substep damps it."""
_FROZEN_CHANGE, _MILD_CHANGE = 4.0, 600.0
"""What a cell would change by at its first rates, in tolerances."""
_ABRUPT_CHANGE = 3000.0
"""A cell that would change by more seldom gets through its step at once, so it does not try."""
_FROZEN_ATOL = 2e-8
"""A frozen cell's error is never checked, so no looser `atol` counts for it."""
_OVERSHOOT_WEIGHT = 500.0
_BRIEF = 1e-6
"""Over a longer step [s], it must change less: the slower an ignition, the fainter the trace
of radicals from which it grows."""
_LINEAR_ERROR = 0.02
"""The share of a linear step's change that counts as its error."""
_SAFETY, _MOST_SHRINKING, _MOST_GROWTH, _GROWTH_AFTER_REJECTION = 0.8, 0.03, 10.0, 2.0
_LINEAR_REACH, _RODAS_REACH = 1.0, 2.0
"""The most e-folds of a growing mode that each method follows well in one substep."""
_STIFF_ORDER = 3
"""A rejected substep has usually met a stiff transient, where errors fall no faster than this."""


def step_program(kinetics: Kinetics, hold: thermo.Hold) -> Program:
    return StiffStep(kinetics, hold).program()


class StiffStep:
    """Writes the step's routines over one workspace."""

    def __init__(self, kinetics: Kinetics, hold: thermo.Hold) -> None:
        self.kinetics, self.species, self.hold = kinetics, kinetics.species, hold
        self.mechanics = hold
        """What sets the density. `hold` also says which energy the cell keeps."""
        self.workspace = Workspace()
        self.valid = self.workspace.slots(1)
        self.cell = Cell.reserve(self.workspace, len(self.species))
        controls = self.workspace.slots(ORIGINAL)
        self.remaining, self.step, self.energy, self.rtol, self.atol, self.pace = controls
        self.original = Cell.reserve(self.workspace, len(self.species))
        self.held, self.trial, self.elapsed, self.growth = self.workspace.slots(4)
        self.begin, self.point, self.slope = (self._vector() for _ in range(3))
        self.carried, self.solved = self._vector(), self._vector()

    def program(self) -> Program:
        return assemble(self.workspace, self.entries())

    def entries(self) -> dict[str, list[Routine]]:
        slopes = self._slope(self.point)
        slope = Routine((self.slope, slopes), phases=[*waves(slopes), *([x] for x in slopes)])
        linearise, solve, pivots = self._linearise()
        first_stage = [self._prepare(), linearise, solve]
        again = [self._repeat(), solve]
        at_once = Routine(([self.step], [self.remaining]))
        return {
            "start": self._start(slope),
            "linear": [at_once, *first_stage, *self._linear_stages(again, pivots)],
            "attempt": [*first_stage, *self._rodas_stages([slope, solve], again, pivots)],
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

    def _slope(self, unknowns: Sequence[Real], concentrations: Sequence[Real] = ()) -> list[Real]:
        """Each amount's rate of change, then the residuals of the two constraints."""
        *amounts, moles, T = unknowns
        density = density_at(self.held, moles, T, self.mechanics)
        concentrations = concentrations or [density * amount for amount in amounts]
        molar_density = density * moles if self.mechanics == "volume" else self.held / T
        rates = molar_production(self.kinetics, T, molar_density, concentrations)
        volume = 1 / density
        changes = [rate * volume for rate in rates]
        energy = thermo.mixture_energy(self.species, T, amounts, self.hold)
        return [*changes, total(amounts) - moles, self.energy - energy]

    def _in_tolerances(self, change: Sequence[Real], size: Sequence[Real]) -> list[Real]:
        """A change in the amounts, each over its tolerance."""
        weights = [
            1 / (self.atol / one.weight + self.rtol * minimum(absolute(y), _MAJOR / one.weight))
            for one, y in zip(self.species, size, strict=True)
        ]
        return list(map(operator.mul, change, weights))

    def _against_tolerance(self, change: Sequence[Real], size: Sequence[Real]) -> Real:
        ratios = self._in_tolerances(change, size)
        return dot(ratios, ratios)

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
        grown = with_elements_of(self.species, list(map(operator.add, amounts, change)), amounts)
        state = thermo.properties(self.species, T)
        cooling = thermo.energy(state, T, list(map(operator.sub, grown, amounts)), self.hold)
        cooling = cooling / thermo.heat_capacity(state, amounts, self.hold)
        reaction = activity + self._overshoot(change, amounts)
        return self._sort(reaction, activity, self._cell(self.held, grown, T - cooling))

    def _overshoot(self, change: Sequence[Real], amounts: Sequence[Real]) -> Real:
        """An explicit step that uses more of a species than there is makes radicals from nothing,
        which would hasten an ignition. So that counts for more than other change."""
        pairs = zip(change, amounts, strict=True)
        excess = [minimum(0.0, gain + absolute(amount)) for gain, amount in pairs]
        return self._against_tolerance(excess, amounts) * _OVERSHOOT_WEIGHT**2

    def _sort(self, reaction: Real, change: Real, if_frozen: Cell) -> Routine:
        """Sets the pace from how much a cell would react, and change from any cause."""
        length = maximum(1.0, self.remaining / _BRIEF)
        looseness = maximum(1.0, self.atol / _FROZEN_ATOL)
        reaction = reaction * math.prod([looseness] * 2 + [length] * 3)
        pace = where_less(change * length * length, _MILD_CHANGE**2, MILD, STIFF)
        pairs = zip([FROZEN, *if_frozen.values()], [pace, *self.cell.values()], strict=True)
        values = [where_less(reaction, _FROZEN_CHANGE**2, *pair) for pair in pairs]
        share = maximum(0.5 * sqrt(sqrt(_ABRUPT_CHANGE**2 / change)), _MOST_SHRINKING)
        guess = self.remaining * where_less(change, _ABRUPT_CHANGE**2, 1.0, share)
        step = where_less(0.0, self.step, self.step, guess)
        # A solver that sizes its own step by this one must be able to lengthen it.
        step = where_less(reaction, _FROZEN_CHANGE**2, maximum(step, 2 * self.remaining), step)
        return Routine(([self.pace, *self.cell.values()], values), ([self.step], [step]))

    def _energy(self, unknowns: Sequence[Real]) -> Real:
        """At the start of a substep [J/kg]."""
        energy = thermo.mixture_energy(self.species, unknowns[-1], unknowns[:-2], self.hold)
        return where_less(self.energy, math.inf, self.energy, energy)

    def _heating(self) -> Real:
        """From outside [W/kg]."""
        return 0.0

    def _admissible(self, amounts: Sequence[Real]) -> list[Real]:
        """Negative amounts would feed on each other, and run away."""
        return [maximum(0.0, amount) for amount in amounts]

    def _prepare(self) -> Routine:
        unknowns = self._unknowns(self.cell)
        # A short last substep would not damp the error of a long one before it.
        earlier = minimum(self.step, self.remaining / 2)
        trial = where_less(self.remaining, self.step * 1.05, self.remaining, earlier)
        growth = where_less(self.energy, math.inf, self.growth, _MOST_GROWTH)
        held = held_by(self.species, self.cell, self.mechanics)
        gain = self._heating() * trial * rodas.GAMMA
        return Routine(
            (self.begin, unknowns),
            ([self.held, self.energy], [held, self._energy(unknowns)]),
            ([self.trial, self.growth], [trial, growth]),
            (self.carried, [0.0] * (len(unknowns) - 1) + [gain]),
        )

    def _linearise(self) -> tuple[Routine, Routine, list[Real]]:
        """Routines that factorise J − M/γh and solve for a stage, and the pivots' reciprocals.

        J is by the concentrations, in which rates have the fewest derivatives.
        """
        *amounts, moles, T = self.begin
        moles, T = Dual(moles, {len(amounts): 1.0}), Dual(T, {len(amounts) + 1: 1.0})
        density = density_at(self.held, moles, T, self.mechanics)
        concentrations = [Dual(value_of(density) * x, {k: 1.0}) for k, x in enumerate(amounts)]
        volume = 1 / density
        unknowns = [*(concentration * volume for concentration in concentrations), moles, T]
        slopes = self._slope(unknowns, concentrations)
        shift = 1 / (rodas.GAMMA * self.trial)
        rows = [f - y * shift for f, y in zip(slopes[:-2], unknowns, strict=False)] + slopes[-2:]
        matrix = list(map(partials_of, rows))
        factors = factorise(matrix, keep_last=2)
        homes: dict[Real, Real] = {}

        def stored(rows: Rows) -> Rows:
            for value in (value for row in rows for value in row.values()):
                if isinstance(value, Symbol) and value not in homes:
                    (homes[value],) = self.workspace.slots(1)
            return [{column: homes.get(x, x) for column, x in row.items()} for row in rows]

        kept = Factors(stored(factors.rows), factors.order)
        answer = kept.solve(list(map(operator.add, self.slope, self.carried)))
        increments = [
            total(x * answer[column] for column, x in row.items())
            for row in stored([partials_of(-y) for y in unknowns])
        ]
        values = list(map(value_of, slopes))
        columns = [[row.get(column, 0.0) for row in matrix] for column in factors.order[::-1]]
        linearise = Routine(
            (self.slope, values),
            (list(homes.values()), homes),
            phases=[*waves(values), values, *columns, *factors.tiles()],
        )
        pivots = [row[index] for index, row in enumerate(kept.rows)]
        return linearise, Routine((self.solved, increments)), pivots

    def _repeat(self) -> Routine:
        """Has the next solve multiply the last one's result by (1 − γhJ)⁻¹."""
        shift = 1 / (rodas.GAMMA * self.trial)
        carry = [*(k * shift for k in self.solved[:-2]), 0.0, self.carried[-1]]
        return Routine((self.carried, carry), (self.slope, [0.0] * len(carry)))

    def _linear_stages(self, again: list[Routine], pivots: Sequence[Real]) -> list[Routine]:
        """The rest of an exponential Euler step, which needs no further slope."""
        routines = [Routine((self.point, self.solved))]
        for weight in rodas.LINEAR_WEIGHTS[1:]:
            change = [x + weight * k for x, k in zip(self.point, self.solved, strict=True)]
            routines += [*again, Routine((self.point, change))]
        ended = list(map(operator.add, self.begin, self.point))
        estimate = [change * _LINEAR_ERROR for change in self.point]
        return [*routines, self._judge(ended, estimate, pivots, _LINEAR_REACH)]

    def _rodas_stages(
        self, stage: list[Routine], again: list[Routine], pivots: Sequence[Real]
    ) -> list[Routine]:
        routines = []
        stages: list[list[Real]] = []
        for a, c, time in zip(rodas.A, rodas.C, rodas.stage_times()[1:], strict=True):
            history = list(zip(*stages, self.solved, strict=True))
            stages.append(self._vector())
            point = [y + dot(a, k) for y, k in zip(self.begin, history, strict=True)]
            inverse_step = 1 / self.trial
            carry = [dot(c, k) * inverse_step for k in history[:-2]]
            carry += [0.0, self._heating() * self.trial * time]
            combine = Routine(
                (stages[-1], self.solved),
                (self.point, point),
                (self.carried, carry),
                phases=list(zip(point, carry, strict=True)),
            )
            routines += [combine, *stage]
        last = self._vector()
        keep = Routine((last, self.solved), ([self.carried[-1]], [0.0]))
        ended = list(map(operator.add, self.point, last))
        return [*routines, keep, *again, self._judge(ended, last, pivots, _RODAS_REACH)]

    def _e_folds(self, size: Sequence[Real]) -> Real:
        """λh of the mode that dominates the last two solves, by their Rayleigh quotient.

        An ignition grows from radicals far below `atol`, whose errors the estimate overlooks.
        """
        before, after = (self._in_tolerances(k[:-2], size) for k in (self.carried, self.solved))
        square = dot(before, before)
        gain = dot(before, after) / (square + 1e-200) / (rodas.GAMMA * self.trial)
        return (1 - 1 / maximum(1.0, gain)) / rodas.GAMMA

    def _judge(
        self, ended: Sequence[Real], estimate: Sequence[Real], pivots: Sequence[Real], reach: float
    ) -> Routine:
        """Accepts or rejects the attempt, and sizes the next."""
        amounts = self._admissible(ended[:-2])
        size = list(map(maximum, self.begin, amounts))
        # What has to be clipped is an error too.
        errors = [absolute(k) + (x - y) for k, x, y in zip(estimate, amounts, ended, strict=False)]
        allowed = where_less(self.trial, self.remaining, _EARLIER_ERROR**2, _LAST_ERROR**2)
        error = self._against_tolerance(errors, size) / allowed
        error = error + math.prod([self._e_folds(size) / reach] * 2 * rodas.ERROR_ORDER)
        # A positive pivot means that the step outruns a growing mode, which the method would
        # damp with no sign in its error estimate: the cell would skip its ignition.
        error = where_less(reduce(maximum, pivots), 0.0, minimum(error, 1e30), 1e30)

        def by_verdict(accepted: Real, rejected: Real) -> Real:
            return where_less(error, 1.0, accepted, rejected)

        power = by_verdict(-0.5 / rodas.ERROR_ORDER, -0.5 / _STIFF_ORDER)
        factor = _SAFETY * exp(log(error + 1e-30) * power)
        step = self.trial * minimum(maximum(factor, _MOST_SHRINKING), self.growth)
        # A substep that was cut short to end the step says little about the next one.
        step = where_less(1.0, factor, maximum(step, self.step), step)
        elapsed = by_verdict(self.trial, 0.0)
        moved = self._cell(self.held, amounts, ended[-1]).values()
        return Routine(
            (self.cell.values(), map(by_verdict, moved, self.cell.values())),
            ([self.remaining, self.step, self.elapsed], [self.remaining - elapsed, step, elapsed]),
            ([self.growth], [by_verdict(_MOST_GROWTH, _GROWTH_AFTER_REJECTION)]),
        )

    def _finish(self) -> Routine:
        amounts = thermo.amounts_of(self.species, self.cell.Y)
        original = cleaned(self.original)
        ended = conserving(self.species, original, amounts, self.cell.T, self.hold, iterations=2)
        return Routine((self.cell.values(), ended.values()))
