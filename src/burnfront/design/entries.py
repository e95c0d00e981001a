"""The entries that plans and briefs share."""

from collections.abc import Collection
from typing import Any

from burnfront.errors import InputError, unknown
from burnfront.grain import Variable


def known_entries(table: object, kind: str, known: Collection[str]) -> dict[str, Any]:
    """A TOML table with its keys in lower case, all of them among `known`."""
    if not isinstance(table, dict):
        raise InputError(f"{table!r:.40} stands where a table of {kind}s belongs.")
    entries = {key.lower(): entry for key, entry in table.items()}
    if len(entries) < len(table):
        raise InputError(f"a {kind} is given twice, in different letter case.")
    for key in entries:
        if key not in known:
            raise unknown(kind, key, known)
    return entries


def parse_range(variable: Variable, entry: object) -> tuple[tuple[float, float], int | None]:
    """The ends in SI, and the count if any, of one value, [low, high] or [low, high, count]."""
    if not isinstance(entry, list | dict):
        entry = [entry, entry]
    if not isinstance(entry, list) or len(entry) not in (2, 3):
        raise InputError(f"write {variable.name} as one value, [low, high] or [low, high, count].")
    count = entry[2] if len(entry) == 3 else None
    if count is not None and (type(count) is not int or count < 2):
        raise InputError(f"{variable.name}'s count ({count!r}) must be a whole number, 2 or more.")
    return (variable.parse(entry[0]), variable.parse(entry[1])), count
