"""Mechanism files, read by Cantera: its own YAML, or Chemkin through its converter."""

import codecs
import hashlib
import io
import json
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
from burnfront.chemistry.self_check import check_rates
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
        with _cantera_errors():
            check_rates(kinetics, gas)
    for remark in remarks:
        warnings.warn(remark.message, stacklevel=3)
    return name, kinetics, text


def require_reactions(name: str, kinetics: Kinetics) -> None:
    """Refuse a mechanism that cannot burn. It still serves for equilibrium and properties."""
    if not kinetics.reactions:
        raise InputError(
            f"{name} has no reactions, so nothing would burn. A reduced mechanism often keeps its "
            "rates in a Fortran routine, which cannot be read; use the skeletal one that it came "
            "from."
        )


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
        return _from_chemkin(file, Path(thermo) if thermo else None)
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
    text = _with_lone_efficiencies(text[text.index("phases:") :], gas)
    return text + yaml.safe_dump({"elements": elements})


def _with_lone_efficiencies(text: str, gas: Any) -> str:
    """Where a third body lists one species, Cantera's writer may drop that or the default."""
    head, *entries = re.split(r"(?m)^(?=  - equation:)", text)
    for number, (entry, reaction) in enumerate(zip(entries, gas.reactions(), strict=True)):
        body, lost = reaction.third_body, {}
        if body is None or len(body.efficiencies) != 1:
            continue
        if "efficiencies:" not in entry and set(body.efficiencies.values()) != {1}:
            lost["efficiencies"] = body.efficiencies
        if "default-efficiency:" not in entry and body.name == "M" and body.default_efficiency != 1:
            lost["default-efficiency"] = body.default_efficiency
        entries[number] += "".join(f"    {key}: {json.dumps(lost[key])}\n" for key in lost)
    return head + "".join(entries)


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
        raise InputError(f"Cantera cannot read it: {_cause(str(error))}") from error


def _cause(report: str) -> str:
    """Cantera's report in one line. A place in YAML that we wrote is given by what stands there."""
    shown = [line for line in report.splitlines() if " thrown by " not in line]
    cause = " ".join([line for line in shown if not re.match(r"[*|>]|\s*\^|$", line)][:4])
    ours = rf"(?:Error )?on lines? [\d and]+ of {re.escape(str(_texts_folder()))}\S+ ?"
    if not re.search(ours, cause):
        return cause[:400]
    entry = ""
    places: list[str] = []
    for line in shown:
        if start := re.match(r"[|>] +\d+ [|>] +- (?:equation|name): (.*)", line):
            entry = " ".join(start[1].split())
        if line.startswith(">") and entry not in ("", *places):
            places.append(entry)
    cause = re.sub(ours, "", cause)[:400].rstrip(".: ")
    return f"{cause}, at {' and '.join(places)[:300]}." if places else f"{cause}."


def _from_foam(found: foam.FoamFiles, phase: str | None) -> Any:
    if found.chemkin:
        return read_phase(found.reactions, phase, found.thermo)
    if phase:
        raise InputError("an OpenFOAM mechanism has one phase; leave its name out.")
    with _cantera_errors():
        return foam.read_phase(found)


def _from_chemkin(file: Path, thermo: Path | None) -> Any:
    text, lines = _converted(file, thermo)
    try:
        return phase_from_text(text)
    except InputError as error:
        numbered = r"# Reaction (\d+)"
        cause = re.sub(numbered, lambda mark: f"(line {lines[int(mark[1]) - 1]})", str(error))
        raise InputError(cause) from error


def _converted(file: Path, thermo: Path | None) -> tuple[str, list[int]]:
    """A Chemkin mechanism as YAML, and the line on which each reaction starts."""
    from cantera import ck2yaml  # slow to import, and seldom needed

    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()) as log:
        main = _without_comments(file, Path(folder, "reactions"))
        equations = sum(b"=" in line for line in main.read_bytes().splitlines())
        if equations > MAX_REACTIONS:  # before the converter, which takes a minute over so many
            raise too_large(equations, "reactions", MAX_REACTIONS)
        with located(thermo):
            data = thermo and _without_comments(thermo, Path(folder, "thermo"))
        converted = Path(folder, "mechanism.yaml")
        try:
            parser, _ = ck2yaml.Parser.convert_mech(
                main, data, out_name=str(converted), permissive=True
            )
        except OSError:
            raise
        except Exception as error:  # the converter passes on whatever its parsing raises
            cause = " ".join(str(error).partition("Please check")[0].split())[:300].rstrip(".")
            if near := re.search(r"Unable to parse '(.*)' near line (\d+)", log.getvalue()):
                cause += f", near line {near[2]} of {Path(near[1]).name}"
            if not thermo and "thermo" in cause.lower():
                cause += f". If its thermodynamics lie in another file, give {argument('thermo')}"
            raise InputError(f"not a readable Chemkin mechanism: {cause}.") from error
        reactions: list[Any] = parser.reactions
        lines = [reaction.line_number + 1 for reaction in reactions]
        return converted.read_text(encoding="utf-8"), lines


def _without_comments(file: Path, folder: Path) -> Path:
    """A copy with the same lines: the converter turns some comments into YAML that is not valid."""
    folder.mkdir()
    content = _read(file).removeprefix(codecs.BOM_UTF8)
    (folder / file.name).write_bytes(re.sub(rb"![^\r\n]*", b"!", content))
    return folder / file.name
