"""From snapshots to a surrogate."""

from burnfront.surrogate.training.pipeline import Effort, train

__all__ = ["Effort", "train"]
