"""What the commands write and refuse, with no solver at hand."""

from pathlib import Path

import pytest
from foam_tube import append, replace, write_tube

from burnfront.chemistry import Mechanism
from burnfront.chemistry.foam_dictionary import read_dictionary
from burnfront.errors import BurnfrontWarning, InputError
from burnfront.plugin import fingerprint, foam_case

CONTROL, CHEMISTRY = "system/controlDict", "constant/chemistryProperties"
OURS = "<case>/burnfront/libburnfront.so"


@pytest.fixture
def case(tmp_path):
    return write_tube(tmp_path / "case")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("entry", "libraries"),
    [
        ("", []),
        ('libs ("libA.so" B); functions { f { libs (C); } }', ["libA.so", "B"]),
        ('// libs (A);\n#include "more"', ["D"]),
    ],
)
def test_switching_on_keeps_the_old_files_the_comments_and_other_libraries(case, entry, libraries):
    (case / "system/more").write_text("libs (D);")
    append(case / CONTROL, entry)
    before = contents(case)
    copies = foam_case.switch_on(case)
    assert [copy.read_bytes() for copy in copies] == [
        before[case / CONTROL],
        before[case / CHEMISTRY],
    ]
    assert read_dictionary(case / CONTROL, case).words("libs") == [*libraries, OURS]
    text = (case / CHEMISTRY).read_text()
    assert "// Keep me." in text
    assert "solver ode" not in text
    assert (
        read_dictionary(case / CHEMISTRY, case).table("chemistryType").word("solver") == "burnfront"
    )
    switched = contents(case)
    assert foam_case.switch_on(case) == []
    assert contents(case) == switched


def test_a_second_switch_keeps_the_first_copy(case):
    _, first = foam_case.switch_on(case)
    original = first.read_bytes()
    replace(case / CHEMISTRY, "burnfront", "EulerImplicit")
    (second,) = foam_case.switch_on(case)
    assert first.read_bytes() == original
    assert "EulerImplicit" in second.read_text()


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        ({}, "environment is not set"),
        ({"WM_PROJECT_DIR": "x", "WM_PROJECT_VERSION": "12"}, "OpenFOAM 12 is not supported"),
        (
            {"WM_PROJECT_DIR": "x", "WM_PROJECT_VERSION": "v2306", "FOAM_API": "2306"},
            "v2306 is not",
        ),
        ({"WM_PROJECT_DIR": "x", "FOAM_API": "2412", "WM_PRECISION_OPTION": "SP"}, "precision"),
    ],
)
def test_an_openfoam_that_is_not_supported_is_named(
    burnfront, case, monkeypatch, environment, message
):
    for name in ("WM_PROJECT_DIR", "FOAM_API"):
        monkeypatch.delenv(name, raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    before = contents(case)
    assert message in burnfront("plugin", "openfoam", case, "--enable").error
    assert contents(case) == before


@pytest.fixture
def hollow_openfoam(monkeypatch, tmp_path):
    """An environment that passes for v2412, and has no headers."""
    names = {"WM_PROJECT_DIR": str(tmp_path), "FOAM_API": "2412", "WM_PRECISION_OPTION": "DP"}
    for name, value in (names | {"BURNFRONT_CFLAGS": "-E"}).items():
        monkeypatch.setenv(name, value)


@pytest.mark.usefixtures("hollow_openfoam")
def test_a_failed_build_gives_the_compilers_error_and_switches_nothing_on(burnfront, case):
    for _ in range(2):  # its own sources do not stand in its way
        assert "psiReactionThermo.H" in burnfront("plugin", "openfoam", case, "--enable").error
    assert "burnfront" not in (case / CONTROL).read_text()
    (case / "burnfront/Makefile").write_text("mine")
    assert "--force" in burnfront("plugin", "openfoam", case).error
    assert (case / "burnfront/Makefile").read_text() == "mine"


@pytest.mark.usefixtures("hollow_openfoam")
def test_a_real_gas_and_a_folder_that_is_no_case_are_refused(burnfront, case, tmp_path):
    replace(case / "constant/thermophysicalProperties", "perfectGas", "PengRobinsonGas")
    assert "PengRobinsonGas is not supported" in burnfront("plugin", "openfoam", case).error
    assert "no OpenFOAM case" in burnfront("plugin", "openfoam", tmp_path).error


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("deltaT 1e-4;", "steps by 0.0001 s"),
        ("deltaT 1e-8;", "steps by 1e-08 s"),
        ("adjustTimeStep yes;", "set maxDeltaT to 1e-05"),
        ("adjustTimeStep yes; maxDeltaT 1e-3;", "set maxDeltaT to 1e-05"),
    ],
)
def test_steps_that_a_surrogate_does_not_cover_are_refused(case, entries, message):
    foam_case.check_steps(case, 1e-7, 1e-5)
    append(case / CONTROL, entries)
    with pytest.raises(InputError, match=message):
        foam_case.check_steps(case, 1e-7, 1e-5)


def test_steps_that_only_the_run_will_show_get_a_notice(case):
    append(case / "system/fvSchemes", "ddtSchemes { default localEuler; }")
    with pytest.warns(BurnfrontWarning, match="fall back"):
        foam_case.check_steps(case, 1e-9, 2e-8)


def test_a_surrogates_mechanism_must_be_the_cases_in_any_order(case):
    gas = Mechanism.load("h2o2.yaml")
    replace(case / "constant/reactions", "( H2 H O ", "( O H2 H ")
    assert fingerprint.names_in(Mechanism.load(case), gas) == list(gas.species)
    replace(case / "constant/reactions", "A 9630.0", "A 19630.0")
    with pytest.raises(InputError, match="other rates"):
        fingerprint.names_in(Mechanism.load(case), gas)


def test_pele_writes_its_files_again_but_not_over_a_users(burnfront, tmp_path):
    line = ("plugin", "pele", "-m", "h2o2.yaml", "-o", tmp_path, "--json")
    for _ in range(2):
        assert sorted(burnfront(*line).json["files"]) == sorted(map(str, tmp_path.iterdir()))
    (tmp_path / "Make.package").write_text("mine")
    assert "--force" in burnfront(*line).error
    assert (tmp_path / "Make.package").read_text() == "mine"
    assert burnfront(*line, "--force").json["species"] == 10


def test_a_surrogate_for_another_job_or_mechanism_is_refused(burnfront, case, tmp_path):
    model = ("--surrogate", Path(__file__).parents[1] / "surrogate/format1.model")
    assert "--hold pressure" in burnfront("plugin", "openfoam", case, *model).error
    pele = ("plugin", "pele", "-o", tmp_path / "reactor", *model)
    assert "10 species, not 53" in burnfront(*pele, "-m", "gri30.yaml").error
    assert not (tmp_path / "reactor").exists()
