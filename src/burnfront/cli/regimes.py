"""`burnfront regimes`: find combustion regimes, and label data with them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnfront.cli.options import AsJson, Force, Output, ReportFile, Seed, quantity
from burnfront.cli.reading import DataPaths, Reading, listed, option, reads_fields
from burnfront.cli.terminal import show
from burnfront.errors import InputError
from burnfront.store import claim

if TYPE_CHECKING:
    from burnfront.fields.raster import Plane

app = typer.Typer(help="Find combustion regimes in CFD data.", no_args_is_help=True)


Model = Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `regimes fit`.")]
Names = Annotated[list[str] | None, option("N=NAME", "Call regime N this. Repeatable.", "--name")]
Scheduler = Annotated[str | None, option("ADDRESS", "Run on this Dask scheduler's workers.")]
Slice = Annotated[str | None, option("z=2mm", "Where to cut 3-D data in the report.", "--slice")]


@app.command()
@reads_fields
def fit(
    data: DataPaths,
    output: Output,
    reading: Reading,
    test: Annotated[list[Path] | None, option("DATA", "Data to judge on. Repeatable.")] = None,
    clusters: Annotated[str, option("N|auto", "The number of regimes.")] = "6",
    features: Annotated[
        list[str] | None, option("A,B,...", "Fields or derived features; by default, by fuel.")
    ] = None,
    scaling: Annotated[
        str, option("NAME", "minmax, standard, max, level, pareto, none.")
    ] = "minmax",
    jacobian: Annotated[
        str | None, option("MECHANISM", "Scale distances by this mechanism's Jacobian.")
    ] = None,
    fuel: Annotated[str | None, option("RATIOS", "The fuel stream, for derived features.")] = None,
    oxidiser: Annotated[
        str | None, option("RATIOS", "The oxidiser stream.", "--oxidiser", "--oxidizer")
    ] = None,
    front_share: Annotated[
        float, option("X", "The weight of a thin front that gets no regime.")
    ] = 0.05,
    names: Names = None,
    seed: Seed = 0,
    max_iterations: Annotated[int, option("N", "The most passes over all cells.")] = 100,
    tolerance: Annotated[float, option("X", "Centroid shift to stop at, relative.")] = 1e-6,
    memory: Annotated[str, option("SIZE", "Keep cells in memory up to this size.")] = "",
    scheduler: Scheduler = None,
    report: ReportFile = None,
    drop: Annotated[int, option("N", "Features to drop in the report's second fit.", min=0)] = 2,
    plane: Slice = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Cluster the cells into regimes, and measure what separates them."""
    from burnfront.regimes import FitSettings, analyse_regimes
    from burnfront.runtime.cluster import use_scheduler

    inputs = [*reading.files([*data, *(test or ())]), jacobian]
    claim({"regimes model": output, "regimes report": report}, inputs, force=force)
    if clusters != "auto" and not clusters.isdecimal():
        raise InputError(f"--clusters {clusters}: give a whole number, or auto.")
    settings = FitSettings(
        clusters="auto" if clusters == "auto" else int(clusters),
        features=[name for text in features or () for name in listed(text)],
        seed=seed,
        scaling=scaling,
        jacobian=_mechanism(jacobian, reading),
        max_iterations=max_iterations,
        tolerance=tolerance,
        memory=memory or FitSettings.memory,
        mechanism=_mechanism(reading.mechanism, reading),
        fuel=fuel,
        oxidiser=oxidiser,
        front_share=front_share,
    )
    chosen, cut = _names(names), _plane(plane)
    training, held_out = (reading.open(own, settings.mechanism) for own in (data, test or ()))
    with use_scheduler(scheduler):
        analysis = analyse_regimes(training, held_out, settings, chosen)
        analysis.regimes.save(output)
        if report:
            from burnfront.report.page import write_report
            from burnfront.report.regimes import regime_blocks

            write_report(report, "Combustion regimes", regime_blocks(analysis, drop, cut))
    show(analysis, as_json)


@app.command()
@reads_fields
def label(
    model: Model,
    data: DataPaths,
    output: Annotated[
        Path,
        option("OUT", ".nc, .csv, .parquet, .pvd, .vtu, or an OpenFOAM folder.", "--output", "-o"),
    ],
    reading: Reading,
    scheduler: Scheduler = None,
    report: ReportFile = None,
    plane: Slice = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write each cell's regime, and its distance from that regime's centroid."""
    from burnfront.regimes import RegimeMap, label_runs
    from burnfront.regimes.labelling import label_writers
    from burnfront.runtime.cluster import use_scheduler

    regimes, cut, gas = RegimeMap.load(model), _plane(plane), _mechanism(reading.mechanism, reading)
    runs = [regimes.with_features(run, gas) for run in reading.open(data, gas)]
    files = label_writers(runs, output)[1]
    claim(
        {"regime labels": files, "regimes report": report},
        [model, *reading.files(data)],
        force=force,
    )
    with use_scheduler(scheduler):
        sizes, files = label_runs(regimes, runs, output)
        if report:
            from burnfront.report.page import write_report
            from burnfront.report.regimes import label_blocks

            write_report(report, "Combustion regimes", label_blocks(regimes, runs, sizes, cut))
    show(sizes, as_json, files=files)
    if not as_json:
        print(f"\nWrote {files[-1]}" + (f" and {len(files) - 1} more." if files[1:] else "."))


@app.command()
def rename(model: Model, names: Names = None, as_json: AsJson = False) -> None:
    """Change the names of regimes in a model; with no --name, list them."""
    from burnfront.regimes import RegimeMap

    regimes = RegimeMap.load(model).renamed(_names(names))
    if names:
        claim({}, updates={"regimes model": model})
        regimes.save(model)
    show(regimes, as_json)


def _mechanism(name: str | None, reading: Reading) -> Any:
    if name is None:
        return None
    from burnfront.chemistry import Mechanism

    return Mechanism.load(name, reading.phase, reading.thermo)


def _names(items: Sequence[str] | None) -> dict[int, str]:
    names = {}
    for item in items or ():
        number, sign, name = item.partition("=")
        if not (sign and number.strip().isdecimal()):
            raise InputError("--name takes a regime's number and its name, as in --name 2=front.")
        names[int(number)] = name.strip()
    return names


def _plane(text: str | None) -> "Plane | None":
    from burnfront.fields.raster import Plane

    if text is None:
        return None
    axis, _, position = text.partition("=")
    if axis not in ("x", "y", "z"):
        raise InputError(f"--slice {text}: give an axis, or an axis and a place, as in z=2mm.")
    return Plane(axis, quantity("--slice", position, "m") if position else None)
