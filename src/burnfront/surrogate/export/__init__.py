"""A surrogate for other programs."""
