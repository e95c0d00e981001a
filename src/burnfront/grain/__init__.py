"""Grain shapes and their burn-back. Everything is SI.

A **section** (`Star`, `Finocyl`, `Custom`, …) is a 2-D shape. A **solid** (`Cone`, …) changes
along the axis. `SHAPES` holds both kinds by name, and each describes its own `variables()`.
A **`Grain`** is either kind with a length and inhibited ends; z runs from its forward end, aft.

    section = Moon(outer_radius=0.04, core_radius=0.012, offset=0.01)
    burn_back(section)             # BurnBack: depth, perimeter, port_area, face_area

    burn = burn_back(Grain(shape=section, length=0.3, inhibited="forward"))
    burn.depth, burn.area, burn.volume, burn.centre_of_mass      # GrainBurnBack
    burn.web, burn.burnout, burn.jumps, burn.sliver_fraction, burn.loading, burn.neutrality()
    burn.at(depths)                # other depths, without solving again; zero past burn-out
    stations = burn.stations(32)   # (34, depths) tables: area, volume, port_area, …
    stations.at(depth_of_each)     # each station at its own depth, for erosive burning

`burn_back(grain, ())` reads no depths, so it is the cheapest start for `at`. `summarize` ranks many
designs at once. `grain_from_table` and `grain_to_table` turn a TOML table into a section or a
grain and back, and `burnfront.grain.formats` reads and writes DXF, SVG and STL.
"""

from burnfront.grain.burnback import BurnBack, GrainBurnBack, burn_back, fronts
from burnfront.grain.files import (
    grain_from_table,
    grain_to_table,
    read_grain,
    shape_named,
    write_grain,
)
from burnfront.grain.grain import ENDS, Grain
from burnfront.grain.neutrality import MEASURES
from burnfront.grain.shape import SHAPES, RoundSolid, Section, Shape, Solid
from burnfront.grain.shapes.c_slot import CSlot
from burnfront.grain.shapes.cone import Cone
from burnfront.grain.shapes.custom import Custom
from burnfront.grain.shapes.d_slot import DSlot
from burnfront.grain.shapes.dog_bone import DogBone
from burnfront.grain.shapes.end_burner import EndBurner
from burnfront.grain.shapes.finocyl import Finocyl
from burnfront.grain.shapes.mesh import MeshPort
from burnfront.grain.shapes.moon import Moon
from burnfront.grain.shapes.multi_port import MultiPort
from burnfront.grain.shapes.partial_finocyl import PartialFinocyl
from burnfront.grain.shapes.pointed_star import PointedStar
from burnfront.grain.shapes.revolved import Revolved
from burnfront.grain.shapes.rod_and_tube import RodAndTube
from burnfront.grain.shapes.slotted_tube import SlottedTube
from burnfront.grain.shapes.star import Star
from burnfront.grain.shapes.tube import Tube
from burnfront.grain.shapes.wagon_wheel import WagonWheel
from burnfront.grain.shapes.x_core import XCore
from burnfront.grain.stations import Stations
from burnfront.grain.summary import Summary, summarize
from burnfront.grain.variables import Variable
from burnfront.runtime.public_names import public_names

__all__, __getattr__, __dir__ = public_names(__name__)
