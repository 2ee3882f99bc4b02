"""The people in a long recording, each followed from start to end."""

import math

import numpy as np

from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.people import track

USUAL_FPS = 30.0


def checked_fps(fps: float | None) -> float:
    if fps is not None and not 0 < fps < math.inf:
        raise ValueError(f"fps must be above zero, not {fps}.")
    return fps or USUAL_FPS


def followed_people(clip: Clip) -> np.ndarray:
    """(people, frames, joints, coordinates), in the order in which segments and annotations number the people."""
    tracked = track(clip.points)
    seen = ~np.isnan(tracked[..., 0]).all(axis=(1, 2))
    return tracked if seen.all() else tracked[seen]
