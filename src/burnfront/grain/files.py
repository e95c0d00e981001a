"""Grain files: TOML with a `[grain]` table, in which every length carries its unit."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from burnfront.errors import InputError, located, unknown
from burnfront.grain.shape import SHAPES, Shape
from burnfront.store import PathLike, write_text

MAX_TOML_BYTES = 2**24


def read_toml(path: PathLike) -> dict[str, Any]:
    """A user's TOML file, with any fault in it as an `InputError` that names the file."""
    with Path(path).open("rb") as file, located(path):
        content = file.read(MAX_TOML_BYTES + 1)
        if len(content) > MAX_TOML_BYTES:
            raise InputError(f"larger than {MAX_TOML_BYTES >> 20} MiB, the limit.")
        try:
            return tomllib.loads(content.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise InputError("not UTF-8 text; save it as UTF-8.") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}.") from error


def shape_named(name: object) -> type[Shape]:
    """The shape that files call `name`, in any letter case."""
    key = str(name).strip().lower().replace(" ", "_").replace("-", "_")
    if key not in SHAPES:
        raise unknown("shape", str(name), SHAPES)
    return SHAPES[key]


def grain_from_table(table: Mapping[str, Any]) -> Shape:
    """The shape that a `[grain]` table describes."""
    entries = {key.lower(): entry for key, entry in table.items()}
    if "shape" not in entries:
        raise InputError(f"no shape is given; add one of {', '.join(SHAPES)}.")
    shape = shape_named(entries.pop("shape"))
    variables = {variable.name: variable for variable in shape.variables()}
    for key in entries:
        if key not in variables:
            raise unknown(f"{shape.name} variable", key, variables)
    if missing := [k for k, v in variables.items() if k not in entries and v.default is None]:
        raise InputError(f"a {shape.name} also needs {', '.join(missing)}.")
    return shape(**{key: variables[key].parse(entry) for key, entry in entries.items()})


def grain_to_table(grain: Shape) -> dict[str, Any]:
    """The `[grain]` table that describes a shape."""
    entries = {v.name: v.entry(getattr(grain, v.name)) for v in grain.variables()}
    return {"shape": grain.name, **entries}


def read_grain(path: PathLike) -> Shape:
    """The shape in a grain file."""
    table = read_toml(path).get("grain")
    with located(path):
        if not isinstance(table, dict):
            raise InputError("a grain file needs one [grain] table.")
        return grain_from_table(table)


def write_grain(path: PathLike, grain: Shape) -> None:
    """Write a grain file atomically."""
    write_text(path, tomli_w.dumps({"grain": grain_to_table(grain)}))
