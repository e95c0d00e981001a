"""Models that learn from a table of designs."""
