"""`burnfront design optimize`: from a brief to designs."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli.options import AsJson, Force, ReportFile, Seed, Sheet
from burnfront.cli.terminal import show, show_notice
from burnfront.errors import InputError, SolverError, located
from burnfront.store import claim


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
    sheet: Sheet = None,
    seed: Seed = 0,
    report: ReportFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Search shapes and dimensions for grains or motors that meet a target and limits."""
    from burnfront import design
    from burnfront.design.library import library_path, stored_files
    from burnfront.design.search.brief_file import named_files
    from burnfront.design.search.output import earlier_files

    for folder in (output, keep):
        if folder and folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file; name a folder.")
    # A library that this search is to start has nothing to read yet.
    sources = stored_files(path for path in stored or () if path != keep or path.exists())
    brief = design.read_brief(spec)
    earlier = earlier_files(output) if output else []
    library = [library_path(keep, each, brief.measure) for each in brief.families] if keep else []
    claim(
        {"designed motor": [output, *earlier], "design report": report},
        [*named_files(spec), *sources],
        force=force,
    )
    for path in dict.fromkeys(library):
        claim({}, updates={"design table": path})
    brief = brief if effort is None else replace(brief, effort=effort)
    learnt = [design.read_stored(source, sheet) for source in sources]
    with located(spec):
        found = design.optimize(brief, learnt, keep=keep is not None, seed=seed)
    files, kept = [], []
    if output:
        files = design.write_designs(output, found)
        if stale := [path for path in earlier if path not in files]:
            show_notice(f"{', '.join(map(str, stale))}: from an earlier search, not this one.")
    if keep:
        kept = design.keep_tables(keep, found.tables)
    if report:
        from burnfront.report.design_search import search_blocks
        from burnfront.report.page import write_report

        write_report(report, f"Designs for {spec.name}", search_blocks(found))
    show(found, as_json, files=files, kept=kept)
    if not found.designs:
        raise SolverError(found.verdict[0].lower() + found.verdict[1:])
