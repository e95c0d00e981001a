"""Design tables in files: burnfront's own, and users' lists of past designs."""

import warnings

import numpy as np
import pandas as pd

from burnfront.design.stored.curves import CURVE_COLUMNS
from burnfront.design.stored.family import Family
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.stack import motor_entries
from burnfront.design.stored.table import DesignTable, figures_of
from burnfront.design.stored.table_columns import VERSION, DesignFile
from burnfront.errors import BurnfrontWarning, InputError, argument, located
from burnfront.grain.arrays import Floats
from burnfront.store import PathLike
from burnfront.tables import read_table, write_table

_OWN_COLUMNS = (
    "reason",
    "class",
    "shape",
    "inhibited",
    "measure",
    "limit",
    "length_unit",
    "format_version",
)
_SPOT_CHECKS = 32


def write_design_table(path: PathLike, table: DesignTable) -> None:
    """Write a table that says, in columns of its own, what its numbers mean.

    Parameters
    ----------
    path
        Ends in `.csv`, `.tsv`, `.parquet` or `.xlsx`.
    table
        Its numbers are written in SI.

    Examples
    --------
    >>> write_design_table("stars.parquet", build_database(PAPER))
    """
    motor = motor_entries(table.family)
    about = {
        "class": table.classes,
        "shape": table.family.name,
        **({"inhibited": table.family.inhibited} if table.family.is_whole else {}),
        "measure": table.requirement.measure,
        "limit": table.requirement.limit,
        "length_unit": "m",
        "format_version": VERSION if motor else 1,
        **motor,
    }
    write_table(path, table.frame.assign(**about))


def read_design_table(
    path: PathLike,
    *,
    shape: str | None = None,
    inhibited: str | None = None,
    measure: str | None = None,
    limit: float | None = None,
    length_unit: str | None = None,
    sheet: str | None = None,
) -> DesignTable:
    """Read stored designs; those without a `neutrality` are burnt back.

    The options say what the file does not, and may not contradict it.

    Parameters
    ----------
    path
        CSV, a workbook or Parquet, with a column for each variable.
    shape, inhibited
        By default, the rows are sections of stars. With `inhibited` ends, they are whole grains.
    measure, limit
        What counts as neutral; by default, a `"relative"` σ under 0.5.
    length_unit
        Of lengths that name none, such as `"mm"`.
    sheet
        The workbook's sheet, if several hold a table.

    Examples
    --------
    >>> table = read_design_table("examples/design/past_stars.csv", limit=2)
    """
    frame = read_table(path, sheet=sheet)
    with located(path):
        file = DesignFile(frame, length_unit)
        kind = file.family(shape, inhibited)
        measure, limit = file.setting("measure", measure), file.setting("limit", limit)
        requirement = Requirement(
            measure or Requirement.measure, Requirement.limit if limit is None else limit
        )
        designs = file.designs(kind)
        stored = file.figure("neutrality")
        if stored is None:
            return DesignTable.evaluate(kind, designs, requirement)
        known = ~np.isnan(stored) & kind.are_possible(designs)
        table = DesignTable(kind, requirement, file.stored_rows(kind, designs, stored)).rows(known)
        if measure is None:
            _check_measure(table)
        if known.all():
            return table
        return table.merged(DesignTable.evaluate(kind, designs[~known], requirement), known)


def is_own_table(path: PathLike) -> bool:
    """Whether `write_design_table` would write every column of this file again."""
    frame = read_table(path)
    if "format_version" not in frame or "shape" not in frame:
        return False
    with located(path):
        family = DesignFile(frame, None).family(None, None)
    own = [*family.names, *figures_of(family), *motor_entries(family)]
    return set(frame) <= {*own, *CURVE_COLUMNS, *_OWN_COLUMNS}


def read_queries(
    path: PathLike, space: DesignSpace, length_unit: str | None = None, sheet: str | None = None
) -> tuple[pd.DataFrame, Floats]:
    """A table as it stands, and the designs in it, to be put to a model of `space`."""
    frame = read_table(path, sheet=sheet)
    with located(path):
        file = DesignFile(frame, length_unit)
        file.setting("shape", space.family.name)
        if space.family.is_whole:
            file.setting("inhibited", space.family.inhibited)
        elif (ends := file.setting("inhibited", None)) is not None:
            _check_like_sections(file, Family.named(space.family.name, ends))
        if file.holds_bare_metres(space):
            warnings.warn(
                f"{path} names no unit of length; taken as metres, which fit the model's ranges.",
                BurnfrontWarning,
                stacklevel=2,
            )
            file = DesignFile(frame, "m")
        return frame, file.designs(space.family)


def _check_like_sections(file: DesignFile, family: Family) -> None:
    """Refuse whole grains that do not burn as their sections do."""
    if family.inhibited != "both" or not family.are_prisms(file.designs(family)):
        raise InputError(
            f"it holds {family}, but the model knows sections, without burning ends, tapers or "
            "domes; train one on whole grains."
        )


def _check_measure(table: DesignTable) -> None:
    """Refuse neutralities of an unnamed measure that are plainly not of the default one."""
    sample = table.rows(slice(None, None, 1 + len(table) // _SPOT_CHECKS))
    truth = DesignTable.evaluate(table.family, sample.designs, table.requirement).ratio
    if 2 * (abs(sample.ratio - truth) > truth / 4).sum() > len(sample):
        raise InputError(
            f"its neutralities differ from the {table.requirement.measure} measure of its "
            f"designs; name their measure with {argument('measure', flag='--metric')}, which takes "
            "them as they are."
        )
