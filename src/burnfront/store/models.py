"""Model files: versioned JSON and arrays in a zip archive, checked as they are read."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
from numpy.typing import NDArray

from burnfront.documents import validated
from burnfront.errors import InputError, check_version, located
from burnfront.store.files import atomic_path
from burnfront.store.outputs import PathLike

Description = TypeVar("Description")

MAX_MODEL_BYTES = 2**31
"""The most that a model file may unpack to."""
_HEADER = "model.json"


class DamagedModelError(InputError):
    """A model file whose content is not what `save` writes."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"damaged ({fault}); restore it from a copy or make it again.")


class Arrays(dict[str, NDArray[Any]]):
    """A model's arrays by name, as they were in the file."""

    def checked(
        self,
        name: str,
        shape: tuple[int | None, ...],
        dtype: Any = float,
        *,
        above: float = -np.inf,
    ) -> NDArray[Any]:
        """An array of this shape and type, finite and `above` a bound. None is any length."""
        if name not in self:
            raise DamagedModelError(f"it has no array {name}")
        array = self[name]
        lengths = zip(shape, array.shape, strict=False)
        if array.ndim != len(shape) or any(wanted not in (None, own) for wanted, own in lengths):
            raise DamagedModelError(f"{name} has the shape {array.shape}")
        if array.dtype.kind != np.dtype(dtype).kind:
            raise DamagedModelError(f"{name} holds {array.dtype}")
        with np.errstate(over="ignore"):
            array = array.astype(dtype, copy=False)
        if not ((above < array) & (array < np.inf)).all():
            raise DamagedModelError(f"{name} is out of range")
        return array

    def under(self, prefix: str) -> Arrays:
        """Those whose names start with `prefix`, without it."""
        names = [name for name in self if name.startswith(prefix)]
        return Arrays({name.removeprefix(prefix): self[name] for name in names})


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
    def read(
        self, path: PathLike, description: type[Description]
    ) -> Iterator[tuple[Description, Arrays]]:
        """A model's description, checked against its type, and its arrays.

        Build the model inside the block, so that an input error there names the file.
        """
        with Path(path).open("rb") as file, located(path):
            kind, version, content, arrays = self._unpack(file)
            if kind != self.kind:
                raise InputError(
                    f"this is a {kind!s:.40} model, where a {self.kind} model is needed."
                )
            check_version(version, self.version)
            try:
                described = validated(description, content)
            except InputError as error:
                raise DamagedModelError(str(error).rstrip(".")) from error
            yield described, arrays

    def _unpack(self, file: BinaryIO) -> tuple[object, object, object, Arrays]:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                    raise InputError(f"it unpacks to over {MAX_MODEL_BYTES >> 30} GiB, the limit.")
                header, arrays = json.loads(archive.read(_HEADER)), Arrays()
                for name in archive.namelist():
                    if name != _HEADER:
                        member = io.BytesIO(archive.read(name))
                        array = np.lib.format.read_array(member, allow_pickle=False)
                        arrays[name.removesuffix(".npy")] = array
            return header["kind"], header["version"], header.get("model"), arrays
        except InputError:
            raise
        except Exception as error:  # only libraries' parsers ran, and they raise many types
            raise InputError(
                f"damaged, or not a burnfront {self.kind} model; restore it from a copy or make "
                "it again."
            ) from error
