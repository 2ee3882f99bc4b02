"""Operations along time: trimming, gap filling and sampling."""

from functools import lru_cache

import numpy as np

USUAL_FPS = 30.0  # For a clip that does not say.


def trim(points: np.ndarray) -> np.ndarray:
    """(people, frames, joints, coordinates) without the leading and trailing frames in which nobody is seen."""
    occupied = np.flatnonzero(~np.isnan(points[..., 0]).all(axis=(0, 2)))
    return points[:, occupied[0] : occupied[-1] + 1]


def fill_gaps(points: np.ndarray) -> np.ndarray:
    """Fill each joint of (frames, joints, coordinates) linearly between sightings.

    Before its first sighting and after its last, a joint travels with the joints that are seen throughout, so that it
    is not left behind in the room. A joint that is never seen stays NaN.
    """
    missing = np.isnan(points[..., 0])
    frame, joint = np.nonzero(missing & ~missing.all(axis=0))
    if not len(frame):
        return points
    count = len(points)
    times = np.arange(count)[:, None]
    before = np.maximum.accumulate(np.where(missing, -1, times))[frame, joint]
    after = np.minimum.accumulate(np.where(missing, count, times)[::-1])[::-1][frame, joint]
    outside = (before < 0) | (after == count)
    before, after = np.where(before < 0, after, before), np.where(after == count, before, after)
    share = ((frame - before) / np.maximum(after - before, 1))[:, None]
    filled = points.copy()
    filled[frame, joint] = points[before, joint] + share * (points[after, joint] - points[before, joint])
    if outside.any() and (steady := ~missing[~missing.all(axis=1)].any(axis=0)).any():
        body = filled[:, steady].mean(axis=1)
        filled[frame[outside], joint[outside]] += body[frame[outside]] - body[before[outside]]
    return filled


def segment_middles(count: int) -> np.ndarray:
    """The middles of `count` equal parts of a clip, as positions from 0 to 1."""
    return (np.arange(count) + 0.5) / count


def neighbours(positions: np.ndarray, frames: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For positions from 0 (first frame) to 1 (last): the frame before, the frame after, and the latter's share."""
    exact = positions * (frames - 1)
    before = exact.astype(np.intp)
    return before, np.minimum(before + 1, frames - 1), (exact - before).astype(np.float32)[..., None]


@lru_cache(maxsize=1024)
def _uniform_neighbours(count: int, frames: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return neighbours(segment_middles(count), frames)


def sample(poses: np.ndarray, count: int) -> np.ndarray:
    """Interpolate (frames, values) at the middles of `count` equal parts."""
    before, after, share = _uniform_neighbours(count, len(poses))
    start = poses.take(before, axis=0)
    return start + share * (poses.take(after, axis=0) - start)
