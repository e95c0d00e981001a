"""Stored designs: their families, ranges, tables and files."""

from burnfront.design.stored.curves import CURVE_COLUMNS, Curves
from burnfront.design.stored.family import Family
from burnfront.design.stored.measurement import (
    GRAIN_FIGURES,
    HIGH_PRESSURE,
    MOTOR_FIGURES,
    Measurement,
)
from burnfront.design.stored.quantities import figure_entry, parse_value, show_value, si_value
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.stack import StackFamily
from burnfront.design.stored.table import DesignTable
