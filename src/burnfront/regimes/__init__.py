"""Combustion regimes: k-means on the cells' states, and what can be learnt from the clusters."""

from typing import TYPE_CHECKING

from burnfront.regimes.importance import feature_importance
from burnfront.regimes.regime_map import RegimeMap
from burnfront.runtime.lazy_names import lazy_names

if TYPE_CHECKING:
    from burnfront.regimes.analysis import Analysis, Reduction, analyse_regimes, reduce_features
    from burnfront.regimes.estimator import KMeans
    from burnfront.regimes.fitting import FitSettings, fit_regimes
    from burnfront.regimes.labelling import label_runs
    from burnfront.regimes.sizes import RegimeSizes

__all__ = [
    "Analysis",
    "FitSettings",
    "KMeans",
    "Reduction",
    "RegimeMap",
    "RegimeSizes",
    "analyse_regimes",
    "feature_importance",
    "fit_regimes",
    "label_runs",
    "reduce_features",
]

# These bring in scikit-learn or xarray, which labelling a solver's cells does not need.
_LAZY = {
    "Analysis": "analysis",
    "FitSettings": "fitting",
    "KMeans": "estimator",
    "Reduction": "analysis",
    "RegimeSizes": "sizes",
    "analyse_regimes": "analysis",
    "fit_regimes": "fitting",
    "label_runs": "labelling",
    "reduce_features": "analysis",
}
__getattr__ = lazy_names(__name__, _LAZY)
