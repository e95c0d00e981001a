"""A planar premixed flame in `reactingFoam`, with the mechanism of OpenFOAM's GRI-3.0 tutorial."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.foam_runs import Case
from burnfront.chemistry import Mechanism
from burnfront.chemistry.mixture import Mixture
from burnfront.fields import open_fields
from burnfront.surrogate.flames import premixed_flames
from burnfront.surrogate.sources import flame_gas

CELLS, STEP, STEPS = 800, 1e-6, 2000

_MESH = """
vertices ((0 0 0) ({x} 0 0) ({x} 1 0) (0 1 0) (0 0 1) ({x} 0 1) ({x} 1 1) (0 1 1));
blocks (hex (0 1 2 3 4 5 6 7) ({cells} 1 1) simpleGrading (1 1 1));
boundary (inlet {{ type patch; faces ((0 4 7 3)); }} outlet {{ type patch; faces ((1 2 6 5)); }});
defaultPatch {{ name sides; type empty; }}"""
_SCHEMES = """
ddtSchemes { default Euler; } gradSchemes { default Gauss linear; }
divSchemes {
  default Gauss linear; div(phi,Yi_h) Gauss multivariateIndependent { ".*" linear; };
}
laplacianSchemes { default Gauss linear orthogonal; }
interpolationSchemes { default linear; } snGradSchemes { default orthogonal; }"""
_SOLUTION = """
PIMPLE { momentumPredictor no; nCorrectors 2; }
solvers {
  ".*" { solver PBiCGStab; preconditioner DILU; tolerance 1e-12; }
  "p.*" { solver PCG; preconditioner DIC; tolerance 1e-12; }
  "rho.*" { solver diagonal; }
}"""
_CONTROL = f"""
startFrom startTime; startTime 0; stopAt endTime; deltaT {STEP}; endTime {STEP * STEPS};
writeControl timeStep; writeInterval {STEPS // 2}; writeFormat binary;"""


def _write(file: Path, text: str, kind: str = "dictionary") -> None:
    header = f"FoamFile {{ version 2.0; format ascii; class {kind}; object {file.name}; }}"
    file.write_text(f"{header}\n{text}\n")


def _write_field(file: Path, dimensions: str, values: list[str], fixed_at: str = "inlet") -> None:
    kind = "vector" if values[0].startswith("(") else "scalar"
    text = f"dimensions [{dimensions} 0 0];\n"
    text += f"internalField nonuniform List<{kind}> {len(values)} ({' '.join(values)});\n"
    text += 'boundaryField { "(in|out)let" { type zeroGradient; } sides { type empty; } '
    text += f"{fixed_at} {{ type fixedValue; value uniform {values[0]}; }} }}"
    _write(file, text, f"vol{kind.capitalize()}Field")


@dataclass(frozen=True)
class Burnt:
    speed: float
    """At which fuel was consumed over the second half of the run [m/s]."""
    peaks: dict[str, float]
    """Of mass fractions, at its end."""
    seconds: float
    chemistry_seconds: float


@dataclass(frozen=True)
class PlanarFlame:
    """Methane and air at 300 K and 1 atm enter at the left, at about the flame's own speed."""

    case: Case
    length: float
    inflow: float

    @classmethod
    def lit(cls, gas: Mechanism, phi: float, folder: Path) -> "PlanarFlame":
        """It starts from a settled flame with Lewis numbers of one, as OpenFOAM's are."""
        fresh = Mixture.of(gas, fuel="CH4", equivalence_ratio=phi)
        flame = premixed_flames(gas, flame_gas([fresh]), lewis_power=0)
        start, dt = flame.position(), flame.time_scale / 60
        for _ in range(120):
            flame.diffuse(dt)
            flame.burn(gas, dt)
        inflow = ((flame.position() - start) / (120 * dt)).item()
        # Six thermal thicknesses' mass of fresh gas, and nine of burnt gas.
        kept = slice(100, 10, -1)
        states = flame.states()[0, kept]
        states[0] = flame.states()[0, -1]
        places = np.cumsum(flame.mass[0, kept] / states[:, 1])
        length = float(np.ptp(places))
        centres = places[0] + length * np.arange(CELLS) / CELLS
        T, rho, *Y = (np.interp(centres, places, column) for column in states.T)

        case = Case.tutorial("reactingFoam/laminar/counterFlowFlame2D_GRI", folder)
        _write(folder / "system/blockMeshDict", _MESH.format(x=length, cells=CELLS))
        _write(folder / "system/fvSchemes", _SCHEMES)
        _write(folder / "system/fvSolution", _SOLUTION)
        _write(folder / "system/controlDict", _CONTROL)
        shutil.rmtree(folder / "0")
        (folder / "0").mkdir()
        velocities = [f"({inflow * rho[0] / density} 0 0)" for density in rho]
        _write_field(folder / "0/U", "0 1 -1 0 0", velocities)
        _write_field(folder / "0/p", "1 -1 -2 0 0", [str(fresh.pressure)] * CELLS, "outlet")
        _write_field(folder / "0/T", "0 0 0 1 0", list(map(str, T)))
        for name, fractions in zip(gas.species, Y, strict=True):
            _write_field(folder / "0" / name, "0 0 0 0 0", list(map(str, fractions)))
        case.run("blockMesh")
        return cls(case, length, inflow)

    def burn(self, folder: Path, built: Case) -> Burnt:
        """Run a copy in `folder`, with the plug-in of a case that has one."""
        case = self.case.copy(folder)
        shutil.copy(built.folder / "constant/chemistryProperties", folder / "constant")
        case.set("system/controlDict", libs=f'("{built.folder}/burnfront/libburnfront.so")')
        case.run("reactingFoam")
        midway, last = (
            open_fields(folder / f"{STEP * steps:g}").squeeze().load()
            for steps in (STEPS // 2, STEPS)
        )
        gas = Mechanism.load(folder)

        def fuel(fields) -> np.ndarray:
            """[kg/m³], times the gas constant."""
            moles = sum(fields[f"Y_{k}"] / w for k, w in zip(gas.species, gas.weights, strict=True))
            return (fields["Y_CH4"] * fields["p"] / (moles * fields["T"])).values

        gained = (fuel(last) - fuel(midway)).mean() / fuel(last)[0] * self.length
        peaks = {name: float(last[f"Y_{name}"].max()) for name in ("CO", "OH")}
        speed = self.inflow - gained / (STEP * STEPS / 2)
        return Burnt(speed, peaks, case.seconds, case.chemistry_seconds)
