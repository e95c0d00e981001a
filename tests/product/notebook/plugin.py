from pathlib import Path
from tempfile import mkdtemp

from burnfront.chemistry import Mechanism
from burnfront.plugin import OpenFoamPlugin, write_pele

RESULTS = {
    "PeleReactor": write_pele(Mechanism.load("h2o2.yaml"), mkdtemp()),
    # Building one takes OpenFOAM.
    "OpenFoamPlugin": OpenFoamPlugin(Path("libburnfront.so"), 10, 29, {}, True, (), ()),
}
