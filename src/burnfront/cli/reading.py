"""The options of every command that reads CFD data.

@app.command()
@reads_fields
def train(data: DataPaths, reading: Reading) -> None:
    datasets = reading.open(data)
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from burnfront.cli.mechanism import Phase, ThermoFile
from burnfront.cli.options import Sheet, option, option_groups
from burnfront.errors import InputError, located

if TYPE_CHECKING:
    import xarray as xr

    from burnfront.fields import ReadOptions

DataPaths = Annotated[
    list[Path],
    typer.Argument(metavar="DATA...", help="Files, case folders, or patterns such as 'plt*'."),
]


@dataclass(frozen=True)
class Reading:
    """The reading options as typed."""

    fractions: Annotated[
        Literal["mass", "mole"] | None,
        option("mass|mole", "What fields named only by a species hold."),
    ] = None
    unit_system: Annotated[
        Literal["si", "cgs"] | None, option("si|cgs", "The system of fields that declare no unit.")
    ] = None
    unit: Annotated[
        list[str] | None, option("FIELD=UNIT", "One field's unit, such as T=degC. Repeatable.")
    ] = None
    operating_pressure: Annotated[
        str | None,
        option("1atm", "What gauge pressure is measured from, or the pressure if there is none."),
    ] = None
    rename: Annotated[
        list[str] | None, option("OLD=NEW", "Read a field as another: Tmean=T. Repeatable.")
    ] = None
    columns: Annotated[
        str | None,
        option("A,B,@FILE", "Column names of a table with no header; FILE has one a line."),
    ] = None
    coordinates: Annotated[
        Path | None, option("FILE", "A second table with the x, y and z of each row.")
    ] = None
    group: Annotated[
        str | None, option("NAME", "The group of an HDF file, or region of an OpenFOAM case.")
    ] = None
    snapshots: Annotated[
        str | None, option("FROM:TO:STEP", "Keep these snapshots, as in Python: 3, 2:, ::10.")
    ] = None
    sheet: Sheet = None
    mechanism: Annotated[
        str | None,
        option(
            "FILE", "Gives the species' molar masses, in place of their names.", "--mechanism", "-m"
        ),
    ] = None
    phase: Phase = None
    thermo: ThermoFile = None

    def files(self, paths: Iterable[Path]) -> list[Path]:
        """What `open` reads, for `claim`: with patterns and folders of snapshots expanded."""
        from burnfront.fields.finding import members

        lists = [Path(item[1:]) for item in listed(self.columns) if item.startswith("@")]
        others = [Path(one) for one in (self.coordinates, self.mechanism, self.thermo) if one]
        return [*(member for path in paths for member in members(path)), *lists, *others]

    def open(self, paths: Iterable[Path], mechanism: Any = None) -> "list[xr.Dataset]":
        """One data set per run; numbered files that a shell listed make one run.

        A `mechanism` that is loaded already stands for the one that the options name.
        """
        from burnfront.fields import open_runs

        return open_runs(list(paths), self.options(mechanism))

    def options(self, mechanism: Any = None) -> "ReadOptions":
        from burnfront.fields import ReadOptions

        if mechanism is None and self.mechanism:
            from burnfront.chemistry.files import read_phase

            with located(self.mechanism):
                mechanism = read_phase(self.mechanism, self.phase, self.thermo)
        own = ("unit", "phase", "thermo")
        given: dict[str, Any] = {name: one for name, one in vars(self).items() if name not in own}
        given |= {
            "units": pairs("--unit", self.unit),
            "rename": pairs("--rename", self.rename),
            "columns": [name for item in listed(self.columns) for name in _column_names(item)],
            "mechanism": mechanism,
        }
        return ReadOptions(**given)


reads_fields = option_groups


def listed(text: str | None) -> list[str]:
    """The items of a list with commas; an item that holds a comma goes in double quotes."""
    items = re.findall(r'\s*"([^"]*)"|([^,]+)', text or "")
    return [quoted or plain.strip() for quoted, plain in items if quoted or plain.strip()]


def pairs(flag: str, items: Sequence[str] | None) -> dict[str, str]:
    """The values of a repeatable option of the form `A=B`."""
    split = [[side.strip() for side in item.rpartition("=")] for item in items or ()]
    for left, sign, right in split:
        if not (left and right):
            raise InputError(f"{flag} {left}{sign}{right}: write it as two names around '='.")
    return {left: right for left, _, right in split}


def _column_names(item: str) -> list[str]:
    if not item.startswith("@"):
        return [item]
    lines = Path(item[1:]).read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return [line.strip() for line in lines if line.strip()]
