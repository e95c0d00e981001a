"""Combustion regimes: k-means on the cells' states, and what can be learnt from the clusters."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from burnfront.regimes.importance import feature_importance
from burnfront.regimes.regime_map import RegimeMap

if TYPE_CHECKING:
    from burnfront.regimes.estimator import KMeans
    from burnfront.regimes.fitting import fit_regimes

__all__ = ["KMeans", "RegimeMap", "feature_importance", "fit_regimes"]

# These bring in scikit-learn and xarray, a second each, which labelling alone does not need.
_LAZY = {"KMeans": "estimator", "fit_regimes": "fitting"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
