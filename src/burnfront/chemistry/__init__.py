"""Exact chemistry: thermodynamics, rates, Jacobian and stiff step, generated for a mechanism."""

from typing import TYPE_CHECKING

from burnfront.chemistry.batch import CellError, GasProperties, Step
from burnfront.chemistry.mechanism import Mechanism
from burnfront.runtime.public_names import public_names

if TYPE_CHECKING:
    from burnfront.chemistry.ignition import IgnitionDelays, ignition_delays

__all__, __getattr__, __dir__ = public_names(__name__)
