"""The layout of an OpenFOAM case: its ranks, their times, and the meshes in force."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from burnfront.errors import InputError
from burnfront.fields.readers import is_time_folder
from burnfront.fields.readers.foam_files import FoamFile
from burnfront.fields.readers.foam_mesh import Mesh, mesh_of

LABEL_FIELDS = {"regime": "regime", "distance": "regimeDistance"}
"""The files that `regimes label` adds to a case, which are no part of its solution."""
_NO_FIELD = re.compile(r"\..*|.*(\.orig|\.bak|~|_0)|Ydefault")
_COLLATED = re.compile(r"processors(\d{1,6})(?:_(\d{1,6})-(\d{1,6}))?")
"""The count of ranks, and those that the folder holds if it is not all."""

Store = tuple[Path, int | None]
"""A folder of times, and a rank's block in its files if they are collated."""


@dataclass(frozen=True)
class Rank:
    """A whole case, or one processor's part of it."""

    folder: Path
    """The case, or `processorN` in it, which need not exist if the results are collated."""
    region: str
    collated: tuple[Store, ...] = ()
    _kinds: dict[str, str] = field(default_factory=dict, compare=False)

    @cached_property
    def stores(self) -> list[Store]:
        """A case that was decomposed one way may have been run the other."""
        return [store for store in (*self.collated, (self.folder, None)) if store[0].is_dir()]

    @cached_property
    def times(self) -> list[str]:
        return sorted({time for folder, _ in self.stores for time in times_in(folder)}, key=float)

    def file(self, time: str, name: str) -> FoamFile:
        files = [FoamFile(own / time / self.region / name, block) for own, block in self.stores]
        return next((file for file in files[:-1] if file.found()), files[-1])

    def fields(self, time: str) -> dict[str, str]:
        """The fields on cells, each `Scalar` or `Vector`, with T first."""
        files = [file for own, _ in self.stores for file in (own / time / self.region).glob("*")]
        names = sorted({file.name.removesuffix(".gz") for file in files if file.is_file()})
        for name in names:
            if name not in self._kinds and not _NO_FIELD.fullmatch(name):
                classes = self.file(time, name).search(r"\bclass\s+(\w+)")
                if not classes and not Path(name).suffix:
                    raise InputError(f"{self.file(time, name)} has no header; is it cut short?")
                kind = re.fullmatch(r"vol(Scalar|Vector)Field", "".join(classes[:1]))
                self._kinds[name] = kind[1] if kind else ""
        ordered = sorted(names, key=lambda name: name != "T")
        return {name: self._kinds[name] for name in ordered if self._kinds.get(name)}

    def solution(self, time: str) -> set[str]:
        """The names of the fields, without our labels."""
        return self.fields(time).keys() - LABEL_FIELDS.values()

    def regions(self, time: str) -> list[str]:
        """Those with a temperature."""
        found = [file for own, _ in self.stores for file in (own / time).glob("*/T*")]
        return sorted({file.parent.name for file in found if file.name in ("T", "T.gz")})

    def mesh(self, time: str) -> Mesh | None:
        """The latest faces, and the latest points."""
        owner, points = (
            next((file for since, file in self._mesh_files[name] if since <= float(time)), None)
            for name in ("owner", "points")
        )
        return mesh_of(owner, points)

    def count(self, time: str) -> int:
        """The number of cells."""
        return mesh.count if (mesh := self.mesh(time)) else self._count_without_mesh

    def neighbours(self, time: str) -> list[int]:
        """The ranks that this one borders."""
        patches = self.file("constant", "polyMesh/boundary")
        sources = [patches] if patches.found() else [self.file(time, n) for n in self.fields(time)]
        found = sources[0].search(r"procBoundary\d+to(\d+)", limit=-1) if sources else []
        return [int(number) for number in found]

    @cached_property
    def _mesh_files(self) -> dict[str, list[tuple[float, FoamFile]]]:
        """Each `owner` and `points` file with the time from which it holds, latest first."""
        since = {time: float(time) for time in self.times[::-1]} | {"constant": -float("inf")}
        return {
            name: [
                (since[time], file)
                for time in since
                if (file := self.file(time, f"polyMesh/{name}")).found()
            ]
            for name in ("owner", "points")
        }

    @cached_property
    def _count_without_mesh(self) -> int:
        for time in self.times[::-1]:
            for name in self.fields(time):
                pattern = r"internalField\s+nonuniform\s+List<\w+>\s*(\d+)"
                if sizes := self.file(time, name).search(pattern):
                    return int(sizes[0])
        raise InputError("every field is uniform, and there is no mesh; run blockMesh.")


def times_in(folder: Path) -> list[str]:
    return sorted((child.name for child in folder.iterdir() if is_time_folder(child)), key=float)


def rank_at(folder: Path, region: str) -> Rank:
    """The case, or one of its `processorN`, with any collated folders that hold that rank."""
    if not (own := re.fullmatch(r"processor(\d{1,6})", folder.name)):
        return Rank(folder, region)
    number, stores = int(own[1]), []
    for sibling in sorted(folder.parent.glob("processors*")):
        if held := _COLLATED.fullmatch(sibling.name):
            first, last = int(held[2] or 0), int(held[3] or int(held[1]) - 1)
            stores += [(sibling, number - first)] if first <= number <= last else []
    return Rank(folder, region, tuple(stores))


def ranks_of(case: Path, region: str) -> list[Rank]:
    """The processors, all with the same times; or the case, if it holds all that they do."""
    names = [child.name for child in case.iterdir()]
    counts = {int(held[1]) for name in names if (held := _COLLATED.fullmatch(name))}
    if numbers := [int(name[9:]) for name in names if re.fullmatch(r"processor\d{1,6}", name)]:
        counts.add(max(numbers) + 1)
    ranks = [rank_at(case / f"processor{n}", region) for n in range(max(counts, default=0))]
    times, whole = {time for rank in ranks for time in rank.times}, Rank(case, region)
    # `reconstructPar -fields` makes the times, but leaves most of their fields behind.
    if times <= set(whole.times) and all(
        ranks[0].solution(time) <= whole.solution(time) for time in times
    ):
        return [whole]
    if len(counts) > 1:
        raise InputError(
            f"it is decomposed for both {min(counts)} and {max(counts)} ranks; move the older "
            "processor folders away."
        )
    for rank in ranks:
        if not rank.stores:
            raise InputError(f"{rank.folder.name} is missing, and its cells with it.")
        if lacking := times - set(rank.times):
            raise InputError(f"{rank.folder.name} lacks time {min(lacking, key=float)}.")
    return ranks


def check_all_ranks(case: Path, ranks: Sequence[Rank], time: str) -> None:
    """A missing last rank shows only in its neighbours' patches, or in `decomposeParDict`."""
    neighbours = [number for rank in ranks for number in rank.neighbours(time)]
    needed, whole = max(neighbours, default=0) + 1, ranks[0].folder == case
    if whole and (neighbours or _COLLATED.fullmatch(case.name)):
        raise InputError("this is one rank of a decomposed case; name the case's own folder.")
    spec = FoamFile(case / "system" / "decomposeParDict")
    if not neighbours and not whole and spec.found():
        stated = spec.search(r"\bnumberOfSubdomains\s+(\d+)", limit=-1)
        needed = int(stated[-1]) if stated else 0
    if needed > len(ranks):
        raise InputError(f"processor{len(ranks)} is missing, and its cells with it.")
