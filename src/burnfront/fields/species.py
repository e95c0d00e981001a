"""Which fields are species, and what they weigh."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

from burnfront.errors import InputError, argument
from burnfront.fields.formulas import is_formula, molar_mass, surely_species

_PREFIXES = {
    "mass": r"Yk?[_(]|(?i:mass[ _-]?frac(?:tions?)?(?:[ _-]of)?[ _(-])",
    "density": r"(?i:rho\.?Y[_(])",
    "mole": r"Xk?[_(]|(?i:mol(?:e|ar)?[ _-]?f(?:rac(?:tions?)?)?(?:[ _-]of)?[ _(-])",
}
_WEAK_PREFIXES = {"mass": r"(?i:y[_( ]?)", "density": r"(?i:rho_)", "mole": r"(?i:x[_( ]?)", "": ""}
"""These mark a species only before a chemical formula."""
_COMMON = ("H2", "O2", "N2", "H2O", "OH", "HO2", "CO2", "CH4")
_NO_SPECIES = re.compile(r"default|plus|vel.*|mom.*|coord.*|cent.*|min|max", re.IGNORECASE)
_FRACTION_UNITS = {
    **dict.fromkeys(("", "-", "1", "kg/kg", "mol/mol", "g/cm3", "kg/m3"), 1.0),
    "%": 0.01,
    "ppm": 1e-6,
}


@dataclass(frozen=True)
class Composition:
    basis: str
    """`mass`, `mole`, `density` (of each species), or empty if the names do not say."""
    fields: Mapping[str, tuple[str, float]]
    """For each species, the file's field and the factor that makes it a plain fraction."""
    weights: Mapping[str, float]
    """[kg/kmol] Of the species that the mechanism, or else their names, can weigh."""


def find_composition(
    names: Iterable[str], units: Mapping[str, str], bare_basis: str, known: Mapping[str, float]
) -> Composition:
    """The largest family of species among the fields, with the `units` given by field.

    `known` holds the molar masses of a mechanism's species.
    """
    in_any_case = {name.upper(): weight for name, weight in known.items()}
    families: dict[str, dict[str, tuple[str, float]]] = {basis: {} for basis in _WEAK_PREFIXES}
    for name in names:
        match = re.fullmatch(r"(.*?)(?:\s*\[(.*)\]|\s+\((.*)\))?", name.strip(), re.DOTALL)
        assert match
        unit = (units.get(name) or match[2] or match[3] or "").strip().lower()
        basis, species = parse_species(match[1], in_any_case)
        if species and unit in _FRACTION_UNITS:
            _add(families[basis], species, (name, _FRACTION_UNITS[unit]))
    plain = _in_one_case(families.pop(""), known)
    if bare_basis:
        families[bare_basis] = plain | families[bare_basis]
    else:
        families[""] = plain
    basis = max(families, key=lambda basis: len(families[basis]))
    fields = families[basis]
    if _careless_of_case(fields):
        spelt, fields = fields, {}
        for species, field in spelt.items():
            _add(fields, species.upper() if is_formula(species) else species, field)
    weights = {
        species: weight
        for species in fields
        if (weight := known.get(species) or in_any_case.get(species.upper()) or molar_mass(species))
    }
    return Composition(basis, fields, weights)


def _add(family: dict[str, tuple[str, float]], species: str, field: tuple[str, float]) -> None:
    if species in family:
        raise InputError(
            f"both {family[species][0]!r} and {field[0]!r} could be {species}; give one another "
            f"name with {argument('rename')}."
        )
    family[species] = field


def parse_species(name: str, known: Container[str] = ()) -> tuple[str, str]:
    """The basis and the species that a field's name gives; either may be empty.

    `known` holds a mechanism's species in upper case, which need not look like formulas.
    """
    name = name.replace("<", "(").replace(">", ")")  # Fluent's ch2<s>
    if match := re.fullmatch(r"(.+?)[ ._](mass|mol)(?:e|ar)?[ _]fraction", name, re.IGNORECASE):
        return ("mass" if match[2].lower() == "mass" else "mole"), match[1]
    for prefixes in (_PREFIXES, _WEAK_PREFIXES):
        for basis, prefix in prefixes.items():
            if match := re.fullmatch(rf"({prefix})(.+)", name):
                species = match[2].removesuffix(")") if match[1].endswith("(") else match[2]
                is_marked = prefixes is _PREFIXES and not _NO_SPECIES.fullmatch(species)
                if is_marked or is_formula(species) or species.upper() in known:
                    return basis, species
    return "", ""


def _careless_of_case(names: Iterable[str]) -> bool:
    return any(name.upper() in _COMMON and not name.isupper() for name in names)


def _in_one_case(
    plain: dict[str, tuple[str, float]], known: Container[str]
) -> dict[str, tuple[str, float]]:
    """Beside H2O, `C` is carbon while `c` and `Cs` are not; with no such species, none is."""
    sure = [species for species in plain if surely_species(species) or species in known]
    if not sure:
        return {}
    if _careless_of_case(plain):
        return plain
    return {
        species: field
        for species, field in plain.items()
        if species.isupper() or species in sure or species in ("Ar", "He", "Ne", "Kr")
    }
