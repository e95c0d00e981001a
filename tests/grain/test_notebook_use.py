"""Shapes and burn-backs as a notebook uses them."""

import pickle
import pydoc

import numpy as np
import pytest
import shapely

from burnfront.errors import InputError
from burnfront.grain import SHAPES, Cone, Custom, Grain, Star, Tube, burn_back

TUBE = Tube(outer_radius=0.04, core_radius=0.01)


def test_a_quantity_may_be_text_with_a_unit():
    grain = Grain(shape=Tube(outer_radius="40 mm", core_radius="1 cm"), length="1 1/2 in")
    assert (grain.shape, grain.length) == (TUBE, pytest.approx(0.0381))
    with pytest.raises(InputError, match="core_radius: 'kg' is not a unit that converts to m"):
        Tube(outer_radius=0.04, core_radius="1 kg")


@pytest.mark.parametrize("kind", [*SHAPES.values(), Grain])
def test_help_shows_each_variable_once_with_its_unit(kind):
    text = pydoc.render_doc(kind, renderer=pydoc.plaintext)
    for variable in kind.variables():
        assert text.count(f"  {variable.name} : ") == 1
        assert variable.description[1:] in text
        assert (f"{variable.name} : float [m]" in text) == (variable.kind == "length")


@pytest.mark.parametrize(
    "shape",
    [
        Star(outer_radius=1, points=5, inner_radius=0.2, web=0.3, fillet=0.05, angle_fraction=0.7),
        Custom(outer_radius=1, port=shapely.box(-0.2, -0.1, 0.2, 0.1)),
        Cone(outer_radius=1, forward_radius=0.2, aft_radius=0.3),
    ],
)
def test_a_used_burn_back_pickles(shape):
    burn = burn_back(Grain(shape=shape, length=3))
    stations, neutrality = burn.stations(), burn.neutrality()
    again = pickle.loads(pickle.dumps(burn))
    assert (again.grain, again.neutrality()) == (burn.grain, neutrality)
    np.testing.assert_array_equal(again.at(burn.depth).area, burn.area)
    np.testing.assert_array_equal(again.stations().port_area, stations.port_area)
