import sys

import numpy as np
import pytest
import xarray as xr

import burnfront.fields  # noqa: F401  (so that its module of chunks is loaded)

FEATURES = ("T", "p", "rho", "Y_H2O", "Y_H", "Y_OH")
LAYERS = {
    "unburnt gas": (300, 1e5, 0.9, 0, 0, 0),
    "shocked unburnt": (1500, 2.8e6, 4.7, 0, 0, 0),
    "detonation front": (2200, 2.2e6, 2.6, 0.12, 3e-3, 0.01),
    "products": (2950, 1.6e6, 1.5, 0.23, 3e-4, 0.015),
}


@pytest.fixture(scope="session")
def wave():
    """Four noisy layers that move 10 cells a snapshot; `truth` is each cell's layer."""
    time, y, x = np.arange(4), np.arange(20), np.arange(100)
    behind = (40 + 10 * time)[:, None, None] - x + 0 * y[:, None]
    truth = np.digitize(behind, [1, 6, 11])
    values = np.array(list(LAYERS.values()))[truth]
    values *= 1 + 0.01 * np.random.default_rng(0).standard_normal(values.shape)
    dims = ("time", "y", "x")
    fields = {name: (dims, values[..., i]) for i, name in enumerate(FEATURES)}
    return xr.Dataset(
        fields | {"truth": (dims, truth)}, {"time": 1e-6 * time, "y": 1e-4 * y, "x": 1e-4 * x}
    )


@pytest.fixture
def wave_file(wave, tmp_path):
    wave.to_netcdf(tmp_path / "wave.nc")
    return tmp_path / "wave.nc"


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(sys.modules["burnfront.fields.chunks"], "CHUNK_VALUES", 8 * 700)
