"""`burnfront chemistry`: exact chemistry for other programs."""

from typing import Annotated, Literal

import typer

from burnfront.cli.mechanism import OptionalMechanismName, Phase, ThermoFile
from burnfront.cli.options import AsJson, Force, Output
from burnfront.cli.terminal import show_result
from burnfront.errors import InputError
from burnfront.store import claim

app = typer.Typer(help="Exact chemistry, generated for a mechanism.", no_args_is_help=True)

HoldOption = Annotated[
    Literal["volume", "pressure"], typer.Option(help="What a step keeps constant.")
]
Prefix = Annotated[str, typer.Option(help="The start of every name in the C header.")]


@app.command()
def export(
    output: Output,
    file: Annotated[
        str | None, typer.Argument(metavar="MECHANISM", help="Or give it with --mechanism.")
    ] = None,
    mechanism: OptionalMechanismName = None,
    to: Annotated[Literal["c"], typer.Option(help="The language.")] = "c",
    hold: HoldOption = "volume",
    prefix: Prefix = "burnfront",
    phase: Phase = None,
    thermo: ThermoFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write the stiff step, rates, Jacobian and properties as NAME.c and NAME.h."""
    from burnfront.chemistry import Mechanism
    from burnfront.chemistry.export import c_files, export_c

    if (file and mechanism) or not (name := file or mechanism):
        raise InputError("name one mechanism, such as h2o2.yaml.")
    claim({"chemistry export": c_files(output)}, [name, thermo], force=force)
    gas = Mechanism.load(name, phase, thermo)
    files = export_c(gas, output, hold, prefix)
    result = {"format": to, "files": files, "species": gas.species}
    show_result(result, f"Wrote {files[0]} and {files[1]}.", as_json)
