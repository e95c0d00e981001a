"""The reports of a firing, of a comparison with a static fire, and of a motor's scatter."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from burnfront.grain.shape import Dimensions
from burnfront.motor import CAUTION, Firing, Motor, digest, shown
from burnfront.report import motor_figures
from burnfront.report.page import Block, Heading, Picture, Table, Text

if TYPE_CHECKING:
    from burnfront.motor.monte_carlo import Scatter
    from burnfront.motor.stand.calibration import Calibration
    from burnfront.motor.stand.comparison import Comparison


def _table(rows: digest.Rows, caption: str = "") -> Table:
    return Table(rows[0], rows[1:], caption)


def _sentence(message: str) -> Text:
    return Text(message[0].upper() + message[1:])


def _alerts(firing: Firing, system: str) -> Iterator[Block]:
    yield Heading("Alerts")
    messages = [alert.message(system) for alert in firing.alerts] or ["none."]
    yield from map(_sentence, messages)


def _described(part: Dimensions, system: str) -> str:
    values = part.values()
    return ", ".join(
        f"{digest.title(v.name)} {shown(values[v.name], v.kind, system)}"
        if v.kind != "switch"
        else v.name
        for v in part.variables()
        if values[v.name] != v.default or v.name in ("ambient_pressure", "divergence_angle")
    )


def _motor(motor: Motor, system: str) -> Iterator[Block]:
    yield Heading("The motor")
    for number, (grain, made_of) in enumerate(zip(motor.grains, motor.propellants, strict=True), 1):
        sizes = f"{_described(grain.shape, system)}, {_described(grain, system)}"
        yield Text(
            f"Grain {number}, {digest.title(grain.shape.name)} of {made_of.name or 'propellant'}: "
            f"{sizes}; inhibited ends: {grain.inhibited}."
        )
    for propellant in dict.fromkeys(motor.propellants):
        laws = "; ".join(_described(law, system) for law in propellant.laws)
        yield Text(f"{propellant.name or 'Propellant'}: {_described(propellant, system)}; {laws}.")
    ratio = motor.nozzle.expansion_ratio
    yield Text(f"Nozzle: {_described(motor.nozzle, system)}; expansion ratio {ratio:.3g}.")
    yield Text(f"Options: {_described(motor.options, system)}.")


def firing_blocks(firing: Firing, system: str = "metric") -> Iterator[Block]:
    yield Text(CAUTION)
    yield Picture(
        motor_figures.side_view(firing, system), "Each port is drawn as a round one of its area."
    )
    yield _table(digest.firing_rows(firing, system))
    yield from _alerts(firing, system)
    yield Heading("Curves")
    yield Picture(
        motor_figures.firing_curves(firing, system),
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


def comparison_blocks(
    before: "Comparison", fit: "Calibration | None" = None, system: str = "metric"
) -> Iterator[Block]:
    after = fit.after if fit else None
    yield Text(CAUTION)
    yield Picture(
        motor_figures.comparison_curves(before, after, system),
        "Time runs from the measured ignition, and pressure is absolute.",
    )
    yield _table(digest.comparison_rows(before, after, system))
    if fit:
        yield Heading("The fit")
        yield _table(
            digest.factor_rows(fit, system),
            "The uncertainty comes from this fire's misfit alone; the next firing may differ by "
            f"more. The fitted motor starts {fit.after.delay:+.3g} s from the measured ignition.",
        )
        yield from map(_sentence, fit.cautions)
    yield from _alerts((after or before).firing, system)
    yield from _motor(before.firing.motor, system)


def scatter_blocks(result: "Scatter", system: str = "metric") -> Iterator[Block]:
    yield Text(CAUTION + " The bands hold only the tolerances below, not the model's own error.")
    yield Picture(motor_figures.scatter_bands(result, system), "Dark lines are the nominal motor.")
    yield _table(digest.scatter_rows(result, system), "The last columns are percentiles.")
    yield from map(Text, digest.scatter_notes(result, system))
    yield from _motor(result.nominal.motor, system)
