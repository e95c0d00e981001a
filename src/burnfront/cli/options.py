"""Options and checks that commands share."""

from pathlib import Path
from typing import Annotated

import typer

from burnfront.errors import located
from burnfront.units import parse_quantity

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, in SI units.")]
ReportFile = Annotated[
    Path | None,
    typer.Option(
        "--report",
        metavar="FILE.html",
        help="Write a self-contained HTML report; or, as .pdf or .svg, its figures.",
    ),
]
Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write the result.")]
Force = Annotated[
    bool,
    typer.Option("--force", help="Replace files that are not burnfront's own unedited output."),
]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's sheet to read.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seed of every random choice.")]


def quantity(option: str, text: str, unit: str) -> float:
    """The value in `unit` of an option such as `--pressure 1atm`."""
    with located(option):
        return parse_quantity(text, unit)
