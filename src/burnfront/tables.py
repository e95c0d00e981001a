"""Tables as people save them: delimited text, spreadsheets and Parquet."""

import csv
import json
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import python_calamine
from numpy.typing import NDArray

from burnfront.errors import InputError, located
from burnfront.store import PathLike, atomic_path
from burnfront.units import conversion, parse_quantity

MAX_TABLE_BYTES = 2**33
MAX_SHEET_BYTES = 2**30
"""The most that a spreadsheet may unpack to."""
MAX_COLUMNS = 16_384
MAX_SHEET_ROWS = 1_048_575
SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_SAMPLE_ROWS = 400
"""The layout is judged from this many rows."""
_SEPARATORS = ("\t", ";", "|", ",", " ")
_NUMBER = re.compile(r"[-+−]?(\d[\d.,'’\xa0\u202f]*\d|[.,]?\d+|\d\.)([eE][-+]?\d+)?( ?[^\W\d]+)?")
_UNIT_CELL = re.compile(r"[\[(].*[\])]|-?|%|°?[CF]|K|[kMmcµu]?(m|s|Pa|N|g|bar)|in|psi|lbf?|atm|sec")
_FORMULA = r"[=+\-@\t\r]"
Rows = list[list[str]]


def read_table(path: PathLike, names: Sequence[str] | None = None) -> pd.DataFrame:
    """The table in a file, indexed by the file's own row numbers; `names` replaces its header.

    Title rows, blank rows and comments are dropped. A row of units joins the header, as
    `web [mm]`. A column that holds anything but numbers stays text; `numbers` says where.
    """
    file = Path(path)
    with located(path):
        if file.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f"larger than {MAX_TABLE_BYTES >> 30} GiB, the limit.")
        try:
            if file.suffix.lower() == ".parquet":
                frame = pd.read_parquet(file)
                frame.index = pd.RangeIndex(1, len(frame) + 1)
                header = [str(name) for name in frame.columns]
            elif file.suffix.lower() in SPREADSHEETS:
                frame, header = _read_sheet(file)
            else:
                frame, header = _read_text(file)
        except InputError:
            raise
        except (ValueError, csv.Error, zipfile.BadZipFile, python_calamine.CalamineError) as error:
            raise InputError(f"not a readable table ({str(error).strip()}).") from error
        return _named(frame, header, names)


def split_unit(header: str) -> tuple[str, str]:
    """The name and the unit in `web [mm]`, `web (mm)` or `web, mm`; the unit may be empty."""
    match = re.fullmatch(r"(.*?\S)\s*(?:\[([^\[]*)\]|\(([^(]*)\)|,([^,]*))", header.strip())
    return (match[1], "".join(match.groups("")[1:]).strip()) if match else (header.strip(), "")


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


def check_table_name(path: PathLike) -> None:
    """Refuse a name whose ending is no format that `write_table` has."""
    if Path(path).suffix.lower() not in (".csv", ".tsv", ".parquet", ".xlsx"):
        raise InputError(f"{path}: a table's name must end in .csv, .tsv, .parquet or .xlsx.")


def write_table(path: PathLike, frame: pd.DataFrame) -> None:
    """Write a table atomically, without its index. No text can become a spreadsheet's formula."""
    check_table_name(path)
    suffix = Path(path).suffix.lower()
    with atomic_path(path) as partial, partial.open("wb") as file:
        if suffix == ".parquet":
            frame.to_parquet(file, index=False)
        elif suffix == ".xlsx":
            if len(frame) > MAX_SHEET_ROWS or frame.shape[1] > MAX_COLUMNS:
                raise InputError(f"{path}: too large for a spreadsheet; use .csv or .parquet.")
            as_text = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
            frame.to_excel(file, index=False, engine="xlsxwriter", engine_kwargs=as_text)
        else:
            table = pa.table(
                [pa.array(_inert(column)) for _, column in frame.items()],
                names=list(_inert(pd.Series(frame.columns, dtype=str))),
            )
            options = pyarrow.csv.WriteOptions(delimiter="\t" if suffix == ".tsv" else ",")
            pyarrow.csv.write_csv(table, file, options)


def _inert(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "O":
        return column
    text = column.astype(str)
    return text.mask(text.str.match(_FORMULA), "'" + text)


def _read_text(file: Path) -> tuple[pd.DataFrame, list[str]]:
    with file.open("rb") as raw:
        encoding = json.detect_encoding(raw.read(4))  # UTF-8, or what a byte-order mark says
    with file.open(encoding=encoding, errors="replace") as text:
        lines = text.read(2**21).split("\n")[:_SAMPLE_ROWS]
    if any("\0" in line for line in lines):
        raise InputError("not text; a table is CSV, .xlsx, .ods or .parquet.")
    splits = {separator: _split(lines, separator) for separator in _SEPARATORS}
    separator = max(splits, key=lambda separator: _regularity(splits[separator]))
    header, skipped = _header(splits[separator])
    body = splits[separator][skipped:]
    decimal = _decimal_sign(body, separator)
    frame = pd.read_csv(
        file,
        sep=r"\s+" if separator == " " else separator,
        names=range(max(len(row) for row in [header, *body])),
        skiprows=skipped,
        skip_blank_lines=False,
        skipinitialspace=True,
        decimal=decimal,
        encoding=encoding,
        encoding_errors="replace",
        low_memory=False,
    )
    return _tidy(frame, skipped, decimal), header


def _read_sheet(file: Path) -> tuple[pd.DataFrame, list[str]]:
    """The sheet that holds the most numbers."""
    if file.suffix.lower() != ".xls":
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_SHEET_BYTES:
                raise InputError(f"it unpacks to over {MAX_SHEET_BYTES >> 30} GiB, the limit.")
    sheets = pd.read_excel(file, sheet_name=None, header=None, dtype=str, engine="calamine")
    samples = {
        name: cells.head(_SAMPLE_ROWS).fillna("").map(str.strip).to_numpy().tolist()
        for name, cells in sheets.items()
    }
    chosen = max(samples, key=lambda name: _regularity(samples[name]))
    header, skipped = _header(samples[chosen])
    return _tidy(sheets[chosen].iloc[skipped:], skipped, "."), header


def _split(lines: list[str], separator: str) -> Rows:
    rows = []
    for line in lines:
        bare = re.sub(r"^\s*#+ *", "", line)
        bare = bare.strip() if separator == " " else bare
        cells = next(csv.reader([bare], delimiter=separator, skipinitialspace=True))
        rows.append([cell.strip() for cell in cells])
    return rows


def _numeric(row: list[str]) -> set[int]:
    return {place for place, cell in enumerate(row) if _NUMBER.fullmatch(cell)}


def _regularity(rows: Rows) -> int:
    """The most numbers that rows of one width hold."""
    by_width: Counter[int] = Counter()
    for row in rows:
        by_width[len(row)] += len(_numeric(row))
    return max(by_width.values(), default=0)


def _header(rows: Rows) -> tuple[list[str], int]:
    """The column names (none if there is no header), and the count of rows above the data."""
    if not any(map(any, rows)):
        raise InputError("the table is empty.")
    if max(map(len, rows)) > MAX_COLUMNS:
        raise InputError(f"more than {MAX_COLUMNS:,} columns, the limit.")
    numeric = [_numeric(row) for row in rows]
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
    return [f"{name} [{unit}]" if unit else name for name, unit in named], top + 2


def _decimal_sign(rows: Rows, separator: str) -> str:
    cells = [row[place] for row in rows for place in _numeric(row)]
    commas = [cell for cell in cells if re.fullmatch(r"[^,]*,[^.,]+", cell)]
    if any(not re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell) for cell in commas):
        return ","
    if not commas or any("." in cell for cell in cells):
        return "."
    if separator == ";":
        return ","
    raise InputError(
        f"the comma in {commas[0]!r} could mark decimals or thousands; save the table with "
        "decimal points and no thousands separators."
    )


def _tidy(frame: pd.DataFrame, skipped: int, decimal: str) -> pd.DataFrame:
    """Number the rows, drop blank ones and comments, and make numbers of text that spells them."""
    frame = frame.set_axis(pd.RangeIndex(skipped + 1, skipped + 1 + len(frame)))
    texts = [place for place, column in frame.items() if column.dtype.kind == "O"]
    for place in texts:
        text = frame[place].astype(str).str.strip()
        frame[place] = text.mask(text == "")
    if 0 in texts:
        lone = frame.iloc[:, 2:].select_dtypes("number").isna().all(axis=1)
        frame = frame[~(frame[0].str.startswith("#") & lone)]
    frame = frame.dropna(how="all")
    groups = r"^[-+]?\d{1,3}(?:[ '’" + "\xa0\u202f" + r"]\d{3})+(?:[.,]\d+)?$|"
    groups += r"^[-+]?\d{1,3}(?:\.\d{3})+,\d+$" if decimal == "," else r"^[-+]?\d{1,3}(?:,\d{3})+"
    for place in texts:
        text = frame[place].str.replace(f"^'({_FORMULA})", r"\1", regex=True)
        text = text.str.replace("−", "-")
        if (grouped := text.str.contains(groups)).any():
            text = text.mask(grouped, text.str.replace(rf"[^-+\w{decimal}]", "", regex=True))
        if decimal == ",":
            text = text.str.replace(r"^([-+]?\d*),(\d)", r"\1.\2", regex=True)
        frame[place] = text
        with suppress(ValueError):
            frame[place] = text.astype(float)
    return frame


def _named(frame: pd.DataFrame, header: list[str], names: Sequence[str] | None) -> pd.DataFrame:
    if frame.empty:
        raise InputError("the table has no rows of data.")
    header = [" ".join(name.split()) for name in header] + [""] * (frame.shape[1] - len(header))
    used = [i for i, name in enumerate(header) if name or frame.iloc[:, i].notna().any()]
    if names is None:
        if not any(header):
            raise InputError("no header row; add one that names the columns.")
        names = [header[i] or f"column {i + 1}" for i in used]
    elif len(names) != len(used):
        raise InputError(f"it has {len(used)} columns, but {len(names)} names are given.")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two columns are named {twice[0]!r}; rename one.")
    return frame.iloc[:, used].set_axis(list(names), axis=1)
