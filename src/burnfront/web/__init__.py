"""The workbench: one local page that calls the library. `server.serve` runs it."""
