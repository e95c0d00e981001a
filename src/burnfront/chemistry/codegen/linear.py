"""Sparse linear systems whose pattern is known when the code is generated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from burnfront.chemistry.codegen.expressions import Real

_TILE = 4

Rows = Sequence[Mapping[int, Real]]
"""A square matrix: each row's non-zero entries by column, the diagonal among them."""


@dataclass(frozen=True)
class Factors:
    """L and U in one matrix, with each pivot stored as its reciprocal."""

    rows: Rows
    order: Sequence[int]
    """The order of elimination."""

    def solve(self, right_side: Sequence[Real]) -> list[Real]:
        x = list(right_side)
        for order in (self.order, self.order[::-1]):
            for position, row in enumerate(order):
                entries = self.rows[row]
                for column in order[:position]:
                    if column in entries:
                        x[row] = x[row] - entries[column] * x[column]
                if order is not self.order:
                    x[row] = x[row] * entries[row]
        return x

    def tiles(self) -> list[list[Real]]:
        """The entries as phases of a routine, in blocks whose running sums fit the registers."""
        rank = {row: position for position, row in enumerate(self.order)}
        tiles: dict[tuple[int, int], list[Real]] = {}
        for row, entries in enumerate(self.rows):
            for column, entry in entries.items():
                tiles.setdefault((rank[row] // _TILE, rank[column] // _TILE), []).append(entry)
        return [tiles[place] for place in sorted(tiles)]


def factorise(matrix: Rows, keep_last: int = 0) -> Factors:
    """LU factors on diagonal pivots, eliminating the final `keep_last` unknowns last."""
    order = _sparing_order(matrix, len(matrix) - keep_last)
    rows = [dict(row) for row in matrix]
    for position, pivot in enumerate(order):
        later = order[position + 1 :]
        upper = {column: rows[pivot][column] for column in later if column in rows[pivot]}
        rows[pivot][pivot] = 1 / rows[pivot][pivot]
        for entries in (rows[row] for row in later if pivot in rows[row]):
            multiplier = entries[pivot] = entries[pivot] * rows[pivot][pivot]
            for column, entry in upper.items():
                entries[column] = entries.get(column, 0.0) - multiplier * entry
    return Factors(rows, order)


def _sparing_order(matrix: Rows, movable: int) -> list[int]:
    """Markowitz's rule: next comes the pivot whose elimination touches the fewest entries."""
    pattern = {index: set(row) for index, row in enumerate(matrix)}
    order: list[int] = []
    while len(order) < movable:
        users = {pivot: [row for row in pattern.values() if pivot in row] for pivot in pattern}
        pivot = min(
            (index for index in pattern if index < movable),
            key=lambda index: (len(pattern[index]) - 1) * (len(users[index]) - 1),
        )
        filled = pattern.pop(pivot) - {pivot}
        for row in users[pivot]:
            row.remove(pivot)
            row |= filled
        order.append(pivot)
    return order + list(pattern)
