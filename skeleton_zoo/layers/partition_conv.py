"""The graph convolution of ST-GCN and ST-GCN++."""

from typing import Any

import keras
import numpy as np
from keras import ops

from skeleton_zoo.layers.folded_norm import FoldedNorm, fan_in_uniform
from skeleton_zoo.layers.temporal import mix_channels


@keras.saving.register_keras_serializable("skeleton_zoo")
class PartitionConv(keras.layers.Layer):
    """A graph convolution with a kernel for each part of a joint's neighbourhood (Yan et al. 2018, Eq. 10).

        y_v = norm(sum over parts k and joints u of A[k, u, v] (x_u W_k + b_k))

    `graph` is A's start, (parts, joints, joints). With `masked`, A stays as it is and each edge learns a factor, as
    in ST-GCN. Without, every entry of A is learned, as in ST-GCN++ (Duan et al. 2022). `norm` is batch normalisation.

    Input (batch, frames, joints, channels); output (batch, frames, joints, units).
    """

    def __init__(self, units: int, graph: Any, *, masked: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.graph, self.masked = units, np.array(graph, np.float32), masked

    def build(self, input_shape: tuple[Any, ...]) -> None:
        parts, shape = len(self.graph), self.graph.shape
        self.edges = self.add_weight(
            name="edges",
            shape=shape,
            initializer=lambda shape, dtype: ops.convert_to_tensor(self.graph, dtype),
            trainable=not self.masked,
        )
        if self.masked:
            self.importance = self.add_weight(name="edges_importance", shape=shape, initializer="ones")
        kernel_shape = (parts, input_shape[-1], self.units)
        self.kernel = self.add_weight(name="kernel", shape=kernel_shape, initializer=fan_in_uniform())
        self.bias = self.add_weight(name="bias", shape=(parts, self.units), initializer="zeros")
        self.norm = FoldedNorm(self, "norm", self.units)

    def call(self, inputs: Any, training: bool | None = None) -> Any:
        _, frames, joints, channels = inputs.shape
        edges = self.edges * self.importance if self.masked else self.edges
        # Gathering first, with a row for each joint and part, leaves the parts side by side without a transposition.
        gather = ops.reshape(ops.transpose(edges, (2, 0, 1)), (-1, joints))
        gathered = ops.matmul(gather, ops.reshape(inputs, (-1, joints, channels)))
        gathered = ops.reshape(gathered, (-1, frames, joints, len(self.graph) * channels))
        bias = ops.matmul(ops.transpose(ops.sum(edges, axis=1)), self.bias)
        kernel = ops.reshape(self.kernel, (-1, self.units))
        return self.norm(lambda gain: mix_channels(gathered, kernel * gain), training, bias)

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (*input_shape[:-1], self.units)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units, "graph": self.graph.tolist(), "masked": self.masked}
