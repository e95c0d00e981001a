"""What a species weighs, as far as its name tells."""

import re
from collections import Counter
from functools import cache

_ATOMS = {
    "AR": 39.95, "HE": 4.002602, "NE": 20.1797, "KR": 83.798, "CL": 35.45,
    "C": 12.011, "H": 1.008, "N": 14.007, "O": 15.999, "S": 32.06, "F": 18.998403,
}  # fmt: skip
_BONDS = {"C": 4, "N": 3, "O": 2, "S": 6, "H": 1, "F": 1, "CL": 1}
_ATOM = rf"({'|'.join(_ATOMS)})([1-9]\d?)?"
# Isomers and excited states carry marks that weigh nothing: NC7H16, S-CH2, C3H5-A, CH2(S), OH*.
_PREFIX = r"(?:NEO|(?![OH])[A-Z]X?)(?=C\d+H)|(?:NEO|ISO|CY|[A-Z1-9])-(?=C[\dH])|[ST]X(?=CH2)"
_FORMULA = re.compile(rf"(?:{_PREFIX})?(?P<atoms>(?:{_ATOM})+)(?P<mark>[(*,-].*|GSG)?")
_WEIGHTLESS = re.compile(r"|\*+|GSG|\(\d*[A-Z]?\d*\)|[-,](?:[A-Z]|\d+)")


def is_formula(name: str) -> bool:
    """Whether a name is spelt like a species, whatever that weighs."""
    return bool(_FORMULA.fullmatch(name.upper()))


def surely_species(name: str) -> bool:
    """Whether a formula could hardly name anything else: H2O, but not H or CO."""
    return is_formula(name) and bool(re.search(r"[HNOS][2-9]|OH|H1\d", name.upper()))


def molar_mass(species: str) -> float | None:
    """[kg/kmol], if the name tells its atoms."""
    atoms = atoms_in(species)
    return sum(_ATOMS[atom] * count for atom, count in atoms.items()) if atoms else None


@cache
def atoms_in(species: str) -> dict[str, int] | None:
    """The atoms by element in upper case, if the name can be read one way, as a real molecule.

    Large mechanisms write the place of a bond or a group straight after a count: C4H81 is
    1-butene, and C4H8O2-3 has one atom of oxygen. Such names give None.
    """
    match = _FORMULA.fullmatch(species.upper())
    if not match or not _WEIGHTLESS.fullmatch(mark := match["mark"] or ""):
        return None
    if re.match(r"c[A-Z]", species):  # cis or cyclic, and no carbon
        return atoms_in(species[1:])
    terms = re.findall(_ATOM, match["atoms"])
    counts: Counter[str] = Counter()
    for atom, count in terms:
        counts[atom] += int(count or 1)
    is_hydrocarbon = [atom for atom, _ in terms] == ["C", "H"]
    may_be_place = terms[-1][1] and re.match(r"[-,]\d", mark) and not is_hydrocarbon
    if may_be_place or any(count == "1" for _, count in terms) or not _can_exist(terms, counts):
        return None
    return dict(counts)


def _can_exist(terms: list[tuple[str, str]], counts: Counter[str]) -> bool:
    """Whether the atoms have bonds enough to hold together, with no long chain of O or N."""
    if counts.total() == 1:
        return True
    if counts.keys() - _BONDS.keys():  # a noble gas
        return False
    if re.search(r"OOH\d|OH\d", "".join(map("".join, terms))) and counts["C"] > 1:
        return False  # a hydroxyl group has one H, so its digit is a place
    if counts["C"] > 2 and re.search(r"H\d+C$|.C\d+H", "".join(map("".join, terms))):
        return False  # a letter that marks an isomer or a group, as in C3H2C and CO2C5H10OH
    if any(atom in "ON" and int(count or 1) > 6 for atom, count in terms):
        return False
    return sum(_BONDS[atom] * count for atom, count in counts.items()) >= 2 * (counts.total() - 1)
