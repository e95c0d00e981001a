"""The species of an OpenFOAM thermo file, as entries of Cantera's YAML."""

import math
import re
from collections import Counter
from typing import Any

import cantera
import numpy as np

from burnfront.chemistry.foam_dictionary import Dictionary
from burnfront.chemistry.thermo import GAS_CONSTANT
from burnfront.errors import InputError

STANDARD_PRESSURE = 1e5
"""OpenFOAM takes every entropy to be at 1 bar, though Chemkin's are at 1 atm [Pa]."""
_STANDARD_TEMPERATURE = 298.15
_MODELS = {"janaf": "highCpCoeffs", "hConst": "Cp", "eConst": "Cv"}
"""Each model of thermodynamics, and an entry that only it has."""
_WEIGHT_TOLERANCE = 2e-3
"""Tables of atomic weights differ by less, and so do molar masses rounded to three digits."""


def species_sections(
    thermo: Dictionary, names: list[str], model: str
) -> dict[str, list[dict[str, Any]]]:
    """The sections `elements` and `species`. `model` is the case's choice, such as janaf, or ""."""
    tables = [thermo.table(name) for name in names]
    weights = np.array([table.table("specie").number("molWeight") for table in tables])
    compositions = [_composition(name, table) for name, table in zip(names, tables, strict=True)]
    symbols = list(dict.fromkeys(symbol for atoms in compositions for symbol in atoms))
    counts = np.array([[atoms.get(symbol, 0) for symbol in symbols] for atoms in compositions])
    standard = np.array([cantera.Element(symbol).weight for symbol in symbols])
    for table, given, expected in zip(tables, weights, counts @ standard, strict=True):
        if not abs(given - expected) < _WEIGHT_TOLERANCE * expected:
            raise InputError(
                f"{table.name}: molWeight is {given:g}, but its atoms weigh {expected:.5g}; "
                "correct it, or list them, as in `elements { C 1; H 4; }`."
            )
    # The atomic weights nearest the standard ones that give the file's molar masses.
    correction = np.linalg.lstsq(counts / weights[:, None], 1 - counts @ standard / weights)[0]
    return {
        "elements": [
            {"symbol": symbol, "atomic-weight": round(float(weight), 9)}
            for symbol, weight in zip(symbols, standard + correction, strict=True)
        ],
        "species": [
            {"name": name, "composition": atoms, "thermo": _polynomials(table, weight, model)}
            for name, atoms, table, weight in zip(
                names, compositions, tables, weights.tolist(), strict=True
            )
        ],
    }


def _composition(name: str, species: Dictionary) -> dict[str, float]:
    """A species' atoms. Older files do not list them, and then its name must be a formula."""
    atoms: Counter[str] = Counter()
    if "elements" in species:
        listed = species.table("elements")
        atoms.update({symbol.capitalize(): listed.number(symbol) for symbol in listed.entries})
    else:
        formula = re.sub(r"\(.*\)$|\*$", "", name).upper()
        for symbol, count in re.findall(r"(AR|HE|CL|[A-Z])(\d{0,4})", formula):
            atoms[symbol.capitalize()] += int(count or 1)
    if not atoms or not set(atoms) <= {*cantera.Element.element_symbols, "E", "D"}:
        raise InputError(
            f"{species.name}: its atoms are unknown; list them, as in `elements {{ C 1; H 4; }}`."
        )
    return dict(atoms)


def _polynomials(species: Dictionary, weight: float, model: str) -> dict[str, Any]:
    fit = species.table("thermodynamics")
    models = [model] if model else [name for name, key in _MODELS.items() if key in fit]
    if len(models) > 1:
        raise InputError(f"{fit.name} may be {' or '.join(models)}; give the case's folder.")
    if models == ["janaf"]:
        borders = [fit.number(key) for key in ("Tlow", "Tcommon", "Thigh")]
        rows = [_coefficients(fit, key) for key in ("lowCpCoeffs", "highCpCoeffs")]
    elif models in (["hConst"], ["eConst"]):
        borders = [200.0, 6000.0]
        rows = [_constant_capacity(fit, _MODELS[models[0]], GAS_CONSTANT / weight)]
    else:
        raise InputError(f"{fit.name}: only janaf, hConst and eConst thermodynamics are supported.")
    return {
        "model": "NASA7",
        "reference-pressure": STANDARD_PRESSURE,
        "temperature-ranges": borders,
        "data": rows,
    }


def _coefficients(fit: Dictionary, key: str) -> list[float]:
    row = [fit.as_number(key, word) for word in fit.words(key)]
    if len(row) != 7:
        raise InputError(f"{fit.name}: {key} needs 7 numbers, and has {len(row)}.")
    return row


def _constant_capacity(fit: Dictionary, capacity: str, gas_constant: float) -> list[float]:
    """hConst or eConst as a NASA polynomial. The families spell the reference energies apart."""
    given = fit.number(capacity)
    cp = given if capacity == "Cp" else given + gas_constant
    formation = fit.number("hf" if "hf" in fit else "Hf")
    references = ("Href", "Hsref", "hsRef") if capacity == "Cp" else ("Eref", "Esref", "esRef")
    sensible = sum(fit.number(key, 0.0) for key in references)
    at_zero = formation + sensible - given * fit.number("Tref", _STANDARD_TEMPERATURE)
    entropy = -cp * math.log(_STANDARD_TEMPERATURE)
    return [value / gas_constant for value in (cp, 0, 0, 0, 0, at_zero, entropy)]
