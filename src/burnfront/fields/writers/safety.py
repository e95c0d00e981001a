"""Labels replace only labels: never a file of the user's."""

import re
from collections.abc import Iterable
from pathlib import Path

from burnfront.errors import InputError

MARK = "burnfront_regime_names"
"""Each format holds the regimes' names under this key, by which we know our own files."""
_CSV_HEADER = rb'("(snapshot|time \[s\]|[xyz] \[m\])",)*"regime","distance"\n'
_ENDS = 2**16


def holds_labels(path: Path) -> bool:
    """Whether a file is one that `regimes label` wrote."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(_ENDS)
        file.seek(max(0, path.stat().st_size - _ENDS))
        return MARK.encode() in head + file.read() or bool(re.match(_CSV_HEADER, head))


def check_replaceable(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists() and not holds_labels(path):
            raise InputError(
                f"{path} exists, and is not a file of labels from burnfront; choose another name."
            )
