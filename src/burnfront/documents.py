"""Documents of keys and values that users write: reading TOML, and the checks that all share."""

import os
import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from burnfront.errors import InputError, located, unknown

if TYPE_CHECKING:
    from pydantic import TypeAdapter, ValidationError

Document = TypeVar("Document")

MAX_TOML_BYTES = 2**24


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A user's TOML file, with any fault in it as an `InputError` that names the file."""
    with Path(path).open("rb") as file, located(path):
        content = file.read(MAX_TOML_BYTES + 1)
        if len(content) > MAX_TOML_BYTES:
            raise InputError(f"larger than {MAX_TOML_BYTES >> 20} MiB, the limit for a TOML file.")
        try:
            return tomllib.loads(content.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise InputError("not UTF-8 text; save it as TOML, in UTF-8.") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}.") from error


def table_entries(table: object, kind: str = "key") -> dict[str, Any]:
    """A table with its keys in lower case. Messages call a key a `kind`."""
    if not isinstance(table, Mapping):
        raise InputError(f"must be a table of {kind}s and values, not {table!r:.40}.")
    entries = {str(key).lower(): entry for key, entry in table.items()}
    if len(entries) < len(table):
        raise InputError(f"a {kind} is given twice, in different letter case.")
    return entries


def known_entries(table: object, kind: str, known: Collection[str]) -> dict[str, Any]:
    """A table with its keys in lower case, all of them among `known`."""
    entries = table_entries(table, kind)
    for key in entries:
        if key not in known:
            raise unknown(kind, key, known)
    return entries


def validated(kind: type[Document], document: object, **context: Any) -> Document:
    """A document as a dataclass, `TypedDict` or Pydantic model, or an error that names its fault.

    `context` reaches the type's own validators.
    """
    from pydantic import ValidationError  # a tenth of a second, which only its users pay

    try:
        return _adapter(kind).validate_python(document, context=context)  # type: ignore[arg-type]
    except ValidationError as error:
        raise InputError(first_fault(error)) from error


@cache
def _adapter(kind: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def first_fault(error: "ValidationError") -> str:
    """What Pydantic found wrong, as one line: the key, with list items counted from 1, and why."""
    fault = error.errors()[0]
    place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    cause = fault.get("ctx", {}).get("error") or f"{fault['msg'].lower()}."
    return f"{place}: {cause}" if place else str(cause)
