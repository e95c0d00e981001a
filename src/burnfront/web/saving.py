"""Writing a motor over its own file, with the user's comments and spellings kept."""

import re
import tomllib
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import tomlkit

from burnfront.errors import InputError
from burnfront.motor import Motor, motor_from_table, motor_to_table, write_motor
from burnfront.store import write_text

# A comment starts at the first # that is outside a string.
_COMMENT = re.compile(r"""(?m)^(?:[^#"'\n]|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')*(#.*)$""")


def save_motor(file: Path, motor: Motor) -> None:
    """A comment whose place has gone moves to the top of the file."""
    if file.suffix.lower() != ".toml" or not file.is_file():
        write_motor(file, motor)
        return
    old = file.read_text(encoding="utf-8-sig", errors="replace")
    text = tomlkit.dumps(_table(motor, file.parent))
    with suppress(InputError, tomllib.TOMLDecodeError):  # then it is no motor, and is replaced
        edited = _edited(old, motor, file.parent)
        if _table(_motor_in(edited, file.parent), file.parent) == _table(motor, file.parent):
            text = edited
    kept = _COMMENT.findall(text)
    lost = [f"{comment}\n" for comment in _COMMENT.findall(old) if comment not in kept]
    write_text(file, "".join(lost) + text)


def _motor_in(text: str, folder: Path) -> Motor:
    return motor_from_table(tomllib.loads(text), folder)


def _table(motor: Motor, folder: Path) -> dict[str, Any]:
    """Equal grains in a row become one table, with a `count`, as people write them."""
    table = motor_to_table(motor, folder)
    runs = [(grain, len(list(run))) for grain, run in groupby(table["grain"])]
    table["grain"] = [grain | {"count": count} if count > 1 else grain for grain, count in runs]
    return table


def _edited(text: str, motor: Motor, folder: Path) -> str:
    before, document = _table(_motor_in(text, folder), folder), tomlkit.parse(text)
    _apply(document, before, _table(motor, folder))
    return tomlkit.dumps(document)


def _apply(written: Any, before: dict[str, Any], after: dict[str, Any]) -> None:
    """Make in a file's table just those changes that turn `before` into `after`."""
    spellings = {key.lower().replace("diameter", "radius"): key for key in written}
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        spelt = spellings.get(key.replace("diameter", "radius"), key)
        tables = [_tables(each) for each in (written.get(spelt), old, new)]
        if tables[0] and len({len(each) for each in tables}) == 1:
            for each in zip(*tables, strict=True):
                _apply(*each)
            continue
        if new is None or spelt.lower() != key:
            written.pop(spelt, None)
            spelt = key
        if new is not None:
            written[spelt] = new


def _tables(entry: object) -> list[Any]:
    """A table, or a list of them, as a list; anything else as none."""
    entries = entry if isinstance(entry, list) else [entry]
    return entries if all(isinstance(each, dict) for each in entries) else []
