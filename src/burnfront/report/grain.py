"""The report of one burn-back."""

from collections.abc import Iterator
from dataclasses import replace

from burnfront.grain import BurnBack, Grain, GrainBurnBack, Section
from burnfront.report import grain_figures
from burnfront.report.grain_drawing import dimension_rows, dimensioned
from burnfront.report.grain_view import turnable_view
from burnfront.report.page import Block, Heading, Picture, Table, Text, view_blocks


def burnback_blocks(burn: BurnBack | GrainBurnBack) -> Iterator[Block]:
    """Figures, curves, fronts and a 3-D view of a whole burn, whatever depths `burn` holds."""
    whole = burn.at(None).view()
    if isinstance(burn, GrainBurnBack):
        whole = replace(whole, charts=[*whole.charts, *burn.stations().view().charts])
    yield from view_blocks(whole, caption="The burn against depth.")
    yield Heading("Fronts")
    step = f"Fronts are {burn.burnout / grain_figures.FRONTS * 1e3:.3g} mm apart."
    grain, view = burn.subject, ""
    if not isinstance(grain, Grain):
        grain = Grain(shape=grain, length=3 * grain.outer_radius)
        view = "A piece of grain with this section. "
    if isinstance(burn, GrainBurnBack) and not grain.is_prism:
        yield Picture(grain_figures.solid_fronts(burn), step)
    elif isinstance(grain.shape, Section) and len(grain.shape.outline().port):
        yield Picture(grain_figures.section_fronts(grain.shape, burn), step)
    else:
        yield Text("The front is flat, and moves along the axis.")
    yield Heading("In three dimensions")
    yield Text(
        view + "Drag it or use the arrow keys to turn it, + and − to zoom. The port is orange."
    )
    yield Text(turnable_view(grain))
    yield Heading("Dimensions")
    if not view:
        yield Picture(dimensioned(grain), "At ignition.")
    yield Table(("variable", "value"), dimension_rows(burn.subject))
