"""Single files of an OpenFOAM case: text or binary, gzipped, or one rank's block of a collated one.

Lists of cells are read here, and only as far as they go, so nothing in a patch can get in the way.
"""

import gzip
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import InputError, argument
from burnfront.runtime.extras import require

_HEAD = 4096
_GAP = rb"(?:\s|//[^\n]*|/\*.*?\*/)*+"
_HEADER = re.compile(_GAP + rb"FoamFile" + _GAP + rb'\{(?:"[^"]*"|[^}"])*+\}', re.DOTALL)
_LIST_START = re.compile(_GAP + rb"(\d*)" + _GAP + rb"([({]?)", re.DOTALL)
_CODE = rb"#\{.*?#\}"
_TOKEN = re.compile(rb"//[^\n]*|/\*.*?\*/|" + _CODE + rb'|"[^"]*"|[{}]|[$\w.:]+', re.DOTALL)
_VALUE = re.compile(_GAP + rb"(?:uniform\s*([^;]*);|nonuniform\s*(?:List<\w+>)?)", re.DOTALL)
_LAST_BRACKET = re.compile(rb"\)\s*\)")


@dataclass(frozen=True)
class FoamFile:
    path: Path
    """Without any `.gz`."""
    block: int | None = None
    """Which block, if the file is collated."""

    def __str__(self) -> str:
        return str(self.path)

    def found(self) -> Path | None:
        return next((file for file in (self.path, Path(f"{self.path}.gz")) if file.is_file()), None)

    def search(self, pattern: str, limit: int = _HEAD) -> list[str]:
        """Matches in the first `limit` bytes (−1 for all), which saves parsing all of it."""
        return re.findall(pattern, b"".join(self._content(limit)).decode("latin-1"))

    def entries(self) -> dict[Any, Any]:
        """The keywords and values of a small file, by foamlib; a bare list is under None."""
        content = re.sub(_CODE, b'""', b"".join(self._content(-1)), flags=re.DOTALL)
        try:
            parsed = require("foamlib", extra="openfoam").FoamFile.loads(content)
        except (ValueError, RecursionError) as error:
            raise self._damaged(str(error).strip().partition("\n")[0][:120]) from error
        return parsed if isinstance(parsed, dict) else {None: parsed}

    def cell_values(self, width: int) -> NDArray[Any]:
        """A field's values, `(cells, width)`; or `(width,)` if it is uniform."""
        header, body = self._content(-1)
        keyword = b"value" if b"::" in header else b"internalField"
        values, depth, at = None, 0, 0
        while token := _TOKEN.search(body, at):
            at, depth = token.end(), depth + {b"{": 1, b"}": -1}.get(token[0], 0)
            if token[0] == b"boundaryField" and values is not None:
                break
            if token[0] == keyword and not depth:
                values, at = self._value(header, body, at, width)
        if values is None:
            raise self._damaged(f"it has no {keyword.decode()}")
        return values

    def numbers(self, kind: str, width: int = 1) -> NDArray[Any]:
        """The one list of `label` or `scalar` that the file holds, `(rows, width)`."""
        return self._list(*self._content(-1), 0, kind, width)[0]

    def faces(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Where each face starts among the corners, with the end of the last; and the corners."""
        header, body = self._content(-1)
        if b"faceCompactList" in header:
            starts, at = self._list(header, body, 0, "label", 1)
            return starts[:, 0], self._list(header, body, at, "label", 1)[0][:, 0]
        opening = _LIST_START.match(body)
        if not opening or not (end := _LAST_BRACKET.search(body)):
            raise self._damaged("its list of faces does not end")
        marked = self._parsed(body[opening.end() : end.start()].replace(b"(", b" -1 "), int)
        marks = np.flatnonzero(marked < 0)
        return np.cumsum([0, *marked[marks - 1]]), np.delete(marked, [marks - 1, marks])

    def _value(self, header: bytes, body: bytes, at: int, width: int) -> tuple[NDArray[Any], int]:
        value = _VALUE.match(body, at)
        if value and value[1] is None:
            return self._list(header, body, value.end(), "scalar", width)
        if re.match(rb"\s*(uniform\s*)?[^;]*[$#]", body[at : at + 200].partition(b";")[0]):
            raise InputError(
                f"{self} has a macro for its cells' values. Expand it with `foamDictionary "
                f"-expand`, or leave that time out with {argument('snapshots')}."
            )
        if not value or len(numbers := self._parsed(value[1], float)) != width:
            raise self._damaged("its cells' values are neither uniform nor a list")
        return numbers, value.end()

    def _list(
        self, header: bytes, body: bytes, at: int, kind: str, width: int
    ) -> tuple[NDArray[Any], int]:
        """The list that starts at or after a place, and the place after it."""
        opening = _LIST_START.match(body, at)
        assert opening
        count, at, dtype = opening[1], opening.end(), int if kind == "label" else float
        if count == b"0":
            return np.empty((0, width), dtype), at + len(opening[2])
        if opening[2] == b"(" and count and re.search(rb"format\s+binary", header):
            stored = _binary_type(header, kind)
            end = at + int(count) * width * stored.itemsize
            if body[end : end + 1] != b")":
                raise self._damaged("a list is not as long as it says")
            values = np.frombuffer(body, stored, int(count) * width, at)
            return values.astype(dtype).reshape(-1, width), end + 1
        closing = rb"\}" if opening[2] == b"{" else rb"\)" if width == 1 else _LAST_BRACKET.pattern
        if not opening[2] or not (last := re.compile(closing).search(body, at)):
            raise self._damaged("a list of numbers does not end")
        values = self._parsed(body[at : last.start()], dtype)
        if opening[2] == b"{" and count and len(values) == width:
            return np.broadcast_to(values, (int(count), width)), last.end()
        if len(values) != int(count or len(values) // width) * width:
            raise self._damaged("a list is not as long as it says")
        return values.reshape(-1, width), last.end()

    def _parsed(self, text: bytes, dtype: type) -> NDArray[Any]:
        if b"/" in text:
            text = re.sub(rb"//[^\n]*|/\*.*?\*/", b" ", text, flags=re.DOTALL)
        try:
            return np.fromstring(
                text.translate(bytes.maketrans(b"()", b"  ")).strip(), dtype, sep=" "
            )
        except ValueError as error:
            raise self._damaged("a list holds something other than numbers") from error

    def _content(self, limit: int) -> tuple[bytes, bytes]:
        """The header, and what follows it."""
        if (file := self.found()) is None:
            raise InputError(f"{self} is missing.")
        try:
            with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
                if self.block is None:
                    return _split(stream.read(limit))
                return self._block(stream, limit)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise self._damaged(str(error)) from error

    def _block(self, stream: Any, limit: int) -> tuple[bytes, bytes]:
        """Each block is its length and its bytes in brackets. Only the first need have a header."""
        outer, rest = _split(stream.read(_HEAD))
        if b"decomposedBlockData" not in outer:  # the master writes files that all ranks share
            return outer, rest + stream.read(limit)
        at, first = len(outer), b""
        for number in range((self.block or 0) + 1):
            stream.seek(at)
            opening = _LIST_START.match(head := stream.read(_HEAD))
            if not opening or not opening[1] or opening[2] != b"(":
                raise self._damaged(f"block {number} is missing")
            start, size = at + opening.end(), int(opening[1])
            first, at = first or _split(head[opening.end() :])[0], start + size + 1
        stream.seek(start)
        header, body = _split(stream.read(size if limit < 0 else min(size, limit)))
        shared = re.sub(rb"\bnote\s.*", b"", first)  # which counts the first block's cells
        return header or shared, body

    def _damaged(self, cause: str) -> InputError:
        return InputError(f"{self} is cut short or damaged: {cause}.")


def _split(content: bytes) -> tuple[bytes, bytes]:
    end = header.end() if (header := _HEADER.match(content)) else 0
    return content[:end], content[end:]


def _binary_type(header: bytes, kind: str) -> np.dtype[Any]:
    """By the header's `arch`, such as "LSB;label=32;scalar=64", which is also the default."""
    stated = re.search(rf"{kind}=(32|64)".encode(), header)
    bits = int(stated[1]) if stated else {"label": 32, "scalar": 64}[kind]
    order = ">" if b"MSB" in header else "<"
    return np.dtype(f"{order}{'i' if kind == 'label' else 'f'}{bits // 8}")
