"""Combustion regimes: k-means on the cells' states, and what can be learnt from the clusters."""

from typing import TYPE_CHECKING

from burnfront.regimes.importance import feature_importance
from burnfront.regimes.regime_map import RegimeMap
from burnfront.runtime.public_names import public_names

if TYPE_CHECKING:  # these are slow to import, so they load on first use
    from burnfront.regimes.analysis import Analysis, Reduction, analyse_regimes, reduce_features
    from burnfront.regimes.estimator import KMeans
    from burnfront.regimes.fitting import FitSettings, fit_regimes
    from burnfront.regimes.labelling import label_runs
    from burnfront.regimes.sizes import RegimeSizes

__all__, __getattr__, __dir__ = public_names(__name__)
