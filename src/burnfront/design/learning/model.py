"""What has been learnt from a table: one estimator for each goal, combined."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from burnfront.design.learning.goals import Goals
from burnfront.design.learning.model_file import Description, estimator_arrays, read_estimator
from burnfront.design.learning.regression import BandModel, CurveModel, Estimator
from burnfront.design.stored.curves import CURVE_COLUMNS, Curves
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.stack import motor_entries, stored_family
from burnfront.errors import InputError, argument
from burnfront.grain.arrays import Floats
from burnfront.results import Chart, Entry, Result, Series, Table, View
from burnfront.store import PathLike
from burnfront.store.models import DamagedModelError, ModelFormat

FORMAT = ModelFormat("design", version=1)
CLASS_NAMES = {1: "neutral", -1: "not neutral", 0: "unknown"}
_COMBINED_NAMES = {1: "meets", -1: "fails", 0: "unknown"}


@dataclass(frozen=True, eq=False)
class NeutralityModel:
    """Its estimator's output is a margin, positive for a neutral design."""

    estimator: Estimator
    method: str
    least_neutral_margin: float
    """The smallest margin among the neutral designs: the paper's rule for ending a search."""


@dataclass(frozen=True, eq=False)
class DesignModel(Result):
    """Tells, without burn-back, whether a design meets its requirements. `train` makes one.

    A `frame` is a pandas frame or a dict, with columns named as the family's variables, in SI.

    Parameters
    ----------
    space
        The ranges that it knows.
    requirement
        What neutral means.
    neutrality, bands, curve
        An estimator for each goal.

    Examples
    --------
    >>> table = read_design_table("examples/design/past_stars.csv", limit=2)
    >>> classes = train(table).model.predict(table.frame)
    """

    space: DesignSpace
    requirement: Requirement
    neutrality: NeutralityModel | None
    bands: tuple[BandModel, ...] = ()
    curve: CurveModel | None = None

    def __post_init__(self) -> None:
        _ = self.goals  # refuses a model with no estimator, or with two for one figure

    @property
    def goals(self) -> Goals:
        bands = tuple(part.bands for part in self.bands)
        return Goals(self.neutrality is not None, bands, self.curve is not None)

    @property
    def estimators(self) -> dict[str, Estimator]:
        """Every estimator, by the name of what it learnt."""
        bands = {part.bands.figure: part for part in self.bands}
        parts = {"neutrality": self.neutrality, **bands, "curve": self.curve}
        return {name: part.estimator for name, part in parts.items() if part}

    @property
    def wanted(self) -> tuple[BandModel, ...]:
        """The band models that are requirements, and not only classes."""
        return tuple(part for part in self.bands if part.bands.wanted is not None)

    @property
    def demands(self) -> str:
        """The requirements in words; empty if there are none."""
        neutral = [self.requirement] if self.neutrality else []
        return " and ".join(map(str, [*neutral, *(part.bands for part in self.wanted)]))

    @property
    def class_names(self) -> dict[int, str]:
        """Of what `predict` returns."""
        return _COMBINED_NAMES if self.wanted else CLASS_NAMES

    def margin(self, frame: Any) -> Floats:
        """The least of the requirements' margins: positive if all are met, NaN if unknown."""
        return self.margin_of(self.space.family.from_columns(frame))

    def predict(self, frame: Any) -> NDArray[np.int_]:
        """The paper's classes, 1 (meets all) and −1 (does not), or 0 (unknown).

        A design is unknown if it lies outside the ranges, or is no possible grain.
        """
        return classes_of(self.margin(frame))

    def labels(self, frame: Any) -> dict[str, NDArray[np.str_]]:
        """For `neutrality` and each banded figure, every design's class by name, or `unknown`."""
        designs, labels = self.space.family.from_columns(frame), {}
        if self.neutrality:
            names = np.array([CLASS_NAMES[number] for number in (0, 1, -1)])
            labels["neutrality"] = names[classes_of(self.neutrality.estimator(designs))]
        for part in self.bands:
            labels[part.bands.figure] = part.labels(part.values(designs))
        return labels

    def curves(self, frame: Any) -> Curves:
        """Each design's whole curve; NaN outside the ranges."""
        if self.curve is None:
            goal = argument("goals", ["curve"], flag="--learn")
            raise InputError(f"the model has not learnt curves; train it with {goal}.")
        return self.curve(self.space.family.from_columns(frame))

    def margin_of(self, designs: Floats) -> Floats:
        """`margin` for a (designs, variables) array."""
        margins = [self.neutrality.estimator(designs)] if self.neutrality else []
        margins += [part.margin(part.values(designs)) for part in self.wanted]
        if not margins:
            goal = argument("goals", ["neutral"], flag="--learn")
            raise InputError(f"the model has no requirement to meet; train it with one: {goal}.")
        return np.min(margins, axis=0)

    def save(self, path: PathLike) -> None:
        """Write the model atomically, as a zip archive."""
        family, neutrality = self.space.family, self.neutrality
        description = {
            "shape": family.name,
            "inhibited": family.inhibited,
            "ranges": {variable.name: [low, high] for variable, low, high in self.space.ranges()},
            "requirement": asdict(self.requirement),
            "neutrality": neutrality and [neutrality.method, neutrality.least_neutral_margin],
            "bands": [[asdict(part.bands), part.deviation] for part in self.bands],
            "curve": self.curve is not None,
        }
        arrays: dict[str, Floats] = {}
        for name, estimator in self.estimators.items():
            arrays |= estimator_arrays(name, estimator)
        FORMAT.save(path, description | motor_entries(family), arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a model that `save` wrote."""
        with FORMAT.read(path, Description) as (about, arrays):
            family = stored_family(about.shape, about.inhibited, about.motor, about.aft_shape)
            if set(about.ranges) != set(family.names):
                raise DamagedModelError(f"its ranges are not those of {family}")
            ends = [[v.checked(end) for end in about.ranges[v.name]] for v in family.variables]
            space = DesignSpace(family, *np.array(ends, dtype=float).T)

            def read(name: str, *outputs: int) -> Estimator:
                return read_estimator(arrays.under(f"{name}."), space, *outputs)

            return cls(
                space,
                about.requirement,
                about.neutrality and NeutralityModel(read("neutrality"), *about.neutrality),
                tuple(BandModel(each, read(each.figure), spread) for each, spread in about.bands),
                CurveModel(read("curve", len(CURVE_COLUMNS) + 1)) if about.curve else None,
            )

    def view(self, units: str = "metric") -> View:
        variables, lows, highs = zip(*self.space.ranges(), strict=True)
        ranges = [
            Entry("variable", self.space.family.names),
            Entry("from", [v.show(low) for v, low in zip(variables, lows, strict=True)]),
            Entry("to", [v.show(high) for v, high in zip(variables, highs, strict=True)]),
        ]
        svms = [estimator.svm for estimator in self.estimators.values()]
        settings = [
            Entry("estimator", list(self.estimators)),
            Entry("vectors", [len(svm.vectors) for svm in svms]),
            Entry("C", [svm.settings.C for svm in svms]),
            Entry("γ", [svm.settings.gamma for svm in svms], digits=2),
        ]
        return View(
            f"Model of {self.space.family}",
            figures=[Entry("requires", self.demands or "nothing")],
            tables=[Table(ranges, "Outside these ranges it answers “unknown”."), Table(settings)],
            charts=[Chart([Series(settings[0], settings[1], "bars")])],
        )


def classes_of(margin: Floats) -> NDArray[np.int_]:
    return (margin > 0).astype(int) - (margin <= 0)
