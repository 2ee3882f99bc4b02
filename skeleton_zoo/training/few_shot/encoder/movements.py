"""An endless supply of different movements, made by cutting and recombining a few hours of recordings."""

from collections.abc import Sequence

import numpy as np

from skeleton_zoo.datasets.batching.augmentation import Random, mirrored
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.frames import fill_gaps, trim
from skeleton_zoo.skeletons.mapping import point_map

FRAMES = 40
_SECONDS = (0.8, 5.0)
_SHOULDERS, _ELBOWS, _WRISTS, _HIPS = (
    [BODY.index(f"{side}_{part}") for side in ("left", "right")] for part in ("shoulder", "elbow", "wrist", "hip")
)
_KEY_POSES = 5
_OTHER_ARM = np.array([-1, 1, 1], np.float32)


class Movements:
    """Draws (count, FRAMES, joints, 3) on `BODY`, facing the camera, with a radius of about 1. 2-D ones have no depth.

    Each source is its clips and its share of the draws. Motion capture holds few of the gestures that people teach, so
    most bodies get the arms of another recording, or invented ones.
    """

    def __init__(self, sources: Sequence[tuple[Sequence[Clip], float]]) -> None:
        takes, rates, chances = [], [], []
        for clips, share in sources:
            usable = [(points, clip.fps) for clip in clips if (points := _on_body(clip)) is not None]
            lengths = np.array([len(points) for points, _ in usable])
            takes += [points for points, _ in usable]
            rates += [fps for _, fps in usable]
            chances.append(share * lengths / lengths.sum())
        self._points, self._rates = np.concatenate(takes), np.array(rates)
        self._lengths = np.array([len(take) for take in takes])
        self._starts = np.cumsum(self._lengths) - self._lengths
        self._chances = np.concatenate(chances) / sum(share for _, share in sources)

    def draw(self, count: int, random: Random) -> np.ndarray:
        points = self._stretches(count, random)
        solid = points[..., 2].any(axis=(1, 2))
        points[solid] = _recombined(_facing(points[solid]), random)
        return points

    def _stretches(self, count: int, random: Random) -> np.ndarray:
        take = random.choice(len(self._chances), count, p=self._chances)
        last = self._lengths[take] - 1.001
        span = np.minimum(
            np.exp(random.uniform(np.log(_SECONDS[0]), np.log(_SECONDS[1]), count)) * self._rates[take], last
        )
        start = self._starts[take] + random.random(count) * (last - span)
        exact = start[:, None] + span[:, None] * np.linspace(0, 1, FRAMES)
        before, share = exact.astype(np.intp), (exact % 1).astype(np.float32)[..., None, None]
        points = (1 - share) * self._points[before] + share * self._points[before + 1]
        points -= points.mean(axis=(1, 2), keepdims=True)
        backwards, flipped = random.random((2, count)) < [[0.25], [0.5]]
        points[backwards] = points[backwards, ::-1]
        points[flipped] = mirrored(points[flipped], BODY)
        return points


def _on_body(clip: Clip) -> np.ndarray | None:
    """A clip's (frames, joints, 3) in body radii, or None if it is too short or a joint is never seen."""
    if clip.frames < 8 or not clip.seen[0].any(axis=0).all():
        return None
    points = fill_gaps(trim(clip.points[:1])[0])
    points = (points.reshape(len(points), -1) @ point_map(clip.layout, BODY)).reshape(len(points), -1, 3)
    return points / np.sqrt(points.var(axis=1).sum(axis=1).mean())


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None] + 1e-6)


def turned(points: np.ndarray, axis: int, radians: np.ndarray) -> np.ndarray:
    """Each clip of (clips, frames, joints, 3) turned about one axis."""
    a, b = (axis + 1) % 3, (axis + 2) % 3
    cos, sin = (part(radians).astype(np.float32)[:, None, None] for part in (np.cos, np.sin))
    result = points.copy()
    result[..., a], result[..., b] = (
        cos * points[..., a] - sin * points[..., b],
        sin * points[..., a] + cos * points[..., b],
    )
    return result


def _facing(points: np.ndarray) -> np.ndarray:
    across = np.diff(points[:, :, _SHOULDERS], axis=2).sum(axis=(1, 2))
    return turned(points, 1, np.arctan2(across[:, 2], across[:, 0]))


def _recombined(points: np.ndarray, random: Random) -> np.ndarray:
    count = len(points)
    kind = random.choice(3, count, p=[0.3, 0.2, 0.5])  # Its own arms, another recording's, or invented ones.
    torso = _torso_axes(points)
    # (clips, frames, side, bone, 3), as the torso sees them.
    bones = np.diff(points[:, :, np.transpose([_SHOULDERS, _ELBOWS, _WRISTS])], axis=3)
    lengths = np.linalg.norm(bones[:, :1], axis=-1, keepdims=True)
    arms = _unit((bones.reshape(count, FRAMES, 4, 3) @ torso.swapaxes(2, 3)).reshape(bones.shape))

    still = (kind > 0) & (random.random(count) < 0.55)
    for values in (points, torso, arms):
        values[still] = values[still, :1] + 0.1 * (values[still] - values[still, :1])
    arms[kind == 1] = arms[random.choice(np.flatnonzero(~still), (kind == 1).sum())]
    arms[kind == 2] = _gestures(arms[kind == 2], random)
    bones = (arms.reshape(count, FRAMES, 4, 3) @ torso).reshape(arms.shape) * lengths
    points[:, :, _ELBOWS] = points[:, :, _SHOULDERS] + bones[:, :, :, 0]
    points[:, :, _WRISTS] = points[:, :, _ELBOWS] + bones[:, :, :, 1]
    # Floor exercises: on the back, on the front, or leaning.
    return turned(points, 0, (random.random(count) < 0.12) * random.uniform(-1.8, 1.8, count))


def _torso_axes(points: np.ndarray) -> np.ndarray:
    """(clips, frames, 3, 3): the directions to the person's right, up the spine and behind."""
    up = _unit((points[:, :, _SHOULDERS] - points[:, :, _HIPS]).sum(axis=2))
    behind = _unit(np.cross(np.diff(points[:, :, _SHOULDERS], axis=2)[:, :, 0], up))
    return np.stack([np.cross(up, behind), up, behind], axis=2)


def _gestures(arms: np.ndarray, random: Random) -> np.ndarray:
    """These arms with an invented movement for one of them, the same for both, or one each."""
    count = len(arms)
    right, other = _right_arm(count, random), _right_arm(count, random)
    hands = random.choice(4, count, p=[0.25, 0.25, 0.3, 0.2])[:, None, None, None]  # Left, right, alike, unlike.
    left = np.where(hands == 3, other, right) * _OTHER_ARM
    return np.stack([np.where(hands == 1, arms[:, :, 0], left), np.where(hands == 0, arms[:, :, 1], right)], axis=2)


def _right_arm(count: int, random: Random) -> np.ndarray:
    """Directions (count, FRAMES, 2, 3) of an upper arm and a forearm that pass through random poses, and may swing."""

    def normal(*shape: int) -> np.ndarray:
        return random.standard_normal((count, *shape), np.float32)

    usual = np.array([[0.35, -0.55, -0.45], [-0.15, 0.25, -0.6]], np.float32)
    spread = random.uniform(0, 1, (count, 1, 1, 1)).astype(np.float32)
    poses = _unit(usual + 0.5 * normal(1, 2, 3) + 0.6 * spread**2 * normal(_KEY_POSES, 2, 3))
    straight = random.random((count, 1, 1)) < 0.25
    poses[:, :, 1] = _unit(poses[:, :, 1] + 4 * straight * poses[:, :, 0])
    rests = random.random((count, 2)) < random.choice([0.05, 0.85], (count, 1), p=[0.4, 0.6])
    hanging = _unit(np.array([[0.15, -1, 0], [0.05, -1, -0.25]], np.float32) + 0.08 * normal(2, 3))
    poses[rests[:, 0], 0], poses[rests[:, 1], -1] = hanging[rests[:, 0]], hanging[rests[:, 1]]

    time = np.linspace(0, 1, FRAMES, dtype=np.float32)
    nearness = np.exp(-np.square((time[:, None] * (_KEY_POSES - 1) - np.arange(_KEY_POSES)) / 0.6))
    path = (nearness / nearness.sum(axis=1, keepdims=True)) @ poses.reshape(count, _KEY_POSES, 6)
    angle = 2 * np.pi * (random.uniform(1, 4.5, (count, 1)) * time + random.random((count, 1)))
    size = (random.random((count, 1)) < 0.45) * np.exp(random.uniform(-2.5, -0.5, (count, 1)))
    waves = np.stack([np.sin(angle), 0.4 * np.cos(angle)], axis=2) * (size * np.sin(np.pi * time) ** 2)[..., None]
    swing = waves @ (normal(2, 2, 3) * np.array([[0.5], [1]], np.float32)).reshape(count, 2, 6)
    return _unit((path + swing).reshape(count, FRAMES, 2, 3)).astype(np.float32)
