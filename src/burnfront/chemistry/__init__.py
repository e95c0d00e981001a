"""Exact chemistry: thermodynamics, rates, Jacobian and stiff step, generated for a mechanism."""

from burnfront.chemistry.batch import Step
from burnfront.chemistry.mechanism import GasProperties, Mechanism

__all__ = ["GasProperties", "Mechanism", "Step"]
