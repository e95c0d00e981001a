"""The command tree, and the one place where errors become messages."""

import atexit
import gc
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

import typer

from burnfront.cli.terminal import as_flag, show_notice, show_task
from burnfront.errors import BurnfrontError, naming_arguments
from burnfront.runtime.progress import showing_progress
from burnfront.store import guarding_outputs

# Searching Numba's and Pint's objects for garbage on the way out takes a third of a second.
atexit.register(gc.freeze)
# So does searching them as they are imported, every 700 objects. A command imports up to 300,000.
gc.set_threshold(400_000)

_COMMANDS = ("inspect", "demo", "serve")
_GROUPS = ("regimes", "surrogate", "chemistry", "plugin", "detonation", "grain", "motor", "design")


def command_tree(first_word: str = "") -> typer.Typer:
    """Only the branch that `first_word` names, if it names one: Typer inspects all it is given."""
    app = typer.Typer(
        help="Learn from combustion data: detonation regimes, chemistry surrogates and grain "
        "design.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        callback=lambda: None,  # or a lone command would stand for the whole program
    )
    names = (*_COMMANDS, *_GROUPS)
    for name in [first_word] if first_word in names else names:
        module = import_module(f"burnfront.cli.{name}")
        if name in _GROUPS:
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command and exit: 0 on success, 1 on an error, 2 on wrong usage."""
    if isinstance(sys.stdout, TextIOWrapper):  # Windows' code pages lack σ and ρ
        sys.stdout.reconfigure(errors="replace")
    words = sys.argv[1:] if arguments is None else arguments
    try:
        with (
            showing_progress(show_task),
            naming_arguments(as_flag),
            guarding_outputs(),
            warnings.catch_warnings(),
        ):
            warnings.showwarning = show_notice
            warnings.simplefilter("ignore", DeprecationWarning)  # a user can do nothing about these
            command_tree(*words[:1])(arguments, prog_name="burnfront")
    except BurnfrontError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except MemoryError:
        message = "out of memory; use a smaller input."
    print("error:", *message.split(), file=sys.stderr)
    raise SystemExit(1)
