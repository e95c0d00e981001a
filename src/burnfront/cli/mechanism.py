"""The options with which every command names a mechanism, and a mixture of its species."""

from pathlib import Path
from typing import Annotated

import typer

_MECHANISM = typer.Option(
    "--mechanism",
    "-m",
    metavar="FILE",
    help="A Cantera, Chemkin or OpenFOAM file, an OpenFOAM case, or a file that ships with "
    "Cantera, such as gri30.yaml.",
)
MechanismName = Annotated[str, _MECHANISM]
OptionalMechanismName = Annotated[str | None, _MECHANISM]
Phase = Annotated[
    str | None, typer.Option("--phase", help="The phase in a YAML mechanism; by default its first.")
]
ThermoFile = Annotated[
    Path | None,
    typer.Option(
        "--thermo", metavar="FILE", help="A Chemkin or OpenFOAM mechanism's thermodynamic data."
    ),
]
MoleRatios = Annotated[
    str | None, typer.Option(metavar="RATIOS", help='Mole ratios, as in "H2:2,O2:1,N2:3.76".')
]
Fuel = Annotated[
    str | None,
    typer.Option(metavar="RATIOS", help="In place of --mixture: a species, or mole ratios."),
]
Oxidiser = Annotated[
    str | None,
    typer.Option("--oxidiser", "--oxidizer", metavar="RATIOS", help="With --fuel; by default air."),
]
