"""One movement as another person and another camera might show it."""

from dataclasses import replace

import numpy as np

from skeleton_zoo.datasets.batching.augmentation import USUAL, Random, frame_positions, move
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.frames import neighbours
from skeleton_zoo.training.few_shot.encoder.movements import turned

_PERSON = replace(
    USUAL, crop=0.2, pad=0.2, warp=0.4, limbs=0.12, posture=0.1, vigour=0.25, noise=0.012, stretch=0.1, tilt=10
)
_LEGS = np.array(["knee" in joint or "ankle" in joint for joint in BODY.joints])


def two_views(movements: np.ndarray, frames: int, random: Random) -> np.ndarray:
    """(2 x count, 1, frames, joints, 3): a view of each movement, and then a second view of each."""
    count = len(movements)
    heading = np.where(random.random(count) < 0.5, random.normal(0, 0.4, count), random.uniform(-np.pi, np.pi, count))
    no_legs, followed, flat = random.random((3, count)) < [[0.1], [0.2], [0.45]]
    movements, heading, no_legs, followed, flat = (
        np.concatenate([x, x]) for x in (movements, heading, no_legs, followed, flat)
    )
    count *= 2

    before, after, share = neighbours(frame_positions(count, frames, _PERSON, random).clip(0, 1), movements.shape[1])
    rows, share = np.arange(count)[:, None], share[..., None]
    points = (1 - share) * movements[rows, before] + share * movements[rows, after]
    points[followed] -= points[followed].mean(axis=2, keepdims=True)
    drift = random.normal(0, 0.05, (count, 1, 1, 3)) * np.linspace(-1, 1, frames)[:, None, None]
    solid = points[..., 2].any(axis=(1, 2))
    points = turned(points + drift.astype(np.float32), 1, solid * (heading + random.normal(0, 0.3, count)))
    points[~solid, ..., 2] = 0
    points = move(points[:, None], BODY, _PERSON, random)
    points[flat, ..., 2] = 0
    lost = (no_legs[:, None] & _LEGS) | (random.random((count, len(_LEGS))) < 0.15 * (random.random((count, 1)) < 0.15))
    return points * ~lost[:, None, None, :, None]
