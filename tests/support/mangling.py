"""Damage to documents of keys and values, for property tests."""

import copy

from hypothesis import strategies as st


def places(value):
    """Every container in a document, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mangled(document, data, values):
    """A copy with one entry dropped, or replaced by one of `values`, a strategy."""
    document = copy.deepcopy(document)
    found = list(places(document))
    container, key = found[data.draw(st.integers(0, len(found) - 1))]
    if data.draw(st.integers(0, 5)):
        container[key] = data.draw(values)
    else:
        del container[key]
    return document
