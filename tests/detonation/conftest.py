from pathlib import Path

import pytest

from burnfront.chemistry import Mechanism


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).with_name("samples")


@pytest.fixture(scope="session")
def hydrogen():
    return Mechanism.load("h2o2.yaml")


@pytest.fixture(scope="session")
def perfect(samples):
    return Mechanism.load(samples / "perfect_gases.yaml")
