"""What sweeps over mixtures and states share: their values, and their chart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from burnfront.errors import InputError, argument
from burnfront.results import Chart, Entry, Series
from burnfront.units import shown, to_si

_MOST_IN_A_LEGEND = 8


def swept_values(given: Any, unit: str, name: str) -> list[float]:
    """One value or several, in SI. With a `unit` they may be text, or Pint's quantities."""
    if unit and isinstance(given, list | tuple):
        given = [to_si(one, unit, name) for one in given]
    try:
        values = np.ravel(to_si(given, unit, name) if unit else given).astype(float)
    except (TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{argument(name)} must be a number, or a list of them.") from error
    if not values.size or not np.isfinite(values).all():
        raise InputError(f"{argument(name)} must hold at least one value, and only finite ones.")
    return values.tolist()


def sweep_chart(conditions: Sequence[Entry], result: Entry, units: str, **look: Any) -> Chart:
    """`result` against the last of the `conditions`, with a line for each set of the others."""
    *others, across = conditions
    keys = np.column_stack([np.zeros(len(result.value)), *(one.value for one in others)])
    lines, numbers = np.unique(keys, axis=0, return_inverse=True)
    if len(lines) > _MOST_IN_A_LEGEND or len(lines) == len(keys):
        return Chart([Series(across, result, "points")], **look)
    series = []
    for number, (_, *values) in enumerate(lines):
        x, y = (replace(one, value=one.value[numbers == number]) for one in (across, result))
        parts = [
            shown(value, one.kind, units) if one.kind else f"{one.title} {value:.3g}"
            for one, value in zip(others, values, strict=True)
        ]
        series.append(Series(x, y, label=", ".join(parts)))
    return Chart(series, **look)
