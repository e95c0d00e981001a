"""A whole motor: its firing, its files, and a static fire beside it."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import NonNegativeInt

from burnfront import motor as ballistics
from burnfront.documents import read_toml
from burnfront.errors import InputError
from burnfront.grain import GrainBurnBack, Section
from burnfront.motor.formats import export as exporting
from burnfront.units import System
from burnfront.web import forms, outlines, starters
from burnfront.web.bench import Bench
from burnfront.web.documents import Document, firsts, motor_document, motor_of
from burnfront.web.outcomes import Binary, download
from burnfront.web.thinning import extremes

if TYPE_CHECKING:
    from burnfront.motor.stand.static_fire import StaticFire

__all__ = ["catalogue", "compare", "export", "fit", "read", "save", "simulate"]

_MOST_POINTS = 2000


def catalogue(bench: Bench) -> dict[str, Any]:
    return forms.catalogue() | {"first": motor_document(starters.first_motor(), bench.folder)}


def simulate(
    bench: Bench, motor: Document, system: System, selected: NonNegativeInt | None = None
) -> dict[str, Any]:
    """The firing. With one of the document's grains `selected`, also its drawings."""
    firing = ballistics.simulate(motor_of(motor, bench.folder))
    view = firing.view(system)
    result = {
        "system": system,
        "curves": {name: getattr(firing, name) for name in ballistics.CURVES},
        "figures": {name: getattr(firing, name) for name in ballistics.FIGURES},
        "rows": {figure.name: [figure.title, figure.text(system)] for figure in view.figures},
        "alerts": [alert.message(system) for alert in firing.alerts],
    }
    if selected is None:
        return result
    starts = firsts(motor, len(motor["grain"]))
    index = min(selected, len(starts) - 1)
    return result | {
        "depths": firing.grain_depth.round(7),
        "side": outlines.side(firing, starts),
        "grain": _drawn(firing.burns[starts[index]]) | {"index": index},
    }


def _drawn(burn: GrainBurnBack) -> dict[str, Any]:
    shape, drawn = burn.grain.shape, {each.name: each.value for each in burn.figures()}
    if burn.grain.is_prism and isinstance(shape, Section):
        drawn["section"] = outlines.section(shape, burn.burnout)
    return drawn


def read(bench: Bench, path: str) -> Document | None:
    """The motor in a file; None for a grain file."""
    file = bench.folder.readable(path)
    if file.suffix.lower() == ".toml":
        tables = {key.lower() for key in read_toml(file)}
        if tables - {"version"} == {"grain"}:
            return None
    return motor_document(ballistics.read_motor(file), bench.folder)


def save(bench: Bench, motor: Document, path: str, replace: bool) -> str | None:
    """The file's name; None, with nothing written, if there is one and it may not be replaced."""
    file, made = bench.folder.path(path), motor_of(motor, bench.folder)
    if file.exists() and not replace:
        return None
    ballistics.write_motor(file, made)
    return bench.folder.name(file)


def export(
    bench: Bench, motor: Document, system: System, ending: Literal[".eng", ".rse", ".csv", ".html"]
) -> Binary:
    firing = ballistics.simulate(motor_of(motor, bench.folder))
    name = firing.motor.name or "motor"
    if ending != ".html":
        return download(name + ending, lambda path: exporting.export(path, firing, system=system))
    from burnfront.report.motor import firing_blocks

    return bench.report(name, f"Predicted firing of {name}", lambda: firing_blocks(firing, system))


@lru_cache(maxsize=4)
def _read_fire(file: Path, edited: int, choices: tuple[tuple[str, str], ...]) -> "StaticFire":
    return ballistics.read_static_fire(file, dict(choices))


def _fire(bench: Bench, path: str, choices: dict[str, str]) -> "StaticFire":
    file = bench.folder.readable(path)
    if not file.is_file():
        raise InputError(f"{path} is a folder; choose the log's file.")
    return _read_fire(file, file.stat().st_mtime_ns, tuple(choices.items()))


def compare(
    bench: Bench, motor: Document, system: System, path: str, choices: dict[str, str]
) -> dict[str, Any]:
    """A static fire's curves, from ignition and with absolute pressure, and the errors."""
    made = motor_of(motor, bench.folder)
    found = ballistics.compare(ballistics.simulate(made), _fire(bench, path, choices))
    shown = extremes(list(found.burn.curves.values()), _MOST_POINTS)
    curves = {
        name: curve[shown] + made.options.ambient_pressure * (name == "pressure")
        for name, curve in found.burn.curves.items()
    }
    rows = found.view(system).tables[0].rows(system)
    return {"curves": curves | {"time": found.burn.time[shown]}, "rows": rows}


def fit(bench: Bench, motor: Document, system: System, path: str, choices: dict[str, str]) -> str:
    """Fit burn rate and efficiencies to a static fire."""

    def work(job: object) -> dict[str, Any]:
        fitted = ballistics.calibrate(motor_of(motor, bench.folder), _fire(bench, path, choices))
        rows = fitted.factor_table(system).rows()
        return {"motor": motor_document(fitted.motor, bench.folder), "rows": rows}

    return bench.jobs.start("fit to a static fire", work)
