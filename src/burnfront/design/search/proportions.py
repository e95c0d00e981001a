"""What the search knows of each shape: its usual proportions."""

_CORE, _SLOT = (0.05, 0.8), (0.02, 0.5)
USUAL_RANGES: dict[str, dict[str, tuple[float, float]]] = {
    "star": {
        "points": (3, 12),
        "inner_radius": (0.0, 0.7),
        "web": (0.05, 0.8),
        "fillet": (0.0, 0.2),
        "angle_fraction": (0.05, 1.0),
    },
    "finocyl": {
        "core_radius": _CORE,
        "fins": (2, 12),
        "fin_width": _SLOT,
        "fin_length": (0.02, 0.85),
    },
    "wagon_wheel": {
        "spokes": (3, 12),
        "web": (0.05, 0.65),
        "inner_radius": (0.02, 0.65),
        "spoke_width": (0.03, 0.6),
        "tip_length": (0.0, 0.5),
        "fillet": (0.0, 0.12),
    },
    "tube": {"core_radius": _CORE},
    "moon": {"core_radius": _CORE, "offset": (0.0, 0.9)},
    "c": {"slot_width": _SLOT, "slot_offset": (-0.8, 0.8)},
    "d": {"slot_offset": (-0.5, 0.9)},
    "x": {"slot_width": _SLOT, "slot_length": (0.1, 0.95)},
    "dog_bone": {
        "arms": (2, 8),
        "arm_length": (0.1, 0.85),
        "arm_width": _SLOT,
        "lobe_radius": (0.03, 0.4),
    },
    "multi_port": {
        "ports": (2, 12),
        "port_radius": (0.03, 0.4),
        "ring_radius": (0.2, 0.85),
        "core_radius": (0.0, 0.5),
    },
    "pointed_star": {"points": (3, 12), "point_length": (0.2, 0.95), "point_width": (0.05, 0.8)},
    "rod_and_tube": {"core_radius": (0.2, 0.9), "rod_radius": (0.05, 0.7)},
    "slotted_tube": {"core_radius": _CORE, "slots": (1, 8), "slot_width": _SLOT},
    "cone": {"forward_radius": _CORE, "aft_radius": _CORE},
    "partial_finocyl": {
        "core_radius": (0.1, 0.6),
        "fins": (3, 10),
        "fin_width": (0.03, 0.3),
        "fin_length": (0.05, 0.8),
        "fin_fraction": (0.1, 0.9),
    },
}
"""Lengths are shares of the case's radius. A variable that is not named keeps its default."""

SEARCHABLE_SHAPES = tuple(USUAL_RANGES)
"""Another shape needs a range for each of its variables."""

OPEN_TO_THE_CASE = ("c", "d", "slotted_tube", "moon", "end_burner")
"""Of any other shape, a design whose port touches the case is passed over."""
