"""Exact chemistry: thermodynamics, rates, Jacobian and stiff step, generated for a mechanism."""

from burnfront.chemistry.batch import CellError, GasProperties, Step
from burnfront.chemistry.mechanism import Mechanism
from burnfront.runtime.public_names import public_names

__all__, __getattr__, __dir__ = public_names(__name__)
