"""One cell as generated code sees it: its slots, and the rule for its input."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from burnfront.chemistry.codegen.expressions import (
    Real,
    absolute,
    maximum,
    minimum,
    total,
    where_less,
)
from burnfront.chemistry.codegen.program import Program, Routine, Workspace, assemble

LOWEST_FRACTION = -1e-5
"""Mass fractions from here to zero are clipped to zero; lower ones are an error."""
SUM_TOLERANCE = 1e-3
"""Mass fractions that sum to one within this are rescaled to one; others are an error."""

VALID, TEMPERATURE, DENSITY, FRACTIONS = range(4)
"""The slots with which every program's workspace starts. Its own follow the fractions."""


@dataclass(frozen=True)
class Cell:
    T: Real
    rho: Real
    Y: Sequence[Real]

    @classmethod
    def reserve(cls, workspace: Workspace, species: int) -> "Cell":
        T, rho, *Y = workspace.slots(2 + species)
        return cls(T, rho, Y)

    def values(self) -> list[Real]:
        return [self.T, self.rho, *self.Y]


def is_valid(cell: Cell) -> Real:
    """One for a state that chemistry accepts; otherwise zero."""
    valid = where_less(absolute(total(cell.Y) - 1), SUM_TOLERANCE, 1.0, 0.0)
    lowest: Real = 0.0
    for fraction in cell.Y:
        lowest = minimum(fraction, lowest)
    valid = where_less(lowest, LOWEST_FRACTION, 0.0, valid)
    for quantity in (cell.T, cell.rho):
        valid = where_less(0.0, quantity, where_less(quantity, math.inf, valid, 0.0), 0.0)
    return valid


def cleaned(cell: Cell) -> Cell:
    """The cell with negative fractions set to zero, and the fractions rescaled to sum to one."""
    clipped = [maximum(fraction, 0.0) for fraction in cell.Y]
    scale = 1 / total(clipped)
    return Cell(cell.T, cell.rho, [fraction * scale for fraction in clipped])


def cell_program(species: int, formula: Callable[[Cell], Sequence[Real]]) -> Program:
    """A program whose entry `evaluate` puts a formula's values in the slots after the cell's."""
    workspace = Workspace()
    valid = workspace.slots(1)
    cell = Cell.reserve(workspace, species)
    values = formula(cleaned(cell))
    routine = Routine((valid, [is_valid(cell)]), (workspace.slots(len(values)), values))
    return assemble(workspace, {"evaluate": [routine]})
