"""The reports of a firing, of a comparison with a static fire, and of a motor's scatter."""

from collections.abc import Iterator

from burnfront.grain.shape import Dimensions
from burnfront.motor import Firing, Motor, shown, title
from burnfront.report import side_view
from burnfront.report.page import Block, Heading, Picture, Table, Text, view_blocks
from burnfront.results import Result


def _described(part: Dimensions, system: str) -> str:
    values = part.values()
    return ", ".join(
        f"{title(v.name)} {shown(values[v.name], v.kind, system)}" if v.kind != "switch" else v.name
        for v in part.variables()
        if values[v.name] != v.default or v.name in ("ambient_pressure", "divergence_angle")
    )


def _motor(motor: Motor, system: str) -> Iterator[Block]:
    yield Heading("The motor")
    for number, (grain, made_of) in enumerate(zip(motor.grains, motor.propellants, strict=True), 1):
        sizes = f"{_described(grain.shape, system)}, {_described(grain, system)}"
        yield Text(
            f"Grain {number}, {title(grain.shape.name)} of {made_of.name or 'propellant'}: "
            f"{sizes}; inhibited ends: {grain.inhibited}."
        )
    for propellant in dict.fromkeys(motor.propellants):
        laws = "; ".join(_described(law, system) for law in propellant.laws)
        yield Text(f"{propellant.name or 'Propellant'}: {_described(propellant, system)}; {laws}.")
    ratio = motor.nozzle.expansion_ratio
    yield Text(f"Nozzle: {_described(motor.nozzle, system)}; expansion ratio {ratio:.3g}.")
    yield Text(f"Options: {_described(motor.options, system)}.")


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
