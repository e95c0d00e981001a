"""Whether a surrogate is worth using."""

from burnfront.surrogate.checking.assessment import Check, check

__all__ = ["Check", "check"]
