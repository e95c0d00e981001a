"""Writing a table, in the format that its name says."""

import io
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from burnfront.errors import InputError
from burnfront.store import PathLike, atomic_path
from burnfront.tables.layout import MAX_COLUMNS

MAX_SHEET_ROWS = 1_048_575
FORMULA = r"[=+\-@\t\r]"
"""How a cell starts that a spreadsheet would run."""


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
            # In memory, since on a full disk XlsxWriter leaves files open and hides the cause.
            settings = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
            book = io.BytesIO()
            frame.to_excel(
                book, index=False, engine="xlsxwriter", engine_kwargs={"options": settings}
            )
            file.write(book.getbuffer())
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
    return text.mask(text.str.match(FORMULA), "'" + text)
