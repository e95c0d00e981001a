"""What a solver hands back."""

from typing import NamedTuple

from burnfront.grain.arrays import Floats


class History(NamedTuple):
    """A burn at ascending times, in SI."""

    time: Floats
    pressure: Floats
    """At the head end."""
    states: Floats
    """(times, 4): the states that `gas.exhaust` takes."""
    area: Floats
    """Of all grains."""
    depth: Floats
    """(grains, times): the mean over each grain."""
    volume: Floats
    """(grains, times)."""
    centre: Floats
    """(grains, times): each grain's centre of mass, from its own forward end."""
    mass_flux: Floats
    """(grains, times): the peak along each grain's port."""
    mach: Floats
    """The peak along the whole port."""
    impulse: float
