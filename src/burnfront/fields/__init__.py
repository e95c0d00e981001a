"""Snapshots of a reacting flow, from any solver's files, as one kind of xarray dataset."""

from burnfront.fields.chunks import Chunk, chunks, snapshots
from burnfront.fields.layout import species_of
from burnfront.fields.opening import open_fields, open_runs
from burnfront.fields.options import ReadOptions

__all__ = ["Chunk", "ReadOptions", "chunks", "open_fields", "open_runs", "snapshots", "species_of"]
