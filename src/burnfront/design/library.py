"""Stored designs on disk: reading them for a search, and adding to them."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock

from burnfront.design.learning.model import DesignModel
from burnfront.design.stored.family import Family
from burnfront.design.stored.table import DesignTable
from burnfront.design.stored.table_files import is_own_table, read_design_table, write_design_table
from burnfront.errors import InputError, located
from burnfront.runtime.cache import cache_folder
from burnfront.store import PathLike
from burnfront.tables import SPREADSHEETS

_ENDINGS = (".parquet", ".csv", ".tsv", ".model", *SPREADSHEETS)


def stored_files(paths: Iterable[PathLike]) -> list[Path]:
    """The files that are named, and the tables and models in the folders that are."""
    files = []
    for path in map(Path, paths):
        inside = sorted(path.glob("[!.]*")) if path.is_dir() else None
        files += [path] if inside is None else [f for f in inside if f.suffix.lower() in _ENDINGS]
    return files


def read_stored(path: PathLike, sheet: str | None = None) -> DesignTable | DesignModel:
    """A table or a model, whichever the file holds."""
    if Path(path).suffix.lower() in SPREADSHEETS or not zipfile.is_zipfile(path):
        return read_design_table(path, sheet=sheet)
    return DesignModel.load(path)


def read_growable(path: PathLike) -> DesignTable | None:
    """The table that is to grow, if there is one yet. A user's own file is never rewritten."""
    if not Path(path).exists():
        return None
    if not is_own_table(path):
        raise InputError(
            f"{path} has other columns than burnfront's, which would be lost; name a new file."
        )
    return read_design_table(path)


def grow_table(path: PathLike, table: DesignTable) -> DesignTable:
    """Add the designs that a table file lacks, and return all that it then holds."""
    with FileLock(cache_folder() / "tables.lock"):  # searches side by side may share a library
        if (old := read_growable(path)) is not None:
            with located(path):
                table = old.joined(table.rows(old.lacks(table.designs)))
        write_design_table(path, table)
    return table


def library_path(folder: PathLike, family: Family, measure: str) -> Path:
    """The file in a library that holds a family's designs by one measure."""
    return Path(folder) / f"{family.name}-{family.inhibited or 'section'}-{measure}.parquet"


def keep_tables(folder: PathLike, tables: Iterable[DesignTable]) -> list[Path]:
    """Add each table to the file in `folder` that holds its family and its measure."""
    paths = []
    for table in tables:
        paths.append(library_path(folder, table.family, table.requirement.measure))
        grow_table(paths[-1], table)
    return paths
