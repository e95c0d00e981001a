import re
from pathlib import Path

import cantera
import numpy as np
import pytest
from cantera import yaml2ck

from burnfront.chemistry import Mechanism
from burnfront.errors import InputError

EVERY_RATE = Path(__file__).with_name("every_rate.yaml")


def test_a_mechanism_survives_as_text():
    gas = Mechanism.load(EVERY_RATE)
    state = (1500, 1, np.full(12, 1 / 12))
    again = Mechanism.from_text(gas.name, gas.text)
    np.testing.assert_allclose(again.production_rates(*state), gas.production_rates(*state))


def test_species_are_found_in_any_letter_case_that_is_not_ambiguous():
    gas = Mechanism.load("h2o2.yaml")
    assert [gas.species_index(name) for name in ("H2", "Ar", "h2o")] == [0, 8, 5]
    with pytest.raises(InputError, match=r"h2o2\.yaml: unknown species 'CH4'"):
        gas.species_index("CH4")
    twins = Mechanism.from_text("twins", re.sub(r"\bN2\b", "Ar", gas.text))
    assert (twins.species_index("AR"), twins.species_index("Ar")) == (8, 9)
    with pytest.raises(InputError, match="may be AR or Ar"):
        twins.species_index("ar")


def test_chemkin_files_load(tmp_path):
    files = {"mechanism_path": tmp_path / "chem.inp", "thermo_path": tmp_path / "therm.dat"}
    yaml2ck.convert(cantera.Solution("h2o2.yaml", transport_model=None), **files)
    gas = Mechanism.load(files["mechanism_path"], thermo=files["thermo_path"])
    state = (1500, 1, np.full(10, 0.1))
    expected = Mechanism.load("h2o2.yaml").production_rates(*state)
    np.testing.assert_allclose(gas.production_rates(*state), expected, rtol=1e-6)
    with pytest.raises(InputError, match="--thermo"):
        Mechanism.load(files["mechanism_path"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("example_data/n-hexane-NUIG-2015.yaml", "1,268 species, and the limit is 300"),
        ("nDodecane_Reitz.yaml", "not an ideal gas; choose an ideal-gas phase"),
        ("nowhere.yaml", "nowhere.yaml: no such mechanism"),
    ],
)
def test_what_cannot_be_used_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        Mechanism.load(name)


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        (
            "- equation: O + H2O <=> 2 OH\n  type: Blowers-Masel\n"
            "  rate-constant: {A: 1.0e+5, b: 2, Ea0: 9000, w: 1.0e+5}\n",
            r"reaction 17, H2O \+ O <=> 2 OH: its Blowers-Masel rate is not supported",
        ),
        ("extensions:\n- {type: python, name: anything}\n", "which run code"),
        ("notes: " + "[" * 100 + "]" * 100, "nests more than"),
        ("- equation: O + Xe <=> 2 OH\n  rate-constant: {A: 1, b: 0, Ea: 0}\n", "Xe"),
        ("- [", "not valid YAML"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(addition, message, tmp_path):
    (tmp_path / "bad.yaml").write_text(EVERY_RATE.read_text() + addition)
    with pytest.raises(InputError, match=message):
        Mechanism.load(tmp_path / "bad.yaml")
