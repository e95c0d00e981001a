"""Tables of stored designs, the models that learn from them, and the search for a motor.

Design to a requirement:

    found = optimize(read_brief("examples/design/whole_motor.toml"))    # or a Brief of your own
    found.verdict                              # one sentence; names the blocking limit, if any
    found.designs[0].motor, found.plot(), found.to_pandas()

Learn from stored designs:

    table = build_database(PAPER)              # or read_design_table(path)
    model = train(table).model                 # or DesignModel.load(path)
    model.predict(frame), model.margin(frame)  # columns named as `model.space.family.variables`
    redesign(model, star, fix=["outer_radius", "web"]).grain

Numbers are SI, and arguments may be text with units. `LIMIT_KINDS` names the figures that can be
limited, `AIMS` those that can be traded, and `SEARCHABLE_SHAPES` the shapes with usual ranges.
"""

from burnfront.design.database import build_database
from burnfront.design.learning.fitting import fit_model
from burnfront.design.learning.goals import Bands, Goals
from burnfront.design.learning.model import DesignModel
from burnfront.design.learning.prediction import Prediction
from burnfront.design.learning.scoring import Score, score
from burnfront.design.learning.training import Training, train
from burnfront.design.library import grow_table, keep_tables, read_stored
from burnfront.design.search.brief import Brief
from burnfront.design.search.brief_file import brief_from_table, read_brief
from burnfront.design.search.limits import (
    AIMS,
    LIMIT_KINDS,
    SLIVER_LIMIT,
    Limit,
    motor_limits,
    worst_excess,
)
from burnfront.design.search.optimize import optimize
from burnfront.design.search.output import write_designs
from burnfront.design.search.proportions import SEARCHABLE_SHAPES, USUAL_RANGES
from burnfront.design.search.redesign import redesign
from burnfront.design.search.redesign_result import NoDesignError, Redesign
from burnfront.design.search.results import Candidate, Optimization
from burnfront.design.search.target import Target
from burnfront.design.search.target_file import read_target
from burnfront.design.stored.curves import Curves
from burnfront.design.stored.family import Family
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.spec import PAPER, DatabaseSpec, read_spec
from burnfront.design.stored.stack import StackFamily
from burnfront.design.stored.table import DesignTable
from burnfront.design.stored.table_files import read_design_table, read_queries, write_design_table
from burnfront.runtime.public_names import public_names

__all__, __getattr__, __dir__ = public_names(__name__)
