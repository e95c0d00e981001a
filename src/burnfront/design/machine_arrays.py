"""A model's machines, as its file holds them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from burnfront.design.features import Features
from burnfront.design.regression import Learner
from burnfront.design.space import DesignSpace
from burnfront.design.svm import Machine, Settings
from burnfront.grain.arrays import Floats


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
    """Raises `ValueError` or `KeyError` unless the arrays make a working machine."""
    own = {key.removeprefix(f"{name}."): array for key, array in arrays.items()}
    settings = Settings(float(own["C"]), own["gamma"])
    learner = Learner(
        Features(space, bool(own["proportions"]), own["mean"], own["deviation"]),
        Machine(settings, own["vectors"], own["coefficients"], own["bias"]),
    )
    with np.errstate(all="ignore"):
        output = learner(space.high[None])[0] if len(own["vectors"]) else np.nan
    if np.shape(output) != outputs or not np.isfinite(output).all():
        raise ValueError("its arrays give no answer")
    return learner
