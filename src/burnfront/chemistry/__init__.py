"""Exact chemistry: thermodynamics, rates, Jacobian and stiff step, generated for a mechanism."""

from burnfront.chemistry.batch import CellError, Step
from burnfront.chemistry.mechanism import GasProperties, Mechanism

__all__ = ["CellError", "GasProperties", "Mechanism", "Step"]
