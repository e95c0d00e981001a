"""The files that an HDF5 or netCDF-4 file draws on, which the HDF5 library opens unasked."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import h5py

from burnfront.errors import InputError


def linked_from(file: Path) -> Iterator[Path]:
    """What its external links, virtual data sets and external storage lead to, if it is HDF5."""
    if not h5py.is_hdf5(file):
        return
    try:
        with h5py.File(file, locking=False) as opened:
            patterns = set(_patterns(opened))
    except (OSError, RuntimeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{file}: damaged, cut short, or still being written.") from error
    # HDF5 tries a name, then its last part, beside the file and in the working folder.
    for folder in {file.parent, Path.cwd()}:
        for pattern in patterns | {Path(each).name for each in patterns}:
            matches = glob.iglob(pattern, root_dir=folder)  # noqa: PTH207  (it may be absolute)
            yield from (folder / match for match in matches if not (folder / match).is_dir())


def _patterns(file: h5py.File) -> Iterator[str]:
    """Through the low-level interface, which opens no link and asks no source for its size."""
    links: list[tuple[bytes, int]] = []
    file.id.links.visit(lambda name, link: links.append((name, link.type)), info=True)
    for name, kind in links:
        if kind == h5py.h5l.TYPE_EXTERNAL:
            yield _literal(file.id.links.get_val(name)[0])
        elif kind != h5py.h5l.TYPE_HARD:
            continue
        elif isinstance(item := h5py.h5o.open(file.id, name), h5py.h5d.DatasetID):
            yield from _sources(item.get_create_plist())
        elif name.endswith(b"/phase"):  # Cantera's older files name a mechanism, for its species
            mechanism = os.fsdecode(file[name].attrs.get("source", ""))
            yield _literal(PureWindowsPath(mechanism).name)


def _sources(storage: h5py.h5p.PropDCID) -> Iterator[str]:
    for index in range(storage.get_external_count()):
        yield _literal(storage.get_external(index)[0])
    if storage.get_layout() == h5py.h5d.VIRTUAL:
        for source in map(storage.get_virtual_filename, range(storage.get_virtual_count())):
            # %b stands for a block's number, and %% for a per cent sign.
            parts = _literal(source).split("%%")
            yield "%".join(part.replace("%b", "[0-9]*") for part in parts)


def _literal(name: str | bytes) -> str:
    return glob.escape(os.fsdecode(name))
