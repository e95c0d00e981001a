"""Measured firings from a test stand, and motors fitted to them."""
