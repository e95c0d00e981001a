"""Which fields are species, and what the species weigh."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from burnfront.errors import InputError, argument

_ATOMS = {
    "AR": 39.95, "HE": 4.002602, "NE": 20.1797, "KR": 83.798, "CL": 35.45,
    "C": 12.011, "H": 1.008, "N": 14.007, "O": 15.999, "S": 32.06, "F": 18.998403,
}  # fmt: skip
_ATOM = rf"({'|'.join(_ATOMS)})([1-9]\d?)?"
# Isomers and excited states carry marks that weigh nothing: NC7H16, C3H5-A, CH2(S), OH*.
_FORMULA = re.compile(rf"(?:(?:NEO|[A-Z]X?)-?(?=C\d+H))?(?P<atoms>(?:{_ATOM})+)(?:[(*,-].*|GSG)?")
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


def molar_mass(species: str) -> float | None:
    """[kg/kmol], if the name is a chemical formula."""
    if not (match := _FORMULA.fullmatch(species.upper())):
        return None
    return sum(_ATOMS[atom] * int(count or 1) for atom, count in re.findall(_ATOM, match["atoms"]))


def surely_species(name: str) -> bool:
    """Whether a formula could hardly name anything else: H2O, but not H or CO."""
    return molar_mass(name) is not None and bool(re.search(r"[HNOS][2-9]|OH", name.upper()))


@dataclass(frozen=True)
class Composition:
    basis: str
    """`mass`, `mole`, `density` (of each species), or empty if the names do not say."""
    fields: Mapping[str, tuple[str, float]]
    """For each species, the file's field and the factor that makes it a plain fraction."""


def find_composition(
    names: Iterable[str], units: Mapping[str, str], bare_basis: str
) -> Composition:
    """The largest family of species among the fields, with the `units` given by field."""
    families: dict[str, dict[str, tuple[str, float]]] = {basis: {} for basis in _WEAK_PREFIXES}
    for name in names:
        match = re.fullmatch(r"(.*?)(?:\s*\[(.*)\]|\s+\((.*)\))?", name.strip(), re.DOTALL)
        assert match
        unit = (units.get(name) or match[2] or match[3] or "").strip().lower()
        basis, species = parse_species(match[1])
        if species and unit in _FRACTION_UNITS:
            _add(families[basis], species, (name, _FRACTION_UNITS[unit]))
    plain = _in_one_case(families.pop(""))
    if bare_basis:
        families[bare_basis] = plain | families[bare_basis]
    else:
        families[""] = plain
    basis = max(families, key=lambda basis: len(families[basis]))
    fields = families[basis]
    if _careless_of_case(fields):
        spelt, fields = fields, {}
        for species, field in spelt.items():
            _add(fields, species.upper() if molar_mass(species) else species, field)
    return Composition(basis, fields)


def _add(family: dict[str, tuple[str, float]], species: str, field: tuple[str, float]) -> None:
    if species in family:
        raise InputError(
            f"both {family[species][0]!r} and {field[0]!r} could be {species}; give one another "
            f"name with {argument('rename')}."
        )
    family[species] = field


def parse_species(name: str) -> tuple[str, str]:
    """The basis and the species that a field's name gives; either may be empty."""
    if match := re.fullmatch(r"(.+?)[ ._](mass|mol)(?:e|ar)?[ _]fraction", name, re.IGNORECASE):
        return ("mass" if match[2].lower() == "mass" else "mole"), match[1]
    for prefixes in (_PREFIXES, _WEAK_PREFIXES):
        for basis, prefix in prefixes.items():
            if match := re.fullmatch(rf"({prefix})(.+)", name):
                species = match[2].removesuffix(")") if match[1].endswith("(") else match[2]
                if molar_mass(species) or (
                    prefixes is _PREFIXES and not _NO_SPECIES.fullmatch(species)
                ):
                    return basis, species
    return "", ""


def _careless_of_case(names: Iterable[str]) -> bool:
    return any(name.upper() in _COMMON and not name.isupper() for name in names)


def _in_one_case(plain: dict[str, tuple[str, float]]) -> dict[str, tuple[str, float]]:
    """Beside H2O, `C` is carbon while `c` and `Cs` are not; with no such species, none is."""
    sure = [species for species in plain if surely_species(species)]
    if not sure:
        return {}
    if _careless_of_case(plain):
        return plain
    return {
        species: field
        for species, field in plain.items()
        if species.isupper() or species in sure or species in ("Ar", "He", "Ne", "Kr")
    }
