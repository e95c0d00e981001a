"""The design commands that put a trained model to work."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli.options import AsJson, ReportFile, Seed, check_outputs
from burnfront.cli.terminal import show_result
from burnfront.errors import located

ModelFile = Annotated[Path, typer.Argument(help="A model from `design train`.")]
TableFile = Annotated[Path, typer.Argument(help="Designs, as CSV, a spreadsheet or Parquet.")]
LengthUnit = Annotated[str | None, typer.Option(help="Unit of lengths that name none, e.g. mm.")]
OptionalOutput = Annotated[
    Path | None, typer.Option("--output", "-o", help="Where to write the result.")
]
_ROWS_SHOWN = 40


def predict(
    model: ModelFile,
    table: TableFile,
    output: OptionalOutput = None,
    length_unit: LengthUnit = None,
    as_json: AsJson = False,
) -> None:
    """Class designs without burning them back. Impossible or out-of-range ones are unknown."""
    from burnfront import design
    from burnfront.design.learning.answers import answers
    from burnfront.tables import write_table

    check_outputs([output], [model, table])
    trained = design.DesignModel.load(model)
    frame, designs = design.read_queries(table, trained.space, length_unit)
    calls, curves, result = answers(trained, designs)
    calls.index = curves.index = frame.index
    if output:
        write_table(output, frame.assign(**calls, **curves))
    shown = calls.head(_ROWS_SHOWN).reset_index(names="row")
    lines = [shown.to_string(index=False, na_rep="", float_format="{:.4g}".format)]
    if len(calls) > len(shown):
        lines.append(f"… and {len(calls) - len(shown):,} more; -o writes all.")
    if trained.demands:
        counts = [f"{(calls['prediction'] == n).sum():,} {n}" for n in trained.class_names.values()]
        lines.append(f"{', '.join(counts)} ({trained.demands}).")
    if trained.curve and not output:
        lines.append("-o and --json give the whole curves.")
    show_result(result, "\n".join(lines), as_json)


def redesign(
    model: ModelFile,
    grain: Annotated[Path, typer.Argument(help="The grain file to start from.")],
    fix: Annotated[
        list[str] | None, typer.Option(help="Variables to keep, e.g. outer_radius,web.")
    ] = None,
    max_sliver: Annotated[
        str | None,
        typer.Option(help="E.g. 25%; 100% lifts the limit. Default: 15%, or the start's if more."),
    ] = None,
    output: OptionalOutput = None,
    seed: Seed = 0,
    report: ReportFile = None,
    as_json: AsJson = False,
) -> None:
    """Change a grain as little as possible, so that it meets a model's requirements."""
    from burnfront import design
    from burnfront.design.stored.family import family_of, values_of
    from burnfront.design.stored.quantities import parse_value
    from burnfront.grain import read_grain, write_grain

    check_outputs([output, report], [model, grain])
    trained = design.DesignModel.load(model)
    start = read_grain(grain)
    family = family_of(start)
    names = ",".join(fix or ()).lower().replace(",", " ").split()
    with located("--max-sliver"):
        slivers = None if max_sliver is None else parse_value(max_sliver, "share")
    found = design.redesign(trained, start, names, slivers, seed)
    if output:
        write_grain(output, found.grain)
    if report:
        from burnfront.report.design import redesign_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Redesign of {grain.name}", redesign_blocks(trained, start, found))
    before, after = values_of(start), values_of(found.grain)
    lines = [
        f"{v.name:<16}{v.show(before[v.name]):>12}"
        + (f"  →  {v.show(after[v.name])}" if after[v.name] != before[v.name] else "")
        for v in family.variables
        if not before[v.name] == after[v.name] == v.default
    ]
    lines.append(
        f"Burn-back of the {'grain' if family.is_whole else 'section'} confirms "
        f"{trained.demands}: σ = {found.neutrality:.4f}, with "
        f"{found.sliver_fraction:.1%} slivers (limit {found.sliver_limit:.1%}). "
        f"Margin {found.margin:.3f}{'' if found.margin > 0 else ': the model is wrong here'}."
    )
    result = (
        asdict(found) | {"grain": {"shape": family.name, **after}} | asdict(trained.requirement)
    )
    show_result(result, "\n".join(lines), as_json)
