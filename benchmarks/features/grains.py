"""Burn-back of outlines and meshes."""

import math
import tomllib
from pathlib import Path

from benchmarks.features import Feature, Peer
from benchmarks.features.motors import example, open_on_page, write_toml

_CASE = {"outer_radius": "45 mm", "unit": "mm"}


def _wavy(corners):
    """A port with no symmetry, (corners, 2) [mm]."""
    import numpy as np

    angle = np.linspace(0, math.tau, corners, endpoint=False)
    radius = 20 + 4 * np.sin(5 * angle) + np.cos(2 * angle + 1)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _write(grain):
    """Alone, and in a motor for the page."""
    write_toml("port.toml", {"grain": grain})
    write_toml("stack.toml", example() | {"grain": [{"length": "100 mm"} | grain]})


def write_outline(corners):
    _write({"shape": "custom", **_CASE, "loops": [_wavy(corners).tolist()]})


def write_mesh(triangles):
    """A twisted, tapered port."""
    import trimesh
    from manifold3d import CrossSection

    layers = math.isqrt(triangles // 20)
    body = CrossSection([_wavy(triangles // (2 * layers))]).extrude(104, layers - 1, 20, (1.3, 1.3))
    mesh = body.translate((0, 0, -2)).to_mesh()
    trimesh.Trimesh(mesh.vert_properties, mesh.tri_verts).export("port.stl")
    _write({"shape": "mesh", **_CASE, "mesh": "port.stl", "length": "100 mm"})


def burn(size):
    from burnfront.grain import burn_back, read_grain

    return burn_back(read_grain("port.toml")).to_dict()


def burn_by_shapely(corners):
    import numpy as np
    import shapely

    from benchmarks.buffering import buffered

    (loop,) = tomllib.loads(Path("port.toml").read_text())["grain"]["loops"]
    return buffered(shapely.Polygon(loop), 45, np.linspace(0, 30, 100))


FEATURES = (
    Feature(
        "burn back an outline of {:,} corners",
        (20, 200, 2000),
        write_outline,
        burn,
        "grain burnback port.toml",
        Peer("Shapely", burn_by_shapely),
        open_on_page,
    ),
    Feature(
        "burn back a mesh of {:,} triangles",
        (200, 20_000),
        write_mesh,
        burn,
        "grain burnback port.toml",
        page=open_on_page,
    ),
)
