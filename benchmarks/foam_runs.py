"""OpenFOAM's tutorials, copied and run with the user's OpenFOAM."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import xarray as xr

from benchmarks.harness import BURNFRONT
from burnfront.fields import open_fields


def activate(openfoam: Path) -> None:
    """Take on the environment of an installation, from conda or from source."""
    conda = openfoam / "etc/conda/activate.d/openfoam_activate.sh"
    script = conda if conda.exists() else openfoam / "etc/bashrc"
    line = ["bash", "-c", 'source "$0" >&2; env -0', script]
    listed = subprocess.check_output(line, env=os.environ | {"CONDA_PREFIX": str(openfoam)})
    os.environ.update(entry.split("=", 1) for entry in listed.decode().split("\0") if entry)
    os.environ["PATH"] += os.pathsep + os.environ["FOAM_APPBIN"]


@dataclass(frozen=True)
class Case:
    folder: Path

    @classmethod
    def tutorial(cls, name: str, folder: Path) -> "Case":
        source = Path(os.environ["WM_PROJECT_DIR"], "tutorials/combustion", name)
        return cls(source).copy(folder)

    def copy(self, folder: Path, *left_out: str) -> "Case":
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.folder, folder, ignore=shutil.ignore_patterns("log.*", *left_out))
        return Case(folder)

    def set(self, file: str, **entries: object) -> None:
        """Later entries override earlier ones."""
        with (self.folder / file).open("a") as text:
            text.writelines(f"{key} {value};\n" for key, value in entries.items())

    def run(self, *line: str, log: str = "") -> None:
        with (self.folder / f"log.{log or line[0]}").open("w") as file:
            subprocess.run(line, cwd=self.folder, stdout=file, stderr=file, check=True)

    def run_on_two_ranks(self) -> None:
        # conda-forge's solvers look for their MPI library under another name, and find the dummy.
        found = Path(os.environ["FOAM_LIBBIN"]).glob("mpich-*/libPstream.so")
        solver = ["env", *(f"LD_PRELOAD={library}" for library in found), "reactingFoam"]
        self.run("mpirun", "-np", "2", *solver, "-parallel", log="reactingFoam")

    def plug_in(self) -> None:
        self.run(str(BURNFRONT), "plugin", "openfoam", ".", "--enable", "--force", log="burnfront")

    def log(self, solver: str = "reactingFoam") -> str:
        file = self.folder / f"log.{solver}"
        return file.read_text() if file.exists() else ""

    @property
    def finished(self) -> bool:
        return "\nEnd\n" in self.log()

    @property
    def seconds(self) -> float:
        """The processor time of the whole run."""
        return float(re.findall(r"ExecutionTime = (\S+) s", self.log())[-1])

    @property
    def chemistry_seconds(self) -> float:
        """The wall time that the slowest rank spent in the plug-in."""
        return float(re.findall(r"(\S+) s of chemistry", self.log())[-1])

    def last_fields(self) -> xr.Dataset:
        times = [folder for folder in self.folder.iterdir() if re.fullmatch(r"[\d.]+", folder.name)]
        return open_fields(max(times, key=lambda folder: float(folder.name))).squeeze().load()
