"""Shapes and burn-backs as a notebook uses them."""

import doctest
import pickle
import pydoc
import sys

import numpy as np
import pytest
import shapely

from burnfront import grain as grains
from burnfront.errors import InputError
from burnfront.grain import SHAPES, Cone, Custom, Grain, Star, Tube, burn_back, read_grain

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


@pytest.mark.parametrize("name", grains.__all__)
def test_the_examples_in_help_run(name):
    thing = getattr(grains, name)
    if ">>>" in (thing.__doc__ or ""):
        names = vars(sys.modules[thing.__module__]).copy()
        example = doctest.DocTestParser().get_doctest(thing.__doc__, names, name, None, 0)
        assert doctest.DocTestRunner().run(example).failed == 0
    else:
        assert thing not in SHAPES.values()


def test_a_burn_back_shows_its_figures_and_gives_a_frame():
    burn = burn_back(TUBE)
    lines = [" ".join(line.split()) for line in repr(burn).splitlines()]
    assert len(lines) <= 25
    assert {"web 30 mm", "loading 93.75 % of the case", "30 251.327 50.2655 0"} <= set(lines)
    frame = burn.at(["5 mm", 0.01]).to_pandas("metric")
    assert list(frame.perimeter) == pytest.approx([30 * np.pi, 40 * np.pi])
    stations = burn_back(Grain(shape=TUBE, length=1, inhibited="both")).stations(4)
    at_ignition = stations.to_pandas().query("depth == 0")
    assert list(at_ignition.position) == [0, 0.125, 0.375, 0.625, 0.875, 1]


def test_an_error_names_the_argument_as_its_user_gives_it(burnfront, tmp_path):
    (path := tmp_path / "port.stl").touch()
    with pytest.raises(InputError, match="give unit='mm'"):
        read_grain(path, outer_radius="4 cm", length="1 m")
    sizes = ("--outer-radius", "4cm", "--length", "1m")
    assert "give --unit mm" in burnfront("grain", "burnback", path, *sizes).error
