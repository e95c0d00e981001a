"""`burnfront plugin`: burnfront's chemistry inside the user's own solver."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from burnfront.cli.mechanism import MechanismName, Phase, ThermoFile
from burnfront.cli.options import AsJson, Force, Output
from burnfront.cli.terminal import show
from burnfront.store import claim

if TYPE_CHECKING:
    from burnfront.surrogate import Surrogate

app = typer.Typer(help="Fast chemistry inside OpenFOAM and PeleC.", no_args_is_help=True)

SurrogateFile = Annotated[
    Path | None,
    typer.Option(metavar="MODEL", help="Use this model's networks where its guard allows."),
]


def _load(model: Path | None) -> "Surrogate | None":
    if not model:
        return None
    from burnfront.surrogate import Surrogate

    return Surrogate.load(model)


@app.command()
def openfoam(
    case: Annotated[Path, typer.Argument(metavar="CASE", help="The case's folder.")],
    enable: Annotated[
        bool, typer.Option("--enable", help="Switch it on in the case, and keep the old files.")
    ] = False,
    surrogate: SurrogateFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Build a chemistry solver from a case's own mechanism, in CASE/burnfront."""
    from burnfront.plugin.openfoam import build_openfoam, generated_files

    claim({"OpenFOAM plug-in": generated_files(case)}, [surrogate], force=force)
    show(build_openfoam(case, enable, _load(surrogate)), as_json)


@app.command()
def pele(
    mechanism: MechanismName,
    output: Output,
    surrogate: SurrogateFile = None,
    phase: Phase = None,
    thermo: ThermoFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a PelePhysics reactor for CPUs into a folder."""
    from burnfront.chemistry import Mechanism
    from burnfront.plugin.pele import generated_files, write_pele

    claim({"PeleC reactor": generated_files(output)}, [mechanism, thermo, surrogate], force=force)
    show(write_pele(Mechanism.load(mechanism, phase, thermo), output, _load(surrogate)), as_json)
