"""Grain shapes and their burn-back. Everything is SI."""

from burnfront.grain.burnback import BurnBack, burn_back, fronts
from burnfront.grain.files import (
    grain_from_table,
    grain_to_table,
    read_grain,
    read_toml,
    shape_named,
    write_grain,
)
from burnfront.grain.neutrality import MEASURES, Measure
from burnfront.grain.shape import SHAPES, Shape
from burnfront.grain.shapes.star import Star
from burnfront.grain.summary import Summary, summarize
from burnfront.grain.variables import Variable

__all__ = [
    "MEASURES",
    "SHAPES",
    "BurnBack",
    "Measure",
    "Shape",
    "Star",
    "Summary",
    "Variable",
    "burn_back",
    "fronts",
    "grain_from_table",
    "grain_to_table",
    "read_grain",
    "read_toml",
    "shape_named",
    "summarize",
    "write_grain",
]
