"""What was done to a log, in sentences that can be given in any units."""

from typing import NamedTuple

from burnfront.units import shown


class Note(NamedTuple):
    text: str
    """With `{}` for each of the `values`."""
    values: tuple[float, ...] = ()
    """SI."""
    kind: str = ""
    is_fault: bool = False
    """Whether the log's figures may be wrong even so."""

    def spelt(self, system: str = "metric") -> str:
        if not self.values:
            return self.text
        return self.text.format(*(shown(value, self.kind, system, 3) for value in self.values))
