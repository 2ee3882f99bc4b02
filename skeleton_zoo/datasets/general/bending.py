"""Generated bows and squats, by real people who were recorded standing in 3-D."""

import numpy as np

from skeleton_zoo.datasets.general import arms
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY

# `BODY` has the head, and then each pair of joints from the top down.
_SHOULDERS, _ARMS, _HIPS, _KNEES, _ANKLES = slice(1, 3), slice(3, 7), slice(7, 9), slice(9, 11), slice(11, 13)
_UP = np.array([0, 1, 0])


def bow(body: Clip, random: arms.Random) -> Clip:
    """Bending at the hips and rising again, with the arms at the sides or hanging."""
    points, effort = arms.frames_of(body), _down_and_up(random)
    _lean(points, random.uniform(30, 95) * effort, hanging=random.choice([0, 1, random.rand()]))
    points[:, : _HIPS.stop] -= _forward(points) * arms.metre(points) * random.uniform(0.03, 0.18) * effort
    return _clip(points, "bow", body)


def squat(body: Clip, random: arms.Random) -> Clip:
    """One squat or two, of any depth and stance."""
    points = arms.frames_of(body)
    effort = _down_and_up(random) if random.rand() < 0.5 else arms.beat(random, 1, 2.2)[:, None, None]
    forward, splay = _forward(points), random.uniform(0, 0.7)
    heading = arms.unit(forward + splay * np.array([[-1], [1]]) * np.cross(forward, _UP))
    thigh = shin = np.linalg.norm(points[0, _HIPS] - points[0, _ANKLES], axis=1).mean() / 2
    bent, tilted = np.radians(random.uniform(55, 105)) * effort, np.radians(random.uniform(10, 38)) * effort
    points[:, _ANKLES] += (heading - forward) * thigh * random.uniform(0, 0.6)
    points[:, _KNEES] = points[:, _ANKLES] + shin * (np.cos(tilted) * _UP + np.sin(tilted) * heading)
    hips = points[:, _KNEES] + thigh * (np.cos(bent) * _UP - np.sin(bent) * heading)
    points[:, : _HIPS.stop] += (hips - points[:, _HIPS]).mean(axis=1, keepdims=True)
    points[:, _KNEES] += (heading - forward) * thigh * 0.4 * effort
    _lean(points, random.uniform(10, 50) * effort, hanging=1)
    clip = _clip(points, "squat", body)
    if random.rand() < 0.15:
        return clip
    return arms.with_resting_arms(clip, random, effort.ravel() if random.rand() < 0.4 else None)


def _down_and_up(random: arms.Random) -> np.ndarray:
    start, end, ramp = random.uniform((0, 0.85, 0.25), (0.15, 1, 0.4))
    return arms.there_and_back(start, end, ramp)[:, None, None]


def _forward(points: np.ndarray) -> np.ndarray:
    return arms.unit(np.cross(_UP, np.diff(points[0, _SHOULDERS], axis=0)[0]))


def _lean(points: np.ndarray, degrees: np.ndarray, hanging: float) -> None:
    """Turn the upper body forward about the hips, in place. `hanging` is how far the arms keep their direction."""
    from scipy.spatial.transform import Rotation

    turns = Rotation.from_rotvec(degrees[:, 0] * np.cross(_UP, _forward(points)), degrees=True).as_matrix()
    upper, middle = points[:, : _HIPS.start], points[:, _HIPS].mean(axis=1, keepdims=True)
    moves = (upper - middle) @ turns.swapaxes(1, 2) + middle - upper
    moves[:, _ARMS] += hanging * (np.tile(moves[:, _SHOULDERS], (1, 2, 1)) - moves[:, _ARMS])
    upper += moves


def _clip(points: np.ndarray, label: str, body: Clip) -> Clip:
    return Clip(points, BODY, fps=arms.FPS, label=label, subject=body.subject, source=f"{body.source} (generated)")
