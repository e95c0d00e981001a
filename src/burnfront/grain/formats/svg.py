"""A section and its fronts as an SVG picture, at true size."""

import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from burnfront.grain.arrays import Floats
from burnfront.grain.plane.fronts import front_paths, port_loops
from burnfront.grain.plane.sweep import PlaneSweep
from burnfront.grain.shape import Section
from burnfront.store import PathLike, write_text

_FRONTS = 12


def _path_data(paths: Iterable[Floats]) -> str:
    """In millimetres, with SVG's y pointing down."""
    words = []
    for path in paths:
        rows = (path * (1e3, -1e3, 1)).tolist()
        words.append(f"M{rows[0][0]:.4f} {rows[0][1]:.4f}")
        for (x0, y0, bulge), (x, y, _) in pairwise(rows):
            step = "L"
            if abs(bulge) > 1e-7:
                radius = math.hypot(x - x0, y - y0) * (1 + bulge**2) / (4 * abs(bulge))
                step = f"A{radius:.4f} {radius:.4f} 0 {abs(bulge) > 1:d} {bulge < 0:d} "
            words.append(f"{step}{x:.4f} {y:.4f}")
    return "".join(words)


def write_svg(path: PathLike, section: Section) -> None:
    """Write the case, the port, and fronts at even steps of depth."""
    sweep, radius = PlaneSweep(section, use_symmetry=False), section.outer_radius * 1e3
    depths = np.linspace(0, sweep.burnout, _FRONTS + 2)[1:-1]
    burning = _path_data(front for depth in depths for front in front_paths(sweep, depth))
    port = _path_data(np.vstack([loop, loop[:1]]) for loop in port_loops(section))
    side, support = 2.04 * radius, sweep.outline.support_radius * 1e3
    picture = f"""<svg xmlns="http://www.w3.org/2000/svg" width="{side:.7g}mm" height="{side:.7g}mm"
 viewBox="{-side / 2:.7g} {-side / 2:.7g} {side:.7g} {side:.7g}" stroke-width="{radius / 200:.3g}">
<circle id="case" r="{radius:.7g}" fill="#f3e3c3" stroke="#1d232a"/>
<path id="fronts" d="{burning}" fill="none" stroke="#d55e00"/>
<path id="port" d="{port}" fill="#fff" stroke="#1d232a"/>
<circle id="support" r="{support:.7g}" fill="#888"/>
</svg>
"""
    write_text(path, picture)
