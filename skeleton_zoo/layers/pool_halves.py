"""Pooling over time that remembers which came first."""

from typing import Any

import keras
from keras import ops


@keras.saving.register_keras_serializable("skeleton_zoo")
class PoolHalves(keras.layers.Layer):
    """The mean of each half of a clip and the maximum of the whole, under a square root that evens out their spread.

    Input (batch, frames, channels), not negative; output (batch, 3 x channels).
    """

    def call(self, inputs: Any) -> Any:
        half = max(inputs.shape[1] // 2, 1)
        pooled = [
            ops.mean(inputs[:, :half], axis=1),
            ops.mean(inputs[:, -half:], axis=1),
            0.6 * ops.max(inputs, axis=1),
        ]
        return ops.sqrt(ops.concatenate(pooled, axis=1) + 1e-3)  # At zero, a root would magnify rounding errors.

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return input_shape[0], 3 * input_shape[2]
