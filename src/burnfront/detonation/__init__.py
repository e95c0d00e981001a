"""Detonations: the CJ state, the ZND profile, and a flow solver in one and two dimensions."""

from burnfront.detonation.cj import ChapmanJouguet, chapman_jouguet, post_shock
from burnfront.detonation.mixture import GasState, Mixture
from burnfront.detonation.znd import ZndProfile, znd_profile

__all__ = [
    "ChapmanJouguet",
    "GasState",
    "Mixture",
    "ZndProfile",
    "chapman_jouguet",
    "post_shock",
    "znd_profile",
]
