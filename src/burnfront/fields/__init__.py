"""Snapshots of a reacting flow, from any solver's files, as one kind of xarray dataset."""

from burnfront.fields.chunks import Chunk, chunks, snapshots
from burnfront.fields.layout import runs_of, species_of
from burnfront.fields.opening import open_fields, open_runs
from burnfront.fields.options import ReadOptions
from burnfront.fields.summary import Summary, summarise

__all__ = [
    "Chunk",
    "ReadOptions",
    "Summary",
    "chunks",
    "open_fields",
    "open_runs",
    "runs_of",
    "snapshots",
    "species_of",
    "summarise",
]
