"""Snapshots of any size, with the paper's nine features."""

import os
from pathlib import Path

import netCDF4
import numpy as np

FEATURES = ("T", "p", "rho", "Y_H2O", "Y_H", "Y_O", "Y_OH", "Y_HO2", "Y_H2O2")
_DISTANCES = (-0.002, 0, 0.03, 0.05, 0.1, 0.6)
_PROFILE = (
    (300, 1500, 1600, 2400, 2800, 2950),
    (1e5, 2.8e6, 2.7e6, 2.2e6, 1.8e6, 1.5e6),
    (0.85, 4.7, 4.3, 2.6, 1.8, 1.4),
    (0, 0, 0.01, 0.14, 0.2, 0.23),
    (0, 0, 3e-4, 3e-3, 8e-4, 3e-4),
    (0, 0, 1e-3, 9e-3, 4e-3, 2e-3),
    (0, 0, 1e-3, 0.02, 0.02, 0.015),
    (0, 0, 1e-3, 2e-4, 4e-5, 2e-5),
    (0, 0, 6e-5, 3e-5, 6e-6, 3e-6),
)


def write_wave(path: Path, snapshots: int, side: int = 1000, passages: int = 1) -> None:
    """A noisy, wrinkled detonation profile that crosses `side` × `side` cells, so many times."""
    axis = np.linspace(0, 1, side)
    noise = 1 + 0.05 * np.random.default_rng(0).standard_normal((len(FEATURES), side, side))
    with netCDF4.Dataset(path, "w") as file:
        for name, values in {"time": np.arange(passages * snapshots), "y": axis, "x": axis}.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name)[:] = values
        for name in FEATURES:
            file.createVariable(name, "f4", ("time", "y", "x"), fill_value=False)
        for snapshot, front in enumerate(np.linspace(0.3, 0.9, snapshots)):
            behind = front + 0.02 * np.sin(20 * axis + snapshot)[:, None] - axis
            for name, profile, factor in zip(FEATURES, _PROFILE, noise, strict=True):
                values = (np.interp(behind, _DISTANCES, profile) * factor).astype("f4")
                for passage in range(passages):
                    file[name][passage * snapshots + snapshot] = values
    os.sync()  # or writing it out would take a core from the timed job
