"""Clips made from real ones, for what the benchmarks never recorded: being idle, and acting while seated."""

import numpy as np

from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY

_UP = np.array([0, 1, 0], np.float32)


def _joint(clip: Clip, name: str) -> np.ndarray:
    return clip.points[0, :, BODY.index(name)]


def _length(clip: Clip, start: str, end: str) -> float:
    return float(np.nanmedian(np.linalg.norm(_joint(clip, end) - _joint(clip, start), axis=-1)))


def _torso(clip: Clip) -> float:
    return _length(clip, "left_hip", "left_shoulder")


def held_pose(clip: Clip, moment: float, random: np.random.RandomState, frames: int = 48) -> Clip:
    """The pose at a moment (0 to 1) of a clip on `BODY`, held with a slow sway and a sensor's jitter."""
    poses = clip.points[0, clip.seen[0].any(axis=1)]
    pose, torso = poses[round(moment * (len(poses) - 1))], _torso(clip)
    drift = np.sin(np.linspace(0, random.uniform(1, 8), frames) + random.uniform(0, 6))[:, None, None]
    sway = drift * (random.normal(0, 0.04, 3) + random.normal(0, 0.02, pose.shape))
    jitter = random.normal(0, random.uniform(0, 0.025), (frames, *pose.shape))
    points = pose + torso * (random.rand() * sway + jitter)
    return clip.replace(points=points, fps=None, source=f"{clip.source} (a pose held)")


def seated(clip: Clip, random: np.random.RandomState) -> Clip:
    """A clip on `BODY` with the thighs pointing forward and the shins down."""
    across = np.nanmean(_joint(clip, "right_shoulder") - _joint(clip, "left_shoulder"), axis=0)
    forward = np.cross(_UP, across) / np.linalg.norm(across)
    points = clip.points.copy()
    for side in ("left", "right"):
        hip, knee, ankle = (f"{side}_{part}" for part in ("hip", "knee", "ankle"))
        thigh, shin = forward - random.uniform(0, 0.5) * _UP, random.uniform(-0.3, 0.4) * forward - _UP
        for start, end, direction in ((hip, knee, thigh), (knee, ankle, shin)):
            direction = direction + random.normal(0, 0.1, 3)
            bone = _length(clip, start, end) * direction / np.linalg.norm(direction)
            points[0, :, BODY.index(end)] = points[0, :, BODY.index(start)] + bone
    return clip.replace(points=points, source=f"{clip.source} (seated)")


def is_still(clip: Clip) -> bool:
    """Whether someone on `BODY` stays in place, with no joint straying far."""
    return bool(np.linalg.norm(np.nanstd(clip.points[0], axis=0), axis=-1).max() < 0.2 * _torso(clip))
