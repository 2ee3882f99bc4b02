"""From a file's numbers to a clip's points, once their meaning is settled. Files and live frames both pass here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skeleton_zoo.skeletons.layout import Layout

LOW_SCORE = 0.3


@dataclass(frozen=True)
class Part:
    """A stretch of each frame's numbers that holds `count` joints of `channels`, and where they go in the layout.

    `places` has the layout's position for each of the `chosen` joints.
    """

    channels: str
    count: int
    places: slice | list[int]
    chosen: slice | list[int]
    start: int = 0


@dataclass(frozen=True)
class Decoder:
    """Turns (..., numbers) into float32 (..., joints, 2 or 3), with NaN for absent joints and those of low score."""

    layout: Layout
    parts: tuple[Part, ...]
    low_score: float = LOW_SCORE

    def __call__(self, numbers: np.ndarray) -> np.ndarray:
        points = np.full((*numbers.shape[:-1], len(self.layout.joints), self.layout.dims), np.nan, np.float32)
        for part in self.parts:
            width = len(part.channels)
            joints = numbers[..., part.start : part.start + part.count * width]
            joints = joints.reshape(*numbers.shape[:-1], part.count, width)[..., part.chosen, :]
            own = joints[..., [part.channels.index(axis) for axis in "xyz"[: self.layout.dims]]].astype(np.float32)
            if "s" in part.channels:
                own[self._low(joints[..., part.channels.index("s")], part)] = np.nan
            points[..., part.places, :] = own
        return points

    def _low(self, scores: np.ndarray, part: Part) -> np.ndarray:
        scores = scores.astype(np.float32)
        low = scores < self.low_score
        return low if self._unscored is None else low & ~(self._unscored[part.places] & (scores == 0))

    @cached_property
    def _unscored(self) -> np.ndarray | None:
        """The joints of hands, whose visibility MediaPipe leaves at zero; None if no scored part has any."""
        hand = self.layout.name == "hand21"
        fingers = np.array([hand or ("_hand_" in name and "_hand_tip" not in name) for name in self.layout.joints])
        return fingers if any("s" in part.channels and fingers[part.places].any() for part in self.parts) else None
