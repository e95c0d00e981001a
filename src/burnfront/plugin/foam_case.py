"""What a plug-in needs to know of an OpenFOAM case, and the entries that switch it on."""

import itertools
import math
import warnings
from dataclasses import dataclass
from pathlib import Path

from burnfront.chemistry.foam import thermo_properties
from burnfront.chemistry.foam_dictionary import Dictionary, read_dictionary, text_of
from burnfront.errors import BurnfrontWarning, InputError, argument
from burnfront.store import atomic_path

CONTROL = "system/controlDict"
CHEMISTRY = "constant/chemistryProperties"
FOLDER = "burnfront"
LIBRARY = "libburnfront.so"

_SUPPORTED = {
    "type": ("hePsiThermo", "heRhoThermo"),
    "mixture": ("reactingMixture",),
    "transport": ("sutherland", "const"),
    "thermo": ("janaf", "hConst", "eConst"),
    "equationOfState": ("perfectGas", "incompressiblePerfectGas"),
    "energy": ("sensibleEnthalpy", "sensibleInternalEnergy"),
}


@dataclass(frozen=True)
class ThermoTypes:
    """The C++ classes that a case's `thermoType` stands for. Each has a header of its name."""

    reaction_thermo: str
    parts: tuple[str, str, str, str]
    """Transport, thermodynamics, equation of state and energy."""

    @classmethod
    def of(cls, case: Path) -> "ThermoTypes":
        table = thermo_properties(case).table("thermoType")
        for key, choices in _SUPPORTED.items():
            if table.word(key) not in choices:
                raise InputError(
                    f"{table.name}: {key} {table.word(key)[:80]} is not supported; the plug-in "
                    f"takes {' or '.join(choices)}."
                )
        kind, _, transport, thermo, state, energy = map(table.word, _SUPPORTED)
        mixture = "psiReactionThermo" if kind == "hePsiThermo" else "rhoReactionThermo"
        return cls(mixture, (f"{transport}Transport", f"{thermo}Thermo", state, energy))

    @property
    def specie(self) -> str:
        return "{}<species::thermo<{}<{}<specie>>, {}>>".format(*self.parts)


def _read(case: Path, name: str) -> Dictionary:
    return read_dictionary(case / name, case)


def _word_in(case: Path, name: str, *keys: str) -> str:
    """A setting that may be missing, as may its file."""
    entry: Dictionary | list[str] | None = _read(case, name) if (case / name).is_file() else None
    for key in keys:
        entry = entry.entries.get(key) if isinstance(entry, Dictionary) else None
    return entry[0] if isinstance(entry, list) and entry else ""


def check_steps(case: Path, shortest: float, longest: float) -> None:
    """Refuse a surrogate whose steps [s] are not the case's."""
    covered = f"the surrogate covers steps of {shortest:g} to {longest:g} s"
    if _word_in(case, "constant/combustionProperties", "combustionModel").startswith("EDC") or (
        _word_in(case, "system/fvSchemes", "ddtSchemes", "default") == "localEuler"
    ):
        notice = f"each cell of this case has its own step, and {covered}; the others fall back."
        warnings.warn(notice, BurnfrontWarning, stacklevel=3)
        return
    control = _read(case, CONTROL)
    first = last = control.number("deltaT")
    advice = f"train one with {argument('dt')} around that"
    steps = f"steps by {first:g} s"
    if control.switch("adjustTimeStep"):
        last = control.number("maxDeltaT", math.inf)
        first = min(first, last)
        if shortest <= first <= longest:
            steps, advice = "may take longer ones", f"set maxDeltaT to {longest:g} in {CONTROL}"
    if not shortest <= first <= last <= longest:
        raise InputError(f"{covered}, and the case {steps}; {advice}.")


def notes_on(case: Path) -> list[str]:
    """Settings under which the plug-in, or a part of the case's chemistry, will be idle."""
    chemistry, notes = _read(case, CHEMISTRY), []
    if not chemistry.switch("chemistry"):
        notes.append(f"Chemistry is off in {CHEMISTRY}, so the plug-in waits until it is on.")
    if _word_in(case, CHEMISTRY, "chemistryType", "method") == "TDAC":
        notes.append("The plug-in takes TDAC's place: it neither reduces nor tabulates.")
    return notes


def switch_entries(case: Path) -> dict[str, tuple[str, str]]:
    """For each file, the keyword and the whole entry that switch the plug-in on."""
    control, ours = _read(case, CONTROL), f"<case>/{FOLDER}/{LIBRARY}"
    others = [name for name in control.words("libs") if name != ours] if "libs" in control else []
    listed = " ".join(f'"{name}"' for name in [*others, ours])
    solver = "chemistryType\n{\n    solver          burnfront;\n    method          standard;\n}"
    return {CONTROL: ("libs", f"libs            ({listed});"), CHEMISTRY: ("chemistryType", solver)}


def switch_on(case: Path) -> list[Path]:
    """Write the entries into the case. Gives the copies of the files as they were."""
    copies = []
    for name, (key, entry) in switch_entries(case).items():
        file = case / name
        old, place = text_of(file), _read(case, name).places.get(key)
        newline = "\r\n" if "\r\n" in old else "\n"
        entry = entry.replace("\n", newline)
        if place and place.file == file:
            new = old[: place.start] + entry + old[place.end :]
        else:  # a later entry overrides one from an included file
            new = old + newline + entry + newline
        if new != old:
            copies.append(_unused_name(file))
            _write(copies[-1], old)
            _write(file, new)
    return copies


def _unused_name(file: Path) -> Path:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (file.with_name(f"{file.name}.before-burnfront{ending}") for ending in endings)
    return next(name for name in names if not name.exists())


def _write(file: Path, text: str) -> None:
    with atomic_path(file) as partial:
        partial.write_bytes(text.encode(errors="surrogateescape"))
