"""`burnfront surrogate`: train, check and export learned chemistry."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from burnfront.cli.chemistry import HoldOption, Prefix
from burnfront.cli.mechanism import MechanismName, Phase, ThermoFile
from burnfront.cli.options import AsJson, Force, Output, ReportFile, Seed
from burnfront.cli.ranges import bounds
from burnfront.cli.reading import DataPaths, Reading, reads_fields
from burnfront.cli.terminal import show, show_result
from burnfront.store.outputs import claim

app = typer.Typer(help="Networks that stand in for chemistry, one a regime.", no_args_is_help=True)

Model = Annotated[Path, typer.Argument(help="A model from `surrogate train`.")]


def _count(text: str) -> Any:
    return typer.Option(metavar="N", help=text, show_default=False)


@app.command()
@reads_fields
def train(
    data: DataPaths,
    mechanism: MechanismName,
    output: Output,
    reading: Reading,
    regimes: Annotated[
        Path | None,
        typer.Option(metavar="MODEL", help="From `regimes fit`; by default six are fitted."),
    ] = None,
    target: Annotated[
        Literal["rates", "step"],
        typer.Option(help="Production rates, as in the paper, or the step that a solver needs."),
    ] = "step",
    dt: Annotated[
        str, typer.Option(help="The range of the solver's steps, or one step.")
    ] = "0.5ns..20ns",
    hold: HoldOption = "volume",
    steps: Annotated[
        int | None, _count("Training steps for each regime; by default 20,000.")
    ] = None,
    examples: Annotated[int | None, _count("States to label; by default up to 2,000,000.")] = None,
    width: Annotated[int | None, _count("Of the three hidden layers; by default 64 or 96.")] = None,
    baseline: Annotated[
        bool, typer.Option(help="Also train one global network, for `check` to compare with.")
    ] = True,
    seed: Seed = 0,
    phase: Phase = None,
    thermo: ThermoFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Train a network for each regime, on the data widened and labelled by exact chemistry."""
    from burnfront import surrogate
    from burnfront.chemistry import Mechanism
    from burnfront.regimes import RegimeMap, fit_regimes

    inputs = [*reading.files(data), mechanism, thermo, regimes]
    claim({"surrogate model": output}, inputs, force=force)
    job = surrogate.Job(target, hold, bounds("--dt", dt, "s"))
    effort = surrogate.Effort(steps, examples, width, baseline, seed)
    gas, runs = Mechanism.load(mechanism, phase, thermo), reading.open(data)
    regime_map = RegimeMap.load(regimes) if regimes else fit_regimes(runs, seed=seed)
    model = surrogate.train(runs, gas, regime_map, job, effort)
    model.save(output)
    show(model, as_json)


@app.command()
@reads_fields
def check(
    model: Model,
    data: DataPaths,
    reading: Reading,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Judge a surrogate on runs that it never saw: errors, trials, speed and a verdict."""
    from burnfront import surrogate

    claim({"surrogate report": report}, [model, *reading.files(data)], force=force)
    found = surrogate.check(surrogate.Surrogate.load(model), reading.open(data))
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
