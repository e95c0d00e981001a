"""Tables of stored designs, the models that learn from them, and the search for a grain. All SI.

Design to a requirement:

    brief = Brief(
        target=Target("thrust", [(0, 900), (0.8, 900), (1, 400), (3, 400)], tolerance=0.1),
        ranges={"outer_radius": 0.035, "length": (0.2, 0.5), "star.points": (5, 8)},
        shapes=["star", "finocyl"],            # any of `SEARCHABLE_SHAPES`
        limits=[Limit("peak_pressure", "max", 7e6), Limit("loading", "min", 0.6)],
        motor=motor,                           # its propellant and nozzle; not needed for "area"
    )                                          # target=Requirement() asks for a neutral burn
    found = optimize(brief)                    # an Optimization
    found.verdict                              # one sentence; names the blocking limit, if any
    for each in found.designs or [found.nearest]:          # Candidates
        each.grain, each.motor, each.misfit, each.figures, each.curve, each.sensitivity
    found.trade_offs["loading"], found.to_pandas(), found.plot()

`optimize` reports to `runtime.progress` every few milliseconds, and a display that raises cancels
it. `LIMIT_KINDS` names the figures that can be limited, with their kinds ; `AIMS`
those that can be traded. `read_brief` and `brief_from_table` read the file of `design optimize`,
and `write_designs` writes a result as motor files.

Learn from stored designs:

    table = build_database(PAPER)              # or read_design_table(path)
    model = train(table).model                 # or DesignModel.load(path)
    model.predict(frame), model.margin(frame)  # columns named as `model.space.family.variables`
    train(table, goals=Goals.parse(["progressive", "curve"])).model.curves(frame)
    redesign(model, star, fix=["outer_radius", "web"]).grain
"""

from typing import TYPE_CHECKING

from burnfront.design.database import build_database
from burnfront.design.learning.fitting import fit_model
from burnfront.design.learning.goals import Bands, Goals
from burnfront.design.learning.model import DesignModel
from burnfront.design.learning.prediction import Prediction
from burnfront.design.learning.scoring import Score, score
from burnfront.design.learning.training import Training, train
from burnfront.design.library import grow_table, keep_tables, read_stored
from burnfront.design.redesigning.redesign import Redesign, redesign
from burnfront.design.stored.curves import Curves
from burnfront.design.stored.family import Family
from burnfront.design.stored.requirement import Requirement
from burnfront.design.stored.space import DesignSpace
from burnfront.design.stored.spec import PAPER, DatabaseSpec, read_spec
from burnfront.design.stored.table import DesignTable
from burnfront.design.stored.table_files import read_design_table, read_queries, write_design_table
from burnfront.runtime.public_names import public_names

if TYPE_CHECKING:
    from burnfront.design.optimizer.brief import Brief
    from burnfront.design.optimizer.brief_file import brief_from_table, read_brief
    from burnfront.design.optimizer.limits import AIMS, LIMIT_KINDS, Limit
    from burnfront.design.optimizer.optimize import optimize
    from burnfront.design.optimizer.output import write_designs
    from burnfront.design.optimizer.proportions import SEARCHABLE_SHAPES
    from burnfront.design.optimizer.results import Blocker, Candidate, Optimization, Sensitivity
    from burnfront.design.optimizer.target import Target

__all__, __getattr__, __dir__ = public_names(__name__)
