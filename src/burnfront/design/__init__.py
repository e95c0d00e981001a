"""Tables of stored designs, the models that learn from them, and the search for a better grain."""

from burnfront.design.database import build_database
from burnfront.design.model import DesignModel
from burnfront.design.redesign import Redesign, redesign
from burnfront.design.requirement import Requirement
from burnfront.design.space import DesignSpace
from burnfront.design.spec import PAPER, DatabaseSpec, read_spec
from burnfront.design.table import DesignTable
from burnfront.design.table_files import read_design_table, read_queries, write_design_table
from burnfront.design.training import Score, Training, fit_model, score, train

__all__ = [
    "PAPER",
    "DatabaseSpec",
    "DesignModel",
    "DesignSpace",
    "DesignTable",
    "Redesign",
    "Requirement",
    "Score",
    "Training",
    "build_database",
    "fit_model",
    "read_design_table",
    "read_queries",
    "read_spec",
    "redesign",
    "score",
    "train",
    "write_design_table",
]
