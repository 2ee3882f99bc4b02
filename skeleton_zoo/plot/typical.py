"""Which clips of a class are typical of it."""

from collections.abc import Iterable

import numpy as np

from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.plot import bodies
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.frames import segment_middles
from skeleton_zoo.skeletons.people import most_active

_MOMENTS = 8


def by_typicality(dataset: Dataset, members: np.ndarray, most: int) -> list[int]:
    """Up to `most` evenly spread `members`, from the nearest to their median movement to the furthest."""
    if not len(members):
        return []
    members = members[np.linspace(0, len(members) - 1, min(most, len(members))).round().astype(int)]
    return members[np.argsort(_oddness(dataset[index] for index in members.tolist()), kind="stable")].tolist()


def _oddness(clips: Iterable[Clip]) -> np.ndarray:
    """Each clip's mean distance from the median poses. A joint that it lacks costs more the more others have it."""
    points = np.ma.masked_invalid([_moments(clip) for clip in clips])  # (clips, moments, joints, 2)
    seen = ~np.ma.getmaskarray(points)[..., 0]
    shares = seen.mean(axis=(0, 1))
    steady = shares >= 0.9 * shares.max()  # A hand that comes and goes would shift the middle.
    points = points - points[:, :, steady].mean(axis=(1, 2), keepdims=True)
    points = points / np.ma.sqrt((points[:, :, steady] ** 2).mean(axis=(1, 2, 3), keepdims=True))
    distances = np.ma.sqrt(((points - np.ma.median(points, axis=0)) ** 2).sum(axis=-1))
    return np.ma.filled(distances.clip(0, 1), np.minimum(4 * seen.mean(axis=0), 1)).mean(axis=(1, 2))


def _moments(clip: Clip) -> np.ndarray:
    """The most active person as the camera saw them, at a few moments."""
    points = clip.points[:, (segment_middles(_MOMENTS) * clip.frames).astype(int)]
    person = next(iter(most_active(points, 1)), points[0])
    return bodies.upright(person, clip.layout)[..., bodies.own_axes(clip.layout)][..., [0, -1]]
