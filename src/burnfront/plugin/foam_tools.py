"""The user's OpenFOAM, as its environment names it, and the programs that a build runs."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from burnfront.chemistry import Mechanism, foam
from burnfront.chemistry.files import phase_as_text
from burnfront.errors import BurnfrontError, InputError, located
from burnfront.runtime.progress import task

RELEASES = ("2412",)
"""Of openfoam.com, as `FOAM_API` gives them."""


def check_installation() -> None:
    """Refuse a missing OpenFOAM, a release that is not supported, or missing build tools."""
    supported = " or ".join(f"v{release}" for release in RELEASES)
    if not os.environ.get("WM_PROJECT_DIR"):
        raise InputError(
            f"OpenFOAM's environment is not set; source the etc/bashrc of OpenFOAM {supported}, "
            "or activate its conda environment."
        )
    if os.environ.get("FOAM_API") not in RELEASES:
        version = os.environ.get("WM_PROJECT_VERSION", "of an unknown release")
        raise InputError(f"OpenFOAM {version} is not supported; use openfoam.com's {supported}.")
    if os.environ.get("WM_PRECISION_OPTION") != "DP":
        raise InputError("this OpenFOAM is not in double precision; use one that is (DP).")
    for tool in ("make", os.environ.get("CC") or "cc", os.environ.get("CXX") or "g++"):
        if not shutil.which(tool.split()[0]):
            raise InputError(
                f"the build needs {tool}; install it, as with Debian's build-essential."
            )


def _run(line: list[str | Path], folder: Path, doing: str) -> None:
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = done.stderr.strip() or done.stdout
        faults = [text for text in said.splitlines() if "error:" in text]
        raise BurnfrontError(f"{doing} failed: {faults[0][:500] if faults else said[:500]}")


def case_mechanism(case: Path) -> Mechanism:
    """The mechanism as the solver will read it. Chemkin's files go through OpenFOAM's converter,
    whose constants differ from Cantera's."""
    with located(case):
        files = foam.locate(case)
    if not files.chemkin:
        return Mechanism.load(case.resolve())
    properties = foam.thermo_properties(case)
    transport = foam.named_file(properties, "CHEMKINTransportFile", case)
    line: list[str | Path] = [Path(os.environ.get("FOAM_APPBIN", ""), "chemkinToFoam")]
    if properties.switch("newFormat"):
        line.append("-newFormat")
    line += [files.reactions.resolve(), files.thermo.resolve() if files.thermo else ""]
    with TemporaryDirectory() as name:
        folder = Path(name)
        _run([*line, transport.resolve(), "reactions", "thermo"], folder, "chemkinToFoam")
        with located(files.reactions):
            gas = foam.read_phase(foam.FoamFiles(case, folder / "reactions", folder / "thermo"))
    return Mechanism.from_text(case.resolve().name, phase_as_text(gas))


def make(folder: Path) -> None:
    """Build all anew: what lies there may be for another processor or another OpenFOAM."""
    with task("Compiling the plug-in"):
        _run(["make", "--always-make", "--jobs=3"], folder, f"`make` in {folder}")
