"""Mechanisms in OpenFOAM's format, and where a case keeps its own."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import cantera
import yaml

from burnfront.chemistry.foam_dictionary import Dictionary, expand_path, read_dictionary
from burnfront.chemistry.foam_reactions import cantera_entries
from burnfront.chemistry.foam_species import species_sections
from burnfront.chemistry.from_cantera import MAX_REACTIONS, MAX_SPECIES, too_large
from burnfront.errors import InputError, argument

_SECTION = re.compile(rb"^[ \t]*(reactions|FoamFile)\s*+\{", re.MULTILINE)


@dataclass(frozen=True)
class FoamFiles:
    """The files of a mechanism."""

    case: Path
    reactions: Path
    thermo: Path | None
    chemkin: bool = False
    """Whether they are in Chemkin's format, not OpenFOAM's."""
    model: str = ""
    """The thermodynamics that the case chooses, such as janaf."""


def is_foam(path: Path) -> bool:
    """Whether this is a folder, which can only be a case, or a file in OpenFOAM's format."""
    if not path.is_file():
        return path.is_dir()
    with path.open("rb") as file:
        return bool(_SECTION.search(file.read(2**16)))


def thermo_properties(case: Path) -> Dictionary:
    """The file in which a case chooses its thermodynamics. The families name it differently."""
    for name in ("thermophysicalProperties", "physicalProperties"):
        if (case / "constant" / name).is_file():
            return read_dictionary(case / "constant" / name, case)
    raise InputError(
        "this is no OpenFOAM case with one gas: constant/thermophysicalProperties is missing."
    )


def locate(path: Path, thermo: Path | None = None) -> FoamFiles:
    """The mechanism of a case's folder, or of a file of reactions and its `thermo` file."""
    if path.is_dir():
        files = _files_of(path)
        return replace(files, thermo=thermo) if thermo else files
    case = path.absolute().parent.parent
    if not thermo and path.absolute().parent.name == "constant":
        return replace(_files_of(case), reactions=path, chemkin=False)
    return FoamFiles(case, path, thermo)


def named_file(properties: Dictionary, key: str, case: Path) -> Path:
    """A file that `thermo_properties` names."""
    beside = case / "constant" if key.startswith("CHEMKIN") else case
    file = expand_path(properties.word(key), case, beside)
    if not file.is_file():
        raise InputError(f"{file} is missing; if the case's Allrun makes it, run that step.")
    return file


def _files_of(case: Path) -> FoamFiles:
    properties, constant = thermo_properties(case), case / "constant"
    named = partial(named_file, properties, case=case)
    model = properties.table("thermoType").word("thermo", "") if "thermoType" in properties else ""
    found = partial(FoamFiles, case, model=model)
    if "foamChemistryFile" not in properties and "CHEMKINFile" not in properties:
        if "species" not in properties:
            raise InputError(f"constant/{properties.name} names no mechanism.")
        # The Foundation's cases include their mechanism in these two files.
        return found(constant / "chemistryProperties", constant / properties.name)
    if properties.word("chemistryReader", "chemkinReader") == "foamChemistryReader":
        return found(named("foamChemistryFile"), named("foamChemistryThermoFile"))
    thermo = named("CHEMKINThermoFile") if "CHEMKINThermoFile" in properties else None
    return found(named("CHEMKINFile"), thermo, chemkin=True)


def read_phase(files: FoamFiles) -> Any:
    """The `cantera.Solution` of files in OpenFOAM's format."""
    chemistry = _read_whole(files.reactions, files.case)
    thermo = _read_whole(files.thermo, files.case) if files.thermo else chemistry
    listing = chemistry if "species" in chemistry else thermo
    names = listing.words("species") if "species" in listing else []
    if not files.thermo and not (names and names[0] in thermo):
        raise InputError(f"its species' data lie in another file; give {argument('thermo')}.")
    reactions = chemistry.table("reactions")
    for count, things, limit in (
        (len(names), "species", MAX_SPECIES),
        (len(reactions.entries), "reactions", MAX_REACTIONS),
    ):
        if count > limit:
            raise too_large(count, things, limit)
    if not names:
        raise InputError(f"neither {chemistry.name} nor {thermo.name} lists any `species`.")

    sections = species_sections(thermo, names, files.model)
    phase = {"name": "gas", "thermo": "ideal-gas", "kinetics": "gas", "reactions": "none"}
    symbols = [element["symbol"] for element in sections["elements"]]
    document = {"phases": [phase | {"elements": symbols}], **sections}
    gas = cantera.Solution(yaml=yaml.safe_dump(document), transport_model=None)
    # Added one by one, duplicates need no mark, as in OpenFOAM.
    for key in reactions.entries:
        for entry in cantera_entries(reactions.table(key), names):
            gas.add_reaction(cantera.Reaction.from_dict(entry, gas))
    return gas


def _read_whole(file: Path, case: Path) -> Dictionary:
    dictionary = read_dictionary(file, case)
    if dictionary.skipped:
        raise InputError(
            f"{file.name} uses {dictionary.skipped[0][:80]}, which only OpenFOAM can follow; write "
            "the file out in full with `foamDictionary -expand`."
        )
    return dictionary
