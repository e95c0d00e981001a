"""The plug-in against OpenFOAM's own chemistry, on its tutorials.

Needs `--peer openfoam=PATH`. With `--peer runs=FOLDER`, runs are kept there, and those with
OpenFOAM's chemistry, which take a quarter of an hour, are used again. `--feature` picks a part.
"""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.foam_runs import Case, activate
from benchmarks.harness import Row, Settings

CONTROL, CHEMISTRY = "system/controlDict", "constant/chemistryProperties"
TIGHT = "{ relTol 1e-7; absTol 1e-13; }"
CONVERT = "chemkinToFoam chemkin/{} chemkin/{} chemkin/transportProperties constant/{} constant/{}"


@dataclass(frozen=True)
class Difference:
    COLUMNS = ("job", "against", "quantity", "difference", "limit")

    job: str
    against: str
    quantity: str
    share: float
    limit: float | None = None

    def cells(self) -> list[str]:
        limit = f"{100 * self.limit:g} %" if self.limit else ""
        if self.limit and not abs(self.share) <= self.limit:
            limit += " missed"
        return [self.job, self.against, self.quantity, f"{100 * self.share:.2g} %", limit]


Rows = Iterator[Row | Difference]


def _differences(job: str, case: Case, against: str, other: Case, limited: bool = False) -> Rows:
    """The largest in any cell, over the other's peak."""
    ours, theirs = case.last_fields(), other.last_fields()
    for name, limit in {"T": 0.002, "Y_CO": 0.01, "Y_OH": 0.01, "Y_NO": 0.01}.items():
        if name in ours and name in theirs:
            share = float(abs(ours[name] - theirs[name]).max() / theirs[name].max())
            yield Difference(job, against, name, share, limit if limited else None)


def _counterflow_case(name: str, folder: Path) -> Case:
    case = Case.tutorial(f"reactingFoam/laminar/{name}", folder)
    case.set(CONTROL, endTime=0.05)
    case.run("blockMesh")
    return case


def _tightened(case: Case, folder: Path) -> Case:
    tight = case.copy(folder)
    tight.set(CHEMISTRY, burnfrontCoeffs=TIGHT)
    tight.run("reactingFoam")
    return tight


def counterflow(runs: Path) -> Rows:
    job = "counterFlowFlame2D_GRI to 0.05 s"
    ours = _counterflow_case("counterFlowFlame2D_GRI", runs / "counterflow-plugin")
    ours.plug_in()
    tight = _tightened(ours, runs / "counterflow-tight")
    ours.run("reactingFoam")
    assert "trapFpe: Floating point exception trapping enabled" in ours.log()
    peers = {"stock": Case(runs / "counterflow-stock"), "TDAC": Case(runs / "counterflow-tdac")}
    for (name, peer), ending, goal in zip(peers.items(), ("", "_TDAC"), (30, 15), strict=True):
        kept = peer.finished
        if not kept:
            _counterflow_case(f"counterFlowFlame2D_GRI{ending}", peer.folder).run("reactingFoam")
        yield Row(job, ours.seconds, name, peer.seconds, goal, kept)
    yield from _differences("plug-in", ours, "plug-in, tight", tight, limited=True)
    for name, peer in peers.items():
        yield from _differences(name, peer, "plug-in, tight", tight)


def _finished_counterflow(runs: Path) -> Case:
    if not Case(runs / "counterflow-plugin").finished:
        list(counterflow(runs))
    return Case(runs / "counterflow-plugin")


def limiters(runs: Path) -> Rows:
    """The tutorial limits all species and enthalpy by the least of their limiters, so the faintest
    trace steers the flow. This shows by how much, and what is left with a limiter for each."""
    start = _finished_counterflow(runs)
    tighter = start.copy(runs / "limiters-tighter", "0.05")
    tighter.set(CHEMISTRY, burnfrontCoeffs="{ relTol 1e-7; absTol 1e-15; }")
    tighter.run("reactingFoam")
    yield from _differences(
        "absTol 1e-15", tighter, "absTol 1e-13", Case(runs / "counterflow-tight")
    )
    ours = start.copy(runs / "limiters-plugin", "0.05")
    scheme = 'div(phi,Yi_h) Gauss multivariateIndependent { ".*" limitedLinear 1; };'
    ours.set("system/fvSchemes", divSchemes=f"{{ {scheme} }}")
    tight = _tightened(ours, runs / "limiters-tight")
    ours.run("reactingFoam")
    yield from _differences("a limiter for each", ours, "the same, tight", tight, limited=True)


def ranks(runs: Path) -> Rows:
    """From the end of `counterflow`, with the hotter half of the cells in one rank."""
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
    yield Row(
        "chemistry on two ranks", on.chemistry_seconds, "unshared", off.chemistry_seconds, 1.6
    )
    shared, apart = on.last_fields(), off.last_fields()
    largest = max(
        float(abs(shared[name] - field).max() / abs(field).max())
        for name, field in apart.items()
        if field.any()
    )
    yield Difference("shared cells", "unshared", "any field", largest, 1e-12)


def sandia(runs: Path) -> Rows:
    cold, stock = Case(runs / "sandia-cold"), Case(runs / "sandia-tdac")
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

    kept = stock.finished
    if not kept:
        lit(stock.folder).run("reactingFoam")
    ours = lit(runs / "sandia-plugin")
    ours.plug_in()
    tight = _tightened(ours, runs / "sandia-tight")
    ours.run("reactingFoam")
    yield Row("SandiaD_LTS, 50 iterations", ours.seconds, "its TDAC", stock.seconds, None, kept)
    yield from _differences("plug-in", ours, "plug-in, tight", tight)
    yield from _differences("plug-in", ours, "its TDAC", stock)


def chemfoam(runs: Path) -> Rows:
    for name in ("h2", "gri"):
        case = Case.tutorial(f"chemFoam/{name}", runs / f"chemfoam-{name}")
        if name == "gri":
            case.run(*CONVERT.format("chem.inp", "therm.dat", "reactions", "thermo").split())
        case.plug_in()
        case.run("chemFoam")
        time, T = np.loadtxt(case.folder / "chemFoam.out", usecols=(0, 1)).T
        reference = (case.folder / "chemkin/senk.out").read_text()
        found = re.findall(r"(?:Ignition Time|Temp criteria) \(\w+\) = +(\S+)", reference)
        expected, lit = map(float, found)
        after = int(np.argmax(lit < T))
        delay = np.interp(lit, T[after - 1 : after + 1], time[after - 1 : after + 1])
        yield Difference(
            f"chemFoam {name}", "Chemkin", "ignition delay", delay / expected - 1, 0.01
        )


PARTS = (counterflow, limiters, ranks, sandia, chemfoam)


def run(settings: Settings) -> Rows:
    if "openfoam" not in settings.peers:
        return
    activate(settings.peers["openfoam"].absolute())
    with TemporaryDirectory() as folder:
        runs = settings.peers.get("runs", Path(folder)).absolute()
        for part in PARTS:
            if settings.feature in part.__name__:
                yield from part(runs)
