"""Shapes, one a file."""
