"""`burnfront grain`: how a section or a whole grain burns."""

from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from burnfront.cli.options import AsJson, Force, ReportFile, option
from burnfront.cli.terminal import show, show_result
from burnfront.errors import located

app = typer.Typer(help="Burn back a grain of any shape.", no_args_is_help=True)


@app.command()
def burnback(
    file: Annotated[
        Path, typer.Argument(help="A grain file (TOML), a DXF drawing or an STL mesh.")
    ],
    outer_radius: Annotated[str | None, typer.Option(help="Of the case, e.g. 45mm.")] = None,
    outer_diameter: Annotated[str | None, typer.Option(help="In place of the radius.")] = None,
    length: Annotated[str | None, typer.Option(help="Makes a section a whole grain.")] = None,
    inhibited: Annotated[str | None, typer.Option(help="neither, forward, aft or both.")] = None,
    unit: Annotated[str | None, typer.Option(help="Of a drawing's or mesh's coordinates.")] = None,
    axis: Annotated[str | None, typer.Option(help="A mesh's axis that is the motor's.")] = None,
    holds: Annotated[str | None, typer.Option(help="Of a mesh: port or propellant.")] = None,
    origin: Annotated[
        str | None, option("X,Y,Z", "A mesh's point at the middle of the forward end.")
    ] = None,
    depth: Annotated[
        list[str] | None, typer.Option(help="A depth to give, e.g. 5mm; repeat it for more.")
    ] = None,
    metric: Annotated[str, typer.Option(help="Neutrality: relative or published.")] = "relative",
    export: Annotated[
        list[Path] | None,
        typer.Option(help="Write the curves (.csv) or the shape (.dxf, .svg, .stl, .toml)."),
    ] = None,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Burning surface against depth, with web, slivers, loading and neutrality."""
    from burnfront.grain import burn_back, formats, read_grain
    from burnfront.store import claim

    given = {"outer_radius": outer_radius, "outer_diameter": outer_diameter, "length": length}
    given |= {"inhibited": inhibited, "unit": unit, "axis": axis, "holds": holds, "origin": origin}
    subject: Any = read_grain(file, {key: text for key, text in given.items() if text is not None})
    inputs = [file, *getattr(subject, "shape", subject).sources]
    claim({"burn-back export": export, "burn-back report": report}, inputs, force=force)
    for path in export or ():
        with located(path):
            formats.check_export(path, subject)
    with nullcontext() if file.suffix.lower() == ".stl" else located(file):  # a mesh names itself
        burn = replace(burn_back(subject, ()), measure=metric)
    burn = burn.at(depth or None)
    burn.neutrality()  # an unknown measure is refused before anything is written
    for path in export or ():
        formats.export(path, burn)
    if report:
        from burnfront.report.grain import burnback_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Burn-back of {file.name}", burnback_blocks(burn))
    show(burn, as_json)


@app.command()
def shapes(as_json: AsJson = False) -> None:
    """List the shapes, and what a grain file gives for each."""
    from burnfront.grain import SHAPES, Grain

    lines, result = [], {}
    for name, shape in sorted(SHAPES.items()):
        result[name] = [asdict(variable) for variable in shape.variables()]
        lines.append(f"{name}: {(shape.__doc__ or '').splitlines()[0]}")
        lines += [f"  {v.name:<16}{v.description}" for v in shape.variables()[1:]]
        if shape.geometry_keys:
            lines.append(f"  drawn, with {', '.join(shape.geometry_keys)}")
    lines.append("Every shape has an outer_radius, and a whole grain also has:")
    lines += [f"  {v.name:<16}{v.description}" for v in Grain.variables()]
    lines.append(f"  {'inhibited':<16}ends that cannot burn: neither, forward, aft or both")
    show_result({"shapes": result}, "\n".join(lines), as_json)
