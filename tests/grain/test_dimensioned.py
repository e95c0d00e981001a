"""A grain's drawing, read as a workshop would read it."""

import pytest

from burnfront.grain import Cone, EndBurner, Grain, Tube
from burnfront.report.grain_drawing import dimensioned


def written(grain, system="metric"):
    texts = [text for axes in dimensioned(grain, system).axes for text in axes.texts]
    return {line for text in texts for line in text.get_text().splitlines()}


def test_a_tube_shows_both_diameters_and_its_web():
    grain = Grain(shape=Tube(outer_radius="1.5 in", core_radius="0.5 in"), length="6 in")
    assert {"⌀ 3 in", "⌀ 1 in", "1 in", "length: 6 in"} <= written(grain, "imperial")


def test_every_section_shows_each_of_its_variables(section):
    lines = written(Grain(shape=section, length=0.1))
    given = [v.name for v in section.variables() if getattr(section, v.name) != v.default]
    assert {name.replace("_", " ") for name in given} <= {line.split(":")[0] for line in lines}
    has_core = section.name in ("tube", "finocyl", "slotted_tube", "multi_port", "rod_and_tube")
    assert "⌀ 80 mm" in lines and sum("⌀" in line for line in lines) == 1 + has_core


def test_a_finocyls_web_runs_from_the_corner_of_a_fin(sections):
    web = 40 - (24**2 + 2**2) ** 0.5
    assert {f"{web:.4g} mm", "⌀ 24 mm"} <= written(Grain(shape=sections["finocyl"], length=0.1))


@pytest.mark.parametrize(
    "shape",
    [Cone(outer_radius=0.04, forward_radius=0.005, aft_radius=0.02), EndBurner(outer_radius=0.04)],
)
def test_a_solid_shows_its_length(shape):
    assert {"150 mm", "⌀ 80 mm"} <= written(Grain(shape=shape, length=0.15, forward_dome=0.02))
