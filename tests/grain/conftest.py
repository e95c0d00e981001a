import pytest

from burnfront.grain import SHAPES

_SECTIONS = {
    "tube": {"core_radius": 0.01},
    "star": {
        "points": 5, "inner_radius": 0.008, "web": 0.01, "fillet": 0.002, "angle_fraction": 0.7
    },
    "pointed_star": {"points": 6, "point_length": 0.025, "point_width": 0.012},
    "finocyl": {"core_radius": 0.012, "fins": 6, "fin_width": 0.004, "fin_length": 0.012},
    "wagon_wheel": {
        "spokes": 7, "web": 0.006, "inner_radius": 0.008, "spoke_width": 0.008,
        "tip_length": 0.01, "fillet": 0.001,
    },
    "dog_bone": {"arms": 2, "arm_length": 0.018, "arm_width": 0.006, "lobe_radius": 0.008},
    "slotted_tube": {"core_radius": 0.012, "slots": 3, "slot_width": 0.004},
    "multi_port": {"ports": 6, "port_radius": 0.004, "ring_radius": 0.024, "core_radius": 0.005},
    "moon": {"core_radius": 0.01, "offset": 0.034},
    "c": {"slot_width": 0.006, "slot_offset": -0.005},
    "d": {"slot_offset": 0.02},
    "x": {"slot_width": 0.005, "slot_length": 0.025},
    "rod_and_tube": {"core_radius": 0.022, "rod_radius": 0.012},
}  # fmt: skip


@pytest.fixture(scope="session")
def sections():
    """One of each described section, in a case of 40 mm radius."""
    return {name: SHAPES[name](outer_radius=0.04, **values) for name, values in _SECTIONS.items()}


@pytest.fixture(params=_SECTIONS)
def section(request, sections):
    return sections[request.param]
