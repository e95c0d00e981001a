"""The layout of an OpenFOAM case: its ranks, their times, and the meshes in force."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from burnfront.errors import InputError
from burnfront.fields.readers import is_time_folder
from burnfront.fields.readers.foam_files import find, search
from burnfront.fields.readers.foam_mesh import Mesh, mesh_at

LABEL_FIELDS = {"regime": "regime", "distance": "regimeDistance"}
"""The files that `regimes label` adds to a case, which are no part of its solution."""
_NO_FIELD = re.compile(r"\..*|.*(\.orig|\.bak|~|_0)|Ydefault")


@dataclass(frozen=True)
class Rank:
    """A whole case, or one of its processor folders."""

    folder: Path
    region: str
    _kinds: dict[str, str] = field(default_factory=dict, compare=False)

    @cached_property
    def times(self) -> list[str]:
        return times_in(self.folder)

    def at(self, time: str) -> Path:
        return self.folder / time / self.region

    def fields(self, time: str) -> dict[str, str]:
        """The fields on cells, each `Scalar` or `Vector`, with T first."""
        files = sorted(self.at(time).iterdir()) if self.at(time).is_dir() else []
        names = [file.name.removesuffix(".gz") for file in files if file.is_file()]
        for name in names:
            if name not in self._kinds and not _NO_FIELD.fullmatch(name):
                classes = search(self.at(time) / name, r"\bclass\s+(\w+)")
                if not classes and not Path(name).suffix:
                    raise InputError(f"{self.at(time) / name} has no header; is it cut short?")
                kind = re.fullmatch(r"vol(Scalar|Vector)Field", "".join(classes[:1]))
                self._kinds[name] = kind[1] if kind else ""
        ordered = sorted(names, key=lambda name: name != "T")
        return {name: self._kinds[name] for name in ordered if self._kinds.get(name)}

    def solution(self, time: str) -> set[str]:
        """The names of the fields, without our labels."""
        return self.fields(time).keys() - LABEL_FIELDS.values()

    def mesh(self, time: str) -> Mesh | None:
        return mesh_at([folder for since, folder in self._meshes if since <= float(time)])

    def count(self, time: str) -> int:
        """The number of cells."""
        return mesh.count if (mesh := self.mesh(time)) else self._count_without_mesh

    def neighbours(self, time: str) -> list[int]:
        """The ranks that this one borders."""
        patches = find(self.at("constant") / "polyMesh" / "boundary")
        sources = [patches] if patches else [self.at(time) / name for name in self.fields(time)]
        found = search(sources[0], r"procBoundary\d+to(\d+)", limit=-1) if sources else []
        return [int(number) for number in found]

    @cached_property
    def _meshes(self) -> list[tuple[float, Path]]:
        """Each `polyMesh` folder and the time from which it holds, latest first."""
        moved = [(float(time), self.at(time) / "polyMesh") for time in self.times[::-1]]
        constant = (-np.inf, self.at("constant") / "polyMesh")
        return [*(pair for pair in moved if pair[1].is_dir()), constant]

    @cached_property
    def _count_without_mesh(self) -> int:
        for time in self.times[::-1]:
            for name in self.fields(time):
                pattern = r"internalField\s+nonuniform\s+List<\w+>\s*(\d+)"
                if sizes := search(self.at(time) / name, pattern):
                    return int(sizes[0])
        raise InputError("every field is uniform, and there is no mesh; run blockMesh.")


def times_in(folder: Path) -> list[str]:
    return sorted((child.name for child in folder.iterdir() if is_time_folder(child)), key=float)


def ranks_of(case: Path, region: str) -> list[Rank]:
    """The processor folders, all with the same times; or the case, if it holds all that they do."""
    names = [child.name for child in case.iterdir()]
    numbers = [int(name[9:]) for name in names if re.fullmatch(r"processor\d{1,6}", name)]
    collated = [case / name for name in names if re.fullmatch(r"processors\d.*", name)]
    parts = [case / f"processor{number}" for number in numbers] + collated
    times = {time for part in parts for time in times_in(part)}
    whole, first = Rank(case, region), Rank(case / "processor0", region)
    # `reconstructPar -fields` makes the times, but leaves most of their fields behind.
    if times <= set(whole.times) and all(
        first.solution(time) <= whole.solution(time) for time in times
    ):
        return [whole]
    if collated:
        raise InputError("its results are collated, which cannot be read; run reconstructPar.")
    ranks = [Rank(case / f"processor{number}", region) for number in range(max(numbers) + 1)]
    for rank in ranks:
        if not rank.folder.is_dir():
            raise InputError(f"{rank.folder.name} is missing, and its cells with it.")
        if lacking := times - set(rank.times):
            raise InputError(f"{rank.folder.name} lacks time {min(lacking, key=float)}.")
    return ranks


def check_all_ranks(case: Path, ranks: Sequence[Rank], time: str) -> None:
    """A missing last rank shows only in its neighbours' patches, or in `decomposeParDict`."""
    neighbours = [number for rank in ranks for number in rank.neighbours(time)]
    needed, whole = max(neighbours, default=0) + 1, ranks[0].folder == case
    if neighbours and whole:
        raise InputError("this is one rank of a decomposed case; name the case's own folder.")
    if not neighbours and not whole and (spec := find(case / "system" / "decomposeParDict")):
        stated = search(spec, r"\bnumberOfSubdomains\s+(\d+)", limit=-1)
        needed = int(stated[-1]) if stated else 0
    if needed > len(ranks):
        raise InputError(f"processor{len(ranks)} is missing, and its cells with it.")
