"""A trained model of which designs are neutral, and its file."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from burnfront.design.features import Features
from burnfront.design.requirement import Requirement
from burnfront.design.space import DesignSpace, from_columns, section_named
from burnfront.design.svm import Machine, Settings
from burnfront.grain.arrays import Floats
from burnfront.store import ModelFormat, PathLike

FORMAT = ModelFormat("design", version=1)
CLASS_NAMES = {1: "neutral", -1: "not neutral", 0: "unknown"}


@dataclass(frozen=True, eq=False)
class DesignModel:
    """Tells, without burn-back, whether a design meets a requirement."""

    requirement: Requirement
    features: Features
    machine: Machine
    method: str
    designs: int
    """How many designs it learnt from."""
    least_neutral_margin: float
    """The smallest margin among the neutral ones: the paper's rule for ending a search."""

    @property
    def space(self) -> DesignSpace:
        """The ranges that it knows."""
        return self.features.space

    def margin(self, frame: Any) -> Floats:
        """Positive for a neutral design; NaN outside the ranges.

        `frame` is a pandas frame or a dict, with columns named as the shape's variables, in SI.
        """
        return self.margin_of(from_columns(self.space.shape, frame))

    def predict(self, frame: Any) -> NDArray[np.int_]:
        """The paper's classes, 1 (neutral) and −1 (not), or 0 (unknown) outside the ranges."""
        return classes_of(self.margin(frame))

    def margin_of(self, designs: Floats) -> Floats:
        """`margin` for a (designs, variables) array."""
        known = self.space.within(designs).all(axis=1)
        margin = np.full(len(designs), np.nan)
        margin[known] = self.machine(self.features(designs[known]))
        return margin

    def save(self, path: PathLike) -> None:
        description = {
            "shape": self.space.shape.name,
            "ranges": {variable.name: [low, high] for variable, low, high in self.space.ranges()},
            "requirement": asdict(self.requirement),
            "method": self.method,
            "designs": self.designs,
            "least_neutral_margin": self.least_neutral_margin,
            "proportions": self.features.proportions,
            "C": self.machine.settings.C,
            "bias": self.machine.bias,
        }
        arrays = {
            "mean": self.features.mean,
            "deviation": self.features.deviation,
            "gamma": self.machine.settings.gamma,
            "vectors": self.machine.vectors,
            "coefficients": self.machine.coefficients,
        }
        FORMAT.save(path, description, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with FORMAT.open(path) as (about, arrays):
            space = DesignSpace.of(section_named(about["shape"]), about["ranges"])
            settings = Settings(float(about["C"]), arrays["gamma"])
            model = cls(
                Requirement(**about["requirement"]),
                Features(space, bool(about["proportions"]), arrays["mean"], arrays["deviation"]),
                Machine(settings, arrays["vectors"], arrays["coefficients"], float(about["bias"])),
                str(about["method"]),
                int(about["designs"]),
                float(about["least_neutral_margin"]),
            )
            with np.errstate(all="ignore"):
                if not len(arrays["vectors"]) or not np.isfinite(model.margin_of(space.high[None])):
                    raise ValueError("its arrays give no margin")
            return model


def classes_of(margin: Floats) -> NDArray[np.int_]:
    return (margin > 0).astype(int) - (margin <= 0)
