"""Reading a table from delimited text, a spreadsheet or Parquet."""

import csv
import json
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import python_calamine

from burnfront.errors import InputError, argument, located, unknown
from burnfront.store import PathLike
from burnfront.tables.headers import split_unit
from burnfront.tables.layout import Rows, find_header, numeric_places, regularity, split_lines
from burnfront.tables.spelling import decimal_sign, plainly_spelt
from burnfront.tables.writing import FORMULA

MAX_TABLE_BYTES = 2**33
MAX_SHEET_BYTES = 2**30
"""The most that a spreadsheet may unpack to."""
MAX_LINE = csv.field_size_limit()
SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_SAMPLE_ROWS = 400
"""The layout is judged from this many rows."""
_SEPARATORS = ("\t", ";", "|", ",", " ")
_SUMMARY_ROW = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


def read_table(
    path: PathLike,
    names: Sequence[str] | None = None,
    sheet: str | None = None,
    *,
    repeats: bool = False,
) -> pd.DataFrame:
    """The table in a file, indexed by the file's own row numbers; `names` replaces its header.

    Title rows, blank rows, comments and totals are dropped. A row of units joins the header,
    as `web [mm]`. A column that holds anything but numbers stays text; `numbers` says where.
    A workbook in which several sheets hold a table needs `sheet`, a name or a number from 1.
    With `repeats`, later columns of one name take their place's number, as `mV #3`.
    """
    file = Path(path)
    with located(path):
        if file.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f"larger than {MAX_TABLE_BYTES >> 30} GiB, the limit.")
        try:
            if file.suffix.lower() == ".parquet":
                frame, header = _read_parquet(file)
            elif file.suffix.lower() in SPREADSHEETS:
                frame, header = _read_sheet(file, sheet)
            else:
                frame, header = _read_text(file)
        except InputError:
            raise
        except (ValueError, csv.Error, zipfile.BadZipFile, python_calamine.CalamineError) as error:
            if "Cell limit" in str(error):
                raise InputError(
                    "a sheet spans over 100 million cells, the limit; clear any stray cell that "
                    "lies far from the table."
                ) from error
            raise InputError(f"not a readable table ({str(error).strip()}).") from error
        return _named(frame, header, names, repeats)


def _read_parquet(file: Path) -> tuple[pd.DataFrame, list[str]]:
    from pyarrow import parquet

    with parquet.ParquetFile(file) as table:
        if 8 * table.metadata.num_rows * table.metadata.num_columns > MAX_TABLE_BYTES:
            raise InputError(f"it unpacks to over {MAX_TABLE_BYTES >> 30} GiB, the limit.")
        frame = table.read().to_pandas()
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), [str(name) for name in frame.columns]


def _read_text(file: Path) -> tuple[pd.DataFrame, list[str]]:
    with file.open("rb") as raw:
        encoding = json.detect_encoding(raw.read(4))  # UTF-8, or what a byte-order mark says
    with file.open(encoding=encoding, errors="replace") as text:
        lines = text.read(2**21).split("\n")[:_SAMPLE_ROWS]
    if any("\0" in line for line in lines):
        raise InputError("not text; a table is CSV, .xlsx, .ods or .parquet.")
    if max(map(len, lines)) > MAX_LINE:
        raise InputError(f"a line is longer than {MAX_LINE:,} characters, the limit.")
    splits = {separator: split_lines(lines, separator) for separator in _SEPARATORS}
    separator = max(splits, key=lambda separator: regularity(splits[separator]))
    header, skipped = find_header(splits[separator])
    body = splits[separator][skipped:]
    decimal = decimal_sign(body, separator)
    with file.open(encoding=encoding, errors="replace") as text:
        for _ in range(skipped):  # pandas would count these lines in its own way
            text.readline()
        frame = pd.read_csv(
            text,
            sep=r"\s+" if separator == " " else separator,
            names=range(max(len(row) for row in [header, *body])),
            skip_blank_lines=False,
            skipinitialspace=True,
            decimal=decimal,
            low_memory=False,
        )
    return _tidy(frame, skipped, decimal), header


def _read_sheet(file: Path, sheet: str | None) -> tuple[pd.DataFrame, list[str]]:
    if file.suffix.lower() != ".xls":
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_SHEET_BYTES:
                raise InputError(f"it unpacks to over {MAX_SHEET_BYTES >> 30} GiB, the limit.")
    sheets = pd.read_excel(file, sheet_name=None, header=None, dtype=str, engine="calamine")
    samples = {
        name: cells.head(_SAMPLE_ROWS).fillna("").map(str.strip).to_numpy().tolist()
        for name, cells in sheets.items()
    }
    chosen = _only_table(samples) if sheet is None else _named_sheet(list(samples), str(sheet))
    header, skipped = find_header(samples[chosen])
    return _tidy(sheets[chosen].iloc[skipped:], skipped, "."), header


def _only_table(samples: dict[str, Rows]) -> str:
    """A sheet of notes, with one number to a row, is no table."""
    rows = {name: map(numeric_places, sample) for name, sample in samples.items()}
    tables = [name for name in samples if any(len(places) > 1 for places in rows[name])]
    if len(tables) > 1:
        raise InputError(
            f"several sheets hold a table ({', '.join(map(repr, tables)):.200}); choose one, like "
            f"{argument('sheet', tables[0])}."
        )
    return tables[0] if tables else max(samples, key=lambda name: regularity(samples[name]))


def _named_sheet(names: list[str], sheet: str) -> str:
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    known = numbered | {name.strip().lower(): name for name in names}
    if sheet.strip().lower() not in known:
        raise unknown("sheet", sheet, names)
    return known[sheet.strip().lower()]


def _tidy(frame: pd.DataFrame, skipped: int, decimal: str) -> pd.DataFrame:
    """Number the rows, drop blank ones and comments, and make numbers of text that spells them."""
    frame = frame.set_axis(pd.RangeIndex(skipped + 1, skipped + 1 + len(frame)))
    texts = [place for place, column in frame.items() if column.dtype.kind == "O"]
    for place in texts:
        text = frame[place].astype(str).str.strip()
        frame[place] = text.mask(text == "")
    if 0 in texts:
        lone = frame.iloc[:, 2:].select_dtypes("number").isna().all(axis=1)
        frame = frame[~(frame[0].str.match(r"```|#(?![A-Z/0]+[!?]$)") & lone)]
    frame = frame.dropna(how="all")
    while len(frame) and _SUMMARY_ROW.fullmatch(str(frame.iloc[-1].dropna().iloc[0])):
        frame = frame.iloc[:-1]
    for place in texts:
        text = frame[place].str.replace(f"^'({FORMULA})", r"\1", regex=True)
        frame[place] = text = plainly_spelt(text, decimal)
        with suppress(ValueError):
            frame[place] = text.astype(float)
    return frame


def _named(
    frame: pd.DataFrame, header: list[str], names: Sequence[str] | None, repeats: bool
) -> pd.DataFrame:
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
    columns: dict[str, pd.Series] = {}
    for name, place in zip(names, used, strict=True):
        column = frame.iloc[:, place]
        # Exporters repeat a column, such as Fluent's coordinates; an exact copy says nothing new.
        if name not in columns or column.equals(columns[name]):
            columns[name] = column
        elif repeats:
            stem = split_unit(name)[0]
            columns[name.replace(stem, f"{stem} #{place + 1}", 1)] = column
        else:
            raise InputError(f"two columns are named {name!r}; rename one.")
    return pd.DataFrame(columns, copy=False)
