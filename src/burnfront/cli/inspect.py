"""`burnfront inspect`: what was understood of some CFD data."""

from burnfront.cli.options import AsJson
from burnfront.cli.reading import DataPaths, Reading, reads_fields
from burnfront.cli.terminal import show
from burnfront.errors import InputError


@reads_fields
def inspect(data: DataPaths, reading: Reading, as_json: AsJson = False) -> None:
    """Show how CFD data are understood: cells, times, fields, units and species."""
    from burnfront.fields import summarise

    first, *others = reading.open(data)
    if others:
        raise InputError("these are several runs; inspect one at a time.")
    show(summarise(first), as_json)
