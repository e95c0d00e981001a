"""The library's own descriptions of its fields and units, from which the page makes its forms."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from burnfront.grain import ENDS, SHAPES, Grain, Variable
from burnfront.grain.shape import Dimensions
from burnfront.motor import CAUTION, CURVES, FIGURES, BurnLaw, Propellant, display_unit, title
from burnfront.results.style import COLOURS
from burnfront.units import si_unit
from burnfront.web.documents import PARTS


def _fields(variables: Iterable[Variable]) -> list[dict[str, Any]]:
    return [asdict(variable) | {"label": title(variable.name)} for variable in variables]


def catalogue() -> dict[str, Any]:
    parts: dict[str, type[Dimensions]] = {"grain": Grain, "propellant": Propellant, "law": BurnLaw}
    parts.update(PARTS)
    kinds = {variable.kind for part in parts.values() for variable in part.variables()}
    return {
        "shapes": {
            name: {
                "label": f"{name.upper()} slot" if len(name) == 1 else title(name),
                "description": str(shape.__doc__).splitlines()[0].replace("`", ""),
                "fields": _fields(shape.variables()),
            }
            for name, shape in SHAPES.items()
        },
        "parts": {name: _fields(part.variables()) for name, part in parts.items()},
        "ends": ENDS,
        "curves": list(CURVES),
        "quantities": {
            name: {"label": title(name), "kind": kind} for name, kind in (CURVES | FIGURES).items()
        },
        "units": {
            kind: {"si": si_unit(kind)}
            | {system: display_unit(kind, system)._asdict() for system in ("metric", "imperial")}
            for kind in kinds | {*CURVES.values(), *FIGURES.values()}
        },
        "colours": COLOURS,
        "caution": CAUTION,
    }
