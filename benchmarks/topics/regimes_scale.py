"""Regimes from a netCDF file of 20 million cells: against the usual tools, and on Dask."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import netCDF4
import numpy as np
import xarray as xr

from benchmarks.harness import Row, Settings, best_time

FEATURES = ("T", "p", "rho", "Y_H2O", "Y_H", "Y_O", "Y_OH", "Y_HO2", "Y_H2O2")
SIDE = 1000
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


def write_wave(path: Path, snapshots: int) -> None:
    """A noisy, wrinkled detonation profile that crosses a million cells."""
    axis = np.linspace(0, 1, SIDE)
    noise = 1 + 0.05 * np.random.default_rng(0).standard_normal((len(FEATURES), SIDE, SIDE))
    with netCDF4.Dataset(path, "w") as file:
        for name, values in {"time": np.arange(snapshots), "y": axis, "x": axis}.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", name)[:] = values
        for name in FEATURES:
            file.createVariable(name, "f4", ("time", "y", "x"), fill_value=False)
        for snapshot, front in enumerate(np.linspace(0.3, 0.9, snapshots)):
            behind = front + 0.02 * np.sin(20 * axis + snapshot)[:, None] - axis
            for name, profile, factor in zip(FEATURES, _PROFILE, noise, strict=True):
                file[name][snapshot] = np.interp(behind, _DISTANCES, profile) * factor


def fit_and_label(path: Path, *options: str) -> tuple[float, int]:
    """The wall time [s] and peak memory [bytes] of the two commands, on one thread."""
    command = Path(sys.executable).with_name("burnfront")
    model, labels = path.with_suffix(".regimes"), path.with_stem("labels")
    started, peak = time.perf_counter(), 0
    for arguments in (["fit", path, "-o", model, *options], ["label", model, path, "-o", labels]):
        one_thread = os.environ | {"BURNFRONT_THREADS": "1"}
        process = subprocess.Popen(
            [command, "regimes", *arguments], stdout=subprocess.DEVNULL, env=one_thread
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise RuntimeError(f"regimes {arguments[0]} failed")
        peak = max(peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    return time.perf_counter() - started, peak


def _with_usual_tools(path: Path) -> tuple[float, float]:
    """The time to the labels, and to the importance; imports are not counted."""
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
    scipy_importance(X, labels)
    return labelled - started, time.perf_counter() - started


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
        yield _on_dask(path)
        ours = min(fit_and_label(path)[0] for _ in range(2))
        labels_only, whole = _with_usual_tools(path)
        job = "file to labels and importance, 20 M cells"
        yield Row(job, ours, "xarray, scikit-learn, SciPy", whole, 5)
        yield Row(job, ours, "xarray, scikit-learn; no importance", labels_only)
