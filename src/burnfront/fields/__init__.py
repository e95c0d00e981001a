"""Snapshots of a reacting flow, from any solver's files, as one kind of xarray dataset."""

from burnfront.fields.chunks import Chunk, chunks, snapshots
from burnfront.fields.derived import derive
from burnfront.fields.layout import runs_of, species_of
from burnfront.fields.opening import open_fields, open_runs
from burnfront.fields.options import ReadOptions
from burnfront.fields.summary import Summary, summarise
from burnfront.runtime.public_names import public_names

__all__, __getattr__, __dir__ = public_names(__name__)
