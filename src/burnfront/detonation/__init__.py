"""Detonations: the CJ state, the ZND profile, and a flow solver in one and two dimensions."""

from typing import TYPE_CHECKING

from burnfront.chemistry.mixture import GasState, Mixture
from burnfront.detonation.cj import ChapmanJouguet, chapman_jouguet, post_shock
from burnfront.detonation.sweep import DetonationSweep, cj_sweep, znd_sweep
from burnfront.detonation.znd import ZndProfile, znd_profile
from burnfront.runtime.public_names import public_names

if TYPE_CHECKING:  # these are slow to import, so they load on first use
    from burnfront.detonation.case import Case
    from burnfront.detonation.case_files import load_case
    from burnfront.detonation.rotating_run import RotatingRun
    from burnfront.detonation.run import Run
    from burnfront.detonation.simulation import simulate
    from burnfront.detonation.solver import Chemistry

__all__, __getattr__, __dir__ = public_names(__name__)
