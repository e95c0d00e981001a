"""Detonations: the CJ state, the ZND profile, and a flow solver in one and two dimensions."""

from burnfront.detonation.case import Case
from burnfront.detonation.case_files import load_case
from burnfront.detonation.cj import ChapmanJouguet, chapman_jouguet, post_shock
from burnfront.detonation.mixture import GasState, Mixture
from burnfront.detonation.run import Run
from burnfront.detonation.simulation import simulate
from burnfront.detonation.solver import Chemistry
from burnfront.detonation.znd import ZndProfile, znd_profile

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
