"""A grain that can be turned in the browser, with nothing to fetch."""

import base64

import jinja2
import numpy as np
from markupsafe import Markup

from burnfront.grain import Grain
from burnfront.grain.space.bodies import Case, arrays_of, propellant
from burnfront.grain.space.surface import kinds_of_face

_MOST_TRIANGLES = 40_000


def view_mesh(grain: Grain, cut_away: bool) -> dict[str, str]:
    """Base64 of `vertices` (float32, in a unit ball), `triangles` (uint32), `in_port` (uint8)."""
    case = Case.of(grain, use_symmetry=False)._replace(folds=int(cut_away))
    body, tolerance = propellant(grain, case), 1e-4
    while body.num_tri() > _MOST_TRIANGLES and tolerance < 0.1:
        body, tolerance = body.simplify(tolerance), 3 * tolerance
    vertices, triangles = arrays_of(body)
    on_wall, end = kinds_of_face(vertices[triangles], case)
    vertices = (vertices - (0, 0, case.length / 2)) / np.hypot(1, case.length / 2)
    arrays = {
        "vertices": vertices.astype("<f4"),
        "triangles": triangles.astype("<u4"),
        "in_port": (~on_wall & (end == 0)).astype("u1"),
    }
    return {name: base64.b64encode(array.tobytes()).decode() for name, array in arrays.items()}


def turnable_view(grain: Grain) -> Markup:
    """HTML that shows the propellant at ignition, cut away or whole. It holds no user's text."""
    templates = jinja2.Environment(loader=jinja2.PackageLoader("burnfront.report"), autoescape=True)
    meshes = [view_mesh(grain, cut_away) for cut_away in (False, True)]
    return Markup(templates.get_template("grain_view.html").render(meshes=meshes))
