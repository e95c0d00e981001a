"""Stored designs: their families, ranges, tables and files."""
