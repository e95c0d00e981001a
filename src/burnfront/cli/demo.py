"""`burnfront demo`: each paper from start to finish, with a report."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli.options import AsJson, Force, Seed
from burnfront.cli.terminal import show_result
from burnfront.errors import InputError, unknown
from burnfront.store import claim

STUDIES = ("grain", "regimes")
"""Each has a module `burnfront.studies.<name>_demo`, whose `demo(folder, seed)` writes its `FILES`
there and returns its main figures and a few lines about them."""


def demo(
    study: Annotated[
        str | None, typer.Argument(help=f"{' or '.join(STUDIES)}; by default, all.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the reports, tables and models.")
    ] = Path("demo"),
    seed: Seed = 0,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Run a paper's whole method, and report its figures beside ours."""
    if study is not None and study not in STUDIES:
        raise unknown("demo", study, STUDIES)
    if output.is_file():
        raise InputError(f"{output} is a file; name a folder to write into.")
    chosen = [study] if study else STUDIES
    demos = {name: import_module(f"burnfront.studies.{name}_demo") for name in chosen}
    files = [output / name for module in demos.values() for name in module.FILES]
    claim({"demo": [output, *files]}, force=force)
    output.mkdir(parents=True, exist_ok=True)
    results, texts = {}, []
    for name, module in demos.items():
        results[name], text = module.demo(output, seed)
        texts.append(text)
    show_result(results, "\n\n".join(texts), as_json)
