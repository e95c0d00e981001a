"""The plug-in in a real OpenFOAM, whose environment must be set, with floating-point traps on."""

import os
import re
import shutil

import cantera
import foam_tube as tube
import numpy as np
import pytest
from foam_files import species_text
from foam_tube import GAS, append, last_field, replace, run

from burnfront.plugin import build_openfoam

pytestmark = pytest.mark.skipif("WM_PROJECT_DIR" not in os.environ, reason="needs OpenFOAM")

CONTROL, CHEMISTRY = "system/controlDict", "constant/chemistryProperties"


def meshed(folder):
    run(tube.write_tube(folder), "blockMesh")
    return folder


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    case = meshed(tmp_path_factory.mktemp("built"))
    assert build_openfoam(case, enable=True).library.is_file()
    return case


@pytest.fixture
def case(built, tmp_path):
    return shutil.copytree(built, tmp_path / "case")


def as_stock(case, solver="reactingFoam"):
    stock = shutil.copytree(case, case.with_name("stock"))
    (stock / f"{CHEMISTRY}.before-burnfront").replace(stock / CHEMISTRY)
    assert "burnfront:" not in run(stock, solver)
    return stock


def reactor_at(T):
    GAS.TPY = T, tube.PRESSURE, tube.FRACTIONS
    reactor = cantera.IdealGasConstPressureReactor(GAS, clone=True)
    return reactor, cantera.ReactorNet([reactor])


def canteras_heat_release():
    GAS.TP = 298.15, None
    formation = GAS.partial_molar_enthalpies / GAS.molecular_weights
    heat = []
    for T in tube.TEMPERATURES:
        reactor, network = reactor_at(T)
        network.advance(tube.STEP)
        heat.append(GAS.density * (GAS.Y - reactor.phase.Y) @ formation / tube.STEP)
    return np.array(heat)


def assert_close(ours, theirs, share):
    assert np.abs(ours - theirs).max() <= share * np.abs(theirs).max() > 0


def test_a_step_releases_canteras_heat_in_whatever_order_the_species_stand(case):
    backwards = f"species ({' '.join(reversed(GAS.species_names))});"
    replace(case / "constant/reactions", species_text(GAS), backwards)
    log = run(case, "reactingFoam")
    assert "trapping enabled" in log
    assert "substeps a cell" in log
    assert_close(last_field(case, "Qdot"), canteras_heat_release(), 1e-3)


def test_tolerances_and_the_threshold_of_temperature_are_followed(case):
    append(case / CHEMISTRY, "burnfrontCoeffs { relTol 1e-9; absTol 1e-15; } Treact 1500;")
    run(case, "reactingFoam")
    expected = np.where(tube.TEMPERATURES > 1500, canteras_heat_release(), 0)
    assert_close(last_field(case, "Qdot"), expected, 2e-5)


def test_chemfoam_ignites_when_cantera_does(case):
    fractions = " ".join(f"{name} {value};" for name, value in tube.FRACTIONS.items())
    start = f"fractions {{ {fractions} }} p {tube.PRESSURE}; T 1000;"
    start += "constantProperty pressure; fractionBasis mass;"
    tube.write_dictionary(case / "constant/initialConditions", start)
    append(case / CONTROL, "adjustTimeStep on; maxDeltaT 2e-6; endTime 4e-4; writeInterval 10000;")
    shutil.rmtree(case / "0")
    run(case, "chemFoam")
    time, T = np.loadtxt(case / "chemFoam.out", usecols=(0, 1)).T
    reactor, network = reactor_at(1000)
    while reactor.T < 1400:
        network.step()
    after = np.argmax(T > reactor.T)
    delay = np.interp(reactor.T, T[after - 1 : after + 1], time[after - 1 : after + 1])
    assert delay == pytest.approx(network.time, rel=3e-3)


@pytest.mark.parametrize(
    ("file", "entry"),
    [
        ("constant/combustionProperties", "combustionModel PaSR; PaSRCoeffs { Cmix 1; }"),
        ("constant/combustionProperties", "combustionModel EDC; EDCCoeffs { version v2005; }"),
        ("system/fvSchemes", "ddtSchemes { default localEuler; }"),
    ],
    ids=["PaSR", "EDC", "local steps"],
)
def test_each_combustion_model_gives_what_it_gives_with_openfoams_chemistry(case, file, entry):
    # Over so short a step, OpenFOAM's fixed volume makes no difference.
    append(case / CONTROL, "deltaT 1e-7; endTime 1e-7;")
    append(case / "system/fvSolution", "PIMPLE { maxDeltaT 1e-7; }")
    replace(case / "0/epsilon", "1e6", "1e9")
    replace(case / "0/k", "uniform 1", "uniform 400")
    append(case / file, entry)
    stock = as_stock(case)
    assert "substeps a cell" in run(case, "reactingFoam")
    assert_close(last_field(case, "Qdot"), last_field(stock, "Qdot"), 5e-3)
    if "PaSR" in entry:
        unmixed = [1 - last_field(one, "*kappa") for one in (case, stock)]
        assert unmixed[0] == pytest.approx(unmixed[1], rel=1e-4)


def test_a_busy_rank_hands_cells_over_and_no_field_changes(case):
    append(case / CONTROL, f"endTime {3 * tube.STEP};")
    run(case, "decomposePar")
    apart = shutil.copytree(case, case.with_name("apart"))
    append(apart / CHEMISTRY, "burnfrontCoeffs { shareCells off; }")
    logs = [run(one, *tube.on_two_ranks("reactingFoam")) for one in (case, apart)]
    handed = [int(re.findall(r"(\d+) cells handed over", log)[-1]) for log in logs]
    assert handed[0] > 3
    assert handed[1] == 0
    for name in ("T", "OH", "Qdot"):
        ours, theirs = (last_field(one / "processor0", name) for one in (case, apart))
        assert np.array_equal(ours, theirs)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("constant/reactions", "A 9630.0", "A 9640.0", "rates differ"),
        ("constant/reactions", "(AR 0.83)", "(AR 0.93)", "rates differ"),
        ("constant/reactions", "type reversible", "type irreversible", "rates differ"),
        ("constant/thermo", "-950.158922", "-940", "enthalpies differ"),
        ("constant/thermo", "molWeight 39.95", "molWeight 4", "molar masses differ"),
        (CHEMISTRY, "chemistry on;", "chemistry on; burnfrontCoeffs { relTol 0.1; }", "1e-3"),
        (CHEMISTRY, "chemistry on;", "chemistry on; burnfrontCoeffs { rtol 1e-5; }", "entry rtol"),
    ],
)
def test_a_changed_mechanism_or_a_bad_setting_stops_the_solver(case, file, old, new, message):
    replace(case / file, old, new)
    assert message in run(case, "reactingFoam", succeeds=False)


def test_other_programs_load_the_library_in_silence(case):
    assert "Warning" not in run(case, "checkMesh")


@pytest.mark.slow
@pytest.mark.parametrize(
    "kinds",
    [
        "type heRhoThermo; energy sensibleInternalEnergy; transport const; thermo eConst;",
        "equationOfState incompressiblePerfectGas; type heRhoThermo;"
        "transport const; thermo hConst;",
    ],
)
def test_other_thermodynamics_with_a_global_reaction(tmp_path, kinds):
    case = meshed(tmp_path / "case")
    append(case / "constant/thermophysicalProperties", f"thermoType {{ {kinds} }}")
    append(case / CONTROL, "deltaT 1e-7; endTime 1e-7;")
    species = {"H2": (2, 0), "O2": (32, 0), "H": (1, 2e8), "N2": (28, 0), "H2O": (18, -1.3e7)}
    (case / "constant/thermo").write_text(
        "".join(
            f"{name} {{ specie {{ molWeight {weight}; }} equationOfState {{ pRef 101325; }}"
            f"thermodynamics {{ Cp {3e4 / weight}; Cv {2e4 / weight}; Hf {formation}; }}"
            "transport { mu 1e-5; Pr 0.7; } }\n"
            for name, (weight, formation) in (
                species | {"H2": (2.016, 0), "H": (1.008, 2e8)}
            ).items()
        )
    )
    (case / "constant/reactions").write_text(
        f"species ({' '.join(species)}); reactions {{ one {{ type irreversibleArrheniusReaction;"
        'reaction "H2 + 0.5O2^0.5 = H2O"; A 1e7; beta 0; Ta 10000; } }'
    )
    build_openfoam(case, enable=True)
    stock = as_stock(case, "rhoReactingFoam")
    assert "substeps a cell" in run(case, "rhoReactingFoam")
    assert_close(last_field(case, "Qdot"), last_field(stock, "Qdot"), 5e-3)


@pytest.mark.slow
def test_a_surrogate_answers_for_most_cells_and_the_log_says_what_fell_back(
    burnfront, built, tmp_path
):
    case, model = meshed(tmp_path / "case"), tmp_path / "flame.model"
    snapshots = shutil.copytree(built, tmp_path / "snapshots")
    append(snapshots / CONTROL, "deltaT 1e-6; endTime 1e-4;")
    run(snapshots, "reactingFoam")
    training = "-m h2o2.yaml --hold pressure --dt 0.2us..1us --steps 6000 --examples 300000"
    options = (*training.split(), "--no-baseline", "-o", model)
    assert burnfront("surrogate", "train", snapshots, *options).code == 0
    line = ("plugin", "openfoam", case, "--enable", "--surrogate", model, "--json")
    assert "steps by 2e-06 s" in burnfront(*line).error
    append(case / CONTROL, "deltaT 5e-7; endTime 1e-4; writeInterval 200;")
    replace(case / "constant/reactions", "( H2 H O ", "( O H2 H ")
    assert burnfront(*line).json["enabled"]
    stock = as_stock(case)
    log = run(case, "reactingFoam")
    fell_back, audited = re.findall(r"(\S+) % fell back, (\d+) audited", log)[-1]
    assert 0 < float(fell_back) < 50
    assert int(audited) > 0
    assert_close(last_field(case, "T"), last_field(stock, "T"), 0.05)
