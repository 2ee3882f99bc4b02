"""Letting a network that learnt from 2-D pictures look at each clip twice."""

from typing import Any

import keras
import numpy as np
from keras import ops

from skeleton_zoo.layers.normalize import positive
from skeleton_zoo.skeletons import Layout


@keras.saving.register_keras_serializable("skeleton_zoo")
class TwoViews(keras.layers.Layer):
    """Two 2-D pictures of each clip, of which the second is mirrored.

    A clip with depth is seen from `degrees` to either side of the sensor, and one without as it is. Depth so helps
    every class, though some were only ever recorded in 2-D. Training takes the first picture alone.

    Input (batch, people, frames, joints, 2 or 3); output (2 x batch, people, frames, joints, 2), in sensor axes.
    """

    def __init__(self, layout: Layout | dict[str, Any], *, degrees: float = 35.0, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.layout = layout if isinstance(layout, Layout) else Layout(**layout)
        self.degrees = degrees

    def call(self, inputs: Any, training: bool = False) -> Any:
        batch, people, frames, joints, dims = ops.shape(inputs)
        axes, angle = self.layout.to_sensor_axes[:dims], np.radians(self.degrees)
        poses = ops.reshape(inputs, (batch, people * frames, joints * dims))
        solid = positive(ops.max(ops.abs(poses) * np.tile(np.abs(axes[:, 2]), joints), axis=(1, 2), keepdims=True))
        narrower = 1 + solid * np.tile([np.cos(angle) - 1, 0], joints).astype(np.float32)
        pictures = []
        for order, side in ((list(range(joints)), 1), (self.layout.mirrored_order, -1))[: 1 if training else 2]:
            # Matrices of 0 and +-1 stay exact in an int8 file.
            flat, depth = (
                ops.matmul(poses, np.kron(np.eye(joints)[order], axes @ onto).astype(np.float32))
                for onto in ([[side, 0], [0, 1], [0, 0]], [[0, 0], [0, 0], [1, 0]])
            )
            pictures.append(flat * narrower + depth * float(np.sin(angle)))
        return ops.reshape(ops.concatenate(pictures, axis=0), (len(pictures) * batch, people, frames, joints, 2))

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (input_shape[0] and 2 * input_shape[0], *input_shape[1:-1], 2)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"layout": self.layout.to_dict(), "degrees": self.degrees}


@keras.saving.register_keras_serializable("skeleton_zoo")
class PoolViews(keras.layers.Layer):
    """The mean over the pictures of `TwoViews`. Input (2 x batch, ...); output (batch, ...)."""

    def call(self, inputs: Any, training: bool = False) -> Any:
        if training:
            return inputs
        first, second = ops.split(inputs, 2, axis=0)
        return (first + second) / 2

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (input_shape[0] and input_shape[0] // 2, *input_shape[1:])
