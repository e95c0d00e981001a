"""The file of `design optimize`: TOML in which every quantity carries its unit."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from burnfront.design.optimizer.brief import USUAL_SHAPES, Brief, variables_of
from burnfront.design.optimizer.limits import LIMIT_KINDS, OTHER_NAMES, Limit
from burnfront.design.optimizer.target_file import target_from_table
from burnfront.design.stored.entries import parse_range
from burnfront.design.stored.family import Family
from burnfront.design.stored.quantities import parse_value
from burnfront.documents import known_entries, read_toml, table_entries
from burnfront.errors import InputError, check_version, located
from burnfront.grain import Variable
from burnfront.grain.entries import beside
from burnfront.motor import Motor, motor_from_table, read_motor
from burnfront.store import PathLike

VERSION = 1
_MOTOR_TABLES = ("propellant", "nozzle", "options", "hardware")
_TABLES = ("version", "motor", "target", "grain", "limits", "machining", "search", *_MOTOR_TABLES)
_STAND_IN = {"shape": "end_burner", "outer_radius": "1 mm", "length": "1 mm"}
"""A motor cannot be without a grain; each design replaces this one."""


def read_brief(path: PathLike) -> Brief:
    content = read_toml(path)
    with located(path):
        return brief_from_table(content, Path(path).parent)


def brief_from_table(table: Mapping[str, Any], folder: Path | None = None) -> Brief:
    """The brief in a whole document. Files that it names are sought from `folder`, if given."""
    check_version(table_entries(table).get("version", VERSION), VERSION)
    tables = known_entries(table, "table", _TABLES)
    with located("[grain]"):
        grain = _flat(tables.get("grain", {}))
        shapes = _listed(grain.pop("shapes" if "shapes" in grain else "shape", USUAL_SHAPES))
        shapes = [*dict.fromkeys(map(str, shapes))]
        stack = {key: grain.pop(key) for key in ("inhibited", "segments") if key in grain}
        variables = variables_of([Family.named(name, "") for name in shapes])
        ranges = _by_variable(grain, variables, _range)
    with located("[machining]"):
        machining = _machining(tables.get("machining", {}), variables)
    with located("[search]"):
        search = known_entries(tables.get("search", {}), "setting", ("designs", "aims", "effort"))
        if "aims" in search:
            names = [str(aim).lower() for aim in _listed(search["aims"])]
            search["aims"] = [*dict.fromkeys(OTHER_NAMES.get(name, name) for name in names)]
    with located("[target]"):
        target = target_from_table(tables.get("target", {}), folder)
    with located("[limits]"):
        limits = tuple(_limits(tables.get("limits", {})))
    return Brief(
        target=target,
        ranges=ranges,
        shapes=shapes,
        limits=limits,
        motor=_motor(tables, folder),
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


def _flat(table: object) -> dict[str, Any]:
    """A table with `star.web` for the key `web` of its table `star`."""
    flat: dict[str, Any] = {}
    for key, entry in table_entries(table).items():
        inner = entry if isinstance(entry, dict) else {"": entry}
        flat |= {f"{key}.{name}".strip(".").lower(): value for name, value in inner.items()}
    return flat


def _by_variable(
    table: object, variables: Mapping[str, Variable], parse: Callable[[Variable, Any], Any]
) -> dict[str, Any]:
    entries = known_entries(_flat(table), "variable of these shapes", variables)
    return {key: parse(variables[key], entry) for key, entry in entries.items()}


def _range(variable: Variable, entry: object) -> tuple[float, float]:
    if isinstance(entry, list) and len(entry) != 2:
        raise InputError(f"write {variable.name} as one value, or as [low, high].")
    return parse_range(variable, entry)[0]


def _machining(table: object, variables: Mapping[str, Variable]) -> dict[str, Any]:
    def size(variable: Variable, entry: object) -> float:
        with located(variable.name):
            return parse_value(entry, "length" if variable.unit else "fraction")

    found = known_entries(table, "setting", ("step", "steps", "tolerance", "tolerances"))
    for key, entry in found.items():
        with located(key):
            is_table = key.endswith("s")
            found[key] = (
                _by_variable(entry, variables, size) if is_table else parse_value(entry, "length")
            )
    return found


def _limits(table: object) -> Iterator[Limit]:
    """`min_loading = …`, `max_slivers = …` or `burn_time = [least, most]`."""
    names = [*LIMIT_KINDS, *OTHER_NAMES]
    keys = [prefix + name for prefix in ("", "min_", "max_") for name in names]
    for key, entry in known_entries(table, "limit", keys).items():
        side, _, name = ("", "", key) if key in names else key.partition("_")
        if not side and not (isinstance(entry, list) and len(entry) == 2):
            raise InputError(f"write {key} as [least, most], or use min_{key} or max_{key}.")
        figure = OTHER_NAMES.get(name, name)
        for end, bound in [(side, entry)] if side else zip(("min", "max"), entry, strict=True):
            with located(key):
                value = parse_value(bound, LIMIT_KINDS[figure])
            yield Limit(figure, end, value)


def _motor(tables: Mapping[str, Any], folder: Path | None) -> Motor | None:
    own = {key: tables[key] for key in _MOTOR_TABLES if key in tables}
    if "motor" not in tables:
        return motor_from_table(own | {"grain": _STAND_IN}) if own else None
    if own:
        raise InputError(f"give a motor file or a [{next(iter(own))}] table, not both.")
    if not isinstance(tables["motor"], str):
        raise InputError('motor must name a file, above the first table: motor = "mine.toml".')
    return read_motor(beside(folder, tables["motor"]))
