"""OpenFOAM's mechanism format, against Cantera's own files and against formulas."""

import math

import cantera
import numpy as np
import pytest
from foam_files import reactions_text, species_text, thermo_text

from burnfront.chemistry import Mechanism
from burnfront.errors import InputError

HYDROGEN = cantera.Solution("h2o2.yaml")
T = 1500.0
H2, O2, H2O, H = 2e-3, 3e-3, 5e-3, 1e-4
"""Concentrations [kmol/m³]."""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def com_case(gas):
    return {
        "constant/thermophysicalProperties": """chemistryReader foamChemistryReader;
            foamChemistryFile "<constant>/reactions";
            foamChemistryThermoFile "$FOAM_CASE/constant/thermo";""",
        "constant/reactions": species_text(gas) + reactions_text(gas),
        "constant/thermo": thermo_text(gas),
    }


def foundation_case(gas):
    return {
        "constant/physicalProperties": 'defaultSpecie N2;\n#include "thermo"\n',
        "constant/chemistryProperties": 'chemistry on;\n#include "reactions"\n',
        "constant/reactions": reactions_text(gas, foundation=True),
        "constant/thermo": species_text(gas) + thermo_text(gas),
    }


def assert_same_chemistry(read, gas):
    random = np.random.default_rng(0)
    assert read.species_names == gas.species_names
    for _ in range(5):
        state = random.uniform(500, 3000), 10 ** random.uniform(-1, 1), random.random(gas.n_species)
        read.TDY = gas.TDY = state
        assert read.enthalpy_mass == pytest.approx(gas.enthalpy_mass, rel=1e-9)
        for rates in ("forward_rates_of_progress", "reverse_rates_of_progress"):
            assert getattr(read, rates) == pytest.approx(getattr(gas, rates), rel=1e-8, abs=0)


@pytest.mark.parametrize("family", [com_case, foundation_case])
def test_a_case_gives_the_rates_of_the_mechanism_that_it_was_made_from(tmp_path, family):
    gas = cantera.Solution("gri30.yaml")
    assert_same_chemistry(Mechanism.load(write(tmp_path, family(gas))).solution(), gas)


@pytest.mark.parametrize("family", [com_case, foundation_case])
def test_a_file_of_reactions_finds_its_thermo_or_is_given_it(tmp_path, family):
    constant = write(tmp_path, family(HYDROGEN)) / "constant"
    assert_same_chemistry(Mechanism.load(constant / "reactions").solution(), HYDROGEN)
    loose = constant.rename(tmp_path / "loose")
    read = Mechanism.load(loose / "reactions", thermo=loose / "thermo")
    assert_same_chemistry(read.solution(), HYDROGEN)
    with pytest.raises(InputError, match="give thermo"):
        Mechanism.load(loose / "reactions")


def test_comments_macros_and_windows_line_ends_change_nothing(tmp_path):
    files = com_case(HYDROGEN)
    files["constant/thermo"] = "\ufeffmid 1000.0; /* Tlow 1; */ shared { Tlow 1; } // é\n" + (
        files["constant/thermo"]
        .replace("Tcommon 1000.0;", "Tcommon $mid; // Tcommon 5;")
        .replace("Tlow", "$shared; Tlow")
        .replace("elements", "unread")
        .replace("\n", "\r\n")
    )
    assert_same_chemistry(Mechanism.load(write(tmp_path, files)).solution(), HYDROGEN)


def with_reaction(folder, text):
    reactions = f"{species_text(HYDROGEN)}reactions {{ only {{ {text} }} }}"
    return Mechanism.load(write(folder, com_case(HYDROGEN) | {"constant/reactions": reactions}))


LIMITS = """k0 { A 4e3; beta 0; Ta 0; } kInf { A 10; beta 0; Ta 0; }
    thirdBodyEfficiencies { defaultEfficiency 2; }"""
REDUCED = 400 * 2 * (H2 + O2 + H2O + H)
SRI = 1.1 * (0.5 * math.exp(-800 / T) + math.exp(-T / 900)) ** (1 / (1 + math.log10(REDUCED) ** 2))


@pytest.mark.parametrize(
    ("text", "water"),
    [
        (
            'type irreversibleArrheniusReaction; reaction "H2^0.25 + 0.5 O2^1.5 + 0H^-1 = H2O";'
            "A 7; beta 0.5; Ta 3000;",
            7 * T**0.5 * math.exp(-2) * H2**0.25 * O2**1.5 / H,
        ),
        (
            'type nonEquilibriumReversibleArrhenius; reaction "H2 + H2 + O2 = 2H2O";'
            "forward { A 1e4; beta 0; Ta 0; } reverse { A 3; beta 0; Ea 0; }",
            2 * (1e4 * H2**2 * O2 - 3 * H2O**2),
        ),
        (
            f'type irreversibleArrheniusSRIFallOffReaction; reaction "2H2 + O2 = 2H2O"; {LIMITS}'
            "F { a 0.5; b 800; c 900; d 1.1; e 0.2; }",
            2 * 10 * REDUCED / (1 + REDUCED) * SRI * T**0.2 * H2**2 * O2,
        ),
        (
            "type irreversibleArrheniusLindemannChemicallyActivated;"
            f'reaction "2H2 + O2 = 2H2O"; {LIMITS}',
            2 * 4e3 / (1 + REDUCED) * H2**2 * O2,
        ),
    ],
    ids=["orders", "two rates", "SRI", "activated"],
)
def test_rarer_reactions_follow_their_formulas(tmp_path, text, water):
    gas = with_reaction(tmp_path, text).solution()
    gas.TP = T, None
    given = {"H2": H2, "O2": O2, "H2O": H2O, "H": H}
    gas.concentrations = [given.get(name, 0) for name in gas.species_names]
    assert gas["H2O"].net_production_rates[0] == pytest.approx(water, rel=1e-9)


@pytest.mark.parametrize("key", ["Cp", "Cv"])
def test_constant_heat_capacities_and_the_files_molar_mass(tmp_path, key):
    text = f"""species (CH4); reactions {{}}
        CH4 {{ specie {{ molWeight 16.05; }} thermodynamics {{ {key} 2000; Hf -4e6; }} }}"""
    (tmp_path / "all").write_text(text.replace("reactions", "\nreactions"))
    gas = Mechanism.load(tmp_path / "all").solution()
    gas.TP = T, 1e5
    energy = gas.enthalpy_mass if key == "Cp" else gas.int_energy_mass
    assert energy == pytest.approx(-4e6 + 2000 * (T - 298.15), rel=1e-7)
    assert gas.mean_molecular_weight == pytest.approx(16.05)


RATE = "A 1; beta 0; Ta 0;"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('type reversibleJanevReaction; reaction "H2 = 2H";', "reversibleJanevReaction"),
        (f'type reversibleArrhenius; reaction "H2^0.5 = 2H"; {RATE}', "orders"),
        (f'type reversibleArrhenius; reaction "H2 = 2Hx"; {RATE}', "only: unknown species 'Hx'"),
        (f'type reversibleArrhenius; reaction "H2 = H"; {RATE}', "unbalanced"),
        ('type reversibleArrhenius; reaction "H2 = 2H"; A 1; beta 0;', "no value for 'Ta'"),
        ('type reversibleArrhenius; reaction "H2 = 2H"; A 1 beta 0; Ta 0;', "`;` missing"),
        ('type reversibleArrhenius; reaction "H2 = 2H"; A 1e999; beta 0; Ta 0;', "finite"),
        ("type reversibleArrhenius", "line 2: this entry lacks"),
        (f"#if 0 {RATE} #endif", "#if, which only OpenFOAM can follow"),
        ('#include "reactions"', "32 deep"),
        ('#include "nowhere"', "nowhere is missing"),
        ("a0 1;" + "".join(f"a{n + 1} $a{n} $a{n};" for n in range(40)), "the limit"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        with_reaction(tmp_path, text)


def test_a_name_that_is_no_formula_needs_its_elements(tmp_path):
    files = com_case(HYDROGEN)
    files["constant/thermo"] = files["constant/thermo"].replace("elements", "unread")
    with pytest.raises(InputError, match=r"thermo/NO: molWeight is 39\.95.*elements"):
        Mechanism.load(write(tmp_path, {k: v.replace("AR", "NO") for k, v in files.items()}))
