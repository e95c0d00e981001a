"""Where a table lies among a file's first rows."""

import csv
import re
from collections import Counter

from burnfront.errors import InputError
from burnfront.tables.headers import split_unit

MAX_COLUMNS = 16_384
_NUMBER = re.compile(r"[-+−]?(\d[\d.,'’\xa0\u202f]*\d|[.,]?\d+|\d\.)([eE][-+]?\d+)?( ?[^\W\d]+)?")
_UNIT_CELL = re.compile(r"[\[(].*[\])]|-?|%|°?[CF]|K|[kMmcµu]?(m|s|Pa|N|g|bar)|in|psi|lbf?|atm|sec")
Rows = list[list[str]]


def split_lines(lines: list[str], separator: str) -> Rows:
    rows = []
    for line in lines:
        bare = re.sub(r"^\s*#+ *", "", line)
        bare = bare.strip() if separator == " " else bare
        cells = next(csv.reader([bare], delimiter=separator, skipinitialspace=True))
        rows.append([cell.strip() for cell in cells])
    return rows


def numeric_places(row: list[str]) -> set[int]:
    return {place for place, cell in enumerate(row) if _NUMBER.fullmatch(cell)}


def regularity(rows: Rows) -> int:
    """The most numbers that rows of one width hold."""
    by_width: Counter[int] = Counter()
    for row in rows:
        by_width[len(row)] += len(numeric_places(row))
    return max(by_width.values(), default=0)


def find_header(rows: Rows) -> tuple[list[str], int]:
    """The column names (none if there is no header), and the count of rows above the data."""
    if not any(map(any, rows)):
        raise InputError("the table is empty.")
    if max(map(len, rows)) > MAX_COLUMNS:
        raise InputError(f"more than {MAX_COLUMNS:,} columns, the limit.")
    numeric = [numeric_places(row) for row in rows]
    uses = Counter(place for places in numeric for place in places)
    often = max(uses.values(), default=0) / 2
    columns = {place for place, count in uses.items() if count > often}
    filled = [{place for place, cell in enumerate(row) if cell} for row in rows]
    data = [i for i, places in enumerate(numeric) if 2 * len(places & columns) > len(columns)]
    labels = [
        i for i in range(max(data, default=len(rows))) if filled[i] and not numeric[i] & columns
    ]
    wide = [i for i in labels if 2 * len(filled[i] & columns) > len(columns)]
    if not data:
        return rows[labels[0]], labels[0] + 1
    if not wide:
        return [], data[0]
    first = next(i for i in data if i > wide[0])
    units = [i for i in labels if i < first and all(map(_UNIT_CELL.fullmatch, rows[i]))]
    above = [i for i in wide if i < first and i not in units] or wide[:1]
    top = max(above, key=lambda i: (len(filled[i] & columns), i))
    if top + 1 not in units:
        return rows[top], top + 1
    given = [cell.strip("[]()- ") for cell in rows[top + 1]] + [""] * len(rows[top])
    named = zip(rows[top], given, strict=False)
    return [_with_unit(name, unit) for name, unit in named], top + 2


def _with_unit(name: str, unit: str) -> str:
    return name if unit in ("", split_unit(name)[1]) else f"{name} [{unit}]"
