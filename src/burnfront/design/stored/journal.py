"""Designs that have been burnt back already, so that a database is never built twice."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from burnfront.design.stored.curves import CURVE_COLUMNS
from burnfront.design.stored.spec import DatabaseSpec
from burnfront.design.stored.table import DesignTable, design_keys
from burnfront.design.stored.table_files import read_design_table, write_design_table
from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.runtime.progress import task
from burnfront.store import PathLike

SECONDS_BETWEEN_SAVES = 10.0
_PARTS = "part-*.parquet"


def journal_folder(output: PathLike) -> Path:
    """Where the unfinished work for a table is kept."""
    return Path(f"{output}.partial")


def clear_journal(folder: Path) -> None:
    """Remove the parts, and the folder if it holds nothing else."""
    for part in folder.glob(_PARTS):
        part.unlink()
    if folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()


class Journal:
    """Burns back a plan's designs. With a folder, it saves its work there and takes it up again."""

    def __init__(self, spec: DatabaseSpec, folder: Path | None) -> None:
        self._spec, self._folder, self._saved = spec, folder, time.monotonic()
        self._unsaved: list[DesignTable] = []
        self._earlier: DesignTable | None = None
        parts = []
        for path in sorted(folder.glob(_PARTS)) if folder else ():
            with suppress(InputError, OSError):  # a damaged part's designs are burnt back again
                parts.append(read_design_table(path))
        # Another plan's parts are of no use here, but they do no harm.
        if usable := [part for part in parts if self._suits(part)]:
            self._earlier = usable[0].joined(*usable[1:]).distinct

    def burn(self, designs: Floats) -> DesignTable:
        """A table of the designs, in their order."""
        if (earlier := self._earlier) is None:
            return self._burn(designs)
        places = pd.Index(design_keys(earlier.designs)).get_indexer(design_keys(designs))
        done = replace(earlier.rows(places[places >= 0]), requirement=self._spec.requirement)
        return done.merged(self._burn(designs[places < 0]), places >= 0)

    def _burn(self, designs: Floats) -> DesignTable:
        spec, parts = self._spec, []
        try:
            with task("Burning back", len(designs)) as advance:
                for part in DesignTable.evaluate_in_parts(
                    spec.space.family, designs, spec.requirement, spec.curves
                ):
                    parts.append(part)
                    self._unsaved.append(part)
                    if time.monotonic() - self._saved > SECONDS_BETWEEN_SAVES:
                        self._save()
                    advance(len(part))
        except BaseException:
            self._save()
            raise
        return parts[0].joined(*parts[1:])

    def _suits(self, part: DesignTable) -> bool:
        spec, has_curves = self._spec, CURVE_COLUMNS[0] in part.frame
        ours = (spec.space.family, spec.requirement.measure, spec.curves)
        return (part.family, part.requirement.measure, has_curves) == ours

    def _save(self) -> None:
        if self._folder and self._unsaved:
            path = self._folder / _PARTS.replace("*", str(time.time_ns()))
            write_design_table(path, self._unsaved[0].joined(*self._unsaved[1:]))
        self._unsaved, self._saved = [], time.monotonic()
