"""Pressure or thrust from an area curve alone: rough, but quick enough to rank stored designs."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from burnfront.design.stored.curves import running_sum
from burnfront.errors import InputError
from burnfront.grain import Grain, Tube
from burnfront.grain.arrays import Floats
from burnfront.motor import Motor, simulate

_PROBE_KN = (2000, 500, 100)
Reading = Callable[[Floats, Floats], tuple[Floats, Floats]]


@lru_cache(maxsize=1)
def reading(motor: Motor | None, quantity: str) -> Reading:
    """What turns area against depth into the target's curve.

    One steady firing of a tube, whose area grows from next to nothing, gives the burn rate, the
    pressure and the thrust at every area.
    """
    if motor is None or quantity == "area":
        return lambda depth, area: (depth, area)
    throat = motor.nozzle.throat_diameter
    steady = replace(
        motor,
        own_propellants=(),
        options=replace(motor.options, transient=False, erosive=False, no_erosive=True),
        nozzle=replace(motor.nozzle, erosion=0.0, slag=0.0),
    )
    tube = Tube(outer_radius=throat, core_radius=throat / 100)
    for kn in _PROBE_KN:
        try:
            grain = Grain(shape=tube, length=kn * throat / 8, inhibited="both")
            firing = simulate(replace(steady, grains=[grain]))
            break
        except InputError:  # pressure runs away
            if kn == _PROBE_KN[-1]:
                raise
    areas, values = firing.kn[:-1] * motor.nozzle.throat_area, getattr(firing, quantity)[:-1]
    paces = np.gradient(firing.time[:-1], firing.grain_depth[0, :-1])

    def read(depth: Floats, area: Floats) -> tuple[Floats, Floats]:
        return running_sum(depth, np.interp(area, areas, paces)), np.interp(area, areas, values)

    return read
