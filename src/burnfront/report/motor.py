"""The reports of a firing, of a comparison with a static fire, and of a motor's scatter."""

from collections.abc import Iterator
from typing import Any

from burnfront.grain import Grain
from burnfront.motor import Firing, Motor, shown, title
from burnfront.report import side_view
from burnfront.report.grain_drawing import dimension_rows, dimensioned
from burnfront.report.page import Block, Heading, Picture, Table, Text, view_blocks
from burnfront.results import Result

_MOST_DRAWN = 24
"""Different grains; any more are only described."""


def _described(part: Any, system: str) -> str:
    return ", ".join(f"{title(name)} {text}" for name, text in dimension_rows(part, system))


def _motor(motor: Motor, system: str) -> Iterator[Block]:
    yield Heading("The motor")
    kinds: dict[Grain, list[str]] = {}
    for number, (grain, made_of) in enumerate(zip(motor.grains, motor.propellants, strict=True), 1):
        own = f" ({made_of.name or 'its own propellant'})" if made_of != motor.propellant else ""
        kinds.setdefault(grain, []).append(f"{number}{own}")
    for place, (grain, numbers) in enumerate(kinds.items()):
        heading = f"{'Grain' if len(numbers) == 1 else 'Grains'} {', '.join(numbers)}"
        caption = f"{heading}, {title(grain.shape.name)}: {_described(grain, system)}."
        yield Picture(dimensioned(grain, system), caption) if place < _MOST_DRAWN else Text(caption)
    for propellant in dict.fromkeys(motor.propellants):
        laws = "; ".join(_described(law, system) for law in propellant.laws)
        yield Text(f"{propellant.name or 'Propellant'}: {_described(propellant, system)}; {laws}.")
    ratio = motor.nozzle.expansion_ratio
    yield Text(f"Nozzle: {_described(motor.nozzle, system)}; expansion ratio {ratio:.3g}.")
    yield Text(f"Options: {_described(motor.options, system) or 'none, at sea level'}.")


def firing_blocks(firing: Firing, system: str = "metric") -> Iterator[Block]:
    picture = side_view.draw(firing, system)
    yield Picture(picture, "Each port is drawn as a round one of its area.")
    yield from view_blocks(
        firing.view(system),
        system,
        "Pressure is absolute, mass flux is the peak along the port, and the centre of mass is "
        "the propellant's, from the forward end.",
    )
    grains = [
        (
            i + 1,
            shown(firing.grain_mass[i, 0], "mass", system),
            shown(burn.burnout, "length", system),
            f"{burn.sliver_fraction:.1%}",
            shown(firing.grain_mass_flux[i].max(), "mass_flux", system),
        )
        for i, burn in enumerate(firing.burns)
    ]
    yield Table(("grain", "mass", "burns out at", "slivers", "peak mass flux"), grains)
    yield from _motor(firing.motor, system)


def result_blocks(result: Result, motor: Motor | None, system: str = "metric") -> Iterator[Block]:
    """Any result, and the motor that it is about."""
    if isinstance(result, Firing):
        yield from firing_blocks(result, system)
        return
    yield from view_blocks(result.view(system), system, "Pressure is absolute.")
    if motor:
        yield from _motor(motor, system)
