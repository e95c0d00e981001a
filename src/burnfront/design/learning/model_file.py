"""What a model's file holds: a description, and the arrays of each machine."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveFloat

from burnfront.design.learning.features import Features, feature_count
from burnfront.design.learning.regression import Learner
from burnfront.design.learning.svm import Machine, Settings
from burnfront.design.stored.space import DesignSpace
from burnfront.grain.arrays import Floats


class Description(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    shape: str
    inhibited: str | None
    ranges: dict[str, tuple[float, float]]
    requirement: dict[str, Any]
    neutrality: tuple[str, float] | None
    """The method, and the least neutral margin."""
    bands: list[tuple[dict[str, Any], PositiveFloat]]
    """The fields of each `Bands`, and its figure's deviation."""
    curve: bool


def learner_arrays(name: str, learner: Learner) -> dict[str, Floats]:
    features, machine = learner.features, learner.machine
    arrays: dict[str, Any] = {
        "proportions": features.proportions,
        "mean": features.mean,
        "deviation": features.deviation,
        "C": machine.settings.C,
        "gamma": machine.settings.gamma,
        "vectors": machine.vectors,
        "coefficients": machine.coefficients,
        "bias": machine.bias,
    }
    return {f"{name}.{key}": np.asarray(array) for key, array in arrays.items()}


def read_learner(
    name: str, arrays: Mapping[str, Floats], space: DesignSpace, outputs: tuple[int, ...] = ()
) -> Learner:
    """Raises `ValueError` or `LookupError` unless the arrays make a working machine."""
    own = {key.removeprefix(f"{name}."): array for key, array in arrays.items()}
    if own["proportions"].dtype != bool:
        raise ValueError(f"{name}.proportions is not true or false")
    proportions, count = bool(own["proportions"]), len(own["vectors"])
    features = feature_count(space) if proportions else space.dimensions
    shapes: dict[str, tuple[int, ...]] = {
        "mean": (features,),
        "deviation": (features,),
        "C": (),
        "gamma": (features if proportions else 1,),
        "vectors": (max(count, 1), features),
        "coefficients": (count, *outputs),
        "bias": outputs,
    }
    for key, shape in shapes.items():
        array = own[key]
        least = 0 if key in ("deviation", "C", "gamma") else -np.inf
        if array.dtype != float or array.shape != shape:
            raise ValueError(f"{name}.{key} has the wrong type or shape")
        if not ((least < array) & (array < np.inf)).all():
            raise ValueError(f"{name}.{key} is out of range")
    settings = Settings(float(own["C"]), own["gamma"])
    return Learner(
        Features(space, proportions, own["mean"], own["deviation"]),
        Machine(settings, own["vectors"], own["coefficients"], own["bias"]),
    )
