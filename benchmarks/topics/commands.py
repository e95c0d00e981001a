"""Every command as a user runs it, from start to exit: small, usual, and ten times the usual.

Kernels are already compiled. A peer is a script that does the same job with the usual library.
"""

import math
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import tomli_w

from benchmarks.harness import Row, Settings, best_time, command_usage, process_usage
from benchmarks.topics.regimes_scale import FEATURES, write_wave
from burnfront.design import DesignModel
from burnfront.documents import read_toml
from burnfront.fields import open_fields
from burnfront.motor import motor_from_table, simulate

EXAMPLES = Path(__file__).parents[2] / "examples"
_MIXTURE = "H2:2,O2:1,N2:3.76"
_PEERS = {
    "xarray": """
import sys, xarray
data = xarray.open_dataset(sys.argv[1])
print(data, data.min(), data.max())
""",
    "xarray, scikit-learn; no importance": f"""
import sys, numpy, sklearn.cluster, xarray
data = xarray.open_dataset(sys.argv[1])
X = numpy.column_stack([data[name].values.ravel() for name in {FEATURES}])
sklearn.cluster.KMeans(6, random_state=0).fit((X - X.min(0)) / numpy.ptp(X, 0))
""",
    "Shapely": """
import sys, tomllib, numpy, shapely
port = shapely.Polygon(tomllib.load(open(sys.argv[1], "rb"))["grain"]["loops"][0])
case = shapely.Point(0, 0).buffer(45, 64)
print([port.buffer(y).boundary.intersection(case).length for y in numpy.linspace(0, 30, 100)])
""",
}


class _Bench:
    """Times commands in one folder. The first run of each is not counted, as it may compile."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._warm = folder, set[tuple[str, ...]]()

    def row(self, command: str, size: str, peer: str = "", file: str = "") -> Row:
        words = command.split()
        name = tuple(words[:1] if words[0] == "inspect" else words[:2])
        if name not in self._warm:
            command_usage(*words, folder=self.folder)
            self._warm.add(name)
        ours, theirs = command_usage(*words, folder=self.folder), None
        if peer:
            script = process_usage(sys.executable, "-c", _PEERS[peer], file, folder=self.folder)
            peer, theirs = f"{peer} ({script.memory / 1e6:,.0f} MB)", script.seconds
        return Row(f"`{' '.join(name)}`, {size}", ours.seconds, peer, theirs, memory=ours.memory)

    def toml(self, name: str, table: dict) -> None:
        (self.folder / name).write_text(tomli_w.dumps(table))


def _start_up(bench: _Bench) -> Iterator[Row]:
    ours = min((command_usage("--help") for _ in range(5)), key=lambda usage: usage.seconds)
    yield Row("`--help`", ours.seconds, "the limit", 0.3, 1, memory=ours.memory)


def _regimes(bench: _Bench) -> Iterator[Row]:
    for snapshots, side in ((1, 200), (1, 1000), (10, 1000)):
        write_wave(bench.folder / "wave.nc", snapshots, side)
        size = f"{snapshots * side**2:,} cells"
        yield bench.row("inspect wave.nc", size, "xarray", "wave.nc")
        peer = "xarray, scikit-learn; no importance"
        yield bench.row("regimes fit wave.nc -o wave.regimes", size, peer, "wave.nc")
        yield bench.row("regimes label wave.regimes wave.nc -o labels.nc", size)
        if (snapshots, side) == (1, 1000):
            yield bench.row("regimes fit wave.nc -o m.regimes --report r.html", f"{size}, report")
            loading = best_time(lambda: open_fields(bench.folder / "wave.nc").load(), 2)
            yield Row(f"`open_fields` and load, {size}, in Python", loading)


def _chemistry(bench: _Bench) -> Iterator[Row]:
    for mechanism, mixture in (("h2o2.yaml", _MIXTURE), ("gri30.yaml", "CH4:1,O2:2")):
        for command in ("cj", "znd"):
            yield bench.row(f"detonation {command} -m {mechanism} --mixture {mixture}", mechanism)
        yield bench.row(f"chemistry export {mechanism} -o gas.c", mechanism)
    for steps in (50, 1000, 10_000):
        command = f"detonation run planar --overdrive 1.2 --steps {steps} -o planar.nc"
        yield bench.row(command, f"240 cells, {steps:,} steps")


def _surrogate(bench: _Bench) -> Iterator[Row]:
    """One size: the default training takes minutes, and the topic `surrogate` has it."""
    run = "detonation run planar --overdrive 1.2 --steps 600 -o wave1d.nc"
    train = "surrogate train wave1d.nc -m h2o2.yaml --target rates --steps 500 --examples 100000"
    command_usage(*run.split(), folder=bench.folder)
    yield bench.row(f"{train} -o rates.model", "100,000 states, 500 steps")
    yield bench.row("surrogate check rates.model wave1d.nc", "2,880 cells")
    yield bench.row("surrogate export rates.model --to c -o learned.c", "six networks, to C")


def _grains(bench: _Bench) -> Iterator[Row]:
    for vertices in (20, 200, 2000):
        angle = np.linspace(0, math.tau, vertices, endpoint=False)
        radius = 20 + 4 * np.sin(5 * angle) + np.cos(2 * angle + 1)
        loop = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]).tolist()
        grain = {"shape": "custom", "outer_radius": "45 mm", "unit": "mm", "loops": [loop]}
        bench.toml("port.toml", {"grain": grain})
        yield bench.row("grain burnback port.toml", f"{vertices:,} corners", "Shapely", "port.toml")
    yield bench.row("grain burnback design/old_star.toml --report r.html", "a star, report")


def _motors(bench: _Bench) -> Iterator[Row]:
    motor = read_toml(EXAMPLES / "bates.toml")
    firing = simulate(motor_from_table(motor))
    for count in (1, 3, 30):
        grains = [motor["grain"][0] | {"count": count, "length": f"{231 / count:g} mm"}]
        bench.toml("stack.toml", motor | {"grain": grains})
        yield bench.row("motor simulate stack.toml --export out.eng", f"{count} × tube")
    yield bench.row("motor simulate bates.toml --report r.html", "3 × tube, report")
    for rows in (200, 5000, 50_000):
        time = np.linspace(0, firing.time[-1], rows)
        thrust = 0.97 * np.interp(time, firing.time, firing.thrust)
        log = pd.DataFrame({"time [s]": 1.05 * time, "thrust [N]": thrust})
        log.to_csv(bench.folder / "log.csv", index=False)
        yield bench.row("motor compare bates.toml log.csv", f"{rows:,} samples")
    for runs in (20, 1000, 10_000):
        yield bench.row(f"motor scatter bates.toml --runs {runs}", f"{runs:,} runs")


def _designs(bench: _Bench) -> Iterator[Row]:
    for designs in (2000, 20_000, 200_000):
        table, size = f"{designs}.parquet", f"{designs:,} stars"
        plan = f"design database paper --sampling sobol --designs {designs} -o {table}"
        yield bench.row(plan, size)
        if designs <= 20_000:
            yield bench.row(f"design train {table} -o stars.model", size)
        yield bench.row(f"design predict stars.model {table} -o classes.parquet", size)
    frame = pd.read_parquet(bench.folder / table)
    predicting = best_time(
        partial(DesignModel.load(bench.folder / "stars.model").predict, frame), 1
    )
    yield Row(f"`DesignModel.predict`, {size}, in Python", predicting)
    star = {"shape": "star", "points": 5, "angle_fraction": 0.12, "outer_radius": "182 mm"}
    bench.toml(
        "star.toml", {"grain": star | {"inner_radius": "49 mm", "web": "44 mm", "fillet": "9 mm"}}
    )
    yield bench.row("design redesign stars.model star.toml --fix outer_radius,web", "one star")
    for effort in (0.3, 1):
        command = f"design optimize design/neutral_star.toml --effort {effort}"
        yield bench.row(command, f"a neutral star, effort {effort}")


def run(settings: Settings) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        bench = _Bench(Path(folder))
        for part in (_start_up, _regimes, _chemistry, _surrogate, _grains, _motors, _designs):
            yield from part(bench)
