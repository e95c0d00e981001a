"""Regimes from a netCDF file of 20 million cells: against the usual tools, and on Dask."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import xarray as xr

from benchmarks.harness import Row, Settings, best_time, command_usage, has_two_cores
from benchmarks.wave import FEATURES, write_wave


def fit_and_label(path: Path, *options: str) -> tuple[float, int]:
    """The wall time [s] and peak memory [bytes] of the two commands, on one thread."""
    model, labels = path.with_suffix(".regimes"), path.with_stem("labels")
    fit = command_usage("regimes", "fit", path, "-o", model, *options)
    label = command_usage("regimes", "label", model, path, "-o", labels)
    return fit.seconds + label.seconds, max(fit.memory, label.memory)


def _with_usual_tools(path: Path) -> float:
    """The time to the labels. Imports are not counted, nor importance, which would take minutes."""
    from sklearn.cluster import KMeans

    started = time.perf_counter()
    with xr.open_dataset(path) as data:
        X = np.column_stack([data[name].values.ravel() for name in FEATURES])
        X -= X.min(axis=0)
        X /= X.max(axis=0)
        labels = KMeans(6, random_state=0).fit(X).labels_
        regime = (data["T"].dims, labels.reshape(data["T"].shape))
        xr.Dataset({"regime": regime}, data.coords).to_netcdf(path.with_stem("theirs"))
    return time.perf_counter() - started


_KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": 2**26, "MALLOC_MMAP_THRESHOLD_": 2**25}


def _on_dask(path: Path) -> Row:
    import dask
    from distributed import LocalCluster

    from burnfront.fields import open_fields
    from burnfront.regimes import fit_regimes
    from burnfront.runtime.cluster import use_scheduler

    data, times = open_fields(path), []
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    for workers in (2, 1):
        with dask.config.set({"distributed.nanny.pre-spawn-environ": _KEEP_FREED_MEMORY}):
            cluster = LocalCluster(n_workers=workers, threads_per_worker=1, **loopback)
        with cluster, use_scheduler(cluster.scheduler_address):
            times.append(best_time(lambda: fit_regimes([data], tolerance=0, max_iterations=10), 2))
    return Row("regimes of 20 M cells, two Dask workers", times[0], "one worker", times[1])


def run(settings: Settings) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        write_wave(path := Path(folder, "wave.nc"), 20)
        ours, peak = min(fit_and_label(path) for _ in range(2))
        job, peer = "file to labels and importance, 20 M cells", "scikit-learn, labels only"
        yield Row(job, ours, peer, _with_usual_tools(path), memory=peak)
        # Last, since Dask changes the allocator's settings for every process started after it.
        if has_two_cores():
            yield _on_dask(path)
