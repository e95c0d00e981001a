"""Learned chemistry: a small network for each regime, with a guard that falls back on exact.

`train` makes a `Surrogate`, `check` judges it, and `export_c` and `export_onnx` write it out.
"""

from typing import TYPE_CHECKING

from burnfront.runtime.lazy_names import lazy_names
from burnfront.surrogate.model import Surrogate
from burnfront.surrogate.scope import Job

if TYPE_CHECKING:
    from burnfront.surrogate.checking import Check, check
    from burnfront.surrogate.export.c import export_c
    from burnfront.surrogate.export.onnx import export_onnx
    from burnfront.surrogate.training import Effort, train

__all__ = ["Check", "Effort", "Job", "Surrogate", "check", "export_c", "export_onnx", "train"]

# Inference needs neither JAX nor xarray.
_LAZY = {
    "Check": "checking",
    "Effort": "training",
    "check": "checking",
    "export_c": "export.c",
    "export_onnx": "export.onnx",
    "train": "training",
}
__getattr__ = lazy_names(__name__, _LAZY)
