"""Posture apart from movement."""

from typing import Any

import keras
from keras import ops


@keras.saving.register_keras_serializable("skeleton_zoo")
class JointStreams(keras.layers.Layer):
    """Splits what `PoseFeatures` gives for each joint, (batch, frames, joints, 10), into three (batch, frames, values).

    The first has each joint's position and bone direction. The second has its distance from its mean position and its
    velocity, scaled so that a timid and a sweeping gesture look alike. The third has only its position.
    """

    def call(self, inputs: Any) -> tuple[Any, Any, Any]:
        def unit(values: Any, least: float) -> Any:
            size = ops.mean(ops.sum(values * values, axis=(2, 3), keepdims=True), axis=1, keepdims=True)
            return 3 * values * ops.rsqrt(size + least)

        position = inputs[:, :, :, :3]
        padded = ops.concatenate([position[:, :1], position, position[:, -1:]], axis=1)
        swing, velocity = position - ops.mean(position, axis=1, keepdims=True), padded[:, 2:] - padded[:, :-2]
        streams = inputs[:, :, :, :6], ops.concatenate([unit(swing, 3e-3), unit(velocity, 1e-3)], axis=3), position
        return tuple(ops.reshape(each, (-1, each.shape[1], each.shape[2] * each.shape[3])) for each in streams)

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple((*input_shape[:2], channels * input_shape[2]) for channels in (6, 6, 3))
