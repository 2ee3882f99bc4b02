"""Removing the units, the place and, optionally, the viewpoint from raw coordinates."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from skeleton_zoo.skeletons import Layout

_LAST_RESORT = 1e-3  # The weight of what only has to count when nothing better is in view.


def positive(values: Any) -> Any:
    """1 where these non-negative values are above zero. LiteRT would leave its fast path for a comparison."""
    return ops.stop_gradient(ops.ceil(ops.minimum(values, 1)))


def _divide(top: Any, bottom: Any) -> Any:
    """top / bottom, or top where bottom is zero. An epsilon would depend on the units, and vanish in float16."""
    return top / (bottom + (1 - positive(bottom)))


def _unit(vectors: Any, otherwise: Sequence[float]) -> Any:
    length = ops.sqrt(ops.sum(vectors * vectors, axis=-1, keepdims=True))
    return _divide(vectors, length) + (1 - positive(length)) * np.array(otherwise, np.float32)


@keras.saving.register_keras_serializable("skeleton_zoo")
class Normalize(keras.layers.Layer):
    """Centres, scales and turns (batch, people, frames, joints, coordinates), always in float32.

    Returns the points, in sensor axes, and the mask (batch, people, 1, joints, 1) of joints that are not zero
    throughout. Absent joints stay zero.

    The origin is the mean of `anchors` (default: every joint), in each frame or over the clip (`centre`). The unit
    makes the bones in view as long as `bone_lengths` (default: 1), in root mean square, again in each frame or over the
    clip (`size`). `view` is "camera", "facing" (turned about the vertical until the shoulders face the camera) or
    "body" (the first frame's spine also made upright). `jitter` is the share by which training scales each clip at
    random.
    """

    def __init__(
        self,
        layout: Layout | dict[str, Any],
        *,
        centre: str = "clip",
        size: str = "clip",
        view: str = "camera",
        anchors: Sequence[str] = (),
        bone_lengths: Sequence[float] = (),
        jitter: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        if not {centre, size} <= {"clip", "frame"} or view not in ("camera", "facing", "body"):
            raise ValueError(f"Cannot normalise with centre={centre!r}, size={size!r} and view={view!r}.")
        self.layout = layout if isinstance(layout, Layout) else Layout(**layout)
        self.centre, self.size, self.view, self.jitter = centre, size, view, jitter
        self.anchors, self.bone_lengths = tuple(anchors), tuple(bone_lengths)
        self.seed_generator = keras.random.SeedGenerator() if jitter else None

    def call(self, inputs: Any, training: bool = False) -> tuple[Any, Any]:
        batch, people, frames, joints, dims = ops.shape(inputs)
        # Joints last: the sums over them become matrix products, and the rest runs along long rows.
        points = ops.transpose(ops.reshape(inputs, (batch * people, frames, joints, dims)), (0, 3, 1, 2))
        seen = positive(ops.max(ops.abs(points), axis=(1, 2), keepdims=True))
        points = (points - self._origin(points, seen, people)) * seen
        points = _divide(points, self._size(points, seen, people))
        points = self._turn(points, seen)
        if training and self.jitter:
            spread = (1 - self.jitter, 1 + self.jitter)
            points *= keras.random.uniform((batch * people, 1, 1, 1), *spread, seed=self.seed_generator)
        points = ops.reshape(ops.transpose(points, (0, 2, 3, 1)), (batch, people, frames, joints, dims))
        return points, ops.reshape(seen, (batch, people, 1, joints, 1))

    @staticmethod
    def _over_people(values: Any, people: int) -> Any:
        """Give each person of a clip the sum over all of them."""
        if people == 1:
            return values
        count, *rest = ops.shape(values)
        grouped = ops.reshape(values, (count // people, people, int(np.prod(rest))))
        return ops.reshape(ops.sum(grouped, axis=1, keepdims=True) + 0 * grouped, (count, *rest))

    def _origin(self, points: Any, seen: Any, people: int) -> Any:
        is_anchor = [joint in self.anchors or not self.anchors for joint in self.layout.joints]
        weights = seen * np.where(is_anchor, 1, _LAST_RESORT).astype(np.float32)
        total, count = ops.sum(points * weights, axis=3, keepdims=True), ops.sum(weights, axis=3, keepdims=True)
        if self.centre == "clip":
            total = self._over_people(ops.mean(total, axis=2, keepdims=True), people)
            count = self._over_people(count, people)
        return _divide(total, count)

    def _size(self, points: Any, seen: Any, people: int) -> Any:
        actual = _LAST_RESORT**2 * ops.mean(points * points, axis=(1, 2, 3), keepdims=True)
        nominal = _LAST_RESORT**2 * ops.max(seen, axis=3, keepdims=True)
        if self.layout.bones:
            bones, in_view = self._spans(points, seen, self.layout.bones)
            squares = ops.sum(bones * bones, axis=(1, 3), keepdims=True)
            squares = ops.mean(squares, axis=2, keepdims=True) if self.size == "clip" else squares
            lengths = np.array(self.bone_lengths or [1] * len(self.layout.bones), np.float32)
            actual, nominal = actual + squares, nominal + ops.sum(in_view * lengths**2, axis=3, keepdims=True)
        return ops.sqrt(_divide(self._over_people(actual, people), self._over_people(nominal, people)))

    def _spans(self, points: Any, seen: Any, pairs: Sequence[tuple[int, int]]) -> tuple[Any, Any]:
        """The vectors from each pair's first joint to its second, and whether both are seen."""
        starts, ends = (np.array(side, np.int32) for side in zip(*pairs, strict=True))
        identity = np.eye(len(self.layout.joints), dtype=np.float32)
        both = ops.relu(ops.matmul(seen, identity[:, ends] + identity[:, starts]) - 1)
        return ops.matmul(points, identity[:, ends] - identity[:, starts]) * both, both

    def _direction(self, points: Any, seen: Any, pairs: Sequence[tuple[str, str]]) -> Any:
        spans, _ = self._spans(points, seen, [(self.layout.index(a), self.layout.index(b)) for a, b in pairs])
        return ops.sum(spans, axis=(2, 3))

    def _turn(self, points: Any, seen: Any) -> Any:
        count, dims, frames, joints = ops.shape(points)
        axes = self.layout.to_sensor_axes[:dims, :dims]
        if not np.array_equal(axes, np.eye(dims)) and np.linalg.det(axes):
            points = ops.reshape(points, (count, dims, frames * joints))
            points = ops.reshape(ops.matmul(axes.T, points), (count, dims, frames, joints))
        torso = {"left_shoulder", "right_shoulder", "left_hip", "right_hip"}
        if self.view == "camera" or dims == 2 or not torso <= set(self.layout.joints):
            return points
        across = self._direction(points, seen, [("left_shoulder", "right_shoulder"), ("left_hip", "right_hip")])
        # A 2-D clip in a 3-D tensor has no heading to go by.
        across *= positive(ops.max(ops.abs(points[:, 2:]), axis=(2, 3)))
        up = 0 * across + np.array([0, 1, 0], np.float32)
        if self.view == "body":
            spine = [("left_hip", "left_shoulder"), ("right_hip", "right_shoulder")]
            up = _unit(self._direction(points[:, :, :1], seen, spine), otherwise=(0, 1, 0))
        across = _unit(across - up * ops.sum(across * up, axis=1, keepdims=True), otherwise=(1, 0, 0))
        roll = np.roll(np.eye(3, dtype=np.float32), 1, axis=0)
        behind = ops.matmul(across * ops.matmul(up, roll) - ops.matmul(across, roll) * up, roll)  # across x up
        rotation = ops.reshape(ops.concatenate([across, up, behind], axis=1), (count, 3, 3))
        turned = ops.matmul(rotation, ops.reshape(points, (count, 3, frames * joints)))
        return ops.reshape(turned, (count, 3, frames, joints))

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        batch, people, _, joints, _ = input_shape
        return input_shape, (batch, people, 1, joints, 1)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "layout": self.layout.to_dict(),
            "centre": self.centre,
            "size": self.size,
            "view": self.view,
            "anchors": list(self.anchors),
            "bone_lengths": list(self.bone_lengths),
            "jitter": self.jitter,
        }
