"""The entries that plans and briefs share."""

from pathlib import Path
from typing import Any

from burnfront.design.stored.stack import emptied
from burnfront.documents import table_entries
from burnfront.errors import InputError
from burnfront.grain import Variable
from burnfront.grain.entries import beside
from burnfront.motor import Motor, read_motor


def parse_range(variable: Variable, entry: object) -> tuple[tuple[float, float], int | None]:
    """The ends in SI, and the count if any, of one value, [low, high] or [low, high, count]."""
    if not isinstance(entry, list | dict):
        entry = [entry, entry]
    if not isinstance(entry, list) or len(entry) not in (2, 3):
        raise InputError(f"write {variable.name} as one value, [low, high] or [low, high, count].")
    count = entry[2] if len(entry) == 3 else None
    if count is not None and (type(count) is not int or count < 2):
        raise InputError(f"{variable.name}'s count ({count!r}) must be a whole number, 2 or more.")
    low, high = variable.parse(entry[0]), variable.parse(entry[1])
    if count and variable.is_whole and 0 < high - low + 1 < count:
        raise InputError(
            f"{variable.name} has no {count} values from {low} to {high}; write a range as "
            "[low, high], not as a list of values."
        )
    return (low, high), count


def flat_entries(table: object) -> dict[str, Any]:
    """A table with `star.web` for the key `web` of its table `star`."""
    flat: dict[str, Any] = {}
    for key, entry in table_entries(table).items():
        inner = entry if isinstance(entry, dict) else {"": entry}
        flat |= {f"{key}.{name}".strip(".").lower(): value for name, value in inner.items()}
    return flat


def named_motor(entry: object, folder: Path | None) -> Motor:
    """The motor whose file a document in `folder` names, without its grains."""
    if not isinstance(entry, str):
        raise InputError('motor must name a file, above the first table: motor = "mine.toml".')
    return emptied(read_motor(beside(folder, entry)))
