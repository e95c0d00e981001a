"""`burnfront detonation`: steady waves, and the flow solver."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from burnfront.cli.mechanism import (
    Fuel,
    MechanismName,
    MoleRatios,
    OptionalMechanismName,
    Oxidiser,
    Phase,
    ThermoFile,
)
from burnfront.cli.options import AsJson, Force, Output, ReportFile, option
from burnfront.cli.ranges import Points, sweep
from burnfront.cli.terminal import show
from burnfront.errors import InputError
from burnfront.store import claim

if TYPE_CHECKING:
    from burnfront.chemistry import Mechanism
    from burnfront.detonation import Case
    from burnfront.results import Result
    from burnfront.surrogate import Surrogate

app = typer.Typer(help="CJ states, ZND profiles and simulated detonations.", no_args_is_help=True)


EquivalenceRatio = Annotated[
    float | None, typer.Option("--equivalence-ratio", "--phi", help="With --fuel; by default 1.")
]
_PRESSURE = option("1atm", "Of the fresh gas.")
_TEMPERATURE = option("300K", "Of the fresh gas.")
_OVERDRIVE = option("F", "Drive the wave at the CJ speed times the square root of this.")


_RANGES = {"pressure": "Pa", "temperature": "K", "equivalence_ratio": "", "overdrive": ""}
Ratios = Annotated[
    str | None, option("0.5..2", "With --fuel; by default 1.", "--equivalence-ratio", "--phi")
]
TableFile = Annotated[
    Path | None, option("FILE.csv", "Write the table, or the profile.", "--output", "-o")
]


@app.command()
def cj(
    mechanism: MechanismName = "h2o2.yaml",
    mixture: MoleRatios = None,
    fuel: Fuel = None,
    oxidiser: Oxidiser = None,
    equivalence_ratio: Ratios = None,
    pressure: Annotated[str, _PRESSURE] = "1atm",
    temperature: Annotated[str, _TEMPERATURE] = "300K",
    points: Points = 7,
    phase: Phase = None,
    thermo: ThermoFile = None,
    output: TableFile = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """The Chapman–Jouguet speed and state, and the state behind the shock.

    Ranges (20kPa..1atm) and lists (1,1.2) give a table of them.
    """
    _steady_wave("cj", **locals())


@app.command()
def znd(
    mechanism: MechanismName = "h2o2.yaml",
    mixture: MoleRatios = None,
    fuel: Fuel = None,
    oxidiser: Oxidiser = None,
    equivalence_ratio: Ratios = None,
    pressure: Annotated[str, _PRESSURE] = "1atm",
    temperature: Annotated[str, _TEMPERATURE] = "300K",
    overdrive: Annotated[str | None, _OVERDRIVE] = None,
    points: Points = 7,
    phase: Phase = None,
    thermo: ThermoFile = None,
    output: TableFile = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """The steady reaction zone behind the shock, with its induction and reaction lengths.

    Ranges (20kPa..1atm) and lists (1,1.2) give a table of them.
    """
    _steady_wave("znd", **locals())


def _steady_wave(
    name: str,
    mechanism: str,
    mixture: str | None,
    fuel: str | None,
    oxidiser: str | None,
    points: int,
    phase: str | None,
    thermo: Path | None,
    output: Path | None,
    report: Path | None,
    force: bool,
    as_json: bool,
    **conditions: str | None,
) -> None:
    from burnfront import detonation
    from burnfront.chemistry import Mechanism

    ranges = {}
    for key, unit in _RANGES.items():
        if (text := conditions.get(key)) is not None:
            ranges[key] = sweep("--" + key.replace("_", "-"), text, unit, points)
    claim({f"{name} table": output, f"{name} report": report}, [mechanism, thermo], force=force)
    gas = Mechanism.load(mechanism, phase, thermo)
    result: Result
    if any(len(values) > 1 for values in ranges.values()):
        over_ranges: Any = detonation.cj_sweep if name == "cj" else detonation.znd_sweep
        result = over_ranges(gas, mixture, fuel=fuel, oxidiser=oxidiser, **ranges)
    else:
        state = {key: values[0] for key, values in ranges.items()}
        drive = state.pop("overdrive", 1.0)
        fresh = detonation.Mixture.of(gas, mixture, fuel=fuel, oxidiser=oxidiser, **state)
        result = (
            detonation.chapman_jouguet(fresh)
            if name == "cj"
            else detonation.znd_profile(fresh, drive)
        )
    if output:
        from burnfront.tables import write_table

        frame = result.to_pandas()
        units = {key: unit.replace("^", "") for key, unit in frame.attrs["units"].items() if unit}
        write_table(output, frame.rename(columns={key: f"{key} ({units[key]})" for key in units}))
    if report:
        from burnfront.report.page import view_blocks, write_report

        view = result.view()
        write_report(report, view.title, view_blocks(view))
    show(result, as_json)


@app.command()
def run(
    case: Annotated[
        str,
        typer.Argument(help="planar, resolved, cellular, injector, stratified, rotating, or TOML."),
    ],
    output: Output,
    chemistry: Annotated[
        Path | None, option("MODEL", "A step surrogate, in place of exact chemistry.")
    ] = None,
    mechanism: OptionalMechanismName = None,
    mixture: MoleRatios = None,
    fuel: Fuel = None,
    oxidiser: Oxidiser = None,
    equivalence_ratio: EquivalenceRatio = None,
    pressure: Annotated[str | None, _PRESSURE] = None,
    temperature: Annotated[str | None, _TEMPERATURE] = None,
    overdrive: Annotated[float | None, _OVERDRIVE] = None,
    length: Annotated[str | None, option("20mm", "Or '80 induction lengths'.")] = None,
    height: Annotated[str | None, option("6mm", "Or '25 induction lengths'.")] = None,
    resolution: Annotated[float | None, option("N", "Cells to an induction length.")] = None,
    cell_size: Annotated[str | None, option("50um", "In place of --resolution.")] = None,
    duration: Annotated[str | None, option("10us", "How long the run lasts.")] = None,
    travel: Annotated[str | None, option("50mm", "Or how far a steady wave would go.")] = None,
    steps: Annotated[int | None, option("N", "Or how many steps it takes.")] = None,
    laps: Annotated[float | None, option("N", "Or how often a wave rounds an annulus.")] = None,
    back_pressure: Annotated[str | None, option("1atm", "At an annulus's outlet.")] = None,
    snapshots: Annotated[int | None, option("N", "How many to write, with the first.")] = None,
    start: Annotated[Path | None, option("DATA", "Start from a snapshot, in its box.")] = None,
    snapshot: Annotated[int | None, option("N", "Which one: 0 is the first, -1 the last.")] = None,
    seed: Annotated[int | None, option("N", "Of the front's wrinkles and the strata.")] = None,
    phase: Phase = None,
    thermo: ThermoFile = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Begin again, where a run would resume.")
    ] = False,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Simulate a detonation, and write its snapshots to netCDF.

    Options change the case. To resume an interrupted run, repeat its command.
    """
    given = dict(locals())
    from burnfront.detonation import Case, load_case, simulate
    from burnfront.detonation.case_files import BUILT_IN
    from burnfront.detonation.checkpoint import claim_run

    settings = load_case(case, **{key: given[key] for key in given.keys() & Case.model_fields})
    source = settings.start if isinstance(settings.start, Path) else None
    inputs = [settings.mechanism, settings.thermo, source, chemistry]
    if case not in BUILT_IN:
        inputs.append(case)
    claim_run(output, inputs, force, report)
    gas, model, name = _surrogate(chemistry, settings) if chemistry else (None, None, None)
    result = simulate(settings, gas, model, output, chemistry_name=name, restart=restart)
    if report:
        from burnfront.report.detonation import run_blocks
        from burnfront.report.page import write_report

        write_report(report, result.view().title, run_blocks(result))
    show(result, as_json, audit=model and model.audit)
    if model and not as_json:
        print(f"\n{model.audit}")


def _surrogate(path: Path, case: "Case") -> "tuple[Mechanism, Surrogate, str]":
    """A model's mechanism, the model, and a name that changes when the model does."""
    from burnfront.chemistry import Mechanism
    from burnfront.runtime.cache import source_digest
    from burnfront.surrogate import Surrogate

    model = Surrogate.load(path)
    if model.target != "step":
        raise InputError(
            f"{path} gives only rates, and the solver needs a step; train with --target step."
        )
    if "mechanism" in case.model_fields_set:
        named = Mechanism.load(case.mechanism, case.phase, case.thermo)
        if named.kinetics != model.mechanism.kinetics:
            raise InputError(
                f"{path} was trained for {model.mechanism.name}, which differs from "
                f"{case.mechanism}; leave the mechanism out, since a model brings its own."
            )
    return model.mechanism, model, f"{path.name} ({source_digest(path)})"
