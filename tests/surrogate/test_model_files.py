"""The kernels check no bounds, so whatever a file holds is refused or safe to run."""

import json
import zipfile
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burnfront.errors import InputError
from burnfront.store.models import ModelFormat
from burnfront.surrogate import Surrogate

FORMAT = ModelFormat("surrogate", 2)
UNSEALED = Path(__file__).with_name("format1.model")
CELLS = ([300, 1500, 1700], [0.9, 4.6, 5], [0.028, 0, 0, 0.226, 0, 0, 0, 0, 0, 0.746], 1e-8)
DROPPED = object()
VALUES = st.sampled_from(
    [DROPPED, None, True, 0, -1, 3, 2**70, 0.5, 1e-8, 1e308, np.nan, np.inf, "", "T", [], [0], {}]
)
ARRAY_CHANGES = st.sampled_from(
    [
        lambda a: DROPPED,
        lambda a: a[:-1],
        lambda a: a[..., :-1],
        lambda a: a[..., :0],
        lambda a: a.swapaxes(-1, a.ndim // 2)[..., :0].swapaxes(-1, a.ndim // 2),
        lambda a: np.concatenate([a, a], a.ndim // 2),
        lambda a: a[None],
        lambda a: a.flat[0],
        lambda a: a.T,
        np.asfortranarray,
        lambda a: a.clip(-1e4, 1e4).astype(np.float16),
        lambda a: a.astype(np.int8),
        lambda a: a.astype(a.dtype.newbyteorder()),
        lambda a: a.astype(str),
        lambda a: a * np.nan,
        lambda a: a * 1e30,
        lambda a: a * 1.01,
    ]
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="module")
def sealed(folder):
    Surrogate.load(UNSEALED).save(folder / "sealed.model")
    return folder / "sealed.model"


@pytest.fixture(scope="module")
def answer(sealed):
    step = Surrogate.load(sealed).advance(*CELLS)
    assert not step.fell_back.any()
    return step


def contents(path):
    with FORMAT.read(path, dict) as (description, arrays):
        return {"description": description, "arrays": dict(arrays)}


def places(tree, trail=()):
    branches = tree.items() if isinstance(tree, dict) else enumerate(tree[:2])
    for key, value in branches:
        yield (*trail, key)
        if isinstance(value, dict | list):
            yield from places(value, (*trail, key))


def write_changed(source, place, change, path):
    parts = contents(source)
    holder = reduce(getitem, place[:-1], parts)
    holder[place[-1]] = change(holder[place[-1]])
    if holder[place[-1]] is DROPPED:
        del holder[place[-1]]
    with zipfile.ZipFile(path, "w") as archive:
        header = {"kind": "surrogate", "version": 1, "model": parts["description"]}
        archive.writestr("model.json", json.dumps(header))
        for name, array in parts["arrays"].items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array)
    return path


def mutated(data, source, folder):
    place = data.draw(st.sampled_from([p for p in places(contents(source)) if len(p) > 1]))
    change = ARRAY_CHANGES if place[0] == "arrays" else VALUES.map(lambda x: lambda _: x)
    return write_changed(source, place, data.draw(change), folder / "changed.model")


def loaded(path):
    """The model, or None if it is refused in one line that names the file."""
    try:
        return Surrogate.load(path)
    except InputError as error:
        (line,) = str(error).splitlines()
    assert path.name in line
    return None


@settings(max_examples=150)
@given(st.data())
def test_a_changed_model_is_refused_or_answers_as_before(sealed, answer, folder, data):
    if model := loaded(mutated(data, sealed, folder)):
        assert np.array_equal(model.advance(*CELLS).Y, answer.Y)


@given(st.data())
def test_cut_or_flipped_bytes_are_refused_or_harmless(sealed, answer, folder, data):
    content = bytearray(sealed.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    content[place] ^= data.draw(st.integers(1, 255))
    (folder / "bytes.model").write_bytes(content[: data.draw(st.sampled_from([place, None]))])
    if model := loaded(folder / "bytes.model"):
        assert np.array_equal(model.advance(*CELLS).Y, answer.Y)


@settings(max_examples=60)
@given(st.data())
def test_a_changed_model_with_no_seal_is_refused_or_gives_a_real_gas(folder, data):
    if model := loaded(mutated(data, UNSEALED, folder)):
        step = model.advance(*CELLS)
        assert step.Y.min() >= 0
        np.testing.assert_allclose(step.Y.sum(axis=1), 1, rtol=1e-12)
        before = model.mechanism.properties(*CELLS[:3])
        after = model.mechanism.properties(step.T, step.density, step.Y)
        np.testing.assert_allclose(after.energy, before.energy, atol=1)


@pytest.mark.parametrize(
    ("place", "change", "message"),
    [
        (("arrays", "networks_guards"), lambda a: a[:, :0], "has the shape"),
        (("arrays", "networks_layer0"), lambda a: a[..., 1:], "has the shape"),
        (("arrays", "networks_layer3"), lambda a: a[:, 1:], "has the shape"),
        (("arrays", "networks_layer1"), lambda a: a[1:], "damaged"),
        (("description", "scales", 0), lambda _: np.nan, "positive scale"),
        (("description", "scope", "known", -1), lambda _: 10, "species do not fit"),
        (("description", "scope", "changing"), lambda own: own[::-1], "species do not fit"),
        (("description", "scope", "least_elements", 0), lambda _: np.nan, "species do not fit"),
        (("description", "regimes", "features", 0), lambda _: "Y_CH4", "use Y_CH4"),
        (("description", "regimes", "features", 0), lambda _: "p", "twice"),
    ],
)
def test_parts_that_do_not_fit_each_other_are_refused(place, change, message, folder):
    with pytest.raises(InputError, match=message):
        Surrogate.load(write_changed(UNSEALED, place, change, folder / "misfit.model"))


def test_a_range_of_steps_cannot_be_widened_by_editing(sealed, folder):
    place = ("description", "scope", "job", "steps", 1)
    with pytest.raises(InputError, match="edited after training"):
        Surrogate.load(write_changed(sealed, place, lambda _: 1e-7, folder / "edited.model"))


def test_networks_past_the_limit_are_refused_quickly(refused_under_caps, folder):
    parts = contents(UNSEALED)
    shapes = {"networks_layer1": (3, 1025, 17), "networks_layer2": (3, 16, 1026)}
    parts["arrays"] |= {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    FORMAT.save(folder / "wide.model", *parts.values())
    command = ("surrogate", "export", folder / "wide.model", "--to", "c", "-o", folder / "wide.c")
    assert "1 to 1,024 wide" in refused_under_caps(*command)
