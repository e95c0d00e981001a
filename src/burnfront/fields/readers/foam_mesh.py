"""The centres and volumes of OpenFOAM's cells."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burnfront.errors import InputError
from burnfront.fields.chunks import unreadable_as_error
from burnfront.fields.layout import Floats
from burnfront.fields.lazy import remembered
from burnfront.fields.readers.foam_files import FoamFile

_FACES_AT_ONCE = 2**17


@dataclass(frozen=True)
class Mesh:
    owner: FoamFile
    """The faces and neighbours lie beside it."""
    points: FoamFile
    written: int
    """When the points were, so that a new mesh is not taken for one that is remembered."""

    def file(self, name: str) -> FoamFile:
        return replace(self.owner, path=self.owner.path.with_name(name))

    @property
    def count(self) -> int:
        if noted := self.owner.search(r"nCells:\s*(\d+)"):
            return int(noted[0])
        return self.geometry().shape[1]

    def geometry(self) -> Floats:
        """The rows are x, y, z [m] and volume [m³]."""
        if "constant" in self.points.path.parts[-4:]:
            return _constant_geometry(self)
        return remembered("mesh", self, partial(_geometry, self))


def mesh_of(owner: FoamFile | None, points: FoamFile | None) -> Mesh | None:
    if owner and points and (written := points.found()):
        return Mesh(owner, points, written.stat().st_mtime_ns)
    if lone := owner or points:
        raise InputError(f"{lone.path.parent} lacks its {'points' if owner else 'owner'} file.")
    return None


def _geometry(mesh: Mesh) -> Floats:
    """Split each cell into pyramids, from its faces to a point inside."""
    with unreadable_as_error(f"the mesh in {mesh.owner.path.parent} cannot be read"):
        points, faces = mesh.points.numbers("scalar", 3), mesh.file("faces").faces()
        owner, neighbour = (
            mesh.file(name).numbers("label")[:, 0] for name in ("owner", "neighbour")
        )
        if not len(owner):  # a rank may have no cells of a region
            return np.empty((4, 0))
        blocks = [
            _faces(points, faces[0][first : first + _FACES_AT_ONCE + 1], faces[1])
            for first in range(0, len(owner), _FACES_AT_ONCE)
        ]
        areas, centres = np.concatenate(blocks, axis=1)
        cells = np.concatenate([owner, neighbour]).astype(np.intp)
        areas = np.concatenate([areas, -areas[: len(neighbour)]])
        centres = np.concatenate([centres, centres[: len(neighbour)]])
        apexes = _by_cell(cells, centres, np.ones(len(cells)))[cells]
    pyramids = np.einsum("ij,ij->i", areas, centres - apexes) / 3
    middles = _by_cell(cells, 0.75 * centres + 0.25 * apexes, pyramids)
    return np.vstack([middles.T, np.bincount(cells, pyramids)])


_constant_geometry = lru_cache(maxsize=4096)(_geometry)


def _faces(points: Floats, starts: NDArray[Any], corners: NDArray[Any]) -> Floats:
    """Area vectors and centres, `(2, faces, 3)`, from triangles about each face's middle."""
    own = points[corners[starts[0] : starts[-1]]]
    counts, firsts = np.diff(starts), starts[:-1] - starts[0]
    following = np.roll(own, -1, axis=0)
    following[firsts + counts - 1] = own[firsts]
    middles = np.repeat(np.add.reduceat(own, firsts) / counts[:, None], counts, axis=0)
    triangles = np.cross(following - own, middles - own) / 2
    sizes = np.linalg.norm(triangles, axis=1, keepdims=True) + 1e-300
    moments = np.add.reduceat(sizes * (own + following + middles) / 3, firsts)
    return np.array([np.add.reduceat(triangles, firsts), moments / np.add.reduceat(sizes, firsts)])


def _by_cell(cells: NDArray[np.intp], vectors: Floats, weights: Floats) -> Floats:
    sums = np.column_stack([np.bincount(cells, weights * column) for column in vectors.T])
    return sums / np.bincount(cells, weights)[:, None]


def box_of(dictionary: Path, count: int) -> dict[str, Floats]:
    """Centres and widths by a `blockMeshDict`, if it is one even box of `count` cells."""
    try:
        spec = FoamFile(dictionary).entries()
        _, corners, shape, _, grading = spec["blocks"]
        vertices = np.array(spec["vertices"], float)[corners]
        vertices *= spec.get("scale", spec.get("convertToMeters", 1))
    except (LookupError, ValueError, TypeError):  # no such file, several blocks, or macros
        return {}
    edges = vertices[[1, 3, 4]] - vertices[0]
    upright = np.allclose(np.diag(vertices[6] - vertices[0]), edges, rtol=1e-6, atol=0)
    even = all(step == 1 for step in grading) and not spec.get("edges")
    if not (
        upright and even and all(isinstance(n, int) for n in shape) and math.prod(shape) == count
    ):
        return {}
    steps, indices = np.diag(edges) / shape, np.unravel_index(np.arange(count), shape, order="F")
    fields: dict[str, Floats] = {}
    for axis, start, step, index in zip("xyz", vertices[0], steps, indices, strict=True):
        fields |= {
            axis: start + (index + 0.5) * step,
            f"d{axis}": np.broadcast_to(abs(step), count),
        }
    return fields
