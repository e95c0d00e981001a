"""Cells as rows of T [K], density [kg/m³] and mass fractions, taken from users' data."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from burnfront.chemistry import Mechanism, Step
from burnfront.chemistry.drivers import Cells, Floats
from burnfront.chemistry.mixture import Mixture
from burnfront.errors import InputError, located
from burnfront.fields import chunks, species_of
from burnfront.fields.chunks import glimpse
from burnfront.fields.layout import cell_counts, path_of, snapshot_count
from burnfront.runtime.progress import track
from burnfront.surrogate.scope import COLD

MOST_VALUES = 16_000_000
"""Larger data are thinned at random to about this many numbers."""


def split(states: Floats) -> Cells:
    return states[:, 0], states[:, 1], states[:, 2:]


def states_after(step: Step) -> Floats:
    return np.column_stack([step.T, step.density, step.Y])


def state_of(mixture: Mixture) -> Floats:
    return np.hstack([mixture.temperature, mixture.state.rho, mixture.state.Y])


def state_fields(data: xr.Dataset, gas: Mechanism) -> dict[str, int]:
    """The fields that make up a state, each with its column. Pressure stands in for density."""
    fields = {"T": 0, "rho" if "rho" in data or "p" not in data else "p": 1}
    if not species_of(data):
        raise InputError(f"{path_of(data)}: it holds no mass fractions, which chemistry needs.")
    for name in species_of(data):
        with located(f"{path_of(data)} holds Y_{name}"):
            column = 2 + gas.species_index(name)
            if column in fields.values():
                raise InputError("it holds that species twice, in different letter case.")
        fields[f"Y_{name}"] = column
    return fields


def as_states(
    gas: Mechanism, fields: Mapping[str, int], values: Mapping[str, NDArray[Any]]
) -> Floats:
    """Checked states, with fractions that are not negative and sum to one."""
    states = np.zeros((len(values["T"]), 2 + len(gas.species)))
    for name, column in fields.items():
        states[:, column] = values[name]
    T, rho, Y = split(states)
    pressure = gas.properties(T, rho, Y).pressure
    if "p" in fields:  # `rho` held the pressure so far
        rho *= rho / pressure
    np.maximum(Y, 0, out=Y)
    Y /= Y.sum(axis=1, keepdims=True)
    return states


def fingerprint(data: xr.Dataset) -> str:
    """Tells a run from others, whatever its file is called."""
    (last,) = glimpse(data, ["T"], snapshot_count(data) - 1).values()
    return hashlib.sha256(last.astype(np.float32).tobytes()).hexdigest()[:16]


def read_states(runs: Sequence[xr.Dataset], gas: Mechanism, seed: int = 0) -> Floats:
    """The cells of all snapshots, of which some must be hot."""
    random = np.random.default_rng(seed)
    share = MOST_VALUES / (2 + len(gas.species)) / sum(sum(cell_counts(data)) for data in runs)
    parts = []
    for data in runs:
        fields = state_fields(data, gas)
        for chunk in track(chunks(data, list(fields)), "Reading cells"):
            values = {name: chunk.read(name) for name in fields}
            with located(f"{chunk.path}, snapshot {chunk.snapshot}"):
                parts.append(as_states(gas, fields, values)[random.random(chunk.size) < share])
    states = np.concatenate(parts)
    if not (states[:, 0] >= COLD).any():
        raise InputError(f"{path_of(runs[0])}: no cell reaches {COLD:g} K, so nothing burns in it.")
    return states
