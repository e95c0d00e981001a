"""`burnfront design optimize`: from a brief to designs."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from burnfront.cli.options import AsJson, ReportFile, Seed, check_outputs
from burnfront.cli.terminal import show_notice, show_result
from burnfront.errors import InputError, SolverError, located

if TYPE_CHECKING:
    from burnfront.design import Optimization


def optimize(
    spec: Annotated[Path, typer.Argument(help="A TOML file: the target, the case and the limits.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write each design as a file here."),
    ] = None,
    stored: Annotated[
        list[Path] | None,
        typer.Option(help="Start from a table, a model of curves, or a folder of them."),
    ] = None,
    keep: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add every design tried to the tables here."),
    ] = None,
    effort: Annotated[float | None, typer.Option(help="Scales the search; default 1.")] = None,
    seed: Seed = 0,
    report: ReportFile = None,
    as_json: AsJson = False,
) -> None:
    """Search shapes and dimensions for grains that meet a target and limits."""
    from burnfront import design
    from burnfront.design.library import stored_files
    from burnfront.design.optimizer.brief_file import named_files
    from burnfront.design.optimizer.output import design_paths, stale_files

    for folder in (output, keep):
        if folder and folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file; name a folder.")
    # A library that this search is to start has nothing to read yet.
    sources = stored_files(path for path in stored or () if path != keep or path.exists())
    brief = design.read_brief(spec)
    inputs = [*named_files(spec), *sources]
    check_outputs([report], inputs)
    brief = brief if effort is None else replace(brief, effort=effort)
    learnt = [design.read_stored(source) for source in sources]
    with located(spec):
        found = design.optimize(brief, learnt, keep=keep is not None, seed=seed)
    files, kept = [], []
    if output:
        check_outputs([*design_paths(output, found), report], inputs)
        files = design.write_designs(output, found)
        if stale := stale_files(output, found):
            show_notice(f"{', '.join(map(str, stale))}: from an earlier search, not this one.")
    if keep:
        kept = design.keep_tables(keep, found.tables)
    if report:
        from burnfront.report.design_search import search_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Designs for {spec.name}", search_blocks(found))
    show_result(found.summary() | {"files": files, "kept": kept}, _text(found, output), as_json)
    if not found.designs:
        raise SolverError(found.verdict[0].lower() + found.verdict[1:])


def _text(found: "Optimization", output: Path | None) -> str:
    from burnfront.design.optimizer import digest
    from burnfront.design.optimizer.output import main_designs
    from burnfront.motor import CAUTION

    brief, designs, lines = found.brief, main_designs(found), []
    for name, each in designs.items():
        lines.append(f"{name}  {digest.dimensions(each)}")
        notes = [f"misses {demand}" for demand in each.broken]
        notes += [digest.sensitivity_line(brief, each)] if each.sensitivity else []
        lines += [f"    {note}" for note in (*notes, *(alert.message() for alert in each.alerts))]
    fronts = [digest.trade_rows(brief, *pair) for pair in found.trade_offs.items()]
    for rows in (digest.figure_rows(brief, designs), *fronts):
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in ([], *rows)]
    lines += ["", *[found.verdict] * bool(found.designs)]
    lines.append(f"All were burnt back as shown; the search took {found.burn_backs:,} burn-backs.")
    if not output:
        lines.append("-o DIR writes them as files.")
    elif brief.motor:
        lines.append(f"Wrote motor files into {output}.")
    else:
        lines.append(f"Wrote grain files into {output}; give a motor to get motor files.")
    return "\n".join([*lines, *[CAUTION] * bool(brief.motor)])
