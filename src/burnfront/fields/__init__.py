"""Snapshots of a reacting flow, from any solver's files, as one kind of xarray dataset."""

from burnfront.fields.chunks import Chunk, chunks, snapshots
from burnfront.fields.layout import species_of
from burnfront.fields.opening import open_fields

__all__ = ["Chunk", "chunks", "open_fields", "snapshots", "species_of"]
