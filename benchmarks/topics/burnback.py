"""Burn-back against Shapely's buffer, openMotor's pixels and Machwave's voxels.

openMotor is timed from a checkout: `--peer openmotor=PATH`.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import shapely
from shapely import affinity

from benchmarks.buffering import SEGMENTS, buffered
from benchmarks.harness import Row, Settings, best_time
from burnfront.grain import Cone, Custom, Finocyl, Grain, PartialFinocyl, burn_back

CASE, CORE, FINS, WIDTH, REACH, LENGTH = 0.043, 0.0123, 6, 0.0056, 0.0126, 0.3
DIMENSIONS = {
    "outer_radius": CASE,
    "core_radius": CORE,
    "fins": FINS,
    "fin_width": WIDTH,
    "fin_length": REACH,
}
DEPTHS = np.linspace(0, 0.0224, 100)
RECORDED_OPENMOTOR = 0.65


def _finocyl_polygon() -> shapely.Polygon:
    fin = shapely.box(0, -WIDTH / 2, CORE + REACH, WIDTH / 2)
    fins = [affinity.rotate(fin, 360 * i / FINS, (0, 0)) for i in range(FINS)]
    return shapely.union_all([shapely.Point(0, 0).buffer(CORE, quad_segs=SEGMENTS), *fins])


def _openmotor(checkout: Path) -> float:
    sys.path.insert(0, str(checkout))
    from motorlib.grains import Finocyl as Theirs

    def burn() -> object:
        grain = Theirs()
        sizes = {"diameter": 2 * CASE, "coreDiameter": 2 * CORE, "length": LENGTH}
        grain.setProperties(sizes | {"numFins": FINS, "finWidth": WIDTH, "finLength": REACH})
        grain.simulationSetup(SimpleNamespace(getProperty=lambda name: 750))  # its default mapDim
        return [(grain.getCorePerimeter(depth), grain.getFaceArea(depth)) for depth in DEPTHS]

    return best_time(burn, 2)


def _machwave() -> object:
    from machwave.models.grain.geometries import FinocylGrainSegment

    grain = FinocylGrainSegment(LENGTH, 2 * CASE, 2 * CORE, FINS, REACH, WIDTH, 0.4 * LENGTH)
    return [(grain.get_burn_area(depth), grain.get_volume(depth)) for depth in DEPTHS]


def _burn_polygon(port: shapely.Polygon) -> object:
    return burn_back(Custom(port=port, outer_radius=CASE), DEPTHS)


def run(settings: Settings) -> Iterator[Row]:
    ours = best_time(lambda: burn_back(Finocyl(**DIMENSIONS), DEPTHS), 200)
    port = _finocyl_polygon()
    theirs, job = best_time(lambda: buffered(port, CASE, DEPTHS)), "Six-fin finocyl, 100 depths"
    yield Row(job, ours, "Shapely", theirs)
    checkout = settings.peers.get("openmotor")
    pixels = _openmotor(checkout) if checkout else RECORDED_OPENMOTOR
    yield Row(job, ours, "openMotor", pixels, recorded=not checkout)
    for how, polygon in (
        ("turned by 17°", affinity.rotate(port, 17, (0, 0))),
        ("with no mirror line", affinity.translate(port, 3e-6, 1e-6)),
    ):
        drawn = best_time(partial(_burn_polygon, polygon), 20)
        yield Row(f"The same as a polygon, {how}", drawn, "Shapely", theirs)

    def solid() -> object:
        shape = PartialFinocyl(**DIMENSIONS, fin_fraction=0.4)
        return burn_back(Grain(shape=shape, length=LENGTH), DEPTHS)

    yield Row(
        "Finocyl with partial fins, 3-D", best_time(solid), "Machwave", best_time(_machwave, 1)
    )
    cone = Cone(outer_radius=CASE, forward_radius=CORE, aft_radius=2 * CORE)
    yield Row("Cone, 3-D", best_time(lambda: burn_back(Grain(shape=cone, length=LENGTH), DEPTHS)))
