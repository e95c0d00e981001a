"""Options and checks that commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from burnfront.errors import located
from burnfront.units import parse_quantity

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, in SI units.")]
ReportFile = Annotated[
    Path | None,
    typer.Option(
        "--report",
        metavar="FILE.html",
        help="Write a self-contained HTML report; or, as .pdf or .svg, its figures.",
    ),
]
Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write the result.")]
Force = Annotated[
    bool,
    typer.Option("--force", help="Replace files that are not burnfront's own unedited output."),
]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's sheet to read.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seed of every random choice.")]


def quantity(option: str, text: str, unit: str) -> float:
    """The value in `unit` of an option such as `--pressure 1atm`."""
    with located(option):
        return parse_quantity(text, unit)


def option(metavar: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **more)


def option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show each parameter that is a dataclass to Typer as one option per field.

    They follow the command's own options, which may include some of them.
    """
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        n: p.annotation for n, p in declared.items() if is_dataclass(p.annotation)
    }
    own = {name: p for name, p in declared.items() if name not in groups}

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        for name, group in groups.items():
            arguments[name] = group(
                *(arguments[key] for key in inspect.signature(group).parameters)
            )
        command(**{name: arguments[name] for name in declared})

    shared = [p for group in groups.values() for p in inspect.signature(group).parameters.values()]
    parameters = [*own.values(), *(p for p in shared if p.name not in own)]
    by_keyword = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters]
    run.__signature__ = inspect.Signature(by_keyword)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
