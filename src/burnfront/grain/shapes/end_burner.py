"""The end burner."""

from dataclasses import dataclass

from burnfront.grain.plane.outline import Outline
from burnfront.grain.shape import Section


@dataclass(frozen=True, kw_only=True)
class EndBurner(Section, name="end_burner"):
    """No port: a grain of it burns from its aft face, or from whichever ends are not inhibited.

    Examples
    --------
    >>> shape = EndBurner(outer_radius="40 mm")
    """

    usually_inhibited = "forward"

    def outline(self) -> Outline:
        return Outline([], folds=8)
