"""What the ST-GCN kind of network looks at: joints, bones, or how either moves."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from skeleton_zoo.layers.folded_norm import FoldedNorm


@keras.saving.register_keras_serializable("skeleton_zoo")
class Stream(keras.layers.Layer):
    """One stream of (batch, people, frames, joints, values), with `dims` coordinates and perhaps a score.

    With `parents`, a joint becomes the bone from its parent to it, and has the mean of their scores. With `motion`,
    it becomes its change towards the next frame; an input with twice the values brings that in its second half.
    """

    def __init__(
        self, dims: int, *, scores: bool = False, parents: Sequence[int] = (), motion: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.dims, self.scores, self.parents, self.motion = dims, scores, tuple(parents), motion

    def call(self, inputs: Any) -> Any:
        channels = self.dims + self.scores
        if inputs.shape[-1] > channels:
            values = inputs[..., channels:] if self.motion else inputs[..., :channels]
        elif self.motion:
            values = ops.concatenate([inputs[:, :, 1:], inputs[:, :, -1:]], axis=2) - inputs
        else:
            values = inputs
        if not self.parents:
            return values
        own, parent = (np.array([sign] * self.dims + [0.5] * self.scores, np.float32) for sign in (1, -1))
        poses = ops.reshape(values, (-1, len(self.parents), channels))
        return ops.reshape(poses * own + ops.take(poses, self.parents, axis=1) * parent, (-1, *values.shape[1:]))

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (*input_shape[:-1], self.dims + self.scores)

    def get_config(self) -> dict[str, Any]:
        own = {"dims": self.dims, "scores": self.scores, "parents": list(self.parents), "motion": self.motion}
        return super().get_config() | own


@keras.saving.register_keras_serializable("skeleton_zoo")
class JointNorm(keras.layers.Layer):
    """Batch normalisation of each joint's every value, with statistics of their own for the first `apart` people.

    With 1, everyone shares them.

    Input (batch, people, frames, joints, values); output (batch x people, frames, joints, values).
    """

    def __init__(self, apart: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.apart = apart

    def build(self, input_shape: tuple[Any, ...]) -> None:
        _, people, _, joints, values = input_shape
        if 1 < self.apart < people:
            raise ValueError(f"These weights are for at most {self.apart} people, not {people}.")
        self.norm = FoldedNorm(self, "norm", self.apart * joints * values)

    def call(self, inputs: Any, training: bool | None = None) -> Any:
        (_, people, frames, joints, values), apart = inputs.shape, self.apart
        if people < apart:
            inputs = ops.pad(inputs, [(0, 0), (0, apart - people), (0, 0), (0, 0), (0, 0)])
        poses = ops.transpose(ops.reshape(inputs, (-1, apart, frames, joints * values)), (0, 2, 1, 3))
        rows = self.norm(lambda gain: ops.reshape(poses, (-1, apart * joints * values)) * gain, training)
        poses = ops.transpose(ops.reshape(rows, (-1, frames, apart, joints * values)), (0, 2, 1, 3))
        return ops.reshape(poses[:, :people], (-1, frames, joints, values))

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (input_shape[0] and input_shape[0] * input_shape[1], *input_shape[2:])

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"apart": self.apart}
