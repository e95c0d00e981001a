"""The design commands that put a trained model to work."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli.options import AsJson, ReportFile, Seed, check_outputs
from burnfront.cli.terminal import show_result
from burnfront.errors import InputError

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
    """Class designs without burning them back. Those outside the model's ranges are unknown."""
    import pandas as pd

    from burnfront import design
    from burnfront.design.model import CLASS_NAMES, classes_of
    from burnfront.tables import write_table

    check_outputs([output], [model, table])
    trained = design.DesignModel.load(model)
    frame, designs = design.read_queries(table, trained.space, length_unit)
    margins = trained.margin_of(designs)
    classes = classes_of(margins)
    calls = pd.DataFrame({"margin": margins, "prediction": classes}, index=frame.index)
    calls["prediction"] = calls["prediction"].map(CLASS_NAMES)
    if output:
        write_table(output, frame.assign(**calls))
    counts = {name: int((classes == number).sum()) for number, name in CLASS_NAMES.items()}
    shown = calls.head(_ROWS_SHOWN).reset_index(names="row")
    lines = [
        shown.to_string(index=False, na_rep="", float_format="{:.3f}".format),
        *(
            [f"… and {len(calls) - len(shown):,} more; -o writes all."]
            if len(calls) > len(shown)
            else []
        ),
        ", ".join(f"{count:,} {name}" for name, count in counts.items())
        + f" ({trained.requirement}).",
    ]
    result = {name.replace(" ", "_"): count for name, count in counts.items()}
    show_result(result | {"classes": classes, "margins": margins}, "\n".join(lines), as_json)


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
    """Change a grain as little as possible, so that it burns neutrally."""
    from burnfront import design
    from burnfront.grain import Grain, read_grain, write_grain

    check_outputs([output, report], [model, grain])
    trained, given = design.DesignModel.load(model), read_grain(grain)
    start = given.shape if isinstance(given, Grain) else given
    names = ",".join(fix or ()).lower().replace(",", " ").split()
    found = design.redesign(trained, start, names, _share(max_sliver), seed)
    if output:
        write_grain(
            output, replace(given, shape=found.grain) if isinstance(given, Grain) else found.grain
        )
    if report:
        from burnfront.report.design import redesign_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Redesign of {grain.name}", redesign_blocks(trained, start, found))
    before, after = start.values(), found.grain.values()
    lines = [
        f"{v.name:<16}{v.show(before[v.name]):>12}"
        + (f"  →  {v.show(after[v.name])}" if after[v.name] != before[v.name] else "")
        for v in start.variables()
    ]
    lines.append(
        f"Burn-back of the section: σ = {found.neutrality:.4f} ({trained.requirement}), with "
        f"{found.sliver_fraction:.1%} slivers (limit {found.sliver_limit:.1%}). "
        f"Margin {found.margin:.3f}."
    )
    result = asdict(found) | {"grain": {"shape": start.name, **after}} | asdict(trained.requirement)
    show_result(result, "\n".join(lines), as_json)


def _share(text: str | None) -> float | None:
    if text is None:
        return None
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError as error:
        raise InputError(
            f"--max-sliver: {text!r} is no share; write it like 25% or 0.25."
        ) from error
