"""The command tree, and the one place where errors become messages."""

import atexit
import gc
import sys
import warnings
from collections.abc import Sequence

import typer

from burnfront.cli import (
    chemistry,
    demo,
    design,
    detonation,
    grain,
    inspect,
    motor,
    regimes,
    serve,
    surrogate,
)
from burnfront.cli.terminal import show_notice, show_task
from burnfront.errors import BurnfrontError
from burnfront.runtime.progress import showing_progress

# Searching Numba's and Pint's objects for garbage on the way out takes a third of a second.
atexit.register(gc.freeze)
# So does searching them as they are imported, every 700 objects.
gc.set_threshold(100_000)

app = typer.Typer(
    help="Learn from combustion data: detonation regimes, chemistry surrogates and grain design.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(inspect.inspect)
app.add_typer(regimes.app, name="regimes")
app.add_typer(surrogate.app, name="surrogate")
app.add_typer(chemistry.app, name="chemistry")
app.add_typer(detonation.app, name="detonation")
app.add_typer(grain.app, name="grain")
app.add_typer(motor.app, name="motor")
app.add_typer(design.app, name="design")
app.command()(demo.demo)
app.command()(serve.serve)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command and exit: 0 on success, 1 on an error, 2 on wrong usage."""
    try:
        with showing_progress(show_task), warnings.catch_warnings():
            warnings.showwarning = show_notice
            app(arguments, prog_name="burnfront")
    except BurnfrontError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except MemoryError:
        message = "out of memory; use a smaller input."
    print("error:", *message.split(), file=sys.stderr)
    raise SystemExit(1)
