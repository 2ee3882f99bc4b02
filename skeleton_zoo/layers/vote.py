"""The head of an ensemble of whole models."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops


@keras.saving.register_keras_serializable("skeleton_zoo")
class Vote(keras.layers.Layer):
    """The mean of several models' probabilities, by their `shares`.

    Input (batch, models x classes); output (batch, classes).
    """

    def __init__(self, shares: Sequence[float], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shares = tuple(shares)

    def build(self, input_shape: tuple[Any, ...]) -> None:
        self.kernel = self.add_weight(
            name="kernel",
            shape=(len(self.shares), 1),
            initializer=lambda shape, dtype: ops.reshape(ops.convert_to_tensor(self.shares, dtype), shape),
            trainable=False,
        )

    def call(self, inputs: Any) -> Any:
        votes = ops.reshape(inputs, (-1, len(self.shares), inputs.shape[1] // len(self.shares)))
        return ops.sum(votes * self.kernel, axis=1) / ops.sum(self.kernel)  # Stored in float16, they add up to less.

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return input_shape[0], input_shape[1] // len(self.shares)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"shares": list(self.shares)}
