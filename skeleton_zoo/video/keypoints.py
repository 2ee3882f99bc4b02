"""What the estimator found in a video, and how that becomes a clip."""

from dataclasses import dataclass

import numpy as np

from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.video.estimator import Settings

_FRAMES_AT_ONCE = 4096


@dataclass(frozen=True)
class Keypoints:
    """`values` is (times, rows, joints, 3) of x, y and score, at `times` in seconds. A photo has no `fps`."""

    times: np.ndarray
    values: np.ndarray
    fps: float | None
    left_out: bool = False
    """Whether somebody was found for whom there was no row."""
    damaged: int = 0
    """How many frames could not be decoded."""

    def clip(self, settings: Settings, min_score: float, source: str | None = None) -> Clip:
        """A frame for each of the video's, at a steady rate. Frames that were not estimated are interpolated."""
        fps = self.fps or 1.0
        occupied = ~np.isnan(self.values[..., 0]).all(axis=(0, 2))
        values = self.values[:, occupied] if occupied.any() else self.values[:, :1]
        at = (self.times - self.times[0]) * fps
        frames = np.empty((round(at[-1]) + 1, *values.shape[1:]), np.float32)
        for start in range(0, len(frames), _FRAMES_AT_ONCE):
            block = frames[start : start + _FRAMES_AT_ONCE]
            block[:] = _interpolated(at, values, start + np.arange(len(block)))
        points, scores = frames[..., :2].swapaxes(0, 1), np.nan_to_num(frames[..., 2]).swapaxes(0, 1)
        points[scores < min_score] = np.nan
        convention = Convention(min_score=min_score, estimator=settings.estimator)
        return Clip(points, settings.layout, fps=self.fps, source=source, scores=scores, convention=convention)


def _interpolated(at: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Linear between neighbours. Where one of the two lacks a joint, the nearer one decides."""
    place = np.interp(wanted, at, np.arange(len(at)))
    before = place.astype(np.intp)
    share = (place - before).astype(np.float32)[:, None, None, None]
    first, second = values[before], values[np.minimum(before + 1, len(at) - 1)]
    between = first + share * (second - first)
    return np.where(np.isnan(between), np.where(share <= 0.5, first, second), between)
