"""Posing the arms of a recorded body.

Directions are (outward, up, forward) for one arm, and places are metres from its shoulder.
"""

import numpy as np

from skeleton_zoo.datasets.general.generated.timing import Random
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.frames import fill_gaps

Arm = np.ndarray  # (frames or 1, 2, 3): the directions of the upper arm and the forearm.
Arms = tuple[Arm | None, Arm | None]  # None leaves an arm as it was recorded.

_UPPER, _FORE, MIDLINE = 0.29, 0.27, -0.17
# Where wrists rest: hanging, on the hips, joined in front, behind the back, in the lap; then at the chest.
LOW_RESTS = ((0.04, -0.54, 0.04), (0.02, -0.38, 0.03), (-0.13, -0.42, 0.16), (-0.1, -0.44, -0.14), (0, -0.4, 0.26))
RESTS = (*LOW_RESTS, (-0.13, -0.15, 0.22))
_HELD_OUT = (0, -0.05, 0.54)


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def stacked(*parts: np.ndarray | float) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*parts), axis=-1).reshape(-1, 3)


def arm_along(upper: np.ndarray, fore: np.ndarray) -> Arm:
    return unit(np.stack(np.broadcast_arrays(upper, fore), axis=1))


def raised(degrees: np.ndarray | float, forward: np.ndarray | float) -> np.ndarray:
    """The direction that many degrees from hanging, in the plane that is `forward` degrees from sideways."""
    angle, plane = np.radians(degrees), np.radians(forward)
    return stacked(np.sin(angle) * np.cos(plane), -np.cos(angle), np.sin(angle) * np.sin(plane))


def reaching(wrist: np.ndarray, flare: float) -> Arm:
    """The arm whose wrist is at a place, with the elbow down, and out by `flare`."""
    along, far = unit(wrist), np.clip(np.linalg.norm(wrist, axis=1, keepdims=True), 0.1, _UPPER + _FORE - 0.005)
    pole = np.array([flare, -1, 0.05])
    aside = unit(pole - along * (along @ pole)[:, None])
    part = (far**2 + _UPPER**2 - _FORE**2) / (2 * far)
    elbow = part * along + np.sqrt(np.maximum(_UPPER**2 - part**2, 0)) * aside
    return arm_along(elbow, far * along - elbow)


def aimed(upper: np.ndarray, target: np.ndarray) -> Arm:
    """The arm whose forearm points at a place. A wrist stops short of what its hand holds."""
    return arm_along(upper, target - _UPPER * upper)


def with_resting_arms(clip: Clip, random: Random) -> Clip:
    """A 3-D clip on `BODY` with the arms held in some other way, so that its legs must tell the action."""
    # With the hands at the chest, sitting down or standing up would be half a squat.
    places = list(LOW_RESTS if clip.label in ("sit down", "stand up") else RESTS)
    places += [_HELD_OUT] * 3 * (clip.label == "squat")
    arm = reaching(places[random.randint(len(places))] + random.normal(0, 0.03, (1, 3)), random.uniform(0.2, 2))
    points = with_arms(fill_gaps(clip.points[0]), (arm, arm), np.ones(clip.frames), random)
    return Clip(points, BODY, fps=clip.fps, label=clip.label, subject=clip.subject, source=f"{clip.source} (arms held)")


def with_arms(points: np.ndarray, arms: Arms, effort: np.ndarray, random: Random) -> np.ndarray:
    points = points.copy()
    shoulders, hips = (
        points[:, [BODY.index(f"{s}_{part}") for s in ("left", "right")]] for part in ("shoulder", "hip")
    )
    spine = (shoulders - hips).mean(axis=1)
    up = unit(unit(spine) + np.array([0, 0.5, 0]))
    forward = unit(np.cross(up, shoulders[:, 1] - shoulders[:, 0]))
    lengths = np.array([_UPPER, _FORE * random.uniform(0.9, 1.25)]) * metre(points)
    give = random.uniform(0, (0.022, 0.06)) * metre(points)
    for side, outward, arm in zip(("right", "left"), (1, -1), arms, strict=True):
        if arm is not None:
            joints = [BODY.index(f"{side}_{part}") for part in ("shoulder", "elbow", "wrist")]
            axes = np.stack([outward * np.cross(forward, up), up, forward], axis=1)
            recorded, share = unit(np.diff(points[:, joints], axis=1)), effort[:, None, None]
            # A rising forearm swings forward, and does not pass through the elbow.
            swing = np.sin(np.pi * share) * forward[:, None] * np.array([[0.1], [0.6]])
            bones = unit((1 - share) * recorded + share * ((arm + random.normal(0, 0.04, (2, 3))) @ axes) + swing)
            # The shoulder follows the arm up and forward.
            lift = np.clip(np.einsum("fi,fji->fj", bones[:, 0] - recorded[:, 0], axes[:, 1:]), 0, None) ** (2, 1)
            points[:, joints[0]] += (
                np.einsum("fj,fji->fi", lift * give, axes[:, 1:]) - lift[:, :1] * give[0] / 2 * axes[:, 0]
            )
            points[:, joints[1:]] = points[:, joints[:1]] + np.cumsum(bones * lengths[:, None], axis=1)
    return points


def metre(points: np.ndarray) -> float:
    """A metre in the clip's units, from the upper arms and the width of the shoulders."""
    pairs = (("left_shoulder", "right_shoulder"), ("left_shoulder", "left_elbow"), ("right_shoulder", "right_elbow"))
    spans = (points[:, BODY.index(a)] - points[:, BODY.index(b)] for a, b in pairs)
    return float(sum(np.median(np.linalg.norm(span, axis=1)) for span in spans)) / (2 * (_UPPER - MIDLINE))
