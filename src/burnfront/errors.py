"""Errors that a user can act on, and notices about results that deserve a second look."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from numbers import Real


class BurnfrontError(Exception):
    """A failure whose message says what went wrong, where, and how to fix it."""


class InputError(BurnfrontError, ValueError):
    """A file, option or argument that cannot be used."""


class SolverError(BurnfrontError, RuntimeError):
    """A computation on valid input that did not reach an answer."""


class BurnfrontWarning(UserWarning):
    """A notice about a result; the command prints it as one line."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put `where` (a file, a row, an option) in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


Naming = Callable[[str, object, str], str]
"""Words an argument, given its name in Python, a value or None, and its flag."""


def _in_python(name: str, value: object, flag: str) -> str:
    return name if value is None else f"{name}={value!r}"


_naming: ContextVar[Naming] = ContextVar("argument_naming", default=_in_python)


@contextmanager
def naming_arguments(naming: Naming) -> Iterator[None]:
    """Have the block's messages name arguments as its user knows them: flags, or controls."""
    token = _naming.set(naming)
    try:
        yield
    finally:
        _naming.reset(token)


def argument(name: str, value: object = None, *, flag: str = "") -> str:
    """How a message names an argument: `sheet='Run 2'`, `--sheet 'Run 2'`, or the page's control.

    Give the `flag` where it is not the name with dashes.
    """
    return _naming.get()(name, value, flag or "--" + name.replace("_", "-"))


def check_version(version: object, newest: int) -> None:
    """Refuse a file whose format is past `newest`, the last that this release reads."""
    if isinstance(version, bool) or not isinstance(version, Real) or version % 1 != 0:
        raise InputError(f"its version ({version!r:.40}) must be a whole number, such as {newest}.")
    if not version <= newest:
        raise InputError(
            f"written by a newer burnfront: its format is {version!s:.40}, and this burnfront "
            f"reads up to {newest}; upgrade it."
        )


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the likely intent or the choices."""
    choices = list(known)
    if close := get_close_matches(name, choices, n=1, cutoff=0.75):
        return InputError(f"unknown {kind} {name!r}; did you mean {close[0]!r}?")
    if not choices:
        return InputError(f"unknown {kind} {name!r}; there are none to choose from.")
    listed = ", ".join(choices[:30]) + (", …" if len(choices) > 30 else "")
    return InputError(f"unknown {kind} {name!r}; choose from {listed}.")
