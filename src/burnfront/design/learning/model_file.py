"""What a model's file holds: a description, and the arrays of each estimator."""

from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveFloat

from burnfront.design.learning.features import Features, feature_count
from burnfront.design.learning.goals import Bands
from burnfront.design.learning.regression import Estimator
from burnfront.design.learning.svm import GaussianSVM, Settings
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace
from burnfront.grain.arrays import Floats
from burnfront.store.models import Arrays


class Description(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    shape: str
    inhibited: str | None
    ranges: dict[str, tuple[float, float]]
    requirement: Requirement
    neutrality: tuple[str, float] | None
    """The method, and the least neutral margin."""
    bands: list[tuple[Bands, PositiveFloat]]
    """Each with its figure's deviation."""
    curve: bool
    motor: str | None = None
    aft_shape: str | None = None


def estimator_arrays(name: str, estimator: Estimator) -> dict[str, Floats]:
    features, svm = estimator.features, estimator.svm
    arrays: dict[str, Any] = {
        "proportions": features.proportions,
        "mean": features.mean,
        "deviation": features.deviation,
        "C": svm.settings.C,
        "gamma": svm.settings.gamma,
        "vectors": svm.vectors,
        "coefficients": svm.coefficients,
        "bias": svm.bias,
    }
    return {f"{name}.{key}": np.asarray(array) for key, array in arrays.items()}


def read_estimator(arrays: Arrays, space: DesignSpace, *outputs: int) -> Estimator:
    proportions = bool(arrays.checked("proportions", (), bool))
    width = feature_count(space) if proportions else space.dimensions
    mean, deviation = (
        arrays.checked("mean", (width,)),
        arrays.checked("deviation", (width,), above=0),
    )
    gamma = arrays.checked("gamma", (width if proportions else 1,), above=0)
    settings = Settings(float(arrays.checked("C", (), above=0)), gamma)
    vectors = arrays.checked("vectors", (None, width))
    coefficients = arrays.checked("coefficients", (max(len(vectors), 1), *outputs))
    svm = GaussianSVM(settings, vectors, coefficients, arrays.checked("bias", outputs))
    return Estimator(Features(space, proportions, mean, deviation), svm)
