"""Static fires: a log reduced, laid over the prediction, and motors or burn laws fitted to them."""

from typing import Any

import tomli_w

from burnfront import motor as ballistics
from burnfront.units import System
from burnfront.web.documents import Document, motor_document, motor_of, propellant_document
from burnfront.web.logs import Firing, Log
from burnfront.web.session import Session
from burnfront.web.thinning import extremes
from burnfront.web.views import MOST_POINTS, in_both, page_chart, page_view

__all__ = ["characterize", "compare", "fit", "reduce"]


def reduce(session: Session, log: Log, system: System) -> dict[str, Any]:
    """The figures and notes, and a chart of the whole log on its own clock, to drag a window on."""
    found = log.reduced(session.folder)
    chart = page_chart(found.view(system).charts[0], system)
    for series in chart["series"]:
        series["x"] = series["x"] + found.ignition
    chart["x"]["label"] = "the log's time [s]"
    return {"view": page_view(found, system, charts=False), "chart": chart}


def compare(session: Session, motor: Document, system: System, log: Log) -> dict[str, Any]:
    """A static fire's curves, from ignition and with absolute pressure, and the errors."""
    made = motor_of(motor, session.folder)
    found = ballistics.compare(ballistics.simulate(made), log.reduced(session.folder), quiet=True)
    curves = {curve.name: curve.value for curve in found.view().curves}
    measured = [name for name in ("thrust", "pressure") if name in curves]
    kept = extremes([curves[name] for name in measured], MOST_POINTS)
    return {
        "curves": {name: curves[name][kept] for name in ("time", *measured)},
        "view": page_view(found, system, charts=False) | {"notes": []},
    }


def fit(session: Session, motor: Document, log: Log) -> str:
    """Fit burn rate and efficiencies to a static fire."""

    def work(key: str) -> dict[str, Any]:
        fitted = ballistics.calibrate(motor_of(motor, session.folder), log.reduced(session.folder))
        return {
            "motor": motor_document(fitted.motor, session.folder),
            "views": in_both(lambda system: page_view(fitted, system, charts=False)),
        }

    return session.jobs.start("calibration", work)


def characterize(session: Session, firings: list[Firing]) -> str:
    """One burn law from several firings. Their motors are left as files, for the command."""
    motors, files = [motor_of(each.motor, session.folder) for each in firings], []
    for motor in motors:
        table = ballistics.motor_to_table(motor, session.folder.work_file(""))
        files.append(session.folder.keep("fired.toml", tomli_w.dumps(table).encode()))

    def work(key: str) -> dict[str, Any]:
        logs = [each.log.reduced(session.folder) for each in firings]
        law = ballistics.characterize(list(zip(motors, logs, strict=True)))
        return {
            "propellant": propellant_document(law.propellant),
            "views": in_both(lambda system: page_view(law, system)),
            "files": files,
        }

    return session.jobs.start("law", work)
