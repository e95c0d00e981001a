"""`burnfront demo`: each paper from start to finish, with a report."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli.options import AsJson, Seed
from burnfront.cli.terminal import show_result
from burnfront.errors import InputError, unknown

STUDIES = ("grain", "regimes")
"""Each has a module `burnfront.studies.<name>_demo`, whose `demo(folder, seed)` writes its files
there and returns its main figures and a few lines about them."""


def demo(
    study: Annotated[
        str | None, typer.Argument(help=f"{' or '.join(STUDIES)}; by default, all.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the reports, tables and models.")
    ] = Path("demo"),
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Run a paper's whole method, and report its figures beside ours."""
    if study is not None and study not in STUDIES:
        raise unknown("demo", study, STUDIES)
    if output.is_file():
        raise InputError(f"{output} is a file; name a folder to write into.")
    output.mkdir(parents=True, exist_ok=True)
    results, texts = {}, []
    for name in [study] if study else STUDIES:
        results[name], text = import_module(f"burnfront.studies.{name}_demo").demo(output, seed)
        texts.append(text)
    show_result(results, "\n\n".join(texts), as_json)
