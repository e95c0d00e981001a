"""`burnfront inspect`: what was understood of some CFD data."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from burnfront.cli.options import AsJson
from burnfront.cli.reading import DataPaths, Reading, reads_fields
from burnfront.cli.terminal import show_result
from burnfront.errors import InputError

if TYPE_CHECKING:
    from burnfront.fields.summary import Summary


@reads_fields
def inspect(data: DataPaths, reading: Reading, as_json: AsJson = False) -> None:
    """Show how CFD data are understood: cells, times, fields, units and species."""
    from burnfront.fields.summary import summarise

    first, *others = reading.open(data)
    if others:
        raise InputError("these are several runs; inspect one at a time.")
    summary = summarise(first)
    show_result(asdict(summary), _text(summary), as_json)


def _text(summary: "Summary") -> str:
    counts, times = summary.cells_by_snapshot, summary.times
    cells = f"{min(counts):,} to " * (min(counts) < summary.cells) + f"{summary.cells:,} cells"
    lines = [
        f"{summary.path}: {summary.format}",
        f"{summary.snapshots} snapshot{'s' * (summary.snapshots > 1)} of {cells}"
        + ", weighted by volume" * summary.weighted,
    ]
    if times is not None:
        lines.append(f"time: {times[0]:.4g}" + f" to {times[-1]:.4g}" * (len(times) > 1) + " s")
    lines += [f"{axis}: {low:.4g} to {high:.4g} m" for axis, (low, high) in summary.extent.items()]
    width = max(map(len, ["field", *summary.fields]))
    lines += ["", f"{'field':{width}}  {'unit':7}{'min':>13}{'mean':>13}{'max':>13}  from"]
    lines += [
        f"{name:{width}}  {one.units:7}{one.min:13.7g}{one.mean:13.7g}{one.max:13.7g}  {one.origin}"
        for name, one in summary.fields.items()
    ]
    others = {"Also in SI": summary.other_fields, "As in the file": summary.unconverted_fields}
    lines += ["", *(f"{title}: {', '.join(names)}" for title, names in others.items() if names)]
    return "\n".join([*lines, *summary.notes]).rstrip()
