"""The file of `design optimize`: TOML in which every quantity carries its unit."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from burnfront.design.search.brief import Brief, usual_shapes, variables_of
from burnfront.design.search.limits import LIMIT_KINDS, Limit
from burnfront.design.search.target_file import target_from_table
from burnfront.design.stored import Family
from burnfront.design.stored.entries import flat_entries, named_motor, parse_range
from burnfront.design.stored.measurement import OTHER_NAMES
from burnfront.design.stored.stack import DIAMETERS, STAND_IN, StackFamily
from burnfront.documents import known_entries, read_toml, table_entries
from burnfront.errors import InputError, check_version, located
from burnfront.grain import Variable, grain_to_table
from burnfront.motor import Motor, Nozzle, motor_from_table, part_from_table, part_to_table
from burnfront.store import PathLike

VERSION = 1
_MOTOR_TABLES = ("propellant", "nozzle", "options", "hardware")
_TABLES = ("version", "motor", "target", "grain", "limits", "machining", "search", *_MOTOR_TABLES)
_NOZZLE = {variable.name: variable for variable in Nozzle.variables()}
_USUAL_NOZZLE = {"throat_diameter": (0.05, 1.2), "exit_diameter": (0.1, 2.0)}
"""As shares of the grain's radius."""


def read_brief(path: PathLike) -> Brief:
    """The brief in a TOML file, as `design optimize` reads it.

    Examples
    --------
    >>> brief = read_brief("examples/design/whole_motor.toml")
    """
    content = read_toml(path)
    with located(path):
        return brief_from_table(content, Path(path).parent)


def brief_from_table(table: Mapping[str, Any], folder: Path | None = None) -> Brief:
    """The brief in a whole document. Files that it names are sought from `folder`, if given."""
    check_version(table_entries(table).get("version", VERSION), VERSION)
    tables = known_entries(table, "table", _TABLES)
    with located("[target]"):
        target = target_from_table(tables["target"], folder) if "target" in tables else None
    with located("[grain]"):
        grain = flat_entries(tables.get("grain", {}))
        shapes = _shapes(grain, "shape", usual_shapes(target))
        aft_shapes = _shapes(grain, "aft.shape", ())
        stack = {key: grain.pop(key) for key in ("inhibited", "segments") if key in grain}
        families = [Family.named(name, "") for name in shapes]
        stacks = [StackFamily.around(f, None, aft) for f in families for aft in aft_shapes or [""]]
        ranges = _ranges(grain, variables_of(stacks))
    motor, nozzle = _motor(tables, folder, ranges.get("outer_radius", (1.0, 1.0)))
    with located("[machining]"):
        machining = _machining(tables.get("machining", {}))
    with located("[search]"):
        keys = ("designs", "aims", "effort", "peak_pressure")
        search = known_entries(tables.get("search", {}), "setting", keys)
        if "aims" in search:
            names = [str(aim).lower() for aim in _listed(search["aims"])]
            search["aims"] = [*dict.fromkeys(OTHER_NAMES.get(name, name) for name in names)]
    with located("[limits]"):
        limits = tuple(_limits(tables.get("limits", {})))
    return Brief(
        target=target,
        ranges=ranges | nozzle,
        shapes=shapes,
        aft_shapes=aft_shapes,
        limits=limits,
        motor=motor,
        **stack,
        **machining,
        **search,
    )


def named_files(path: PathLike) -> list[Path]:
    """A sound brief's own file, and those that it reads."""
    tables = known_entries(read_toml(path), "table", _TABLES)
    entries = [tables.get("motor"), *tables.get("target", {}).values()]
    return [Path(path), *(Path(path).parent / entry for entry in entries if isinstance(entry, str))]


def _listed(entry: Any) -> list[Any]:
    return list(entry) if isinstance(entry, list | tuple) else [entry]


def _shapes(grain: dict[str, Any], key: str, usual: Sequence[str]) -> list[str]:
    """Takes `shape` or `shapes` out of the table."""
    return [*map(str, _listed(grain.pop(key if key in grain else f"{key}s", usual)))]


def _ranges(table: object, variables: Mapping[str, Variable]) -> dict[str, tuple[float, float]]:
    entries = known_entries(flat_entries(table), "variable", variables)
    if wrong := [key for key, entry in entries.items() if len(_listed(entry)) > 2]:
        raise InputError(f"write {wrong[0]} as one value, or as [low, high].")
    return {key: parse_range(variables[key], entry)[0] for key, entry in entries.items()}


def _machining(table: object) -> dict[str, Any]:
    """As text, so that a length without a unit is refused."""
    found = known_entries(table, "setting", ("step", "steps", "tolerance", "tolerances"))
    for key, entry in found.items():
        is_table = key.endswith("s")
        found[key] = {k: str(v) for k, v in flat_entries(entry).items()} if is_table else str(entry)
    return found


def _limits(table: object) -> Iterator[Limit]:
    """`min_loading = …`, `max_slivers = …` or `burn_time = [least, most]`."""
    names = [*LIMIT_KINDS, *OTHER_NAMES]
    keys = [prefix + name for prefix in ("", "min_", "max_") for name in names]
    for key, entry in known_entries(table, "limit", keys).items():
        side, _, name = ("", "", key) if key in names else key.partition("_")
        if not side and not (isinstance(entry, list) and len(entry) == 2):
            raise InputError(f"write {key} as [least, most], or use min_{key} or max_{key}.")
        for end, bound in [(side, entry)] if side else zip(("min", "max"), entry, strict=True):
            yield Limit(OTHER_NAMES.get(name, name), end, str(bound))


def _motor(
    tables: Mapping[str, Any], folder: Path | None, radii: tuple[float, float]
) -> tuple[Motor | None, dict[str, Any]]:
    """The motor, and its nozzle's ranges. The brief's own tables override the motor file's keys."""
    if not any(key in tables for key in ("motor", *_MOTOR_TABLES)):
        return None, {}
    if "motor" in tables and "propellant" in tables:
        raise InputError("give a motor file or a [propellant] table, not both.")
    with located("[nozzle]"):
        ranges = _ranges(tables.get("nozzle", {}), _NOZZLE)
    if "motor" in tables:
        motor = named_motor(tables["motor"], folder)
    else:
        ranges = {k: tuple(np.multiply(v, radii)) for k, v in _USUAL_NOZZLE.items()} | ranges
        own = {key: tables[key] for key in ("propellant",) if key in tables}
        parts = {"grain": grain_to_table(STAND_IN), "nozzle": dict.fromkeys(DIAMETERS, "1 mm")}
        motor = motor_from_table(own | parts, folder)
    middles = {key: math.sqrt(low * high) for key, (low, high) in ranges.items()}
    nozzle = motor.nozzle.values() | middles | {key: a for key, (a, b) in ranges.items() if a == b}
    ranges = {key: (low, high) for key, (low, high) in ranges.items() if low != high}
    if "exit_diameter" in ranges:
        nozzle["exit_diameter"] = max(nozzle["exit_diameter"], nozzle["throat_diameter"])
    elif "throat_diameter" in ranges:
        nozzle["throat_diameter"] = min(nozzle["exit_diameter"], nozzle["throat_diameter"])
    with located("[nozzle]"):
        changes: dict[str, Any] = {"nozzle": Nozzle(**nozzle)}
    for key in ("options", "hardware"):
        with located(f"[{key}]"):
            part, given = getattr(motor, key), table_entries(tables.get(key, {}))
            changes[key] = part_from_table(type(part), part_to_table(part) | given)
    return replace(motor, **changes), ranges
