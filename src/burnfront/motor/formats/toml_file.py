"""Motor files in TOML, in which every quantity carries its unit."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from burnfront.documents import known_entries, table_entries
from burnfront.errors import InputError, check_version, located
from burnfront.grain import Grain, grain_from_table, grain_to_table
from burnfront.grain.shape import Dimensions
from burnfront.motor.formats.coefficients import with_rate_and_exponent
from burnfront.motor.parts.motor import MAX_GRAINS, Motor
from burnfront.motor.parts.nozzle import Nozzle
from burnfront.motor.parts.propellant import MAX_LAWS, BurnLaw, Propellant, PropellantFit
from burnfront.motor.parts.settings import Hardware, Limits, OpenMotorSettings, Options
from burnfront.units import parse_quantity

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
    OpenMotorSettings: ("other_keys",),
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
    entries = known_entries(kind.respelled(table_entries(table)), "key", _keys(kind))
    if missing := kind.missing(entries):
        raise InputError(f"also needs {', '.join(missing)}.")
    texts = {key: str(entries[key]) for key in _TEXTS.get(kind, ()) if key in entries}
    return kind(**kind.parsed(entries), **texts, **given)


def part_to_table(part: Dimensions) -> dict[str, Any]:
    """The entries of a part that differ from their defaults."""
    kind = type(part)
    texts = [key for key in _TEXTS.get(kind, ()) if getattr(part, key) != getattr(kind, key)]
    return {key: getattr(part, key) for key in texts} | part.entries()


def _law(entries: Table) -> BurnLaw:
    entries = with_rate_and_exponent(entries)
    if "c_star" not in entries:
        return part_from_table(BurnLaw, entries)
    if "temperature" in entries:
        raise InputError("temperature and c_star are both given; keep one.")
    with located("c_star"):
        c_star = parse_quantity(entries.pop("c_star"), "m/s")
        if not 400 <= c_star <= 3000:
            raise InputError(f"{c_star:g} m/s must be from 400 to 3,000 m/s.")
    # Ballistics sees only temperature over molar mass, and c* goes as the root of that.
    law = part_from_table(BurnLaw, {"molar_mass": "25 g/mol", "temperature": "1000 K"} | entries)
    return replace(law, temperature=law.temperature * (c_star / law.c_star) ** 2)


def _fit(table: object) -> PropellantFit:
    entries, unfitted = table_entries(table), None
    if "unfitted" in entries:
        with located("unfitted"):
            if "fit" in table_entries(entries["unfitted"]):
                raise InputError("it can have no fit of its own.")
            unfitted = propellant_from_table(entries.pop("unfitted"))
    return part_from_table(PropellantFit, entries, unfitted=unfitted)


def propellant_from_table(table: object) -> Propellant:
    """A `[propellant]` table. A law's keys may stand in it, for its only law or for all."""
    of_laws = [*_keys(BurnLaw), "a", "n", "c_star"]
    entries = known_entries(table, "key", [*_keys(Propellant), *of_laws, "law", "fit"])
    shared = {key: entries.pop(key) for key in of_laws if key in entries}
    with located("fit"):
        fit = _fit(entries.pop("fit")) if "fit" in entries else None
    if "law" not in entries:
        return part_from_table(Propellant, entries, laws=[_law(shared)], fit=fit)
    laws = []
    for number, law in enumerate(_listed(entries.pop("law"), MAX_LAWS), 1):
        with located(f"law {number}"):
            laws.append(_law(shared | table_entries(law)))
    return part_from_table(Propellant, entries, laws=laws, fit=fit)


def propellant_to_table(propellant: Propellant) -> dict[str, Any]:
    """The table that `propellant_from_table` reads back."""
    laws = [part_to_table(law) for law in propellant.laws]
    table = part_to_table(propellant)
    table |= laws[0] if len(laws) == 1 else {"law": laws}
    if fit := propellant.fit:
        table["fit"] = part_to_table(fit)
        if fit.unfitted:
            table["fit"]["unfitted"] = propellant_to_table(fit.unfitted)
    return table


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
    options = table_entries(entries.get("options", {}))
    if "erosive" in options and "no_erosive" not in options:
        parts["options"] = replace(parts["options"], no_erosive=not parts["options"].erosive)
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
