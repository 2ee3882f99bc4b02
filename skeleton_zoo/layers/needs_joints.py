"""Keeping a model from naming what it cannot have seen."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from skeleton_zoo.layers.normalize import positive


@keras.saving.register_keras_serializable("skeleton_zoo")
class NeedsJoints(keras.layers.Layer):
    """Where none of `joints` is in view, gives the probability of `classes` to the class `otherwise`. All are indices.

    Inputs: scores (batch, classes) and the model's input (batch, people, frames, joints, coordinates). Training gets
    the scores as they are.
    """

    def __init__(self, *, joints: Sequence[int], classes: Sequence[int], otherwise: int, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.joints, self.classes, self.otherwise = list(joints), list(classes), otherwise

    def call(self, scores: Any, points: Any, training: bool = False) -> Any:
        if training:
            return scores
        batch, people, frames, joints, dims = ops.shape(points)
        needed = np.tile(np.repeat(np.isin(range(joints), self.joints), dims), people * frames).astype(np.float32)
        values = ops.abs(ops.reshape(points, (batch, len(needed)))) * needed
        unseen = scores * (1 - positive(ops.max(values, axis=1, keepdims=True)))
        unseen *= np.isin(range(scores.shape[1]), self.classes).astype(np.float32)
        otherwise = np.eye(scores.shape[1], dtype=np.float32)[self.otherwise]
        return scores - unseen + ops.sum(unseen, axis=1, keepdims=True) * otherwise

    def compute_output_shape(self, scores_shape: tuple[Any, ...], points_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return scores_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"joints": self.joints, "classes": self.classes, "otherwise": self.otherwise}
