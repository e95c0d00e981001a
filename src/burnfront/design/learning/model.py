"""What has been learnt from a table: one machine for each goal, combined."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from burnfront.design.learning.goals import Bands, Goals
from burnfront.design.learning.model_file import Description, learner_arrays, read_learner
from burnfront.design.learning.regression import BandModel, CurveModel, Learner
from burnfront.design.stored.curves import CURVE_COLUMNS, Curves
from burnfront.design.stored.family import Family
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace
from burnfront.errors import InputError
from burnfront.grain.arrays import Floats
from burnfront.store import PathLike
from burnfront.store.models import ModelFormat

FORMAT = ModelFormat("design", version=1)
CLASS_NAMES = {1: "neutral", -1: "not neutral", 0: "unknown"}
_COMBINED_NAMES = {1: "meets", -1: "fails", 0: "unknown"}


@dataclass(frozen=True, eq=False)
class NeutralityModel:
    """Its learner's output is a margin, positive for a neutral design."""

    learner: Learner
    method: str
    least_neutral_margin: float
    """The smallest margin among the neutral designs: the paper's rule for ending a search."""


@dataclass(frozen=True, eq=False)
class DesignModel:
    """Tells, without burn-back, whether a design meets its requirements.

    A `frame` is a pandas frame or a dict, with columns named as the family's variables, in SI.
    """

    space: DesignSpace
    """The ranges that it knows."""
    requirement: Requirement
    """What neutral means."""
    neutrality: NeutralityModel | None
    bands: tuple[BandModel, ...] = ()
    curve: CurveModel | None = None

    def __post_init__(self) -> None:
        _ = self.goals  # refuses a model with no machine, or with two for one figure

    @property
    def goals(self) -> Goals:
        bands = tuple(part.bands for part in self.bands)
        return Goals(self.neutrality is not None, bands, self.curve is not None)

    @property
    def learners(self) -> dict[str, Learner]:
        """Every machine, by the name of what it learnt."""
        bands = {part.bands.figure: part for part in self.bands}
        parts = {"neutrality": self.neutrality, **bands, "curve": self.curve}
        return {name: part.learner for name, part in parts.items() if part}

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
            labels["neutrality"] = names[classes_of(self.neutrality.learner(designs))]
        for part in self.bands:
            labels[part.bands.figure] = np.append(part.bands.names, "unknown")[
                part.classes(designs)
            ]
        return labels

    def curves(self, frame: Any) -> Curves:
        """Each design's whole curve; NaN outside the ranges."""
        if self.curve is None:
            raise InputError("the model has not learnt curves; train it with --learn curve.")
        return self.curve(self.space.family.from_columns(frame))

    def margin_of(self, designs: Floats) -> Floats:
        """`margin` for a (designs, variables) array."""
        margins = [self.neutrality.learner(designs)] if self.neutrality else []
        margins += [part.margin(part.values(designs)) for part in self.wanted]
        if not margins:
            raise InputError(
                "the model has no requirement to meet; train it with one, such as --learn neutral."
            )
        return np.min(margins, axis=0)

    def save(self, path: PathLike) -> None:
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
        for name, learner in self.learners.items():
            arrays |= learner_arrays(name, learner)
        FORMAT.save(path, description, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with FORMAT.open(path) as (description, arrays):
            about = Description.model_validate(description)
            family = Family.named(about.shape, about.inhibited)
            ends = {v.name: map(v.checked, about.ranges[v.name]) for v in family.variables}
            space = DesignSpace.of(family, {name: (a, b) for name, (a, b) in ends.items()})
            read, neutrality = partial(read_learner, arrays=arrays, space=space), None
            if about.neutrality:
                neutrality = NeutralityModel(read("neutrality"), *about.neutrality)
            bands = tuple(
                BandModel(
                    Bands(entry["figure"], entry["edges"], entry["wanted"]),
                    read(entry["figure"]),
                    deviation,
                )
                for entry, deviation in about.bands
            )
            outputs = (len(CURVE_COLUMNS) + 1,)
            curve = CurveModel(read("curve", outputs=outputs)) if about.curve else None
            requirement = Requirement(about.requirement["measure"], about.requirement["limit"])
            return cls(space, requirement, neutrality, bands, curve)


def classes_of(margin: Floats) -> NDArray[np.int_]:
    return (margin > 0).astype(int) - (margin <= 0)
