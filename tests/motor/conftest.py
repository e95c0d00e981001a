from pathlib import Path

import pytest

from burnfront.motor import read_motor

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def example():
    return EXAMPLES / "bates.toml"


@pytest.fixture(scope="session")
def bates(example):
    """Three tubes: radii 23 and 8 mm, 77 mm long, over a 10 mm throat."""
    return read_motor(example)


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def cases():
    """Synthetic logs, each with one fault, and their motors."""
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def motors(shared_data):
    return shared_data / "motors"


@pytest.fixture
def edited(tmp_path):
    """A copy of a text file with one change."""

    def edit(path, old, new):
        text = path.read_text()
        assert old in text
        copy = tmp_path / f"edited{path.suffix}"
        copy.write_text(text.replace(old, new))
        return copy

    return edit
