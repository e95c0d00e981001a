"""Whether a surrogate is worth using."""

from burnfront.surrogate.checking.assessment import check

__all__ = ["check"]
