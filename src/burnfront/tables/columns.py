"""Units and numbers in a table's columns."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from burnfront.errors import InputError, located
from burnfront.units import conversion, parse_quantity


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
