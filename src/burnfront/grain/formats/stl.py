"""Bodies from STL meshes, and grains to them."""

import io
from pathlib import Path

import numpy as np
import trimesh
from manifold3d import Manifold, OpType

from burnfront.errors import InputError
from burnfront.grain.arrays import Floats, Ints
from burnfront.grain.entries import check_size
from burnfront.grain.grain import Grain
from burnfront.grain.space.bodies import arrays_of, body_of, whole_propellant
from burnfront.grain.variables import MAX_LENGTH, place
from burnfront.store import PathLike, atomic_path

MAX_TRIANGLES = 500_000


def read_stl(path: PathLike, scale: float, axis: str) -> Manifold:
    """The body in a file whose unit is `scale` [m], turned so that its `axis` is z."""
    points, triangles = _triangles(Path(path))
    if not (abs(points) * scale <= MAX_LENGTH).all():
        raise InputError(f"its coordinates must be numbers within {MAX_LENGTH:g} m.")
    mesh = trimesh.Trimesh(points / (np.ptp(points) or 1), triangles)  # joins corners that coincide
    mesh.update_faces((mesh.faces != np.roll(mesh.faces, 1, axis=1)).all(axis=1))
    vertices = np.array(mesh.vertices) * np.ptp(points) * scale
    _check_closed(vertices, mesh.edges)
    vertices = np.roll(vertices, 2 - "xyz".index(axis), axis=1)
    with np.errstate(all="ignore"):
        faces = mesh.faces if mesh.volume > 0 else mesh.faces[:, ::-1]
    body = body_of(vertices, faces)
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


def _triangles(path: Path) -> tuple[Floats, Ints]:
    check_size(path)
    content = io.BytesIO(path.read_bytes())
    declared = int.from_bytes(content.getbuffer()[80:84], "little")
    if path.stat().st_size == 84 + 50 * declared:  # a binary file says, before it is loaded
        _check_count(declared)
    try:
        with np.errstate(all="ignore"):  # it tidies the file's normals, which are not used
            mesh = trimesh.load_mesh(content, "stl", process=False)
    except Exception as error:  # trimesh raises many unrelated types on a damaged file
        raise InputError("damaged, or not an STL mesh; export it again.") from error
    if not len(mesh.faces):
        raise InputError("it holds no triangles: it is empty, cut short, or not an STL mesh.")
    _check_count(len(mesh.faces))
    return np.array(mesh.vertices), np.array(mesh.faces)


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
    millimetres = grain.outer_radius * 1e3
    with atomic_path(path) as partial:
        trimesh.Trimesh(vertices * millimetres, triangles, process=False).export(partial, "stl")
