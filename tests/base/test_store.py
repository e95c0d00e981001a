from dataclasses import dataclass

import numpy as np
import pytest

from burnfront.errors import InputError
from burnfront.store import atomic_path
from burnfront.store.models import ModelFormat

FORMAT = ModelFormat("example", 1)


@dataclass
class Description:
    name: str


def load(path, file_format=FORMAT):
    with file_format.read(path, Description) as (description, arrays):
        return description.name, arrays.checked("weights", (None,)).tolist()


@pytest.fixture
def model(tmp_path):
    FORMAT.save(tmp_path / "model", {"name": "µ"}, {"weights": np.arange(3.0)})
    return tmp_path / "model"


def test_round_trip(model):
    assert load(model) == ("µ", [0, 1, 2])


def test_any_flipped_byte_is_harmless_or_refused(model):
    whole = model.read_bytes()
    refused = 0
    for position in range(len(whole)):
        model.write_bytes(
            whole[:position] + bytes([whole[position] ^ 0x55]) + whole[position + 1 :]
        )
        try:
            assert load(model) == ("µ", [0, 1, 2])
        except InputError:
            refused += 1
    assert refused > len(whole) / 2


@pytest.mark.parametrize(
    ("description", "weights", "fault"),
    [
        ({}, np.ones(3), "name: field required"),
        ({"name": "a"}, np.ones((3, 1)), "weights has the shape"),
        ({"name": "a"}, np.array([np.nan]), "weights is out of range"),
        ({"name": "a"}, np.array(["1"]), "weights holds"),
    ],
)
def test_a_damaged_model_names_its_fault(model, description, weights, fault):
    FORMAT.save(model, description, {"weights": weights})
    with pytest.raises(InputError, match=f"model: damaged \\({fault}"):
        load(model)


def test_our_own_mistake_is_not_called_damage(model):
    with pytest.raises(TypeError), FORMAT.read(model, Description) as (description, _):
        description.name + 1


def test_other_kinds_and_newer_versions_are_refused(model):
    with pytest.raises(InputError, match="where a design model is needed"):
        load(model, ModelFormat("design", 1))
    with pytest.raises(InputError, match="newer burnfront"):
        load(model, ModelFormat("example", 0))


def test_a_failed_write_leaves_the_earlier_file(model):
    with pytest.raises(OSError, match="disk full"), atomic_path(model) as partial:
        partial.write_text("half")
        raise OSError("disk full")
    assert load(model) == ("µ", [0, 1, 2])
    assert list(model.parent.iterdir()) == [model]
