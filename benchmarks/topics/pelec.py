"""The reactor for PeleC against PeleC's CVODE reactor, on planar detonations.

Needs `--peer hydrogen=FOLDER` or `--peer methane=FOLDER`: a PeleC case in two dimensions, built
from the files of `pelec_detonation` with LiDryer or drm19 and `PELE_COMPILE_AJACOBIAN = TRUE`. Its
GNUmakefile needs `Bpack += $(wildcard burnfront/Make.package)`.
"""

import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import BURNFRONT, ROOT, Row, Settings
from benchmarks.topics.openfoam import Difference
from burnfront.chemistry import Mechanism
from burnfront.detonation import Mixture, ZndProfile, znd_profile
from burnfront.fields import open_fields

MIXTURES = {"hydrogen": "H2:2, O2:1, N2:3.76", "methane": "CH4:1, O2:2"}
CELLS, ROWS, FRONT = 200, 4, 60
CELLS_IN_INDUCTION = 4
REACTORS = {
    "burnfront": "pelec.chem_integrator=ReactorBurnfront",
    "CVODE, analytical Jacobian": "cvode.solve_type=denseAJ_direct",
    "CVODE, GMRES": "cvode.solve_type=GMRES",
}


@dataclass(frozen=True)
class Outcome:
    chemistry: float
    """Wall time in PeleC's `react_state` [s]."""
    speed: float
    """Of the front, over the last two thirds of the run [m/s]."""
    forced: NDArray[np.float64]
    """Temperature, energy, water and OH of two forced cells: (before and after, cells, 4)."""


def _write_profile(file: Path, wave: ZndProfile, width: float) -> None:
    behind = (FRONT - 0.5 - np.arange(CELLS)) * width
    fresh = wave.cj.mixture.state
    columns = zip(
        (1e-3 * wave.rho, 100 * wave.u, wave.T, *wave.Y.T),
        (1e-3 * fresh.rho, 0, fresh.T, *fresh.Y),
        strict=True,
    )
    profile = [np.interp(behind, wave.distance, values, left=ahead) for values, ahead in columns]
    np.savetxt(file, np.transpose(profile))


def _front(plot: Path, width: float) -> tuple[float, float]:
    """The time, and where the pressure last passes 5 atm."""
    fields = open_fields(plot).squeeze()
    p = fields["p"].values[np.argsort(fields["x"].values)][::ROWS]
    last = np.flatnonzero(p > 5 * 101325)[-1]
    beyond = (p[last] - 5 * 101325) / (p[last] - p[last + 1])
    return float(fields["time"]), (last + beyond) * width


def _outcome(case: Path, options: str, width: float) -> Outcome:
    plots = case / "plots"
    shutil.rmtree(plots, ignore_errors=True)
    (program,) = case.glob("PeleC2d*.ex")
    line = [program, ROOT / "benchmarks/pelec_detonation/planar.inp", options]
    size = f"geometry.prob_hi={100 * CELLS * width} {100 * ROWS * width}"
    log = subprocess.check_output([*line, *size.split()], cwd=case, text=True)
    seconds = sum(map(float, re.findall(r"react_state\(\) time = (\S+)", log)))
    fronts = [_front(plot, width) for plot in sorted(plots.iterdir())]
    speed = np.polyfit(*np.transpose(fronts[len(fronts) // 3 :]), 1)[0]
    forced = np.loadtxt(re.findall(r"forced cell: (.*)", log)).reshape(2, 2, 4)
    return Outcome(seconds, speed, forced)


def _compare(name: str, case: Path) -> Iterator[Row | Difference]:
    said = subprocess.check_output(["make", "print-CHEM_HOME"], cwd=case, text=True)
    mechanism = Path(re.findall(r"CHEM_HOME is (.*)", said)[0], "mechanism.yaml")
    for line in ([BURNFRONT, "plugin", "pele", "-m", mechanism, "-o", "burnfront"], ["make"]):
        subprocess.run(line, cwd=case, check=True, capture_output=True)
    wave = znd_profile(Mixture.of(Mechanism.load(mechanism), MIXTURES[name]))
    width = wave.induction_length / CELLS_IN_INDUCTION
    _write_profile(case / "profile.txt", wave, width)
    outcomes = {reactor: _outcome(case, options, width) for reactor, options in REACTORS.items()}
    ours = outcomes.pop("burnfront")
    peer, theirs = min(outcomes.items(), key=lambda item: item[1].chemistry)
    yield Row(f"chemistry of a {name} detonation", ours.chemistry, peer, theirs.chemistry)
    job = f"{name}, {ours.speed:.1f} m/s"
    yield Difference(job, peer, "front's speed", ours.speed / theirs.speed - 1)
    (start, covered), (ended, still_covered) = ours.forced
    assert np.array_equal(covered, still_covered)
    error = np.abs((ended - start) / (theirs.forced[1, 0] - start) - 1).max()
    yield Difference(f"{name}, a forced cell", peer, "change of state", error)


def run(settings: Settings) -> Iterator[Row | Difference]:
    for name in MIXTURES:
        if name in settings.peers:
            yield from _compare(name, settings.peers[name].absolute())
