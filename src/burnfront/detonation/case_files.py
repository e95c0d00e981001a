"""Cases from TOML files, the built-in ones included, with changes laid over them."""

import os.path
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from burnfront.detonation.case import GRID_AND_GAS, Case, Columns, Region, Strata
from burnfront.documents import first_fault, read_toml, table_entries
from burnfront.errors import InputError, check_version, located, unknown
from burnfront.store import PathLike

BUILT_IN = {file.stem: file for file in sorted(Path(__file__).with_name("cases").glob("*.toml"))}
VERSION = 1
"""Of the case file's format. A file that names none has the first."""

_ENDS = {"duration", "travel", "steps"}
_REPLACES = {
    "mechanism": {"phase", "thermo"},
    "mixture": {"fuel", "oxidiser", "equivalence_ratio"},
    "fuel": {"mixture"},
    "resolution": {"cell_size"},
    "cell_size": {"resolution"},
    "columns": {"strata"},
    "strata": {"columns"},
    "start": {*GRID_AND_GAS, *_ENDS, "snapshots", "region"},
    **dict.fromkeys(_ENDS, _ENDS),
}
"""The keys of a base case that lapse when a key is given over it."""
_TABLES: dict[Any, Any] = {"columns": Columns, "strata": Strata, "region": Region}


def load_case(name: PathLike, **changes: Any) -> Case:
    """A built-in case or a case file, with any of its keys changed. A change of None is none.

    `load_case("planar", mechanism="gri30.yaml", mixture="CH4:1,O2:2", steps=10_000)`
    """
    changes = {key: entry for key, entry in changes.items() if entry is not None}
    table = _read(BUILT_IN.get(str(name)) or _case_file(name))
    with located(name):
        if "base" in table:
            if (base := str(table.pop("base")).strip().lower()) not in BUILT_IN:
                raise unknown("base case", base, BUILT_IN)
            table = _overlaid(_read(BUILT_IN[base]), table)
        _validated(table, from_file=True)
        case = _validated(_overlaid({"name": Path(name).stem} | table, changes), from_file=False)
        assert case is not None
        return case


def _case_file(name: PathLike) -> Path:
    if not Path(name).suffix and not Path(name).is_file():
        raise unknown("case", str(name), BUILT_IN)
    if Path(name).suffix.lower() == ".nc":
        raise InputError(f"{name} is not a case file. To start from snapshots, give --start.")
    return Path(name)


def _read(file: Path) -> dict[str, Any]:
    document = read_toml(file)
    with located(file):
        entries = table_entries(document)
        check_version(entries.pop("version", VERSION), VERSION)
        for key in entries.keys() & _TABLES:
            with located(key):
                own = entries[key]
                many = isinstance(own, list)
                entries[key] = list(map(table_entries, own)) if many else table_entries(own)
    table = {key.replace("oxidizer", "oxidiser"): entry for key, entry in entries.items()}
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
    table = {key: entry for key, entry in base.items() if key not in lapsed}
    for key, entry in changes.items():
        both_tables = isinstance(entry, dict) and isinstance(table.get(key), dict)
        table[key] = table[key] | entry if both_tables else entry
    return table


def _validated(table: Mapping[str, Any], from_file: bool) -> Case | None:
    """A file's own keys must be sound, but changes may yet supply what the whole case lacks."""
    try:
        return Case.model_validate(table, context={"from_file": from_file})
    except ValidationError as error:
        fault = error.errors()[0]
        if from_file and not fault["loc"]:
            return None
        if fault["type"] == "extra_forbidden":
            known = _TABLES.get(fault["loc"][0], Case).model_fields
            raise unknown("key", str(fault["loc"][-1]), known) from error
        raise InputError(first_fault(error)) from error
