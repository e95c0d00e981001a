"""Logs that are no plain table: a logger's own separators and labels, or rows for columns."""

import csv
import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from burnfront.errors import InputError, argument, located
from burnfront.store import PathLike
from burnfront.tables import SPREADSHEETS, read_table

MAX_REWRITTEN_BYTES = 2**28
_CLOCK = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[T ])?\d\d?:\d\d:\d\d(?:\.\d+)?(?![\d.])"
_VALUE = re.compile(rf"({_CLOCK}|(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")
_MINUTES = re.compile(r'"?\d\d?:[0-5]\d\.\d+\b')
_MOST_ROWS_AS_COLUMNS = 16


def read_log_table(
    path: PathLike, columns: Sequence[str] | None, sheet: str | None
) -> pd.DataFrame:
    """As `read_table`. Columns that share a name are numbered."""
    file = Path(path)
    try:
        with located(path):
            rows = None if file.suffix.lower() in (*SPREADSHEETS, ".parquet") else _rewritten(file)
        if rows is None:
            return read_table(path, columns, sheet, repeats=True)
        return _as_table(rows, path, columns)
    except InputError as error:
        if "no header row" not in str(error) and "columns, the limit" not in str(error):
            raise
        if file.suffix.lower() in SPREADSHEETS:
            cells = pd.read_excel(file, sheet or 0, header=None, dtype=str, engine="calamine")
            if len(cells) <= _MOST_ROWS_AS_COLUMNS < cells.shape[1]:
                return _as_table(cells.T.fillna("").to_numpy().tolist(), path, columns)
        example = argument("columns", ["time [ms]", "thrust [N]"])
        raise InputError(f"{path}: no header row; name its columns, like {example}.") from error


def _as_table(
    rows: Sequence[Sequence[str]], path: PathLike, columns: Sequence[str] | None
) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        plain = Path(folder, "log.csv")
        with plain.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t").writerows(rows)
        try:
            return read_table(plain, columns, repeats=True)
        except InputError as error:
            raise InputError(str(error).replace(str(plain), str(path))) from error


def _lines(file: Path, most: int) -> list[str]:
    with file.open("rb") as raw:
        content = raw.read(most)
    return content.decode(json.detect_encoding(content[:4]), errors="replace").splitlines()


def _all_lines(file: Path) -> list[str]:
    if file.stat().st_size > MAX_REWRITTEN_BYTES:
        raise InputError(f"larger than {MAX_REWRITTEN_BYTES >> 20} MiB; save it as plain CSV.")
    return _lines(file, MAX_REWRITTEN_BYTES)


def _rewritten(file: Path) -> Sequence[Sequence[str]] | None:
    """The rows of a log that `read_table` would misread; None for a plain table."""
    sample = [line for line in _lines(file, 2**16) if line.strip()][:400]
    if not sample or "\0" in sample[0]:
        return None
    longest = max(sample, key=len)
    if len(sample) <= _MOST_ROWS_AS_COLUMNS < len(_VALUE.findall(longest)) / 2:
        separator = next((mark for mark in "\t;|," if mark in longest), " ")
        rows = [line.split(separator) for line in _all_lines(file)]
        wide = [[cell.strip('" ') for cell in row] for row in rows if len(row) > len(rows)]
        return list(zip_longest(*wide, fillvalue=""))
    pattern, count = Counter(map(_between_values, sample)).most_common(1)[0]
    if 2 * count < len(sample) or len(pattern) < 3 or not _is_odd(pattern, sample[-1]):
        return None
    return _values_by_line(_all_lines(file), pattern)


def _between_values(line: str) -> tuple[str, ...]:
    return tuple(" ".join(text.split()) for text in _VALUE.split(line)[::2])


def _is_odd(pattern: tuple[str, ...], line: str) -> bool:
    """Whether values are set apart by labels, colons or a mix of marks."""
    if _MINUTES.match(line) or re.search(r"\d:\d\d:\d\d[,+-]\d+[;\t]|[+-]\d\d:\d\d", line):
        return False  # the colon is a clock's
    has_mix = ", " in line and bool(set(pattern) & {";", "|"})
    return has_mix or bool(re.search("[:=>]", "".join(pattern)))


def _values_by_line(lines: list[str], pattern: tuple[str, ...]) -> list[list[str]]:
    """One row for each line, so that messages give the file's own row numbers."""
    width, rows = len(pattern) - 1, []
    for line in lines:
        values = _VALUE.findall(line)
        rows.append(values if len(values) == width else [])
    first = next(place for place, row in enumerate(rows) if row)
    if labels := _labels(pattern):
        return [labels, *rows[1:]] if first else [labels, *rows]
    for place in range(first):
        names = re.split(r"\s*(?:->|[:=>,;|\t])\s*", lines[place].strip("# "))
        rows[place] = names if len(names) == width else []
    return rows


def _labels(pattern: tuple[str, ...]) -> list[str]:
    """The header that `t=20 ms, thrust: 3.1 N` spells out on every line."""
    names, units = list[str](), list[str]()
    for text in pattern:
        labelled = re.fullmatch(r"(?:([^\s,;|]*)[\s,;|]+)??([^\W\d][^:=,;|]*?) ?[:=]", text)
        if labelled and " " in labelled[2] and names:
            unit, name = labelled[2].split(" ", 1)
        elif labelled:
            unit, name = labelled[1] or "", labelled[2]
        else:
            unit, name = text, ""
        names.append(name)
        units.append(unit.strip(":=>-,;| "))
    if not any(names):
        return []
    names[0] = names[0] or "time"
    pairs = zip(names[:-1], units[1:], strict=True)
    return [f"{name} [{unit}]" if unit else name for name, unit in pairs]
