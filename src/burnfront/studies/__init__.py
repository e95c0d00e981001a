"""Each paper as one short script."""
