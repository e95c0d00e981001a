import json
import re
import shutil
from pathlib import Path

import cantera
import numpy as np
import pytest
import yaml
from cantera import yaml2ck
from hypothesis import given, settings
from hypothesis import strategies as st
from mangling import places

from burnfront.chemistry import Mechanism, files
from burnfront.chemistry.formulas import rates_program
from burnfront.errors import InputError

EVERY_RATE = Path(__file__).with_name("every_rate.yaml")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # Cantera's, on damaged fits


@pytest.fixture(scope="module")
def document():
    """A self-contained mechanism with every kind of rate, as plain data."""
    text = cantera.Solution(EVERY_RATE).write_yaml(skip_user_defined=True)
    return json.dumps(yaml.safe_load(text.replace("NO", "ON1")))


@pytest.fixture(scope="module")
def chemkin(tmp_path_factory):
    """Hydrogen's mechanism as one Chemkin file's text."""
    file = tmp_path_factory.mktemp("chemkin") / "chem.inp"
    yaml2ck.convert(cantera.Solution("h2o2.yaml", transport_model=None), mechanism_path=file)
    return file.read_text()


@pytest.mark.parametrize("name", [EVERY_RATE, "h2o2.yaml"])
def test_a_mechanism_survives_as_text_to_the_last_bit(name):
    gas = Mechanism.load(name)
    assert Mechanism.from_text(gas.name, gas.text).kinetics == gas.kinetics


def test_a_files_own_elements_keep_their_weights(document, tmp_path):
    data = json.loads(document.replace('"Ar"', '"Q"'))
    data["elements"] = [{"symbol": name, "atomic-weight": 2.0} for name in "HQ"]
    (tmp_path / "heavy.yaml").write_text(json.dumps(data))
    gas = Mechanism.load(tmp_path / "heavy.yaml")
    assert gas.weights.tolist() == gas.solution().molecular_weights.tolist()
    assert gas.weights[[gas.species_index("H2"), gas.species_index("AR")]].tolist() == [4, 2]


def test_species_are_found_in_any_letter_case_that_is_not_ambiguous():
    gas = Mechanism.load("h2o2.yaml")
    assert [gas.species_index(name) for name in ("H2", "Ar", "h2o")] == [0, 8, 5]
    with pytest.raises(InputError, match=r"h2o2\.yaml: unknown species 'CH4'"):
        gas.species_index("CH4")
    twins = Mechanism.from_text("twins", re.sub(r"\bN2\b", "Ar", gas.text))
    assert (twins.species_index("AR"), twins.species_index("Ar")) == (8, 9)
    with pytest.raises(InputError, match="may be AR or Ar"):
        twins.species_index("ar")


def test_a_solution_loads_with_what_was_changed_in_it():
    solution = cantera.Solution("h2o2.yaml")
    assert files.load(solution, None, None)[1] == Mechanism.load("h2o2.yaml").kinetics
    some = cantera.Solution(
        thermo="ideal-gas",
        kinetics="gas",
        species=solution.species(),
        reactions=solution.reactions()[:5],
    )
    assert len(files.load(some, None, None)[1].reactions) == 5


def test_a_cached_text_that_is_cut_short_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "cache_folder", lambda: tmp_path)
    whole = Mechanism.load("h2o2.yaml").kinetics
    for file in filter(Path.is_file, tmp_path.rglob("*")):
        file.write_bytes(file.read_bytes()[:-300])
    assert Mechanism.load("h2o2.yaml").kinetics == whole


def test_export_replaces_only_its_own_files(burnfront, tmp_path):
    (theirs := tmp_path / "gas.h").write_text("// mine")
    shutil.copy(EVERY_RATE, mechanism := tmp_path / "every.yaml")
    export = ("chemistry", "export", mechanism, "-o", tmp_path / "gas.c")
    assert "--force" in burnfront(*export).error
    assert theirs.read_text() == "// mine"
    assert (burnfront(*export, "--force").code, burnfront(*export).code) == (0, 0)
    assert "input" in burnfront(*export, "--thermo", theirs, "--force").error


def test_chemkin_files_load(tmp_path):
    files = {"mechanism_path": tmp_path / "chem.inp", "thermo_path": tmp_path / "therm.dat"}
    yaml2ck.convert(cantera.Solution("h2o2.yaml", transport_model=None), **files)
    gas = Mechanism.load(files["mechanism_path"], thermo=files["thermo_path"])
    state = (1500, 1, np.full(10, 0.1))
    expected = Mechanism.load("h2o2.yaml").production_rates(*state)
    np.testing.assert_allclose(gas.production_rates(*state), expected, rtol=1e-6)
    with pytest.raises(InputError, match="give thermo"):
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
        ("- {equation: O + H2O <=> 2 OH, type: linear-Burke, colliders: []}", "is empty"),
        (
            "- equation: O + H2O <=> 2 OH\n  type: pressure-dependent-Arrhenius\n"
            "  rate-constants: [{P: -1 atm, A: 1, b: 0, Ea: 0}]\n",
            "a pressure is negative",
        ),
        ("notes: &loop [*loop]", "nests more than"),
        (
            "- equation: O + H2O <=> 2 OH\n  rate-constant: {A: 1, b: 1e999, Ea: 0}\n",
            "reaction 17, .* too large",
        ),
        ("- [", "not valid YAML"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(addition, message, tmp_path):
    (tmp_path / "bad.yaml").write_text(EVERY_RATE.read_text() + addition)
    with pytest.raises(InputError, match=message):
        Mechanism.load(tmp_path / "bad.yaml")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: b"# M\xfcller, in Latin-1\n" + text,
        lambda text: text + b"  note: ~5 kcal/mol\n",
        lambda text: text + b"  note: " + "é".encode() * 200 + b"/mol\n",
        lambda text: text + b"first: &shared [1, 2]\nsecond: *shared\n",
    ],
)
def test_ordinary_variants_of_yaml_read_the_same(change, tmp_path):
    (tmp_path / "VARIANT.YML").write_bytes(change(EVERY_RATE.read_bytes()))
    assert Mechanism.load(tmp_path / "VARIANT.YML").kinetics == Mechanism.load(EVERY_RATE).kinetics


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_a_damaged_mechanism_is_refused_or_read_as_cantera_reads_it(
    document, tmp_path_factory, random
):
    data = json.loads(document)
    parent, key = random.choice(
        list(places(data[random.choice(["phases", "species", *["reactions"] * 3])]))
    )
    parent[key] = random.choice([0, -1, 1e300, 1e-300, 0.5, "", "H2", "nan", [], {}, None, True])
    if random.random() < 0.2:
        del parent[key]
    file = tmp_path_factory.getbasetemp() / "damaged.yaml"
    file.write_text(json.dumps(data))
    try:
        gas = Mechanism.load(file)
    except InputError:
        return
    direct = cantera.Solution(yaml=file.read_text(), transport_model=None)
    assert (list(gas.species), len(gas.kinetics.reactions)) == (
        direct.species_names,
        direct.n_reactions,
    )
    assert rates_program(gas.kinetics).pieces


@settings(max_examples=30)
@given(st.randoms(use_true_random=True))
def test_a_damaged_chemkin_file_is_refused_or_whole(chemkin, tmp_path_factory, random):
    at = random.randrange(len(chemkin))
    junk = random.choice(["", "/", "=", "(", "\n", "\0", "é", " nan "])
    text = chemkin[:at] + junk + chemkin[at + random.randrange(4) :]
    file = tmp_path_factory.getbasetemp() / "damaged.inp"
    file.write_text(text, encoding="utf-8")
    try:
        gas = Mechanism.load(file)
    except InputError:
        return
    assert len(gas.kinetics.reactions) == 29


ALIASES = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}1]\n" for n in range(12))


@pytest.mark.parametrize(
    ("name", "head", "size", "message"),
    [
        ("huge.yaml", "", 2**34, "32 MiB"),
        ("aliases.yaml", ALIASES, 0, "1,000,000 values"),
        ("long.inp", "REACTIONS\n" + "H+H=H2 1 0 0\n" * 5001, 0, "the limit is 5,000"),
    ],
    ids=["bytes", "aliases", "reactions"],
)
def test_limits_are_refused_under_caps(refused_under_caps, tmp_path, name, head, size, message):
    with (tmp_path / name).open("w") as file:
        file.write(head)
        file.truncate(size or None)
    assert message in refused_under_caps("detonation", "cj", "--fuel", "H2", "-m", tmp_path / name)


def test_a_mechanism_at_the_limit_loads_in_little_memory(refused_under_caps, tmp_path):
    more = "- {equation: O + H2O <=> 2 OH, rate-constant: [1, 0, 0], duplicate: true}\n" * 4984
    (tmp_path / "many.yaml").write_text(EVERY_RATE.read_text() + more)
    command = ("detonation", "cj", "-m", tmp_path / "many.yaml", "--mixture", "AR")
    assert "cannot detonate" in refused_under_caps(*command, megabytes=600)
