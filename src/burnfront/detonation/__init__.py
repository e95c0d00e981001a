"""Detonations: the CJ state, the ZND profile, and a flow solver in one and two dimensions."""

from typing import TYPE_CHECKING

from burnfront.chemistry.mixture import GasState, Mixture
from burnfront.detonation.cj import ChapmanJouguet, chapman_jouguet, post_shock
from burnfront.detonation.znd import ZndProfile, znd_profile
from burnfront.runtime.lazy_names import lazy_names

if TYPE_CHECKING:
    from burnfront.detonation.case import Case
    from burnfront.detonation.case_files import load_case
    from burnfront.detonation.run import Run
    from burnfront.detonation.simulation import simulate
    from burnfront.detonation.solver import Chemistry

__all__ = [
    "Case",
    "ChapmanJouguet",
    "Chemistry",
    "GasState",
    "Mixture",
    "Run",
    "ZndProfile",
    "chapman_jouguet",
    "load_case",
    "post_shock",
    "simulate",
    "znd_profile",
]

# These bring in xarray and the solver's kernels, which a steady wave does not need.
_LAZY = {
    "Case": "case",
    "Chemistry": "solver",
    "Run": "run",
    "load_case": "case_files",
    "simulate": "simulation",
}
__getattr__ = lazy_names(__name__, _LAZY)
