"""The plug-in against OpenFOAM's own chemistry, on its tutorials.

Needs `--peer openfoam=PATH`. With `--peer runs=FOLDER`, runs are kept there, and those with
OpenFOAM's chemistry, which take a quarter of an hour, are used again. `--feature` picks a part.
"""

import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.foam_runs import Case, activate
from benchmarks.harness import Row, Settings, has_two_cores

CONTROL, CHEMISTRY = "system/controlDict", "constant/chemistryProperties"
TIGHT = "{ relTol 1e-7; absTol 1e-13; }"
CONVERT = "chemkinToFoam chemkin/{} chemkin/{} chemkin/transportProperties constant/{} constant/{}"


@dataclass(frozen=True)
class Difference:
    COLUMNS = ("job", "against", "quantity", "difference")

    job: str
    against: str
    quantity: str
    share: float

    def cells(self) -> list[str]:
        return [self.job, self.against, self.quantity, f"{100 * self.share:.2g} %"]


Rows = Iterator[Row | Difference]


def _differences(job: str, case: Case, against: str, other: Case) -> Rows:
    """The largest in any cell, over the other's peak."""
    ours, theirs = case.last_fields(), other.last_fields()
    for name in ("T", "Y_CO", "Y_OH", "Y_NO"):
        if name in ours and name in theirs:
            share = float(abs(ours[name] - theirs[name]).max() / theirs[name].max())
            yield Difference(job, against, name, share)


def _counterflow_case(name: str, folder: Path) -> Case:
    case = Case.tutorial(f"reactingFoam/laminar/{name}", folder)
    case.set(CONTROL, endTime=0.05)
    case.run("blockMesh")
    return case


def _tightened(case: Case, folder: Path) -> Case:
    tight = case.copy(folder, "0.05")
    tight.set(CHEMISTRY, burnfrontCoeffs=TIGHT)
    tight.run("reactingFoam")
    return tight


def _plugged_counterflow(runs: Path) -> float:
    """Build and run it, and give the time of the build [s]."""
    ours = _counterflow_case("counterFlowFlame2D_GRI", runs / "counterflow-plugin")
    started = time.perf_counter()
    ours.plug_in()
    built = time.perf_counter() - started
    ours.run("reactingFoam")
    assert "trapFpe: Floating point exception trapping enabled" in ours.log()
    return built


def _finished_counterflow(runs: Path) -> Case:
    if not Case(runs / "counterflow-plugin").finished:
        _plugged_counterflow(runs)
    return Case(runs / "counterflow-plugin")


def _tight_counterflow(runs: Path) -> Case:
    tight = Case(runs / "counterflow-tight")
    return tight if tight.finished else _tightened(_finished_counterflow(runs), tight.folder)


def _against(name: str, tutorial: str, runs: Path) -> Row:
    peer = Case(runs / f"counterflow-{name.lower()}")
    kept = peer.finished
    if not kept:
        _counterflow_case(tutorial, peer.folder).run("reactingFoam")
    job, ours = "counterFlowFlame2D_GRI to 0.05 s", _finished_counterflow(runs)
    return Row(job, ours.seconds, name, peer.seconds, recorded=kept)


def counterflow(runs: Path) -> Rows:
    """Against the faster of OpenFOAM's two tutorials of this flame."""
    shutil.rmtree(runs / "counterflow-tight", ignore_errors=True)
    yield Row("building the plug-in for GRI-3.0", _plugged_counterflow(runs))
    yield _against("TDAC", "counterFlowFlame2D_GRI_TDAC", runs)


def stock(runs: Path) -> Rows:
    """Against the other, and how far each run lies from the plug-in at tight tolerances."""
    yield _against("stock", "counterFlowFlame2D_GRI", runs)
    tight = _tight_counterflow(runs)
    for name in ("plug-in", "stock", "TDAC"):
        case = Case(runs / f"counterflow-{name.lower().replace('-', '')}")
        if case.finished:
            yield from _differences(name, case, "plug-in, tight", tight)


def limiters(runs: Path) -> Rows:
    """The tutorial limits all species and enthalpy by the least of their limiters, so the faintest
    trace steers the flow. This shows by how much, and what is left with a limiter for each."""
    start = _finished_counterflow(runs)
    tighter = start.copy(runs / "limiters-tighter", "0.05")
    tighter.set(CHEMISTRY, burnfrontCoeffs="{ relTol 1e-7; absTol 1e-15; }")
    tighter.run("reactingFoam")
    yield from _differences("absTol 1e-15", tighter, "absTol 1e-13", _tight_counterflow(runs))
    ours = start.copy(runs / "limiters-plugin", "0.05")
    scheme = 'div(phi,Yi_h) Gauss multivariateIndependent { ".*" limitedLinear 1; };'
    ours.set("system/fvSchemes", divSchemes=f"{{ {scheme} }}")
    tight = _tightened(ours, runs / "limiters-tight")
    ours.run("reactingFoam")
    yield from _differences("a limiter for each", ours, "the same, tight", tight)


def ranks(runs: Path) -> Rows:
    """From the end of `counterflow`, with the hotter half of the cells in one rank."""
    if not has_two_cores():
        return
    start = _finished_counterflow(runs).copy(runs / "ranks")
    T = start.last_fields()["T"].values
    owners = " ".join(map(str, (np.median(T) < T).astype(int)))
    header = "FoamFile { format ascii; class labelList; object owners; }"
    (start.folder / "constant/owners").write_text(f"{header}\n{len(T)} ({owners})\n")
    manual = {"numberOfSubdomains": 2, "method": "manual", "coeffs": '{ dataFile "owners"; }'}
    start.set("system/decomposeParDict", **manual)
    start.set(CONTROL, startFrom="latestTime", endTime=0.07, writeInterval=0.02)
    start.set(CONTROL, writeFormat="binary")
    start.run("decomposePar", "-latestTime")
    cases = {share: start.copy(runs / f"ranks-{share}") for share in ("on", "off")}
    for share, case in cases.items():
        case.set(CHEMISTRY, burnfrontCoeffs=f"{{ shareCells {share}; }}")
        case.run_on_two_ranks()
        case.run("reconstructPar", "-latestTime")
    on, off = cases["on"], cases["off"]
    yield Row("chemistry on two ranks", on.chemistry_seconds, "unshared", off.chemistry_seconds)
    shared, apart = on.last_fields(), off.last_fields()
    largest = max(
        float(abs(shared[name] - field).max() / abs(field).max())
        for name, field in apart.items()
        if field.any()
    )
    yield Difference("shared cells", "unshared", "any field", largest)


def sandia(runs: Path) -> Rows:
    cold, tdac = Case(runs / "sandia-cold"), Case(runs / "sandia-tdac")
    if not cold.finished:
        Case.tutorial("reactingFoam/RAS/SandiaD_LTS", cold.folder)
        shutil.copytree(cold.folder / "0.orig", cold.folder / "0")
        files = ("grimech30.dat", "thermo30.dat", "reactionsGRI", "thermo.compressibleGasGRI")
        for line in (CONVERT.format(*files), "blockMesh", "setFields", "reactingFoam"):
            cold.run(*line.split())

    def lit(folder: Path) -> Case:
        case = cold.copy(folder, "TDAC")
        case.set(CONTROL, endTime=1550, writeInterval=50)
        case.set(CHEMISTRY, chemistry="on")
        return case

    kept = tdac.finished
    if not kept:
        lit(tdac.folder).run("reactingFoam")
    ours = lit(runs / "sandia-plugin")
    ours.plug_in()
    tight = _tightened(ours, runs / "sandia-tight")
    ours.run("reactingFoam")
    yield Row("SandiaD_LTS, 50 iterations", ours.seconds, "its TDAC", tdac.seconds, recorded=kept)
    yield from _differences("plug-in", ours, "plug-in, tight", tight)
    yield from _differences("plug-in", ours, "its TDAC", tdac)


def chemfoam(runs: Path) -> Rows:
    for name in ("h2", "gri"):
        case = Case.tutorial(f"chemFoam/{name}", runs / f"chemfoam-{name}")
        if name == "gri":
            case.run(*CONVERT.format("chem.inp", "therm.dat", "reactions", "thermo").split())
        case.plug_in()
        case.run("chemFoam")
        times, T = np.loadtxt(case.folder / "chemFoam.out", usecols=(0, 1)).T
        reference = (case.folder / "chemkin/senk.out").read_text()
        found = re.findall(r"(?:Ignition Time|Temp criteria) \(\w+\) = +(\S+)", reference)
        expected, lit = map(float, found)
        after = int(np.argmax(lit < T))
        delay = np.interp(lit, T[after - 1 : after + 1], times[after - 1 : after + 1])
        yield Difference(f"chemFoam {name}", "Chemkin", "ignition delay", delay / expected - 1)


PARTS = (counterflow, stock, limiters, ranks, sandia, chemfoam)


def run(settings: Settings) -> Rows:
    if "openfoam" not in settings.peers:
        return
    activate(settings.peers["openfoam"].absolute())
    with TemporaryDirectory() as folder:
        runs = settings.peers.get("runs", Path(folder)).absolute()
        for part in PARTS:
            if settings.feature in part.__name__:
                yield from part(runs)
