"""An OpenFOAM case: a row of large cells of hydrogen and air at rest, hot in one half."""

import os
import re
import subprocess
from pathlib import Path

import cantera
import numpy as np
from foam_files import reactions_text, species_text, thermo_text

GAS = cantera.Solution("h2o2.yaml")
TEMPERATURES = np.concatenate([np.linspace(1300, 2200, 20), np.full(20, 300.0)])
FRACTIONS = {"H2": 0.028, "O2": 0.225, "H": 1e-5, "N2": 0.74699}
PRESSURE, STEP = 1e5, 2e-6

THERMO_TYPE = {
    "type": "hePsiThermo",
    "mixture": "reactingMixture",
    "transport": "sutherland",
    "thermo": "janaf",
    "energy": "sensibleEnthalpy",
    "equationOfState": "perfectGas",
    "specie": "specie",
}
_FILES = {
    "system/controlDict": f"""startFrom startTime; startTime 0; stopAt endTime;
        deltaT {STEP}; endTime {STEP};
        writeControl timeStep; writeInterval 1; writePrecision 16;""",
    "system/blockMeshDict": """
        vertices ((0 0 0) (40 0 0) (40 1 0) (0 1 0) (0 0 1) (40 0 1) (40 1 1) (0 1 1));
        blocks (hex (0 1 2 3 4 5 6 7) (40 1 1) simpleGrading (1 1 1));
        defaultPatch { name sides; type patch; }""",
    "system/fvSchemes": """ddtSchemes { default Euler; } gradSchemes { default Gauss linear; }
        divSchemes { default Gauss upwind; "div.*dev2.*" Gauss linear; }
        laplacianSchemes { default Gauss linear orthogonal; }
        interpolationSchemes { default linear; } snGradSchemes { default orthogonal; }""",
    "system/fvSolution": """PIMPLE { momentumPredictor no; maxCo 1; maxDeltaT 1e-6; }
        solvers { ".*" { solver smoothSolver; smoother GaussSeidel; tolerance 1e-14; } }""",
    "system/decomposeParDict": "numberOfSubdomains 2; method simple; coeffs { n (2 1 1); }",
    "constant/thermophysicalProperties": f"""
        thermoType {{ {" ".join(f"{key} {value};" for key, value in THERMO_TYPE.items())} }}
        inertSpecie N2; chemistryReader foamChemistryReader;
        foamChemistryFile "<constant>/reactions"; foamChemistryThermoFile "<constant>/thermo";""",
    "constant/chemistryProperties": """// Keep me.
        chemistryType { solver ode; } chemistry on; initialChemicalTimeStep 1e-7;
        odeCoeffs { solver seulex; absTol 1e-16; relTol 1e-7; }""",
    "constant/combustionProperties": "combustionModel laminar;",
    "constant/turbulenceProperties": "simulationType RAS; RAS { RASModel kEpsilon; }",
}
_FIELDS = {
    "T": ("0 0 0 1 0", f"nonuniform List<scalar> 40 ({' '.join(map(str, TEMPERATURES))})"),
    "p": ("1 -1 -2 0 0", f"uniform {PRESSURE}"),
    "U": ("0 1 -1 0 0", "uniform (0 0 0)"),
    "k": ("0 2 -2 0 0", "uniform 1"),
    "epsilon": ("0 2 -3 0 0", "uniform 1e6"),
    "nut": ("0 2 -1 0 0", "uniform 0"),
    "alphat": ("1 -1 -1 0 0", "uniform 0"),
} | {name: ("0 0 0 0 0", f"uniform {Y}") for name, Y in (FRACTIONS | {"Ydefault": 0}).items()}


def write_dictionary(file, text, kind="dictionary"):
    file.parent.mkdir(parents=True, exist_ok=True)
    header = f"FoamFile {{ version 2.0; format ascii; class {kind}; object {file.name}; }}"
    file.write_text(f"{header}\n{text}\n")


def write_tube(case):
    for name, text in _FILES.items():
        write_dictionary(case / name, text)
    for name, (dimensions, values) in _FIELDS.items():
        text = f"dimensions [{dimensions} 0 0]; internalField {values};"
        text += 'boundaryField { sides { type zeroGradient; } "proc.*" { type processor; } }'
        write_dictionary(
            case / "0" / name, text, f"vol{'Vector' if name == 'U' else 'Scalar'}Field"
        )
    (case / "constant/reactions").write_text(species_text(GAS) + reactions_text(GAS))
    (case / "constant/thermo").write_text(thermo_text(GAS))
    return case


def append(file, text):
    """Later entries override earlier ones."""
    file.write_text(f"{file.read_text()}\n{text}\n")


def replace(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


def run(case, *line, succeeds=True):
    """The output of one of OpenFOAM's programs."""
    path = os.environ["PATH"] + os.pathsep + os.environ["FOAM_APPBIN"]
    done = subprocess.run(
        line,
        cwd=case,
        env=os.environ | {"PATH": path, "FOAM_SIGFPE": "true", "PWD": str(case)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-3000:]
    return done.stdout


def on_two_ranks(solver):
    # conda-forge's solvers look for their MPI library under another name, and so find the dummy.
    found = Path(os.environ["FOAM_LIBBIN"]).glob("mpich-*/libPstream.so")
    preload = [f"LD_PRELOAD={library}" for library in found]
    return ["mpirun", "-np", "2", "env", *preload, solver, "-parallel"]


def last_field(case, name):
    times = [folder for folder in Path(case).iterdir() if folder.name[0].isdigit()]
    (file,) = max(times, key=lambda folder: float(folder.name)).glob(name)
    return np.array(re.search(r"internalField[^(]*\(([^)]*)\)", file.read_text())[1].split(), float)
