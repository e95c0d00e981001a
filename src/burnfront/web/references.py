"""The other files that a file names, which its reader would go on to open."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from burnfront.documents import read_toml
from burnfront.web.hdf_links import linked_from

_MOST_BYTES = 2**25
_XML_INDEXES = (".pvd", ".vtm", ".pvtu", ".pvti", ".pvtr", ".pvts", ".vthb", ".vtpd")


def named_in(file: Path) -> Iterator[Path]:
    """An HDF5 file's links, and each text in an index, a header or a design that names a file."""
    if not file.is_file():
        return
    yield from linked_from(file)
    if file.name.lower().endswith(".dat.h5"):  # Fluent keeps the mesh in a file beside it
        yield from file.parent.glob("*.cas.h5")
    # The reader will say what is wrong with a damaged file.
    with suppress(ValueError, RecursionError, ElementTree.ParseError):
        # Unlike Path.is_file, this takes text that could be no file's name.
        yield from filter(os.path.isfile, (file.parent / text for text in _texts_of(file)))


def _texts_of(file: Path) -> Iterator[str]:
    ending = file.suffix.lower()
    if ending in _XML_INDEXES:
        for element in ElementTree.parse(file).iter():
            yield from element.attrib.values()
    elif ending == ".series" or file.name == "info.json":
        yield from _strings(json.loads(file.read_bytes()))
    elif ending == ".toml":
        yield from _strings(read_toml(file))
    elif ending in (".yaml", ".yml"):  # a mechanism takes sections from others, as FILE/SECTION
        from burnfront.chemistry.yaml_limits import bounded_scalars  # loads Cantera

        sources = (text.rpartition("/")[0] for text in bounded_scalars(_head(file)))
        yield from map(os.path.expanduser, filter(None, sources))
    elif file.name == "Header":  # AMReX lists each level's header, less its ending
        yield from (f"{word}_H" for word in _head(file).split())
    elif file.name == "Cell_H":
        yield from _head(file).split()


def _head(file: Path) -> str:
    with file.open("rb") as opened:
        return opened.read(_MOST_BYTES).decode("utf-8-sig", errors="replace")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
