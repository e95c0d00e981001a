"""What the networks stand in for: as the user asks for it, and once the data have settled it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from burnfront.chemistry.thermo import Hold
from burnfront.errors import InputError, argument, unknown
from burnfront.units import to_si

Target = Literal["rates", "step"]
Span = tuple[float, float]


def span(name: str, ends: Any, unit: str) -> Span:
    """One quantity or two, as a range in SI."""
    listed = list(ends) if isinstance(ends, Sequence) and not isinstance(ends, str) else [ends]
    values = [float(to_si(end, unit, name)) for end in listed]
    if len(values) not in (1, 2) or not 0 < values[0] <= values[-1] < float("inf"):
        raise InputError(
            f"{argument(name)} must be one positive value, or two with the lower first."
        )
    return values[0], values[-1]


@dataclass(frozen=True)
class Job:
    """What the networks stand in for. What is left open comes from the data, or the conditions.

    Parameters
    ----------
    target
        `"step"`, which a solver needs, or `"rates"`.
    hold
        What a step keeps constant: `"volume"` or `"pressure"`.
    steps
        The shortest and longest step [s], as numbers or text with units. Rates use them only to
        widen the training data.

    Examples
    --------
    >>> job = Job("step", "pressure", ("0.1 us", "10 us"))
    """

    target: Target = "step"
    hold: Hold | None = None
    steps: Span | None = None

    def __post_init__(self) -> None:
        if self.target not in get_args(Target):
            raise unknown("target", str(self.target), get_args(Target))
        if self.hold not in (None, *get_args(Hold)):
            raise unknown("hold", str(self.hold), get_args(Hold))
        if self.steps is not None:
            shortest, longest = span("steps", self.steps, "s")
            if shortest < 1e-15 or longest > 1:
                raise InputError(
                    f"the steps run from {shortest:g} to {longest:g} s; both must lie between 1 fs "
                    "and 1 s."
                )
            object.__setattr__(self, "steps", (shortest, longest))


@dataclass(frozen=True)
class SettledJob(Job):
    """A job with nothing left open."""

    hold: Hold = "volume"
    steps: Span = (5e-10, 2e-8)

    @property
    def usual_step(self) -> float:
        """Compressible solvers step near their limit; others, anywhere in the range [s]."""
        shortest, longest = self.steps
        return max(longest / 2, shortest) if self.hold == "volume" else (shortest * longest) ** 0.5
