"""burnfront's chemistry inside other solvers: OpenFOAM, and PeleC through PelePhysics."""

from burnfront.plugin.openfoam import OpenFoamPlugin, build_openfoam
from burnfront.plugin.pele import PeleReactor, write_pele

__all__ = ["OpenFoamPlugin", "PeleReactor", "build_openfoam", "write_pele"]
