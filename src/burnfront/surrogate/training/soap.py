"""SOAP (Vyas et al., arXiv 2409.11321): Adam in the eigenbasis of each layer's gradients."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

_MOMENTUM, _VARIANCE, _COVARIANCE = 0.95, 0.99, 0.99


class Soap(NamedTuple):
    """The optimiser's state for one matrix of weights."""

    mean: jax.Array
    variance: jax.Array
    """In the rotated basis."""
    covariances: tuple[jax.Array, jax.Array]
    """Of the gradient's rows, and of its columns."""
    bases: tuple[jax.Array, jax.Array]

    @classmethod
    def start(cls, weights: jax.Array) -> "Soap":
        left, right = map(jnp.eye, weights.shape)
        return cls(0 * weights, 0 * weights, (0 * left, 0 * right), (left, right))

    def step(self, gradient: jax.Array, count: jax.Array) -> tuple["Soap", jax.Array]:
        """The state after step number `count`, from one, and the direction to descend."""
        left, right = self.bases
        mean = _blend(self.mean, gradient, _MOMENTUM)
        variance = _blend(self.variance, (left.T @ gradient @ right) ** 2, _VARIANCE)
        covariances = (
            _blend(self.covariances[0], gradient @ gradient.T, _COVARIANCE),
            _blend(self.covariances[1], gradient.T @ gradient, _COVARIANCE),
        )
        spread = jnp.sqrt(variance / (1 - _VARIANCE**count)) + 1e-10
        direction = left @ ((left.T @ mean @ right) / spread) @ right.T
        return Soap(mean, variance, covariances, self.bases), direction

    def realigned(self) -> "Soap":
        """With the bases turned to the present eigenvectors."""
        left, right = (jnp.linalg.eigh(covariance)[1] for covariance in self.covariances)
        overlaps = (left.T @ self.bases[0]) ** 2, (self.bases[1].T @ right) ** 2
        variance = overlaps[0] @ self.variance @ overlaps[1]
        return Soap(self.mean, variance, self.covariances, (left, right))


def _blend(old: jax.Array, new: jax.Array, memory: float) -> jax.Array:
    return memory * old + (1 - memory) * new
