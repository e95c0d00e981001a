"""The one way to find a column, however its header is spelt, and to read it in SI."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from burnfront.errors import InputError, argument, located, unknown
from burnfront.tables.headers import Header, bare, read_header, words_in
from burnfront.units import common_unit, conversion, parse_quantity


@dataclass(frozen=True)
class Role:
    """What a column can hold."""

    name: str
    unit: str = ""
    """SI; empty for a pure number."""
    aliases: tuple[str, ...] = ()
    """Other whole names. Letter case and separators do not count."""
    words: tuple[str, ...] = ()
    """Words in lower case that mark the role within a longer name."""
    choosable: bool = False
    """Whether an argument of the role's name lets the user choose its column or unit."""

    def rank(self, header: Header) -> int | None:
        """0 for the role's own name, 1 for an alias, 2 for one of its words, or else None."""
        if bare(header.name) == bare(self.name):
            return 0
        if bare(header.name) in map(bare, self.aliases):
            return 1
        return 2 if set(words_in(header.name)) & set(self.words) else None


def find_column(headers: Iterable[object], role: Role, choice: str = "") -> Header | None:
    """The header of a role's column, or None.

    The user's `choice` is `"UNIT"`, `"COLUMN"`, `"COLUMN [UNIT]"` or `"none"`.
    """
    found = [read_header(str(header), role.unit) for header in headers]
    choice = " ".join(choice.split())
    if choice.lower() == "none":
        return None
    unit = common_unit(choice.strip("[]"), role.unit) if role.unit else ""
    if choice and not unit:
        return _chosen(found, role, choice)
    # Of `time [s]` and `T [K]`, only the one with a fitting unit can be meant.
    places = {
        header: (not header.unit, header.has_other_unit, rank)
        for header in found
        if (rank := role.rank(header)) is not None
    }
    first = min(places.values(), default=None)
    best = [header for header, place in places.items() if place == first]
    if len(best) > 1:
        advice = f"choose one, like {argument(role.name, best[0].text)}"
        raise InputError(
            f"columns {best[0].text!r} and {best[1].text!r} could both be {role.name}; "
            f"{advice if role.choosable else 'keep one'}."
        )
    if unit and not best:
        example = argument(role.name, f"COLUMN [{unit}]")
        raise InputError(f"no column is named as {role.name}; choose one, like {example}.")
    return replace(best[0], unit=unit or best[0].unit) if best else None


def _chosen(headers: list[Header], role: Role, choice: str) -> Header:
    given = read_header(choice, role.unit)
    for wanted, unit in ((choice, ""), (given.name, given.unit)):
        exact = [header for header in headers if header.text.lower() == wanted.lower()]
        named = exact or [header for header in headers if header.name.lower() == wanted.lower()]
        if named and (unit or wanted == choice):
            return replace(named[0], unit=unit or named[0].unit)
    raise unknown(f"{role.name} column or unit", choice, [header.text for header in headers])


def read_column(
    frame: pd.DataFrame, header: Header, role: Role, default_unit: str = ""
) -> NDArray[np.float64]:
    """A role's column in SI, with NaN for empty cells. `default_unit` is for a header with none."""
    column = frame[header.text]
    unit = header.unit or ("" if header.has_other_unit else default_unit)
    if role.unit and not unit and pd.to_numeric(column, errors="coerce").notna().any():
        fault = f"{header.stray!r} is no unit" if header.stray else "it states no unit"
        advice = f"put one in the header, like '{header.name} [{role.unit}]'"
        if role.choosable:
            advice += f", or give {argument(role.name, role.unit)}"
        raise InputError(f"column {header.text!r}: {fault} of {role.name}; {advice}.")
    return numbers(column, role.unit, unit)


def numbers(column: pd.Series, target: str = "", unit: str = "") -> NDArray[np.float64]:
    """A column of `read_table` as floats in `target`, with NaN for empty cells.

    With a `target`, bare numbers are in `unit`, and a cell may carry its own (`37 mm`).
    """
    with located(f"column {column.name!r}"):
        values = np.array(pd.to_numeric(column, errors="coerce"), dtype=float)
        if target and not np.isnan(values).all():
            if not unit:
                raise InputError(f"no unit; put it in the header, like '{column.name} [{target}]'.")
            factor, offset = conversion(unit, target)
            values = values * factor + offset
        for place in np.flatnonzero(np.isnan(values) & column.notna().to_numpy()):
            with located(f"row {column.index[place]}"):
                if not target:
                    raise InputError(f"{column.iloc[place]!r:.60} is not a number.")
                values[place] = parse_quantity(column.iloc[place], target)
    return values
