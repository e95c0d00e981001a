"""Mechanism files, read by Cantera: its own YAML, or Chemkin through its converter."""

import hashlib
import io
import os.path
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cantera
import yaml

from burnfront.chemistry import foam
from burnfront.chemistry.from_cantera import MAX_REACTIONS, check_phase, describe, too_large
from burnfront.chemistry.kinetics import Kinetics
from burnfront.chemistry.yaml_limits import bounded_scalars
from burnfront.errors import InputError, argument, located
from burnfront.runtime.cache import cache_folder
from burnfront.store import PathLike, atomic_path

MAX_FILE_BYTES = 32 * 2**20
_LONGEST_PATH = 8192


def load(source: Any, phase: str | None, thermo: PathLike | None) -> tuple[str, Kinetics, str]:
    """A mechanism's name, description and YAML, from a path or a `cantera.Solution`."""
    is_loaded = isinstance(source, cantera.ThermoPhase)
    if is_loaded and (phase or thermo):
        raise InputError("a cantera.Solution is one whole phase; leave out phase and thermo.")
    name = source.name if is_loaded else Path(source).absolute().name
    # Cantera's remarks on a mechanism matter only if it is not refused.
    with located(name if is_loaded else source), warnings.catch_warnings(record=True) as remarks:
        gas = source if is_loaded else read_phase(source, phase, thermo)
        check_phase(gas)
        # Writing rounds some last digits. What a model stores must be what it was trained on.
        text = phase_as_text(gas)
        kinetics = describe(own_phase(text))
    for remark in remarks:
        warnings.warn(remark.message, stacklevel=3)
    return name, kinetics, text


def read_phase(name: PathLike, phase: str | None, thermo: PathLike | None) -> Any:
    """A `cantera.Solution` from a path, or from the name of a file that ships with Cantera."""
    if name and foam.is_foam(Path(name)):
        return _from_foam(foam.locate(Path(name), Path(thermo) if thermo else None), phase)
    file = _find(name, Path())
    if file is None:
        raise InputError("no such mechanism file, here or among Cantera's (such as h2o2.yaml).")
    if file.suffix.lower() in (".cti", ".xml"):
        raise InputError("Cantera has retired this format; convert it with cti2yaml or ctml2yaml.")
    if file.suffix.lower() not in (".yaml", ".yml"):
        if phase:
            raise InputError("a Chemkin mechanism has one phase; leave its name out.")
        return phase_from_text(_from_chemkin(file, Path(thermo) if thermo else None))
    if thermo:
        raise InputError("a thermo file goes only with a Chemkin mechanism; leave it out.")
    if not file.is_relative_to(Path(cantera.__file__).resolve().parent):  # its own are sound
        _screen(_read(file), file.parent, {file})
    with _cantera_errors():
        return cantera.Solution(str(file), phase or "", transport_model=None)


def phase_from_text(text: str) -> Any:
    """The first phase of a mechanism in Cantera's YAML."""
    _texts_folder().mkdir(exist_ok=True)  # or `..` would lead nowhere here, and somewhere later
    _screen(text.encode(errors="replace"), _texts_folder(), set())
    return _solution(text)


def own_phase(text: str) -> Any:
    """The phase that `phase_as_text` wrote. It was screened, and remarked on, when first read."""
    with warnings.catch_warnings(action="ignore"):
        return _solution(text)


def _texts_folder() -> Path:
    return cache_folder() / "mechanisms"


def _solution(text: str) -> Any:
    """Through a file: from text, Cantera copies all of it for each reaction, which takes gigabytes.

    It keeps every file that it has parsed, so one text always has one name.
    """
    content = text.encode(errors="replace")
    file = _texts_folder() / f"{hashlib.sha256(content).hexdigest()[:32]}.yaml"
    with _cantera_errors():
        try:
            if not (file.is_file() and file.read_bytes() == content):
                with atomic_path(file) as partial:
                    partial.write_bytes(content)
        except OSError:  # a full disk
            return cantera.Solution(yaml=text, transport_model=None)
        return cantera.Solution(str(file), transport_model=None)


def phase_as_text(gas: Any) -> str:
    """A phase as self-contained YAML, without the date and notes that Cantera would add."""
    writer = cantera.YamlWriter()
    writer.precision = 17
    writer.skip_user_defined = True
    with _cantera_errors():
        writer.add_solution(gas)
        text: str = writer.to_string()
    # Cantera leaves out the elements, which a file may define or weigh in its own way.
    weights = zip(gas.element_names, gas.atomic_weights.tolist(), strict=True)
    elements = [{"symbol": symbol, "atomic-weight": weight} for symbol, weight in weights]
    return text[text.index("phases:") :] + yaml.safe_dump({"elements": elements})


def _find(name: PathLike, beside: Path) -> Path | None:
    folders = [str(beside), *cantera.get_data_directories()]
    # Any note may come here, and Path's own methods raise on "~5 kcal/mol" or on a long one.
    candidates = (Path(folder, os.path.expanduser(name)) for folder in folders)  # noqa: PTH111
    return next((file.resolve() for file in filter(os.path.isfile, candidates)), None)


def _read(file: Path) -> bytes:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"it is over {MAX_FILE_BYTES >> 20} MiB, the limit for a mechanism.")
    if not (content := file.read_bytes()).strip():
        raise InputError(f"{file.name} is empty.")
    return content


def _screen(document: bytes, folder: Path, seen: set[Path]) -> None:
    """Refuse what Cantera must not see, here or in a file that this one draws on."""
    for before, text in pairwise(chain([""], bounded_scalars(document.decode(errors="replace")))):
        # Cantera checks neither of these, and crashes.
        if before == "P" and text.startswith("-"):
            raise InputError(f"a pressure is negative (P: {text[:40]}); correct it.")
        if before == "colliders" and not text:
            raise InputError("a reaction's list of colliders is empty; give at least M.")
        if text == "extensions":  # Cantera would import and run the modules listed there
            raise InputError("it lists `extensions`, which run code; remove that section.")
        if source := re.fullmatch(r"(.+)/[^/\n]+", text[:_LONGEST_PATH]):
            included = _find(source[1], folder)
            if included and included not in seen:
                seen.add(included)
                _screen(_read(included), included.parent, seen)


@contextmanager
def _cantera_errors() -> Iterator[None]:
    try:
        yield
    except cantera.CanteraError as error:
        shown = [line for line in str(error).splitlines() if " thrown by " not in line]
        lines = [line for line in shown if not re.match(r"[*|>]|\s*\^|$", line)]
        raise InputError(f"Cantera cannot read it: {' '.join(lines[:4])[:400]}") from error


def _from_foam(found: foam.FoamFiles, phase: str | None) -> Any:
    if found.chemkin:
        return read_phase(found.reactions, phase, found.thermo)
    if phase:
        raise InputError("an OpenFOAM mechanism has one phase; leave its name out.")
    with _cantera_errors():
        return foam.read_phase(found)


def _from_chemkin(file: Path, thermo: Path | None) -> str:
    from cantera import ck2yaml  # slow to import, and seldom needed

    equations = sum(b"=" in line.partition(b"!")[0] for line in _read(file).splitlines())
    if equations > MAX_REACTIONS:  # before the converter, which takes a minute over so many
        raise too_large(equations, "reactions", MAX_REACTIONS)
    if thermo:
        with located(thermo):
            _read(thermo)
    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()) as log:
        converted = Path(folder, "mechanism.yaml")
        try:
            ck2yaml.convert(file, thermo, out_name=converted, permissive=True)
        except OSError:
            raise
        except Exception as error:  # the converter passes on whatever its parsing raises
            near = re.search(r"Unable to parse .* near line \d+", log.getvalue())
            cause = " ".join(str(error).split())[:200].rstrip(".") + (
                f". {near[0]}" if near else ""
            )
            if not thermo and "thermo" in cause.lower():
                cause += f". If its thermodynamics lie in another file, give {argument('thermo')}"
            raise InputError(f"not a readable Chemkin mechanism: {cause}.") from error
        return converted.read_text(encoding="utf-8")
