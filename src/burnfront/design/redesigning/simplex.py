"""The simplex search of Nelder and Mead, ended as soon as it is good enough."""

from collections.abc import Callable

import numpy as np

from burnfront.grain.arrays import Floats

_FIRST_STEP = 0.15
"""The size of a bounded search's first simplex, as a share of each range."""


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
