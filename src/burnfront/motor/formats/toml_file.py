"""Motor files in TOML, in which every quantity carries its unit."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from burnfront.documents import known_entries, table_entries
from burnfront.errors import InputError, check_version, located
from burnfront.grain import Grain, grain_from_table, grain_to_table
from burnfront.grain.shape import Dimensions
from burnfront.motor.parts.motor import MAX_GRAINS, Motor
from burnfront.motor.parts.nozzle import Nozzle
from burnfront.motor.parts.propellant import MAX_LAWS, BurnLaw, Propellant
from burnfront.motor.parts.settings import Hardware, Limits, OpenMotorSettings, Options

VERSION = 1
"""Of the motor file's format. A file that names none has the first."""

Table = Mapping[str, Any]
AnyPart = TypeVar("AnyPart", bound=Dimensions)
_PARTS: dict[str, type[Dimensions]] = {
    "nozzle": Nozzle,
    "options": Options,
    "limits": Limits,
    "hardware": Hardware,
    "openmotor": OpenMotorSettings,
}
_TEXTS: dict[type[Dimensions], tuple[str, ...]] = {
    Propellant: ("name",),
    Hardware: ("maker", "delays"),
}


def _listed(entry: object, most: int) -> list[Any]:
    """`[[name]]` tables, or a lone `[name]`."""
    tables = entry if isinstance(entry, list) else [entry]
    if len(tables) > most:
        raise InputError(f"{len(tables)} tables of one kind are more than {most}, the limit.")
    return tables


def _keys(kind: type[Dimensions]) -> list[str]:
    return [*_TEXTS.get(kind, ()), *(variable.name for variable in kind.variables())]


def part_from_table(kind: type[AnyPart], table: object, **given: Any) -> AnyPart:
    """The nozzle, burn law or group of settings that a table describes."""
    entries = known_entries(table, "key", _keys(kind))
    if missing := kind.missing(entries):
        raise InputError(f"also needs {', '.join(missing)}.")
    texts = {key: str(entries[key]) for key in _TEXTS.get(kind, ()) if key in entries}
    return kind(**kind.parsed(entries), **texts, **given)


def part_to_table(part: Dimensions) -> dict[str, Any]:
    """The entries of a part that differ from their defaults."""
    kind = type(part)
    texts = [key for key in _TEXTS.get(kind, ()) if getattr(part, key) != getattr(kind, key)]
    return {key: getattr(part, key) for key in texts} | part.entries()


def propellant_from_table(table: object) -> Propellant:
    """A `[propellant]` table. A law's keys may stand in it, for its only law or for all."""
    entries = known_entries(table, "key", [*_keys(Propellant), *_keys(BurnLaw), "law"])
    shared = {key: entries.pop(key) for key in _keys(BurnLaw) if key in entries}
    if "law" not in entries:
        return part_from_table(Propellant, entries, laws=[part_from_table(BurnLaw, shared)])
    laws = []
    for number, law in enumerate(_listed(entries.pop("law"), MAX_LAWS), 1):
        with located(f"law {number}"):
            laws.append(part_from_table(BurnLaw, shared | table_entries(law)))
    return part_from_table(Propellant, entries, laws=laws)


def propellant_to_table(propellant: Propellant) -> dict[str, Any]:
    """The table that `propellant_from_table` reads back."""
    laws = [part_to_table(law) for law in propellant.laws]
    return part_to_table(propellant) | (laws[0] if len(laws) == 1 else {"law": laws})


def _stack(table: object, folder: Path | None) -> list[tuple[Grain, Propellant | None]]:
    """The grains that one `[[grain]]` table stands for."""
    entries = table_entries(table)
    count, own = entries.pop("count", 1), entries.pop("propellant", None)
    if type(count) is not int or not 1 <= count <= MAX_GRAINS:
        raise InputError(f"count ({count!r:.40}) must be a whole number from 1 to {MAX_GRAINS}.")
    grain = grain_from_table(entries, folder)
    if not isinstance(grain, Grain):
        raise InputError("also needs length.")
    with located("propellant"):
        return [(grain, None if own is None else propellant_from_table(own))] * count


def motor_from_table(table: Table, folder: Path | None = None) -> Motor:
    """The motor that a whole TOML document describes.

    Drawings and meshes are sought from `folder`; without one its grains may name none.
    """
    check_version(table_entries(table).get("version", VERSION), VERSION)
    entries = known_entries(table, "key", ["version", "name", "grain", "propellant", *_PARTS])
    for key, heading in (("grain", "[grain]"), ("propellant", "propellant"), ("nozzle", "nozzle")):
        if key not in entries:
            raise InputError(f"a motor file needs a [{heading}] table.")
    stack, parts = [], dict[str, Any]()
    for number, grain in enumerate(_listed(entries["grain"], MAX_GRAINS), 1):
        with located(f"grain {number}"):
            stack += _stack(grain, folder)
    with located("propellant"):
        parts["propellant"] = propellant_from_table(entries["propellant"])
    for key, kind in _PARTS.items():
        with located(key):
            parts[key] = part_from_table(kind, entries.get(key, {}))
    return Motor(
        name=str(entries.get("name", "")),
        grains=[grain for grain, _ in stack],
        own_propellants=[own for _, own in stack],
        **parts,
    )


def motor_to_table(motor: Motor, folder: Path | None = None) -> dict[str, Any]:
    """The document that describes a motor, for a file in `folder`. It has only JSON's types."""
    grains = [grain_to_table(grain, folder) for grain in motor.grains]
    for grain, own in zip(grains, motor.own_propellants, strict=False):
        if own:
            grain["propellant"] = propellant_to_table(own)
    table = {
        "version": VERSION,
        "name": motor.name,
        "propellant": propellant_to_table(motor.propellant),
        "grain": grains,
        **{key: part_to_table(getattr(motor, key)) for key in _PARTS},
    }
    return {key: entry for key, entry in table.items() if entry}
