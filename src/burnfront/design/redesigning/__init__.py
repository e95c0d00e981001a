"""The smallest change to a grain that meets a model's requirements."""
