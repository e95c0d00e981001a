"""Cases from TOML files, the built-in ones included, with changes laid over them."""

import os.path
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from burnfront.detonation.case import ENDS, GAS, GRID, Case, Columns, Region, Strata
from burnfront.documents import known_entries, read_toml, table_entries, validated
from burnfront.errors import InputError, argument, check_version, located, unknown
from burnfront.store import PathLike

BUILT_IN = {file.stem: file for file in sorted(Path(__file__).with_name("cases").glob("*.toml"))}
VERSION = 1
"""Of the case file's format. A file that names none has the first."""

_REPLACES = {
    "mechanism": {"phase", "thermo"},
    "mixture": {"fuel", "oxidiser", "equivalence_ratio"},
    "fuel": {"mixture"},
    "resolution": {"cell_size"},
    "cell_size": {"resolution"},
    "columns": {"strata"},
    "strata": {"columns"},
    "start": {*GRID, *ENDS, "cell_size", "snapshots", "region"},
    **dict.fromkeys(ENDS, ENDS),
}
"""The keys of a base case that lapse when a key is given over it."""
_TABLES: dict[Any, Any] = {"columns": Columns, "strata": Strata, "region": Region}


def load_case(name: PathLike, **changes: Any) -> Case:
    """A built-in case or a case file, with any of its keys changed.

    Parameters
    ----------
    name : str or path
        A TOML file; or planar, resolved, cellular, injector, stratified or rotating.
    **changes
        Keys of a case file. Quantities are SI numbers or text with a unit; None changes nothing.

    Examples
    --------
    >>> case = load_case("planar", mixture={"H2": 2, "O2": 1}, pressure="20 kPa", steps=100)
    """
    changes = {key: entry for key, entry in changes.items() if entry is not None}
    changes = known_entries(changes, "key", Case.model_fields)
    table = _read(BUILT_IN.get(str(name)) or _case_file(name))
    with located(name):
        if "base" in table:
            if (base := str(table.pop("base")).strip().lower()) not in BUILT_IN:
                raise unknown("base case", base, BUILT_IN)
            table = _overlaid(_read(BUILT_IN[base]), table)
        validated(Case, table, from_file=True)
        table = _overlaid({"name": Path(name).stem} | table, changes)
        return validated(Case, table, from_file=False)


def _case_file(name: PathLike) -> Path:
    if not Path(name).suffix and not Path(name).is_file():
        raise unknown("case", str(name), BUILT_IN)
    if Path(name).suffix.lower() == ".nc":
        raise InputError(f"{name} is not a case file; give snapshots as {argument('start')}.")
    return Path(name)


def _read(file: Path) -> dict[str, Any]:
    document = read_toml(file)
    with located(file):
        entries = table_entries(document)
        check_version(entries.pop("version", VERSION), VERSION)
        entries = {key.replace("oxidizer", "oxidiser"): entry for key, entry in entries.items()}
        table = known_entries(entries, "key", ["base", *Case.model_fields])
        for key in table.keys() & _TABLES:
            with located(key):
                read = partial(known_entries, kind="key", known=_TABLES[key].model_fields)
                own = table[key]
                table[key] = list(map(read, own)) if isinstance(own, list) else read(own)
    for key in {"mechanism", "thermo", "start"} & table.keys():
        if not isinstance(table[key], str) or not table[key].isprintable():
            raise InputError(f"{file}: {key} must be the name of a file, in quotes.")
        beside = file.parent / os.path.expanduser(table[key])  # noqa: PTH111  (Path's can raise)
        if key != "mechanism" or beside.is_file():
            table[key] = str(beside)
    for key in {"left", "right", "bottom", "top"} & table.keys():
        table[key] = str(table[key]).strip().lower()
    return table


def _overlaid(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    lapsed = {key for change in changes for key in _REPLACES.get(change, ())}
    if "start" in changes and base.get("bottom") != "plenum":
        lapsed.update(GAS)
    table = {key: entry for key, entry in base.items() if key not in lapsed}
    for key, entry in changes.items():
        both_tables = (
            key in _TABLES and isinstance(entry, dict) and isinstance(table.get(key), dict)
        )
        table[key] = table[key] | entry if both_tables else entry
    return table
