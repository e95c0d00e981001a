"""The paper's search: a simplex on a model's margin, ended as soon as it is good enough."""

from collections.abc import Callable

import numpy as np

from burnfront.design.learning.model import DesignModel
from burnfront.design.stored.space import DesignSpace
from burnfront.grain.arrays import Floats

_LEAST_MARGIN = 0.02
"""A soft margin may give some neutral designs none at all; a search still asks for this much."""
_FIRST_STEP = 0.15
"""The size of a bounded search's first simplex, as a share of each range."""


def stopping_margin(model: DesignModel) -> float:
    """The paper's rule: a search ends once it passes every neutral training design's margin."""
    return max(model.neutrality.least_neutral_margin if model.neutrality else 0, _LEAST_MARGIN)


def climb_margin(model: DesignModel, space: DesignSpace, start: Floats) -> Floats:
    """The design at which a simplex on the margin stops, inside `space`."""
    point = simplex(
        lambda point: -np.fmax(model.margin_of(space.from_unit(point[None]))[0], -np.inf),
        space.to_unit(start).clip(0, 1),
        enough=-stopping_margin(model),
    )
    return space.from_unit(point[None])[0]


def simplex(
    cost: Callable[[Floats], float], start: Floats, enough: float, *, in_unit_cube: bool = True
) -> Floats:
    """The first point whose cost is under `enough`, or else the local minimum that was reached.

    Outside the unit cube the search is the plain one: unbounded, with first steps of 5 %.
    """
    from scipy.optimize import OptimizeResult, minimize

    def stop_when_enough(intermediate_result: OptimizeResult) -> None:
        if intermediate_result.fun < enough:
            raise StopIteration

    options: dict[str, object] = {}
    if in_unit_cube:
        inward = np.diag(np.where(start > 0.5, -_FIRST_STEP, _FIRST_STEP))
        options = {"initial_simplex": np.vstack([start, start + inward]), "xatol": 1e-3}
    with np.errstate(invalid="ignore"):  # impossible designs cost infinity
        return minimize(
            cost,
            start,
            method="Nelder-Mead",
            bounds=[(0, 1)] * len(start) if in_unit_cube else None,
            callback=stop_when_enough,
            options=options,
        ).x
