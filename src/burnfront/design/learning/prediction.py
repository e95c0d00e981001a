"""All that a model says about some designs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from burnfront.design.learning.goals import BANDED
from burnfront.design.learning.model import DesignModel, classes_of
from burnfront.design.stored.curves import CURVE_COLUMNS, Curves
from burnfront.design.stored.quantities import figure_entry
from burnfront.grain.arrays import Floats
from burnfront.results import Chart, Entry, Result, Series, Table, View

_ROWS_SHOWN = 40


@dataclass(frozen=True, eq=False)
class Prediction(Result):
    """A model's margins, classes, estimates and curves for a batch of designs.

    Parameters
    ----------
    model
        From `train` or `DesignModel.load`.
    designs
        (designs, variables), in SI, such as `DesignTable.designs`.
    rows
        What to call each design; by default, its place from 1.
    """

    model: DesignModel
    designs: Floats
    rows: ArrayLike | None = None

    @cached_property
    def margins(self) -> Floats:
        return self.model.margin_of(self.designs)

    @cached_property
    def estimates(self) -> dict[str, Floats]:
        return {part.bands.figure: part.values(self.designs) for part in self.model.bands}

    @cached_property
    def curves(self) -> Curves | None:
        return self.model.curve(self.designs) if self.model.curve else None

    @cached_property
    def answers(self) -> list[Entry]:
        """A column for each thing that the model says, but for its curves."""
        model, entries = self.model, []
        if model.demands:
            names = np.array([model.class_names[number] for number in (0, 1, -1)])
            entries.append(Entry("margin", self.margins))
            entries.append(Entry("prediction", names[classes_of(self.margins)]))
        for part in model.bands:
            name, values = part.bands.figure, self.estimates[part.bands.figure]
            entries.append(Entry(f"{name}_class", part.labels(values)))
            entries.append(figure_entry(f"estimated_{name}", values, BANDED[name]))
        if self.curves:
            entries.append(Entry("estimated_web_depth", self.curves.web, "length"))
        return entries

    def columns(self) -> dict[str, Any]:
        """Everything, the curves too, as columns for a table file, in SI."""
        curves = zip(CURVE_COLUMNS, self.curves.rows.T, strict=True) if self.curves else ()
        answers = {entry.name: entry.value for entry in self.answers}
        return answers | {f"estimated_{name}": column for name, column in curves}

    def view(self, units: str = "metric") -> View:
        model, count = self.model, len(self.designs)
        rows = np.arange(1, count + 1) if self.rows is None else np.asarray(self.rows)
        columns = [Entry("row", rows), *self.answers]
        counts = {"unknown": int((~model.space.holds(self.designs)).sum())}
        if model.demands:
            classes = classes_of(self.margins)
            counts = {name: int((classes == n).sum()) for n, name in model.class_names.items()}
        numeric = [column for column in self.answers if column.value.dtype == float]
        return View(
            f"Predictions for {count:,} designs" + (model.demands and f": {model.demands}"),
            figures=[Entry(name.replace(" ", "_"), number) for name, number in counts.items()],
            curves=columns,
            tables=[Table([replace(each, value=each.value[:_ROWS_SHOWN]) for each in columns])],
            charts=[Chart([Series(columns[0], column, "points")]) for column in numeric],
            notes=[f"… and {count - _ROWS_SHOWN:,} more."] if count > _ROWS_SHOWN else [],
        )

    def to_dict(self) -> dict[str, Any]:
        """The counts, and each kind of answer as one list."""
        model, details = self.model, dict[str, Any]()
        columns = model.space.family.to_columns(self.designs)
        if model.demands:
            details |= {"classes": classes_of(self.margins), "margins": self.margins}
        if model.bands:
            details |= {"labels": model.labels(columns), "estimates": self.estimates}
        if self.curves:
            details |= {"depth": self.curves.depth, "perimeter": self.curves.perimeter}
            if model.space.family.is_whole:
                details["area"] = (
                    self.curves.perimeter * model.space.family.lengths(self.designs)[:, None]
                )
        return replace(self.view(), curves=(), notes=(), details=details).to_dict()
