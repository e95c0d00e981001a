"""The `burnfront` command. Commands import the library when they run, so `--help` is quick."""

from burnfront.cli.app import main

__all__ = ["main"]
