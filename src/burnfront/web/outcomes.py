"""What an action comes to: a value or a message, with any notices raised on the way."""

import logging
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import ValidationError

from burnfront.documents import first_fault
from burnfront.errors import BurnfrontError, BurnfrontWarning, naming_arguments
from burnfront.store import guarding_outputs
from burnfront.web.views import in_units

_CONTROLS = {
    "force": "Replace",
    "sheet": "Sheet",
    "unit": "Unit",
    "time": "Column of time",
    "thrust": "Column of thrust",
    "pressure": "Column of pressure",
    "start": "Log's start",
    "end": "Log's end",
    "outer_radius": "Case radius",
    "holds": "The mesh is",
    "origin": "Origin",
    "fractions": "Species are fractions of",
    "unit_system": "Units are",
    "units": "Single fields' units",
    "operating_pressure": "Operating pressure",
    "rename": "Read fields as others",
    "group": "Group or region",
    "columns": "Columns",
    "snapshots": "Snapshots",
    "mechanism": "Mechanism",
    "features": "Features",
    "clusters": "Number of regimes",
    "dt": "Shortest step” and “Longest step",
    "steps": "Effort",
}
"""The page's control for each of the library's arguments that has one."""
_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)
_asked: ContextVar[dict[str, Any] | None] = ContextVar("asked", default=None)


@dataclass(frozen=True)
class Binary:
    """Bytes for the page, and a few words or numbers about them."""

    content: bytes
    about: dict[str, Any]


def download(name: str, write: Callable[[Path], object]) -> Binary:
    """The file that `write` makes, for the browser to save as `name`."""
    with TemporaryDirectory() as folder:
        path = Path(folder, f"download{Path(name).suffix}")
        write(path)
        return Binary(path.read_bytes(), {"name": name})


def route_notices(otherwise: Callable[..., None]) -> Callable[..., None]:
    """A `warnings.showwarning` that hands the library's notices to the action that caused them."""

    def show(message: Warning | str, *origin: Any, **more: Any) -> None:
        if isinstance(message, BurnfrontWarning) and (notices := _notices.get()) is not None:
            notices.append(str(message))
        else:
            otherwise(message, *origin, **more)

    return show


def asked() -> dict[str, Any]:
    """The page's request, as it was sent, for the action or job that is running."""
    return _asked.get() or {}


def attempt(work: Callable[[], Any], request: dict[str, Any] | None = None) -> dict[str, Any]:
    """`value` or `error`, and `notices`, in the units that the `request` names."""
    notices: list[str] = []
    system = "imperial" if request and request.get("system") == "imperial" else "metric"
    tokens = _notices.set(notices), _asked.set(request)
    try:
        with naming_arguments(_as_control), guarding_outputs():
            outcome = {"value": work()}
    except Exception as error:  # noqa: BLE001  (the page goes on, whatever went wrong)
        outcome = {"error": in_units(_message(error), system)}
    finally:
        _notices.reset(tokens[0])
        _asked.reset(tokens[1])
    return outcome | {"notices": [in_units(text, system) for text in dict.fromkeys(notices)]}


def _as_control(name: str, value: object, flag: str) -> str:
    if name not in _CONTROLS:
        return f"the command's {flag}"
    control = f"“{_CONTROLS[name]}”"
    if isinstance(value, Mapping):
        value = ", ".join(f"{key}={own}" for key, own in value.items())
    elif isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    return control if value is None or isinstance(value, bool) else f"{value!r} in {control}"


def _message(error: Exception) -> str:
    if isinstance(error, BurnfrontError):
        return str(error)
    if isinstance(error, ValidationError):
        return first_fault(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return "out of memory; use a smaller input."
    logging.getLogger(__name__).error("An action failed", exc_info=error)
    return f"this failed unexpectedly ({error!r:.200}); the terminal has the details."
