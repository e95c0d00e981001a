"""Mechanism files, read by Cantera: its own YAML, or Chemkin through its converter."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cantera
import yaml

from burnfront.errors import InputError
from burnfront.store import PathLike

MAX_FILE_BYTES = 32 * 2**20
MAX_NESTING = 32


def read_phase(name: PathLike, phase: str | None, thermo: PathLike | None) -> Any:
    """A `cantera.Solution` from a path, or from the name of a file that ships with Cantera."""
    file = _find(name, Path())
    if file is None:
        raise InputError("no such mechanism file, here or among Cantera's (such as h2o2.yaml).")
    if file.suffix.lower() not in (".yaml", ".yml"):
        return phase_from_text(_from_chemkin(file, Path(thermo) if thermo else None))
    if thermo:
        raise InputError("a thermo file goes only with a Chemkin mechanism; leave it out.")
    _screen(_read(file), file.parent, {file})
    with _cantera_errors():
        return cantera.Solution(str(file), phase or "", transport_model=None)


def phase_from_text(text: str) -> Any:
    """The first phase of a mechanism in Cantera's YAML."""
    _screen(text.encode(), Path(), set())
    with _cantera_errors():
        return cantera.Solution(yaml=text, transport_model=None)


def phase_as_text(gas: Any) -> str:
    """A phase as self-contained YAML, without the date and notes that Cantera would add."""
    writer = cantera.YamlWriter()
    writer.precision = 17
    writer.skip_user_defined = True
    writer.add_solution(gas)
    text: str = writer.to_string()
    return text[text.index("phases:") :]


def _find(name: PathLike, beside: Path) -> Path | None:
    folders = [str(beside), *cantera.get_data_directories()]
    candidates = (Path(folder, Path(name).expanduser()) for folder in folders)
    return next((file.resolve() for file in candidates if file.is_file()), None)


def _read(file: Path) -> bytes:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"it is over {MAX_FILE_BYTES >> 20} MiB, the limit for a mechanism.")
    return file.read_bytes()


def _screen(document: bytes, folder: Path, seen: set[Path]) -> None:
    """Refuse what Cantera must not see, here or in a file that this one draws on."""
    depth = 0
    try:
        for event in yaml.parse(document.decode(errors="replace"), yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise InputError(f"it nests more than {MAX_NESTING} deep, the limit.")
            text = event.value if isinstance(event, yaml.ScalarEvent) else ""
            if text == "extensions":  # Cantera would import and run the modules listed there
                raise InputError("it lists `extensions`, which run code; remove that section.")
            if source := re.fullmatch(r"(.{1,250})/[^/\n]+", text):
                included = _find(source[1], folder)
                if included and included not in seen:
                    seen.add(included)
                    _screen(_read(included), included.parent, seen)
    except yaml.YAMLError as error:
        raise InputError(f"not valid YAML: {error}") from error


@contextmanager
def _cantera_errors() -> Iterator[None]:
    try:
        yield
    except cantera.CanteraError as error:
        lines = [line for line in str(error).splitlines() if not re.match(r"[*|>]|\s*\^|$", line)]
        raise InputError(f"Cantera cannot read it: {' '.join(lines[1:4])}") from error


def _from_chemkin(file: Path, thermo: Path | None) -> str:
    from cantera import ck2yaml  # slow to import, and seldom needed

    _read(file)
    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        converted = Path(folder, "mechanism.yaml")
        try:
            ck2yaml.convert(
                file, thermo and Path(thermo), out_name=converted, quiet=True, permissive=True
            )
        except ck2yaml.InputError as error:
            cause = " ".join(str(error).split())[:200]
            advice = "" if thermo else " If its thermodynamics lie in another file, give --thermo."
            raise InputError(f"not a readable Chemkin mechanism: {cause}.{advice}") from error
        return converted.read_text(encoding="utf-8")
