"""What a model file says beside its arrays, and the seal that ties the two together."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, NonNegativeInt

from burnfront.documents import validated
from burnfront.errors import InputError
from burnfront.surrogate.scope import Scope


class StoredMechanism(BaseModel):
    name: str
    text: str


class Origin(BaseModel):
    model_config = ConfigDict(extra="allow")

    digests: list[str] = []
    seed: NonNegativeInt = 0


class Description(BaseModel):
    mechanism: StoredMechanism
    scope: Scope
    scales: tuple[float, ...]
    regimes: dict[str, Any] | None
    origin: Origin
    estimates_error: bool = False
    """The networks of format 1 have no output for it."""


def sealed(description: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    """The description with a digest of all that decides the model's answers."""
    deciding = {key: value for key, value in description.items() if key not in ("origin", "seal")}
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    digest = hashlib.sha256(json.dumps([deciding, layout], sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return {**description, "seal": digest.hexdigest()}


def checked(description: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Description:
    """Networks fit only the steps, scales and rates that they learnt, so an edit is refused."""
    if "seal" in description and description["seal"] != sealed(description, arrays)["seal"]:
        raise InputError("it is damaged, or was edited after training; restore it, or train again.")
    return validated(Description, description)
