"""Learned chemistry: a small network for each regime, with a guard that falls back on exact.

`train` makes a `Surrogate`, `check` judges it, and `export_c` and `export_onnx` write it out.
"""

from typing import TYPE_CHECKING

from burnfront.runtime.public_names import public_names
from burnfront.surrogate.inference.audit import Audit
from burnfront.surrogate.jobs import Job
from burnfront.surrogate.model import Surrogate

# Inference needs neither JAX nor xarray.
if TYPE_CHECKING:
    from burnfront.surrogate.checking import Check, check
    from burnfront.surrogate.conditions import Conditions
    from burnfront.surrogate.export.c import export_c
    from burnfront.surrogate.export.onnx import export_onnx
    from burnfront.surrogate.training import Effort, train

__all__, __getattr__, __dir__ = public_names(__name__)
