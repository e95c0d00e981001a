"""`burnfront grain`: how a section or a whole grain burns."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from burnfront.cli.options import AsJson, ReportFile, check_outputs, quantity
from burnfront.cli.terminal import show_result
from burnfront.errors import InputError, located, unknown

app = typer.Typer(help="Burn back a grain of any shape.", no_args_is_help=True)

_ROWS_SHOWN = 11


@app.command()
def burnback(
    file: Annotated[
        Path, typer.Argument(help="A grain file (TOML), a DXF drawing or an STL mesh.")
    ],
    outer_radius: Annotated[str | None, typer.Option(help="Of the case, e.g. 45mm.")] = None,
    length: Annotated[str | None, typer.Option(help="Makes a section a whole grain.")] = None,
    inhibited: Annotated[str | None, typer.Option(help="neither, forward, aft or both.")] = None,
    unit: Annotated[str | None, typer.Option(help="Of a drawing's or mesh's coordinates.")] = None,
    depth: Annotated[
        list[str] | None, typer.Option(help="A depth to give, e.g. 5mm; repeat it for more.")
    ] = None,
    metric: Annotated[str, typer.Option(help="Neutrality: relative or published.")] = "relative",
    export: Annotated[
        list[Path] | None,
        typer.Option(help="Write the curves (.csv) or the shape (.dxf, .svg, .stl, .toml)."),
    ] = None,
    report: ReportFile = None,
    as_json: AsJson = False,
) -> None:
    """Burning surface against depth, with web, slivers, loading and neutrality."""
    from burnfront.grain import burn_back, formats, read_grain
    from burnfront.grain.digest import curves, figures, write_curves

    given = {"outer_radius": outer_radius, "length": length, "inhibited": inhibited, "unit": unit}
    subject: Any = read_grain(file, {key: text for key, text in given.items() if text is not None})
    shapes = [path for path in export or () if path.suffix.lower() != ".csv"]
    check_outputs([*(export or ()), report], [file, *getattr(subject, "shape", subject).sources])
    for path in shapes:
        with located(path):
            if path.suffix.lower() not in formats.EXPORTS:
                raise unknown("format", path.suffix, (".csv", *formats.EXPORTS))
            formats.check_export(path, subject)
    depths = [quantity("--depth", text, "m") for text in depth] if depth else None
    if depths and min(depths) < 0:
        raise InputError("--depth: a depth cannot be below zero.")
    with nullcontext() if file.suffix.lower() == ".stl" else located(file):  # a mesh names itself
        burn = burn_back(subject, depths)
    result = figures(burn, metric) | curves(burn)
    for path in export or ():
        if path in shapes:
            formats.export(path, subject)
        else:
            write_curves(path, burn)
    if report:
        from burnfront.report.grain import burnback_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Burn-back of {file.name}", burnback_blocks(burn, metric))
    shown = burn if depth else burn.at([burn.burnout * i / 10 for i in range(_ROWS_SHOWN)])
    show_result(result, _text(shown, metric), as_json)


def _text(burn: Any, metric: str) -> str:
    from burnfront.grain.digest import curve_table, figure_rows

    header, rows = curve_table(burn)
    lines = [f"{name:<24}{value}" for name, value in figure_rows(burn, metric)]
    table = [
        "  ".join(f"{cell:>{len(h)}}" for cell, h in zip(row, header, strict=True)) for row in rows
    ]
    return "\n".join([*lines, "", "  ".join(header), *table])


@app.command()
def shapes(as_json: AsJson = False) -> None:
    """List the shapes, and what a grain file gives for each."""
    from dataclasses import asdict

    from burnfront.grain import SHAPES, Grain

    lines, result = [], {}
    for name, shape in sorted(SHAPES.items()):
        result[name] = [asdict(variable) for variable in shape.variables()]
        lines.append(f"{name}: {(shape.__doc__ or '').splitlines()[0]}")
        lines += [f"  {v.name:<16}{v.description}" for v in shape.variables()[1:]]
        lines += [f"  drawn, with {', '.join(shape.geometry_keys)}"] * bool(shape.geometry_keys)
    lines.append("Every shape has an outer_radius, and a whole grain also has:")
    lines += [f"  {v.name:<16}{v.description}" for v in Grain.variables()]
    lines.append(f"  {'inhibited':<16}ends that cannot burn: neither, forward, aft or both")
    show_result({"shapes": result}, "\n".join(lines), as_json)
