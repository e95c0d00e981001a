"""`burnfront serve`: the workbench in a browser."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from burnfront.cli.options import AsJson
from burnfront.cli.terminal import show_result


def serve(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="By default 8642; 0 for any free one."),
    ] = None,
    browser: Annotated[
        bool | None, typer.Option(help="Open the page; by default, when run from a terminal.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Open the workbench, for the files under this folder. Ctrl+C stops it."""
    import webbrowser

    from burnfront.web import server

    folder = Path.cwd()

    def listening(address: str, single_use: str) -> None:
        text = f"The workbench for {folder} is at {address}\nPress Ctrl+C to stop it."
        show_result({"url": address, "folder": folder}, text, as_json)
        sys.stdout.flush()
        if browser or (browser is None and sys.stdout.isatty()):
            webbrowser.open(single_use)

    with contextlib.suppress(KeyboardInterrupt):
        server.serve(folder, port, listening)
