"""Learned chemistry: a small network for each regime, with a guard that falls back on exact."""

from burnfront.surrogate.model import Surrogate

__all__ = ["Surrogate"]
