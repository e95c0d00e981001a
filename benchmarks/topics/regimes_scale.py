"""Regimes from a netCDF file of 20 million cells: against the usual tools, and on Dask."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import netCDF4
import numpy as np
import xarray as xr

from benchmarks.harness import Row, Settings, best_time, command_usage

FEATURES = ("T", "p", "rho", "Y_H2O", "Y_H", "Y_O", "Y_OH", "Y_HO2", "Y_H2O2")
GOAL = 5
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


def fit_and_label(path: Path, *options: str) -> tuple[float, int]:
    """The wall time [s] and peak memory [bytes] of the two commands, on one thread."""
    model, labels = path.with_suffix(".regimes"), path.with_stem("labels")
    fit = command_usage("regimes", "fit", path, "-o", model, *options)
    label = command_usage("regimes", "label", model, path, "-o", labels)
    return fit.seconds + label.seconds, max(fit.memory, label.memory)


def _with_usual_tools(path: Path, enough: float) -> tuple[float, float, int]:
    """The time to the labels, the whole time, and the features whose importance that covers.

    SciPy would take minutes, so it is stopped after `enough` [s]. Imports are not counted.
    """
    from sklearn.cluster import KMeans

    from benchmarks.topics.regimes import scipy_importance

    started = time.perf_counter()
    with xr.open_dataset(path) as data:
        X = np.column_stack([data[name].values.ravel() for name in FEATURES])
        X -= X.min(axis=0)
        X /= X.max(axis=0)
        labels = KMeans(6, random_state=0).fit(X).labels_
        regime = (data["T"].dims, labels.reshape(data["T"].shape))
        xr.Dataset({"regime": regime}, data.coords).to_netcdf(path.with_stem("theirs"))
    labelled = time.perf_counter()
    done = 0
    while done < len(FEATURES) and time.perf_counter() - started < enough:
        scipy_importance(X[:, done : done + 1], labels)
        done += 1
    return labelled - started, time.perf_counter() - started, done


def _on_dask(path: Path) -> Row:
    from distributed import LocalCluster

    from burnfront.fields import open_fields
    from burnfront.regimes import fit_regimes
    from burnfront.runtime.cluster import use_scheduler

    data, times = open_fields(path), []
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    for workers in (2, 1):
        cluster = LocalCluster(n_workers=workers, threads_per_worker=1, **loopback)
        with cluster, use_scheduler(cluster.scheduler_address):
            times.append(best_time(lambda: fit_regimes([data], tolerance=0, max_iterations=10), 2))
    return Row("regimes of 20 M cells, two Dask workers", times[0], "one worker", times[1], 1.6)


def run(settings: Settings) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        write_wave(path := Path(folder, "wave.nc"), 20)
        ours = min(fit_and_label(path)[0] for _ in range(2))
        labels_only, whole, done = _with_usual_tools(path, GOAL * ours)
        cut = f"; stopped after the importance of {done} of 9 features" * (done < len(FEATURES))
        job = "file to labels and importance, 20 M cells"
        yield Row(job, ours, "xarray, scikit-learn, SciPy" + cut, whole, GOAL)
        yield Row(job, ours, "xarray, scikit-learn; no importance", labels_only)
        # Last, since Dask changes the allocator's settings for every process started after it.
        yield _on_dask(path)
