"""A grain: a shape with a length and two ends."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from burnfront.errors import InputError, unknown
from burnfront.grain.shape import Dimensions, Rule, Section, Shape
from burnfront.grain.variables import fraction
from burnfront.grain.variables import length as distance

ENDS = ("neither", "forward", "aft", "both")
_OTHER_NAMES = {"none": "neither", "top": "forward", "bottom": "aft"}


@dataclass(frozen=True, kw_only=True)
class Grain(Dimensions):
    """Propellant from z = 0, forward, to z = `length`, aft. The case's wall never burns.

    Parameters
    ----------
    shape : Shape
        A section, such as a `Tube`, or a solid, such as a `Cone`.
    inhibited : "neither", "forward", "aft" or "both"
        The ends that cannot burn; by default neither, or an end burner's forward end.

    Examples
    --------
    >>> from burnfront.grain import Tube
    >>> tube = Tube(outer_radius="40 mm", core_radius="10 mm")
    >>> Grain(shape=tube, length="6 in", inhibited="forward").burning_ends
    (False, True)
    """

    shape: Shape
    length: float = distance("from end to end, domes included")
    inhibited: str = ""
    taper: float = fraction(
        "the port's size aft over its size forward", low=0.1, high=10, default=1.0
    )
    forward_dome: float = distance(
        "height of the case's elliptical forward dome", low=0.0, default=0.0
    )
    aft_dome: float = distance("height of the case's elliptical aft dome", low=0.0, default=0.0)

    def __post_init__(self) -> None:
        if not isinstance(self.shape, Shape):
            raise InputError(f"shape must be a shape, such as a Tube, not {self.shape!r:.40}.")
        super().__post_init__()
        word = str(self.inhibited).strip().lower() or self.shape.usually_inhibited
        if (word := _OTHER_NAMES.get(word, word)) not in ENDS:
            raise unknown("inhibited ends", str(self.inhibited), ENDS)
        object.__setattr__(self, "inhibited", word)
        if self.taper != 1 and not isinstance(self.shape, Section):
            raise InputError(f"only a section can taper; a {self.shape.name} is a solid.")

    def rules(self) -> Iterator[Rule]:
        yield (
            self.forward_dome + self.aft_dome <= self.length * (1 + 1e-12),
            "{forward_dome} + {aft_dome} is more than {length}",
        )

    @property
    def outer_radius(self) -> float:
        return self.shape.outer_radius

    @property
    def case_volume(self) -> float:
        """Inside the case, domes included [m³]."""
        return (
            math.pi * self.outer_radius**2 * (self.length - (self.forward_dome + self.aft_dome) / 3)
        )

    @property
    def burning_ends(self) -> tuple[bool, bool]:
        """Whether the forward and the aft face burn. A dome is part of the case, so it does not."""
        return (
            self.inhibited in ("neither", "aft") and not self.forward_dome,
            self.inhibited in ("neither", "forward") and not self.aft_dome,
        )

    @property
    def is_prism(self) -> bool:
        """Whether every cross-section is the same."""
        straight = self.taper == 1 and not self.forward_dome and not self.aft_dome
        return straight and isinstance(self.shape, Section)
