"""Fitting one network, with JAX on whatever device it finds."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from burnfront.surrogate.inference.dense import Singles, activation
from burnfront.surrogate.training.soap import Soap

BATCH = 512
STRIDE = 50
"""Steps that one compiled call takes, on the same bases of the optimiser."""
_PEAK_RATE = 6e-3
_SMOOTHING = 0.003
"""The loss is quadratic in errors below this, and absolute above."""
_HARMLESS = 0.05
"""Errors below this share of the guard's bound hardly count."""
_QUANTILE = 0.9
"""A network's estimate should exceed its error for this share of the cells."""
_SPREAD_WEIGHT, _MOST_EMPHASIS = 200, 30
"""Traces hardly count in the guard's measure, so each species is held to its own spread too."""
_CELL_WEIGHT, _ESTIMATE_WEIGHT = 0.05, 0.05
"""For each output, as a larger mechanism has more traces that hardly matter."""


def _forward(layers: Sequence[jax.Array], values: jax.Array) -> jax.Array:
    for depth, layer in enumerate(layers):
        values = (activation(values) if depth else values) @ layer[:-1] + layer[-1]
    return values


def _loss(
    layers: Sequence[jax.Array],
    inputs: jax.Array,
    outputs: jax.Array,
    weights: jax.Array,
    emphasis: jax.Array,
) -> jax.Array:
    """Every output's error, the cell's error as the guard measures it, and that of its estimate."""
    found = _forward(layers, inputs)
    misses = found[:, :-1] - outputs
    error = 0.5 * jnp.log(((misses * weights) ** 2).sum(axis=1) + _HARMLESS**2)
    excess = jax.lax.stop_gradient(error) - found[:, -1]
    quantile_loss = jnp.maximum(_QUANTILE * excess, (_QUANTILE - 1) * excess)
    by_cell = _CELL_WEIGHT * error + _ESTIMATE_WEIGHT * quantile_loss
    by_cell = jnp.where(weights.any(axis=1), by_cell, 0)  # rates have no weights, and no estimate
    by_output = (1 + _SPREAD_WEIGHT * jnp.minimum(emphasis, _MOST_EMPHASIS)) * jnp.sqrt(
        misses**2 + _SMOOTHING**2
    )
    return by_output.mean() + misses.shape[1] * by_cell.mean()


@jax.jit
def _stride(layers: Any, states: Any, batches: Any, done: Any, steps: Any) -> Any:
    def step(carried: Any, batch: Any) -> Any:
        layers, states, count = carried
        gradients = jax.grad(_loss)(layers, *batch)
        moves = [state.step(g, count) for state, g in zip(states, gradients, strict=True)]
        rate = _PEAK_RATE * jnp.minimum(count / 200, 1) * (1 - count / steps)
        layers = [layer - rate * move[1] for layer, move in zip(layers, moves, strict=True)]
        return (layers, [state for state, _ in moves], count + 1), None

    (layers, states, _), _ = jax.lax.scan(step, (layers, states, done + 1), batches)
    return layers, [state.realigned() for state in states]


class Learner:
    """A network with layers of these `widths`, in training on inputs like these."""

    def __init__(
        self, inputs: Singles, widths: Sequence[int], steps: int, random: np.random.Generator
    ) -> None:
        self.layers = []  # each (inputs + 1, outputs), on standardised inputs
        for before, after in pairwise([inputs.shape[1], *widths]):
            weights = random.normal(0, 0.6 / before**0.5, (before + 1, after))
            self.layers.append(jnp.asarray(weights, jnp.float32))
        self.states = list(map(Soap.start, self.layers))
        self.spread = inputs.std(axis=0, dtype=float).clip(3e-3).astype(np.float32)
        self.centre = inputs.mean(axis=0, dtype=float).astype(np.float32)
        self.steps, self.done, self.random = steps, 0, random

    def stride(self, inputs: Singles, *answers: Singles) -> None:
        """Take `STRIDE` steps, on the arrays of `Examples` as (STRIDE, BATCH, …)."""
        standard = (inputs - self.centre) / self.spread
        counts = np.float32(self.done), np.float32(self.steps)
        with jax.default_matmul_precision("highest"):  # a GPU's default keeps three digits
            moved = _stride(self.layers, self.states, (standard, *answers), *counts)
        self.layers, self.states = jax.block_until_ready(moved)
        self.done += STRIDE

    def weights(self) -> list[Singles]:
        """Each layer as (outputs, inputs + 1), on inputs as they come."""
        first, *others = (np.array(layer, float).T for layer in self.layers)
        first[:, :-1] /= self.spread
        first[:, -1] -= first[:, :-1] @ self.centre
        return [layer.astype(np.float32) for layer in (first, *others)]
