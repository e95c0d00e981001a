"""How a table's numbers are spelt: the decimal sign, and marks between thousands."""

import re

import pandas as pd

from burnfront.errors import InputError
from burnfront.tables.layout import Rows, numeric_places

_SPACED = r"^[-+]?\d{1,3}(?:[ '’" + "\xa0\u202f" + r"]\d{3})+(?:[.,]\d+)?$"
_BY_COMMAS = r"^[-+]?\d{1,3}(?:,\d{3})+"
_BY_POINTS = r"^[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?(?![\d.eE])"


def _ambiguous(sign: str, cell: str) -> InputError:
    return InputError(
        f"the {sign} in {cell!r} could mark decimals or thousands; save the table with "
        "decimal points and no thousands separators."
    )


def decimal_sign(rows: Rows, separator: str) -> str:
    cells = [row[place] for row in rows for place in numeric_places(row)]
    commas = [cell for cell in cells if re.fullmatch(r"[^,]*,[^.,]+", cell)]
    if any(not re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell) for cell in commas):
        return ","
    if not commas or any("." in cell for cell in cells):
        return "."
    if separator == ";":
        return ","
    raise _ambiguous("comma", commas[0])


def plainly_spelt(column: pd.Series, decimal: str) -> pd.Series:
    """A column of text, with its numbers as Python spells them."""
    text = column.str.replace("−", "-")
    marked = text.str.contains(_BY_COMMAS) if decimal == "." else _grouped_by_points(text)
    if (grouped := marked | text.str.contains(_SPACED)).any():
        text = text.mask(grouped, text.str.replace(rf"[^-+\w{decimal}]", "", regex=True))
    if decimal == ",":
        text = text.str.replace(r"^([-+]?\d*),(\d)", r"\1.\2", regex=True)
    return text


def _grouped_by_points(text: pd.Series) -> pd.Series:
    """In a table with decimal commas. One of its columns may still have decimal points."""
    grouped = text.str.contains(_BY_POINTS)
    certain = grouped & text.str.contains(r"\..*[.,]")
    if not (doubtful := grouped & ~certain).any():
        return certain
    has_points = (text.str.contains(r"^[-+]?\d*\.\d") & ~grouped).any()
    has_commas = certain.any() or text.str.contains(r"^[-+]?\d*,\d").any()
    if has_points == has_commas:
        raise _ambiguous("point", text[doubtful].iloc[0])
    return grouped if has_commas else certain
