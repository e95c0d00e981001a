"""Results as rows of text, which the command prints and the reports set as tables."""

from typing import TYPE_CHECKING

from burnfront.motor.firing import FIGURES, Firing
from burnfront.motor.stand.factors import FACTORS
from burnfront.units import display_unit, shown

if TYPE_CHECKING:
    from burnfront.motor.monte_carlo import Scatter
    from burnfront.motor.stand.calibration import Calibration
    from burnfront.motor.stand.comparison import Comparison

Rows = list[list[str]]
"""A header, then the rows."""
_NAMES = {
    "kn": "Kn",
    "initial_kn": "initial Kn",
    "peak_kn": "peak Kn",
    "mach": "Mach number",
    "peak_mach": "peak Mach number",
    "port_to_throat": "port-to-throat ratio",
    "thrust_rms": "thrust, RMS error over peak",
    "pressure_rms": "pressure, RMS error over peak",
}
_SCATTERED = "total_impulse burn_time peak_pressure peak_thrust peak_mass_flux propellant_mass"


def title(name: str) -> str:
    """A curve's or a figure's name for a person to read."""
    return _NAMES.get(name, name.replace("_", " "))


def firing_rows(firing: Firing, system: str) -> Rows:
    rows = [["designation", firing.designation or "none"]]
    for name, kind in FIGURES.items():
        value = getattr(firing, name)
        rows.append(
            [title(name), "no port" if value == float("inf") else shown(value, kind, system)]
        )
    return rows


def comparison_rows(before: "Comparison", after: "Comparison | None", system: str) -> Rows:
    """Measured figures, and each prediction's with its error."""
    from burnfront.motor.stand.comparison import COMPARED

    measured = before.measured
    columns = [["", *map(title, before.errors)], ["measured"]]
    columns[1] += [
        shown(measured[name], COMPARED[name], system) if name in measured else ""
        for name in before.errors
    ]
    for heading, each in (("predicted", before), ("fitted", after)):
        if each:
            values = each.predicted
            cells = [
                f"{shown(values[name], COMPARED[name], system)} ({error:+.1%})"
                if name in values
                else f"{error:.1%}"
                for name, error in each.errors.items()
            ]
            columns.append([heading, *cells])
    return [list(row) for row in zip(*columns, strict=True)]


def factor_rows(fit: "Calibration", system: str) -> Rows:
    rows = [["factor", "value", "± one deviation"]]
    for name, value in fit.factors.items():
        kind, times = FACTORS[name].kind, "× " * (FACTORS[name].start == 1)
        size = display_unit(kind, system).size
        spread = float(f"{fit.uncertainty[name] / size:.2g}") * size
        rows.append([title(name), times + shown(value, kind, system), shown(spread, kind, system)])
    return rows


def scatter_rows(result: "Scatter", system: str) -> Rows:
    from burnfront.motor.monte_carlo import PERCENTILES

    rows = [["", "nominal", "deviation", *(f"{share:g} %" for share in PERCENTILES)]]
    for name in _SCATTERED.split():
        found = result.statistics(name)
        values = [getattr(result.nominal, name), found["deviation"], *found["percentiles"]]
        rows.append([title(name), *(shown(value, FIGURES[name], system) for value in values)])
    return rows


def scatter_notes(result: "Scatter", system: str) -> list[str]:
    """What was drawn, and how often each alert came."""
    values = result.tolerances.values()
    drawn = ", ".join(
        f"{title(v.name)} "
        + (shown(values[v.name], v.kind, system) if v.unit else f"{100 * values[v.name]:g} %")
        for v in result.tolerances.variables()
    )
    notes = [f"{result.runs:,} runs, with standard deviations of: {drawn}."]
    if result.redrawn:
        notes.append(f"{result.redrawn:,} draws were no real motor, and were drawn again.")
    alerts = result.alerts.items()
    return notes + [
        f"The {title(code)} alert comes in {share:.1%} of runs." for code, share in alerts
    ]
