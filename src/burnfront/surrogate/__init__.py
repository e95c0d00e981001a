"""Learned chemistry: a small network for each regime, with a guard that falls back on exact.

`training.train` makes a `Surrogate`, `checking.check` judges it, and `export` writes it out.
They stay in their modules, as inference needs neither JAX nor xarray.
"""

from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.scope import Job

__all__ = ["Job", "Surrogate"]
