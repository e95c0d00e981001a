"""Mechanisms of every rate form against Cantera, and the check that each makes on loading."""

import json
from pathlib import Path

import cantera
import numpy as np
import pytest

from burnfront.chemistry import Mechanism, files, rate_laws, self_check
from burnfront.chemistry.kinetics import molar_production
from burnfront.errors import InputError

SAMPLES = Path(__file__).with_name("samples")
THERMO = SAMPLES / "therm.dat"
SPECIES = ["H2", "H", "O", "O2", "OH", "H2O", "HO2", "H2O2", "AR", "N2"]
EXCHANGES = [("H + O2", "O + OH"), ("2 OH", "O + H2O"), ("H2 + 0.5 O2", "H2O")]
ADDITIONS = [("H + O2", "HO2"), ("2 H", "H2"), ("H2O2", "2 OH"), ("H + OH", "H2O")]
FORMS = ["elementary", "three-body", "falloff", "chemically-activated", "plog", "chebyshev", "lmr"]


def random_reaction(form, random):
    def pick(options):
        return options[random.integers(len(options))]

    def arrhenius(sign=1):
        A, b, Ea = random.uniform([4, -1.5, -500], [14, 2, 20000]).tolist()
        return {"A": sign * 10**A, "b": b, "Ea": Ea}

    def troe():
        names = ["A", "T3", "T1", "T2"][: pick([3, 4])]
        values = random.uniform([0.1, 50, 500, 3000], [0.9, 900, 9000, 9e4]).tolist()
        return dict(zip(names, values, strict=False))

    def plog():
        pressures = [pick([0.01, 0.5, 1, 10, 100]) for _ in range(pick([1, 2, 5]))]
        levels = [{"P": f"{p} atm", **arrhenius()} for p in pressures]
        return {"type": "pressure-dependent-Arrhenius", "rate-constants": levels}

    def chebyshev():
        data = random.normal(0, 0.3, (pick([1, 2, 6]), pick([1, 2, 4]))).tolist()
        ranges = {"temperature-range": [pick([290, 400]), 3000], "pressure-range": [1e3, 1e7]}
        return {"type": "Chebyshev", "data": data, **ranges}

    def falloff(sign=1):
        limits = {f"{end}-P-rate-constant": arrhenius(sign) for end in ("low", "high")}
        return {"type": "falloff", **limits}

    left, right = pick(EXCHANGES if form in ("elementary", "plog") else ADDITIONS)
    arrow, sign, body, partner = pick(["<=>", "=>"]), pick([1, 1, -1]), "", pick(["M", "M", "AR"])
    if form == "elementary":
        entry = {"rate-constant": arrhenius(sign)}
        if arrow == "=>":
            orders = {left.split()[-1]: pick([0, 0.25, 1.5, 2]), "N2": pick([-0.5, 0, 1])}
            entry |= {"orders": orders, "negative-orders": True, "nonreactant-orders": True}
    elif form == "three-body":
        entry, body = {"type": form, "rate-constant": arrhenius(sign)}, f" + {partner}"
    elif form in ("falloff", "chemically-activated"):
        sri = dict(zip("ABCDE"[: pick([3, 5])], [0.5, 700, 900, 1.2, 0.1], strict=False))
        entry = falloff(sign) | {"type": form} | pick([{}, {"Troe": troe()}, {"SRI": sri}])
        body = f" (+{partner})"
    elif form == "lmr":
        own = [plog, chebyshev, lambda: falloff() | {"Troe": troe()}]
        colliders = [{"name": "M", **pick(own)()}] + [
            {"name": name, "efficiency": {"A": 2.5, "b": 0.1, "Ea": 30}, **pick([*own, dict])()}
            for name in ("H2O", "AR")[: pick([0, 1, 2])]
        ]
        entry, body = {"type": "linear-Burke", "colliders": colliders}, " (+M)"
    else:
        entry = plog() if form == "plog" else chebyshev()
    if form in ("three-body", "falloff", "chemically-activated"):
        names = ["H2O", "H2", "N2"][: pick([0, 1, 1, 3])] if partner == "M" else ["AR"]
        if names:
            entry["efficiencies"] = {name: pick([0, 0.5, 1, 12]) for name in names}
        if partner == "M":
            entry["default-efficiency"] = pick([0, 0.7, 1, 1])
    if sign < 0 and form in FORMS[:4]:
        entry["negative-A"] = True
    return {"equation": f"{left}{body} {arrow} {right}{body}", **entry}


def write_mechanism(path, reactions, units=None):
    phase = {"name": "gas", "thermo": "ideal-gas", "kinetics": "gas"}
    phase["species"] = [{"h2o2.yaml/species": SPECIES}]
    units = units or {"length": "cm", "quantity": "mol", "activation-energy": "cal/mol"}
    path.write_text(json.dumps({"units": units, "phases": [phase], "reactions": reactions}))
    return path


def assert_canteras_rates(gas, states):
    """Through the kernels' formulas, on other states than the check's."""
    gross = np.abs(states.creation_rates) + np.abs(states.destruction_rates)
    for T, amounts, expected, scale in zip(
        states.T, states.concentrations.tolist(), states.net_production_rates, gross, strict=True
    ):
        ours = molar_production(gas.kinetics, float(T), sum(amounts), amounts)
        assert (np.abs(ours - expected) <= 1e-9 * scale + 1e-200).all()


@pytest.mark.parametrize("count", [10, pytest.param(500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("form", FORMS)
def test_random_reactions_run_at_canteras_rates(form, count, tmp_path, random_states):
    random = np.random.default_rng(FORMS.index(form))
    systems = [None, {"length": "m", "quantity": "kmol", "activation-energy": "K"}]
    for number in range(count):
        reaction = random_reaction(form, random)
        file = write_mechanism(tmp_path / f"{number}.yaml", [reaction], systems[number % 2])
        states = random_states(cantera.Solution(file), cells=4, absent=0, seed=number)
        gas = Mechanism.load(file)
        assert_canteras_rates(gas, states)
        assert Mechanism.from_text("stored", gas.text).kinetics == gas.kinetics


@pytest.mark.parametrize("name", ["named-collider.yaml", "negative-falloff.yaml"])
def test_compiled_rates_of_rare_forms(name, random_states):
    states = random_states(solution := cantera.Solution(SAMPLES / name), absent=0)
    rates = Mechanism.load(SAMPLES / name).production_rates(states.T, states.density, states.Y)
    np.testing.assert_allclose(
        rates, states.net_production_rates * solution.molecular_weights, 1e-8
    )


def test_a_slip_in_writing_is_refused_by_its_reaction(monkeypatch):
    monkeypatch.setattr(files, "_with_lone_efficiencies", lambda text, gas: text)
    with pytest.raises(InputError, match=r"reaction 1, H \+ O2 \+ AR <=> HO2 \+ AR: its forward"):
        Mechanism.load(SAMPLES / "named-collider.yaml")


def test_a_slip_in_a_formula_is_refused_and_a_pass_is_remembered(monkeypatch, tmp_path):
    monkeypatch.setattr(self_check, "cache_folder", lambda: tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(rate_laws, "_LN10", 2.3)
        with pytest.raises(InputError, match=r"reaction 22, 2 OH \(\+M\)"):
            Mechanism.load("h2o2.yaml")
    Mechanism.load("h2o2.yaml")
    monkeypatch.setattr(self_check, "_check_reactions", None)
    Mechanism.load("h2o2.yaml")


def test_a_solution_keeps_its_state_and_its_multipliers_are_not_lost_in_silence():
    solution = cantera.Solution("h2o2.yaml")
    solution.TPX = 900, 2e5, "H2:1"
    files.load(solution, None, None)
    assert (solution.T, solution.P, solution.X[0]) == pytest.approx((900, 2e5, 1))
    solution.set_multiplier(2, 10)
    with pytest.raises(InputError, match="reaction 11, "):
        files.load(solution, None, None)


def test_a_tab_in_a_comment(burnfront):
    mechanism = ("-m", SAMPLES / "tab-in-comment.inp", "--thermo", THERMO)
    found = burnfront("detonation", "cj", "--fuel", "H2", *mechanism, "--json").json
    assert found["speed"] == pytest.approx(1976.3, abs=0.1)


@pytest.mark.parametrize(
    "more, place",
    [
        ("H+O2=O+OH 1 0 0", r"duplicate.*\(line 6\).*\(line 7\)|duplicate.*\(line 7\).*\(line 6\)"),
        ("H+O2=OH 1 0 0", r"unbalanced.*\(line 7\)"),
        ("H2+O=H+OH -1 0 0\nLOW/1 2/", "bad.inp starting on line 7"),
        ("H+XE=OH 1 0 0", "bad.inp starting on line 7"),
    ],
)
def test_errors_point_into_the_chemkin_file(tmp_path, more, place):
    text = (SAMPLES / "tab-in-comment.inp").read_text().replace("15000.", f"15000.\n{more}")
    (tmp_path / "bad.inp").write_text(text)
    with pytest.raises(InputError, match=place) as refusal:
        Mechanism.load(tmp_path / "bad.inp", thermo=THERMO)
    assert "yaml" not in str(refusal.value).lower()
