"""All that a model says about some designs, for a table and for JSON."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from burnfront.design.learning.model import DesignModel, classes_of
from burnfront.design.stored.curves import CURVE_COLUMNS
from burnfront.grain.arrays import Floats


class Answers(NamedTuple):
    calls: pd.DataFrame
    """The margin and the prediction; each machine's class and estimate, in SI."""
    curves: pd.DataFrame
    """`CURVE_COLUMNS`, as estimates; no columns unless the model has learnt curves."""
    summary: dict[str, Any]


def answers(model: DesignModel, designs: Floats) -> Answers:
    columns = model.space.family.to_columns(designs)
    calls, curves = pd.DataFrame(index=range(len(designs))), {}
    summary: dict[str, Any] = {"unknown": int((~model.space.holds(designs)).sum())}
    if model.demands:
        calls["margin"] = margins = model.margin_of(designs)
        classes = classes_of(margins)
        calls["prediction"] = pd.Series(classes).map(model.class_names)
        summary |= {
            name.replace(" ", "_"): np.count_nonzero(classes == number)
            for number, name in model.class_names.items()
        }
        summary |= {"classes": classes, "margins": margins}
    if model.bands:
        summary["labels"] = labels = model.labels(columns)
        summary["estimates"] = values = {p.bands.figure: p.values(designs) for p in model.bands}
        calls = calls.assign(**{f"{name}_class": label for name, label in labels.items()})
        calls = calls.assign(**{f"estimated_{name}": value for name, value in values.items()})
    if model.curve:
        found = model.curve(designs)
        curves = {f"estimated_{n}": c for n, c in zip(CURVE_COLUMNS, found.rows.T, strict=True)}
        calls = calls.assign(estimated_web_depth=curves.pop("estimated_web_depth"))
        summary |= {"depth": found.depth, "perimeter": found.perimeter}
        if model.space.family.is_whole:
            summary["area"] = found.perimeter * columns["length"][:, None]
    return Answers(calls, pd.DataFrame(curves, index=calls.index), summary)
