"""Documents of keys and values that users write: reading TOML, and the checks that all share."""

import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from burnfront.errors import InputError, located, unknown
from burnfront.store import PathLike

if TYPE_CHECKING:
    from pydantic import ValidationError

MAX_TOML_BYTES = 2**24


def read_toml(path: PathLike) -> dict[str, Any]:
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


def first_fault(error: "ValidationError") -> str:
    """What Pydantic found wrong, as one line: the key, with list items counted from 1, and why."""
    fault = error.errors()[0]
    place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    cause = fault.get("ctx", {}).get("error") or f"{fault['msg'].lower()}."
    return f"{place}: {cause}" if place else str(cause)
