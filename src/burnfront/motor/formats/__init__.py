"""Motor files, and firings for other programs."""
