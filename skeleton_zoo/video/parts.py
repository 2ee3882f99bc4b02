"""Finding bodies and hands in a picture, and measuring their joints. The crops are those the models were made for."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from skeleton_zoo.video.crops import Crop, direction
from skeleton_zoo.video.networks import Detector, Network, sigmoid

_PRESENT, _SURE_OF_BODY, _SURE_OF_HAND = 0.5, 0.99, 0.8
_AROUND = np.arange(-3, 4)  # The cells of a heat map that refine a joint.
_PALM = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # The joints of a hand less its fingers' ends.


class Sighting(NamedTuple):
    """A body's or a hand's (joints, 3) of x, y and score, and where to look for it in the next picture."""

    joints: np.ndarray
    next_crop: Crop
    sure: bool
    """Whether it is beyond doubt. A table or a coat can pass for a person, but seldom this well."""


class Bodies:
    """BlazePose."""

    joints = 33
    core = (0, 11, 12, 23, 24)  # Two sightings whose nose, shoulders and hips coincide are one person.
    slack, rest = 0.04, 0.7  # See `following`: a share of the crop, and seconds.

    def __init__(self, threads: int) -> None:
        self._detector = Detector("pose_detection.tflite", [(8, 2), (16, 2), (32, 6)], threads, darkest=-1)
        self._network = Network("pose_landmark_full.tflite", (0, 1, 3), threads)

    def find(self, picture: np.ndarray, within: Crop) -> list[tuple[float, Crop]]:
        return [(score, self._crop(points[1], points[2])) for score, _, points in self._detector(picture, within)]

    def measure(self, picture: np.ndarray, crop: Crop) -> Sighting | None:
        values, presence, heat = self._network(crop.cut(picture, self._network.size))
        if not presence[0] >= _PRESENT:
            return None
        values = values.reshape(-1, 5)
        points = crop.to_picture(_refined(values[:, :2] / self._network.size, heat))
        joints = np.column_stack([points, sigmoid(values[:, 3])])[: self.joints]
        return Sighting(joints, self._crop(points[33], points[34]), presence[0] >= _SURE_OF_BODY)

    @staticmethod
    def _crop(hips: np.ndarray, rim: np.ndarray) -> Crop:
        """Both models give the hips' middle, and a point above the head on a circle that holds the body."""
        return Crop(hips, 2.5 * float(np.hypot(*(rim - hips))), direction(rim - hips))


def _refined(points: np.ndarray, heat: np.ndarray) -> np.ndarray:
    """Each point, from 0 to 1, moved to the middle of its heat map's nearby peak if there is one."""
    size = len(heat)
    cells = (points * size).astype(int)
    columns, rows = cells[:, 0, None, None] + _AROUND, cells[:, 1, None, None] + _AROUND[:, None]
    inside = (columns >= 0) & (columns < size) & (rows >= 0) & (rows < size)
    weights = inside * sigmoid(heat[rows % size, columns % size, np.arange(len(points))[:, None, None]])
    sums = np.stack([(weights * along).sum(axis=(1, 2)) for along in (columns, rows)], axis=1)
    sure = (weights.max(axis=(1, 2)) >= _PRESENT) & inside[:, 3, 3]
    return np.where(sure[:, None], sums / size / np.maximum(weights.sum(axis=(1, 2)), 1e-9)[:, None], points)


class Hands:
    """MediaPipe's palm detector and hand model."""

    joints = 21
    core = (0, 5, 9, 13, 17)
    slack, rest = 0.0, 0.0  # A hand does leap.

    def __init__(self, threads: int) -> None:
        self._network, self._threads = Network("hand_landmark_full.tflite", (0, 1), threads), threads

    @cached_property
    def _detector(self) -> Detector:
        return Detector("palm_detection_full.tflite", [(8, 2), (16, 6)], self._threads)

    def find(self, picture: np.ndarray, within: Crop) -> list[tuple[float, Crop]]:
        crops = []
        for score, side, (centre, wrist, _, knuckle, *_) in self._detector(picture, within):
            up = direction(knuckle - wrist)
            crops.append((score, Crop(centre + 0.5 * side * up, 2.6 * side, up)))
        return crops

    def measure(self, picture: np.ndarray, crop: Crop) -> Sighting | None:
        values, presence = self._network(crop.cut(picture, self._network.size))
        if not presence[0] >= _PRESENT:
            return None
        points = crop.to_picture(values.reshape(-1, 3)[:, :2] / self._network.size)
        up = direction((points[5] + 2 * points[9] + points[13]) / 4 - points[0])
        axes = crop._replace(up=up).axes
        low, high = (extreme(points[_PALM] @ axes.T, axis=0) for extreme in (np.min, np.max))
        centre = (low + high) / 2 @ axes + 0.1 * (high - low)[1] * up
        joints = np.column_stack([points, np.full(self.joints, presence[0])])
        return Sighting(joints, Crop(centre, 2 * float((high - low).max()), up), presence[0] >= _SURE_OF_HAND)
