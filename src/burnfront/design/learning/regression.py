"""Estimators of a figure of a design, or its whole curve."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from burnfront.design.learning.features import Features
from burnfront.design.learning.goals import Bands
from burnfront.design.learning.svm import GaussianSVM, Settings, fit_values
from burnfront.design.learning.tuning import tune_values
from burnfront.design.stored.curves import Curves
from burnfront.design.stored.family import Family
from burnfront.design.stored.measurement import MOTOR_FIGURES
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.table import DesignTable
from burnfront.grain.arrays import Floats

MOST_DESIGNS = 10_000
_VECTORS = 900
_SIZES: dict[str, tuple[str, ...]] = dict.fromkeys(MOTOR_FIGURES, ())
_SIZES |= {"mean_area": ("outer_radius", "length"), "mean_perimeter": ("outer_radius",)}
"""Figures that grow in proportion to some variables; the logarithm of the rest is learnt."""


@dataclass(frozen=True, eq=False)
class Estimator:
    """An SVM, and the features by which it sees designs."""

    features: Features
    svm: GaussianSVM

    def __call__(self, designs: Floats) -> Floats:
        """The SVM's output; NaN outside the ranges, and for an impossible design."""
        known = self.features.space.holds(designs)
        output = np.full((len(designs), *self.svm.coefficients.shape[1:]), np.nan)
        output[known] = self.svm(self.features(designs[known]))
        return output


def _learn(
    space: DesignSpace, designs: Floats, values: Floats, seed: int, settings: Settings | None
) -> Estimator:
    known = np.flatnonzero(np.isfinite(values).reshape(len(values), -1).all(axis=1))
    chosen = np.random.default_rng(seed).permutation(known)[:MOST_DESIGNS]
    features = Features.fit(space, designs[chosen], proportions=True)
    points, values = features(designs[chosen]), values[chosen]
    settings = settings or tune_values(points, values, seed)
    return Estimator(features, fit_values(points, values, settings, _VECTORS))


def _size(family: Family, designs: Floats, names: tuple[str, ...]) -> Floats:
    return designs[:, [family.names.index(name) for name in names]].prod(axis=1)


@dataclass(frozen=True, eq=False)
class BandModel:
    """Classes designs by an estimate of their figure."""

    bands: Bands
    estimator: Estimator
    deviation: float
    """Of the figure among the stored designs: the unit of the margin."""

    @classmethod
    def fit(
        cls, bands: Bands, table: DesignTable, space: DesignSpace, seed: int, like: Self | None
    ) -> Self:
        """With the settings of `like`, or else tuned."""
        figure = learnt = bands.values(table)
        if (sizes := _SIZES.get(bands.figure)) is not None:
            with np.errstate(divide="ignore"):  # a motor with no thrust is not learnt from
                learnt = np.log(figure / _size(table.family, table.designs, sizes))
        settings = like.estimator.svm.settings if like else None
        estimator = _learn(space, table.designs, learnt, seed, settings)
        return cls(bands, estimator, float(np.nanstd(figure)) or 1.0)

    def values(self, designs: Floats) -> Floats:
        """The estimated figure, in SI; NaN outside the ranges."""
        output = self.estimator(designs)
        if (sizes := _SIZES.get(self.bands.figure)) is not None:
            return np.exp(output) * _size(self.estimator.features.space.family, designs, sizes)
        return output

    def labels(self, values: Floats) -> NDArray[np.str_]:
        """The class of each estimate, by name, or `unknown`."""
        names = np.array(self.bands.names)[self.bands.classes(values)]
        return np.where(np.isnan(values), "unknown", names)

    def margin(self, values: Floats) -> Floats:
        """Positive in the wanted band: 1 at its centre or, if it is wide, one deviation inside."""
        centre = np.convolve(self.bands.edges, [0.5, 0.5], "valid")
        half_width = self.bands.room(centre).max() if len(self.bands.edges) > 1 else 0
        unit = half_width if 0 < half_width < self.deviation else self.deviation
        return self.bands.room(values) / unit


@dataclass(frozen=True, eq=False)
class CurveModel:
    """Learns a curve's form apart from its height, its web and its last depth."""

    estimator: Estimator

    @classmethod
    def fit(cls, table: DesignTable, space: DesignSpace, seed: int, like: Self | None) -> Self:
        curves, radius = table.curves, _size(table.family, table.designs, ("outer_radius",))
        height = curves.perimeter.mean(axis=1)
        scales = curves.web / curves.burnout, *np.log([curves.burnout / radius, height / radius])
        learnt = np.column_stack([*scales, curves.perimeter / height[:, None]])
        settings = like.estimator.svm.settings if like else None
        return cls(_learn(space, table.designs, learnt, seed, settings))

    def __call__(self, designs: Floats) -> Curves:
        output = self.estimator(designs)
        radius = _size(self.estimator.features.space.family, designs, ("outer_radius",))
        burnout, height = np.exp(output[:, 1:3].T) * radius
        form = np.maximum(output[:, 3:], 0)
        return Curves(output[:, 0].clip(0, 1) * burnout, burnout, form * height[:, None])
