"""From snapshots to regimes."""

import math
from pathlib import Path

from benchmarks.features import Feature, Peer, seed

CELLS = (40_000, 10_000_000)


def write_snapshots(cells):
    from benchmarks.wave import write_wave

    snapshots = math.ceil(cells / 1_000_000)
    write_wave(Path("wave.nc"), snapshots, math.isqrt(cells // snapshots))


def write_model(cells):
    import numpy as np

    write_snapshots(cells)
    regimes = fit(cells).regimes
    np.savez("theirs.npz", states=regimes.states, scale=regimes.scaling.scale)


def fit(cells):
    from burnfront.fields import open_runs
    from burnfront.regimes import FitSettings, analyse_regimes

    analysis = analyse_regimes(open_runs(["wave.nc"]), [], FitSettings(seed=seed()))
    analysis.regimes.save("wave.regimes")
    return analysis


def _columns(data):
    import numpy as np

    return np.column_stack([field.values.ravel() for field in data.values()])


def fit_by_scikit_learn(cells):
    """One start, its default. Importance is of 20,000 cells, or SciPy would need minutes."""
    import numpy as np
    import xarray as xr
    from sklearn.cluster import KMeans

    from benchmarks.pairs import scipy_importance

    with xr.open_dataset("wave.nc") as data:
        X = _columns(data)
    X -= X.min(axis=0)
    X /= X.max(axis=0)
    labels = KMeans(6, random_state=seed()).fit(X).labels_
    few = np.random.default_rng(0).integers(len(X), size=20_000)
    return scipy_importance(X[few], labels[few])


def report(cells):
    from burnfront.report.page import write_report
    from burnfront.report.regimes import regime_blocks

    write_report("report.html", "Regimes", regime_blocks(fit(cells), 2, None))


def label(cells):
    from burnfront.fields import open_runs
    from burnfront.regimes import RegimeMap, label_runs

    return label_runs(RegimeMap.load("wave.regimes"), open_runs(["wave.nc"]), Path("labels.nc"))


def label_by_scipy(cells):
    import numpy as np
    import xarray as xr
    from scipy.cluster.vq import vq

    model = {name: values.astype("f4") for name, values in np.load("theirs.npz").items()}
    with xr.open_dataset("wave.nc") as data:
        found = vq(_columns(data) / model["scale"], model["states"] / model["scale"], False)
        fields = [(data["T"].dims, values.reshape(data["T"].shape)) for values in found]
        labels = xr.Dataset({"regime": fields[0], "distance": fields[1]}, data.coords)
        labels.to_netcdf("theirs.nc")


def open_on_page(bench, cells, name="wave.nc"):
    bench.visit("Regimes")
    return bench.press("Open a data set", name)


def fit_on_page(bench, cells):
    open_on_page(bench, cells)
    return bench.press("Find regimes")


def report_on_page(bench, cells):
    return fit_on_page(bench, cells) + bench.press("Download", "Regimes report")


FEATURES = (
    Feature(
        "regimes of {:,} cells",
        CELLS,
        write_snapshots,
        fit,
        "regimes fit wave.nc -o wave.regimes --seed {seed}",
        Peer("scikit-learn", fit_by_scikit_learn),
        fit_on_page,
        seeds=3,
    ),
    Feature(
        "regimes and report, {:,} cells",
        CELLS,
        write_snapshots,
        report,
        "regimes fit wave.nc -o wave.regimes --report report.html",
        page=report_on_page,
    ),
    Feature(
        "label {:,} cells",
        CELLS,
        write_model,
        label,
        "regimes label wave.regimes wave.nc -o labels.nc",
        Peer("SciPy", label_by_scipy),
    ),
)
