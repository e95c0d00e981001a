"""Bodies from STL meshes, and grains to them.

The format is one table, which NumPy reads; a mesh library takes a second to import.
"""

import re
from pathlib import Path

import numpy as np
from manifold3d import Manifold, OpType

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats, Ints
from burnfront.grain.entries import check_size
from burnfront.grain.grain import Grain
from burnfront.grain.space.bodies import arrays_of, body_of, whole_propellant
from burnfront.grain.space.vectors import units
from burnfront.grain.variables import MAX_LENGTH, place
from burnfront.store import PathLike, atomic_path

MAX_TRIANGLES = 500_000
_HEADER = 80
"""Bytes of a binary file before its count of facets."""
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])
_TEXT_FACET = re.compile(rb"\bloop" + rb"\s+vertex\s+(\S+)\s+(\S+)\s+(\S+)" * 3 + rb"\s+endloop")


def read_stl(path: PathLike, scale: float, axis: str) -> Manifold:
    """The body in a file whose unit is `scale` [m], turned so that its `axis` is z."""
    corners = _corners(Path(path))
    if not (abs(corners) * scale <= MAX_LENGTH).all():
        raise InputError(f"its coordinates must be numbers within {MAX_LENGTH:g} m.")
    vertices, triangles = _joined(corners * scale)
    _check_closed(vertices, np.stack([triangles, np.roll(triangles, -1, 1)], -1).reshape(-1, 2))
    vertices = np.roll(vertices, 2 - "xyz".index(axis), axis=1)
    is_inside_out = np.linalg.det(vertices[triangles]).sum() < 0
    body = body_of(vertices, triangles[:, ::-1] if is_inside_out else triangles)
    shells = body.decompose()
    if not body.volume() > 0:
        raise InputError("the mesh encloses nothing.")
    # Bodies may overlap. A shell that is inside out is an island, and stays as it is.
    if len(shells) > 1 and all(shell.volume() > 0 for shell in shells):
        return Manifold.batch_boolean(shells, OpType.Add)
    return body


def _check_count(triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        raise InputError(f"it has over {MAX_TRIANGLES:,} triangles, the limit; export it coarser.")


def _corners(path: Path) -> Floats:
    """(3 × triangles, 3), in the file's unit. Its normals are not used."""
    check_size(path)
    content = path.read_bytes()
    declared = int.from_bytes(content[_HEADER : _HEADER + 4], "little")
    if len(content) == _HEADER + 4 + declared * _FACET.itemsize:
        _check_count(declared)
        corners = np.frombuffer(content, _FACET, offset=_HEADER + 4)["corners"]
    else:
        text = content.lower()
        _check_count(text.count(b"endloop"))
        is_cut_short = text.rfind(b"endsolid") < text.rfind(b"endloop")
        facets = () if is_cut_short else _TEXT_FACET.finditer(text)
        try:
            corners = np.array([list(map(float, facet.groups())) for facet in facets])
        except ValueError as error:
            raise InputError("damaged, or not an STL mesh; export it again.") from error
    if not len(corners):
        raise InputError("it holds no triangles: it is empty, cut short, or not an STL mesh.")
    with np.errstate(invalid="ignore"):  # a signalling NaN is refused like any other
        return corners.reshape(-1, 3).astype(float)


def _joined(corners: Floats) -> tuple[Floats, Ints]:
    """Vertices, which corners that coincide share, and the triangles that keep three of them."""
    keys = np.round(corners / (np.ptp(corners) or 1), 8)
    order = np.lexsort(keys.T)
    is_new = np.append(True, np.diff(keys[order], axis=0).any(axis=1))
    vertex = np.empty(len(order), dtype=np.int64)
    vertex[order] = np.cumsum(is_new) - 1
    triangles = vertex.reshape(-1, 3)
    return corners[order[is_new]], triangles[(triangles != np.roll(triangles, 1, 1)).all(axis=1)]


def _check_closed(vertices: Floats, edges: Ints) -> None:
    """Each edge must be run once in each direction."""
    keys = edges.min(axis=1) * len(vertices) + edges.max(axis=1)
    _, first, which, uses = np.unique(keys, True, True, True)
    balance = np.bincount(which, np.sign(edges[:, 1] - edges[:, 0]))
    for faulty, fault, cure in (
        (uses == 1, "leaks", "close the hole"),
        (uses > 2, "has over two triangles on an edge", "merge its bodies into one"),
        (balance != 0, "has a triangle facing the wrong way", "unify its normals"),
    ):
        if faulty.any():
            start, end = vertices[edges[first[faulty][0]]]
            raise InputError(
                f"the mesh {fault} at the edge from {place(*start)} to {place(*end)}, one of "
                f"{faulty.sum()} such edges; {cure} and export it again."
            )


def write_stl(path: PathLike, grain: Grain) -> None:
    """Write the propellant at ignition as a binary STL file, in millimetres."""
    vertices, triangles = arrays_of(whole_propellant(grain))
    facets = np.zeros(len(triangles), _FACET)
    facets["corners"] = corners = vertices[triangles] * (grain.outer_radius * 1e3)
    facets["normal"] = units(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    header = b"Propellant, in millimetres".ljust(_HEADER) + len(facets).to_bytes(4, "little")
    with atomic_path(path) as partial:
        partial.write_bytes(header + facets.tobytes())
