"""A motor as the page edits it: a motor file's tables, with every value present and in SI."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any

from pydantic import BaseModel

from burnfront.documents import table_entries
from burnfront.errors import InputError
from burnfront.grain import Grain, Variable, grain_from_table, shape_named
from burnfront.grain.entries import beside
from burnfront.grain.shape import Dimensions
from burnfront.motor import (
    BurnLaw,
    Hardware,
    Limits,
    Motor,
    Nozzle,
    Options,
    Propellant,
    motor_from_table,
    part_to_table,
    propellant_to_table,
)
from burnfront.web.folder import Folder

Document = dict[str, Any]
PARTS: dict[str, type[Dimensions]] = {
    "nozzle": Nozzle,
    "options": Options,
    "limits": Limits,
    "hardware": Hardware,
}


class _PropellantLayout(BaseModel):
    law: list[Document]


class _GrainLayout(BaseModel):
    shape: str
    propellant: _PropellantLayout = _PropellantLayout(law=[])


class _MotorLayout(BaseModel):
    """As much as this module relies on; the library checks the rest."""

    grain: list[_GrainLayout]
    propellant: _PropellantLayout


def motor_document(motor: Motor, folder: Folder) -> Document:
    """Equal grains in a row become one, with a `count`."""
    own = motor.own_propellants or [None] * len(motor.grains)
    grains = [
        grain_document(grain, folder)
        | {"count": len(list(run))}
        | ({"propellant": propellant_document(made_of)} if made_of else {})
        for (grain, made_of), run in groupby(zip(motor.grains, own, strict=True))
    ]
    document: Document = {key: getattr(motor, key).values() for key in PARTS}
    document["hardware"] |= {"maker": motor.hardware.maker, "delays": motor.hardware.delays}
    return document | {
        "name": motor.name,
        "grain": grains,
        "propellant": propellant_document(motor.propellant),
        "openmotor": part_to_table(motor.openmotor),
    }


def grain_document(grain: Grain, folder: Folder) -> Document:
    shape = grain.shape
    entries = shape.values() | grain.values() | shape.geometry_entries(folder.root)
    return {"shape": shape.name, "inhibited": grain.inhibited, **entries}


def propellant_document(propellant: Propellant) -> Document:
    laws = [law.values() for law in propellant.laws]
    fit = {"fit": propellant_to_table(propellant)["fit"]} if propellant.fit else {}
    return {"name": propellant.name, **propellant.values(), "law": laws, **fit}


def motor_of(document: Document, folder: Folder) -> Motor:
    _MotorLayout.model_validate(document)
    table = document | {
        key: _with_units(table_entries(document.get(key, {})), kind.variables())
        for key, kind in PARTS.items()
    }
    table["propellant"] = _propellant_table(document["propellant"])
    table["grain"] = [_grain_table(grain, folder) for grain in document["grain"]]
    try:
        return motor_from_table(table, folder.root)
    except InputError as error:
        # A file's faults count its tables, while alerts and the page count along the stack.
        numbered = re.sub(
            r"^grain (\d+):", lambda n: f"grain {firsts(document, int(n[1]))[-1] + 1}:", str(error)
        )
        raise InputError(numbered) from error


def firsts(document: Document, entries: int) -> list[int]:
    """Where in the stack each of the first few entries of `grain` begins, from 0."""
    counts = (table_entries(each).get("count", 1) for each in document["grain"][: entries - 1])
    return list(accumulate(counts, initial=0))


def grain_of(document: Document, folder: Folder) -> Grain:
    _GrainLayout.model_validate(document)
    own = {key: entry for key, entry in document.items() if key not in ("count", "propellant")}
    grain = grain_from_table(_grain_table(own, folder), folder.root)
    if not isinstance(grain, Grain):
        raise InputError("a grain also needs length.")
    return grain


def _grain_table(document: Document, folder: Folder) -> Document:
    for key, entry in document.items():
        if key.lower() in ("drawing", "mesh"):
            folder.path(beside(folder.root, entry))
    table = _with_units(document, shape_named(document["shape"]).variables() + Grain.variables())
    if "propellant" in table:
        table["propellant"] = _propellant_table(table["propellant"])
    return table


def _propellant_table(document: Document) -> Document:
    laws = [_with_units(law, BurnLaw.variables()) for law in document["law"]]
    return _with_units(document, Propellant.variables()) | {"law": laws}


def _with_units(values: Mapping[str, Any], variables: Sequence[Variable]) -> Document:
    given = [v for v in variables if v.unit and v.name in values]
    return {**values, **{v.name: f"{values[v.name]!r} {v.unit}" for v in given}}
