"""A regimes model with any one part changed: refused, or sound."""

from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from burnfront.errors import InputError
from burnfront.regimes import RegimeMap
from burnfront.store.models import ModelFormat

SAMPLE = RegimeMap.load(Path(__file__).parent / "samples" / "version1.regimes")
VALUES = [None, -1, 10**400, float("nan"), "", "T", [], {}, [1], ["T", "T"], [[]], True]
CHANGES = [
    lambda array: array[:-1],
    lambda array: array.T[None],
    lambda array: array.ravel()[0],
    lambda array: np.asfortranarray(array).astype(">f4"),
    lambda array: array.astype(str),
    lambda array: array * 1j,
    lambda array: array * np.nan,
    np.zeros_like,
    np.negative,
]


@given(data=st.data())
@settings(max_examples=150)
def test_a_changed_model_is_refused_or_labels_by_its_own_numbers(tmp_path_factory, data):
    description, arrays = SAMPLE.stored()
    part = data.draw(st.sampled_from([description, arrays]))
    key = data.draw(st.sampled_from(list(part)))
    if data.draw(st.integers(0, 9)) == 9:
        del part[key]
    elif part is description:
        part[key] = data.draw(st.sampled_from(VALUES))
    else:
        part[key] = data.draw(st.sampled_from(CHANGES))(part[key])
    path = tmp_path_factory.getbasetemp() / "changed.regimes"
    ModelFormat("regimes", 1).save(path, description, arrays)
    try:
        model = RegimeMap.load(path)
    except InputError as error:
        assert str(path) in str(error)
        return
    assert len(set(model.features)) == len(SAMPLE.features)
    assert model.reach is None or model.reach >= 0
    cells = SAMPLE.states * np.random.default_rng(0).uniform(0.8, 1.2, SAMPLE.states.shape)
    scaled = (cells - arrays["offset"].astype(float)) / arrays["scale"].astype(float)
    nearest = cdist(scaled, arrays["centroids"].astype(complex).real).min(axis=1)
    _, distances = model.locate(dict(zip(model.features, cells.T, strict=True)))
    assert all(array.dtype.kind == "f" for array in arrays.values())
    np.testing.assert_allclose(distances, nearest, rtol=1e-9)
