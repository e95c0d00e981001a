"""Does redesign find a neutral star wherever there is one, with the web kept?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from burnfront.design import (
    Brief,
    DatabaseSpec,
    DesignSpace,
    DesignTable,
    Family,
    NoDesignError,
    build_database,
    fit_model,
    redesign,
)
from burnfront.design.learning.tuning import usual_settings
from burnfront.grain import Star

START = Star(
    outer_radius=0.04, points=6, inner_radius=0.008, web=0.012, fillet=0.002, angle_fraction=0.6
)
FIXED = (["outer_radius", "web"], ["outer_radius", "web", "points", "fillet"])
SOBOL_POINTS = 100_000


def outcomes(cases: int) -> Iterator[tuple[Star, list[str], int, float, bool]]:
    """For each web from 8 to 18 mm: what is fixed, the Sobol solutions, and σ and success by us.

    As on the page, the model learns from 2,000 designs in the usual ranges.
    """
    (usual,) = Brief(ranges={"outer_radius": 0.04, "length": 1.0}, shapes=["star"]).spaces
    wide = DesignSpace(Family(Star), usual.low[:6], usual.high[:6])
    for web in np.linspace(0.008, 0.018, cases):
        start = replace(START, web=float(web))
        for fixed in FIXED:
            space = wide.fixing(fixed, np.array(list(start.values().values())))
            spec = DatabaseSpec(space, designs=2000)
            designs = space.from_unit(space.sobol(SOBOL_POINTS, seed=1))
            dense = DesignTable.evaluate(space.family, designs, spec.requirement)
            held = int(((dense.ratio < 1) & (dense.frame["sliver_fraction"] <= 0.15)).sum())
            model = fit_model(build_database(spec), settings=usual_settings(space.dimensions + 1))
            try:
                yield start, fixed, held, redesign(model, start, sliver_limit=0.15).neutrality, True
            except NoDesignError as error:
                yield start, fixed, held, error.nearest.neutrality, False
