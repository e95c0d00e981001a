"""Files that burnfront writes: atomic replacement, and models as versioned JSON plus arrays."""

import errno
import io
import json
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import InputError, check_version

PathLike = str | os.PathLike[str]

MAX_MODEL_BYTES = 2**31
"""The most that a model file may unpack to."""
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_HEADER = "model.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """A temporary path that replaces `path` only once the block has ended without error."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not a plain file; name a file to write.")
    target.parent.mkdir(parents=True, exist_ok=True)
    # The suffix stays last, since many writers choose their format by it.
    partial = target.with_name(f".{target.stem}.{secrets.token_hex(4)}{target.suffix}")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(target)
    except OSError as error:
        if error.errno and (error.errno in _NO_ROOM or str(error.filename) == str(partial)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8")


@dataclass(frozen=True)
class ModelFormat:
    """One kind of model file: a zip archive of `model.json` and one `.npy` file per array."""

    kind: str
    version: int

    def save(
        self, path: PathLike, description: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
    ) -> None:
        """Write a model atomically. The same model always gives the same bytes."""
        header = {"kind": self.kind, "version": self.version, "model": description}
        with atomic_path(path) as partial, zipfile.ZipFile(partial, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, indent=1))
            for name, array in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                    np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)

    @contextmanager
    def open(self, path: PathLike) -> Iterator[tuple[dict[str, Any], dict[str, NDArray[Any]]]]:
        """A model's description and arrays.

        Build the model inside the block: a missing key or a failed check there is reported as
        a damaged file.
        """
        file = Path(path).open("rb")  # noqa: SIM115  (a missing file is not a damaged one)
        try:
            with file, zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                    raise InputError(f"it unpacks to over {MAX_MODEL_BYTES >> 30} GiB, the limit.")
                header = json.loads(archive.read(_HEADER))
                self._check(header["kind"], header["version"])
                arrays = {
                    name.removesuffix(".npy"): np.load(
                        io.BytesIO(archive.read(name)), allow_pickle=False
                    )
                    for name in archive.namelist()
                    if name != _HEADER
                }
            yield header["model"], arrays
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        except _DAMAGE as error:
            raise InputError(
                f"{path}: damaged, or not a burnfront {self.kind} model; restore it from a copy "
                "or make it again."
            ) from error

    def _check(self, kind: str, version: int) -> None:
        if kind != self.kind:
            raise InputError(f"this is a {kind} model, where a {self.kind} model is needed.")
        check_version(version, self.version)
