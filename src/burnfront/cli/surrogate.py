"""`burnfront surrogate`: train, check and export learned chemistry."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from burnfront.cli.chemistry import Prefix
from burnfront.cli.detonation import Oxidiser
from burnfront.cli.mechanism import MechanismName, Phase, ThermoFile
from burnfront.cli.options import AsJson, Force, Output, ReportFile, Seed
from burnfront.cli.ranges import bounds
from burnfront.cli.reading import Reading, reads_fields
from burnfront.cli.terminal import show, show_result
from burnfront.errors import InputError
from burnfront.store.outputs import claim

app = typer.Typer(help="Networks that stand in for chemistry, one a regime.", no_args_is_help=True)

Model = Annotated[Path, typer.Argument(help="A model from `surrogate train`.")]
Data = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[DATA...]", help="Files, case folders, or patterns such as 'plt*'."),
]


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


@app.command()
@reads_fields
def train(
    mechanism: MechanismName,
    output: Output,
    reading: Reading,
    data: Data = None,
    purpose: Annotated[
        Literal["flame", "detonation"] | None,
        _option("flame|detonation", "With no data: make states of this kind.", "--for"),
    ] = None,
    fuel: Annotated[str | None, _option("RATIOS", "With --for: a species, or mole ratios.")] = None,
    oxidiser: Oxidiser = None,
    phi: Annotated[str | None, _option("0.6..1.4", "With --for: equivalence ratios.")] = None,
    temperature: Annotated[str | None, _option("300K", "With --for: of the unburnt gas.")] = None,
    pressure: Annotated[str | None, _option("1atm", "With --for: of the unburnt gas.")] = None,
    regimes: Annotated[
        Path | None,
        typer.Option(metavar="MODEL", help="From `regimes fit`; by default six are fitted."),
    ] = None,
    target: Annotated[
        Literal["rates", "step"],
        typer.Option(help="Production rates, as in the paper, or the step that a solver needs."),
    ] = "step",
    dt: Annotated[
        str | None, _option("RANGE", "The solver's steps, as 1ns..20ns; by default the data's.")
    ] = None,
    hold: Annotated[
        Literal["volume", "pressure"] | None,
        _option("volume|pressure", "What a step keeps constant; by default as in the data."),
    ] = None,
    steps: Annotated[
        int | None, _option("N", "Training steps for each regime; by default 20,000 or 30,000.")
    ] = None,
    examples: Annotated[
        int | None, _option("N", "States to label; by default up to 1,000,000.")
    ] = None,
    width: Annotated[
        int | None, _option("N", "Of the three hidden layers; by default 20 to 64.")
    ] = None,
    baseline: Annotated[
        bool | None,
        typer.Option(help="Also train one global network to compare with; by default, with data."),
    ] = None,
    seed: Seed = 0,
    phase: Phase = None,
    thermo: ThermoFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Train a network for each regime, on your data or on flames or waves made for it."""
    from burnfront import surrogate
    from burnfront.chemistry import Mechanism
    from burnfront.regimes import RegimeMap

    ranges = {"phi": (phi, ""), "temperature": (temperature, "K"), "pressure": (pressure, "Pa")}
    given = {name: bounds(f"--{name}", text, unit) for name, (text, unit) in ranges.items() if text}
    if data and (purpose or fuel or oxidiser or given):
        raise InputError("give either data, or --for with its fuel and ranges.")
    if not data and not (purpose and fuel):
        raise InputError("give data to train on, or --for flame or --for detonation, with --fuel.")
    inputs = [*reading.files(data or ()), mechanism, thermo, regimes]
    claim({"surrogate model": output}, inputs, force=force)
    job = surrogate.Job(target, hold, bounds("--dt", dt, "s") if dt else None)
    effort = surrogate.Effort(steps, examples, width, baseline, seed)
    gas = Mechanism.load(mechanism, phase, thermo)
    source: Any = data and reading.open(data, gas)
    if purpose and fuel:
        source = surrogate.Conditions(purpose, fuel, oxidiser=oxidiser or "air", **given)
    model = surrogate.train(source, gas, RegimeMap.load(regimes) if regimes else "fit", job, effort)
    model.save(output)
    show(model, as_json)


@app.command()
@reads_fields
def check(
    model: Model,
    reading: Reading,
    data: Data = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Judge a surrogate on states that it never saw: errors, trials, speed and a verdict."""
    from burnfront import surrogate

    claim({"surrogate report": report}, [model, *reading.files(data or ())], force=force)
    loaded = surrogate.Surrogate.load(model)
    found = surrogate.check(loaded, reading.open(data, loaded.mechanism) if data else None)
    if report:
        from burnfront.report.page import write_report
        from burnfront.report.surrogate import check_blocks

        write_report(report, f"Surrogate {model.name}", check_blocks(found))
    show(found, as_json)


@app.command()
def export(
    model: Model,
    to: Annotated[Literal["c", "onnx"], typer.Option(help="NAME.c with NAME.h, or NAME.onnx.")],
    output: Output,
    prefix: Prefix = "burnfront",
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a surrogate for another solver."""
    from burnfront.chemistry.export import c_files
    from burnfront.surrogate import Surrogate, export_c, export_onnx

    files = c_files(output) if to == "c" else (output,)
    claim({"surrogate export": files}, [model], force=force)
    surrogate = Surrogate.load(model)
    if to == "c":
        export_c(surrogate, output, prefix)
    else:
        export_onnx(surrogate, output)
    result = {"format": to, "files": files, "species": surrogate.species}
    show_result(result, f"Wrote {' and '.join(map(str, files))}.", as_json)
