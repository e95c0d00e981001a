"""One-dimensional flames, stepped as a flow solver steps them: to train on, and to try."""

from burnfront.surrogate.flames.solver import Flames
from burnfront.surrogate.flames.starting import diffusion_flames, premixed_flames

__all__ = ["Flames", "diffusion_flames", "premixed_flames"]
