"""CTR-GCN's graph convolution."""

from typing import Any

import keras
import numpy as np
from keras import ops

from skeleton_zoo.layers.folded_norm import FoldedNorm, fan_in_uniform
from skeleton_zoo.layers.temporal import mix_channels


@keras.saving.register_keras_serializable("skeleton_zoo")
class TopologyConv(keras.layers.Layer):
    """Channel-wise topology refinement (Chen et al. 2021): each clip and channel has a graph of its own.

        R[k, u, v] = A[k, u, v] + alpha (tanh(m_u P_k - m_v Q_k + c_k) X_k + d_k)
        y_v = norm(sum over parts k and joints u of R[k, u, v] * (x_u W_k + b_k))

    m is x's mean over the frames, and R has a value for each of the `units`. `graph` is the start of the shared A,
    (parts, joints, joints). `norm` is batch normalisation, whose scale starts near zero.

    Input (batch, frames, joints, channels); output (batch, frames, joints, units).
    """

    def __init__(self, units: int, graph: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.graph = units, np.array(graph, np.float32)

    def build(self, input_shape: tuple[Any, ...]) -> None:
        def weight(name: str, *shape: int, start: Any = None) -> Any:
            return self.add_weight(name=name, shape=shape, initializer=start or fan_in_uniform())

        parts, channels = len(self.graph), input_shape[-1]
        hidden = 8 if channels <= 16 else channels // 8
        self.edges = weight("edges", *self.graph.shape, start=lambda _, dtype: ops.convert_to_tensor(self.graph, dtype))
        self.alpha = weight("alpha", 1, start="zeros")
        self.source, self.target = (weight(name, channels, parts * hidden) for name in ("source", "target"))
        self.pair_bias = weight("pair_bias", parts * hidden, start="zeros")
        self.widen = weight("widen", parts, hidden, self.units)
        self.widen_bias = weight("widen_bias", parts, self.units, start="zeros")
        self.kernel = weight("kernel", channels, parts * self.units)
        self.bias = weight("bias", parts * self.units, start="zeros")
        self.norm = FoldedNorm(self, "norm", self.units, gamma=1e-6)

    def _graphs(self, inputs: Any) -> Any:
        """R, as (batch x units, parts x joints, joints)."""
        joints, (parts, hidden, _) = inputs.shape[2], self.widen.shape
        mean = ops.mean(inputs, axis=1, keepdims=True)
        source = ops.transpose(mix_channels(mean, self.source) + self.pair_bias, (0, 3, 2, 1))
        target = ops.transpose(mix_channels(mean, self.target), (0, 3, 1, 2))
        pairs = ops.reshape(ops.tanh(source - target), (-1, parts, hidden, joints * joints))
        refined = ops.matmul(ops.transpose(self.widen * self.alpha, (0, 2, 1)), pairs)
        shared = ops.reshape(self.edges, (parts, 1, -1)) + ops.expand_dims(self.widen_bias * self.alpha, 2)
        return ops.reshape(ops.transpose(refined + shared, (0, 2, 1, 3)), (-1, parts * joints, joints))

    def call(self, inputs: Any, training: bool | None = None) -> Any:
        (_, frames, joints, _), parts = inputs.shape, len(self.graph)

        def product(gain: Any) -> Any:
            gain = ops.tile(gain, parts)
            values = mix_channels(inputs, self.kernel * gain) + self.bias * gain
            values = ops.transpose(ops.reshape(values, (-1, frames, joints, parts, self.units)), (0, 4, 1, 3, 2))
            mixed = ops.matmul(ops.reshape(values, (-1, frames, parts * joints)), self._graphs(inputs))
            return ops.transpose(ops.reshape(mixed, (-1, self.units, frames, joints)), (0, 2, 3, 1))

        return self.norm(product, training)

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (*input_shape[:-1], self.units)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units, "graph": self.graph.tolist()}
