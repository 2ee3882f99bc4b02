"""From a file's numbers to a clip's points, once their meaning is settled. Files and live frames both pass here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.skeletons.layout import Layout


@dataclass(frozen=True, eq=False)
class Decoder:
    """One reading of a frame's numbers. `columns` (joints, 4) says which is each joint's x, y, z and score, or -1."""

    layout: Layout
    columns: np.ndarray
    convention: Convention = field(default_factory=Convention)
    full_score: float = 1.0

    @classmethod
    def of(cls, layout: Layout, places: Sequence[int | None], channels: str, numbers: np.ndarray) -> "Decoder":
        """For joints whose `channels` are in the columns `numbers` (joints, channels), and go to `places`."""
        columns, kept = np.full((len(layout.joints), 4), -1), [place is not None for place in places]
        targets = [place for place in places if place is not None]
        for channel in set(channels) - {"_"}:
            columns[targets, "xyzs".index(channel)] = numbers[kept, channels.index(channel)]
        return cls(layout.replace(dims=3 if "z" in channels else 2), columns, Convention(channels))

    @property
    def is_scored(self) -> bool:
        return bool(self.columns[:, 3].max() >= 0)

    def __call__(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """(..., numbers) as float32 points (..., joints, 2 or 3), NaN where absent or scored low, and their scores."""
        with np.errstate(over="ignore"):
            points = numbers[..., self.columns[:, : self.layout.dims]].astype(np.float32, copy=False)
        missing = (self.columns[:, 0] < 0) | ((points[..., 0] == -1) & (points[..., 1] == -1))
        scores = None
        if self.is_scored:
            scores = (numbers[..., self.columns[:, 3]] / self.full_score).astype(np.float32, copy=False)
            scores[(self.columns[:, 3] < 0) | (self._fingers & (scores == 0))] = np.nan
            missing |= scores < np.float32(self.convention.min_score or 0)
        points[missing] = np.nan
        return points, scores

    @cached_property
    def _fingers(self) -> np.ndarray:
        """The joints of hands, whose visibility MediaPipe leaves at zero."""
        hand = {"hand21": "", "holistic75": "_hand_"}.get(self.layout.name)
        return np.array([hand is not None and hand in name for name in self.layout.joints])
