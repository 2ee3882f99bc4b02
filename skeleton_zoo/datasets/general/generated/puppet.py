"""A body with a real person's bones, posed by angles. It has no place in the room, since travel is never a cue."""

import numpy as np

from skeleton_zoo.datasets.batching.augmentation import rotations
from skeleton_zoo.datasets.general.generated.arms import raised, unit
from skeleton_zoo.datasets.general.generated.timing import FPS, Random
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY

Pair = tuple[float, float]
Move = tuple[list[np.ndarray], np.ndarray]  # Key poses, and in each frame 0 for the first, 1 for the second, and so on.
TRUNK, UPPER, FORE, THIGH, SHIN, TURN = range(6)  # The rows of a pose.
# How far the two sides of a body may differ in each row of a pose.
_UNEVEN = np.array([(0, 0), (5, 6), (7, 8), (3, 0.04), (4, 0.04), (0, 0)])


def pose(
    lean: float = 0,
    *,
    nod: float = 0,
    upper: Pair = (8, 10),
    fore: Pair = (14, 65),
    thigh: Pair = (0, 0.05),
    shin: Pair = (-2, 0.02),
    roll: float = 0,
    twist: float = 0,
) -> np.ndarray:
    """A pose as (sides, 6, 2), by default standing. Angles are degrees, and positive forward.

    The upper arms and forearms are as in `raised`, about the torso. Thighs and shins have an angle from straight down,
    and a spread to the side. The shoulders `twist` about the spine. The whole body then rolls to one side,
    which topples someone who stands and turns over someone who lies.
    """
    return np.array([[(lean, nod), upper, fore, thigh, shin, (roll, twist)]] * 2, float)


def sided(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The left limbs of one pose on the rest of another."""
    return np.array([left[0], right[1]])


def performed(action: str, move: Move, body: Clip, random: Random, *, limp: bool = False) -> Clip:
    """A move with the bones of someone in 3-D on `BODY`. The limbs of a `limp` body go their own ways as it lies."""
    keys, progress = move
    poses = np.tensordot(np.maximum(1 - np.abs(progress[:, None] - np.arange(len(keys))), 0), np.array(keys), 1)
    flat = 1 - np.abs(np.cos(np.radians(poses[:, 1, [TRUNK, TURN], 0])).prod(axis=1))
    points = _posed(poses, body, random, 1 + 2.5 * limp * flat) + body.points[0, 0].mean(axis=0)
    return Clip(points, BODY, fps=FPS, label=action, subject=body.subject, source=f"{body.source} (generated)")


def _leg(degrees: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return unit(raised(degrees, 90) + spread[:, None] * (1, 0, 0))


def _turned(vectors: np.ndarray, axis: int, degrees: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("f...i,fij->f...j", vectors, rotations(axis, degrees)))


def _posed(poses: np.ndarray, body: Clip, random: Random, uneven: np.ndarray) -> np.ndarray:
    """Poses as (frames, joints, 3), facing the sensor. `uneven` is how much the sides differ, in each frame."""
    first = dict(zip(BODY.joints, body.points[0, 0], strict=True))

    def length(start: str, end: str) -> float:
        return float(np.linalg.norm(first[start] - first[end]))

    def limb(side: str, parts: tuple[str, ...], upper: np.ndarray, lower: np.ndarray) -> dict[str, np.ndarray]:
        root, middle, end = (f"{side}_{part}" for part in parts)
        start = np.array([length(f"left_{parts[0]}", f"right_{parts[0]}") / 2, 0, 0]) + 0 * upper
        bend = start + upper * length(root, middle)
        return {root: start, middle: bend, end: bend + lower * length(middle, end)}

    (lean, nod), (roll, twist) = poses[:, 1, TRUNK].T, poses[:, 1, TURN].T
    up = np.tile([0.0, 1, 0], (len(poses), 1))
    neck = _turned(up, 0, lean) * length("left_hip", "left_shoulder")
    crown = np.linalg.norm(first["head"] - (first["left_shoulder"] + first["right_shoulder"]) / 2)
    joints = {"head": neck + _turned(up, 0, lean + nod + random.uniform(0, 20)) * crown}
    for number, (side, outward) in enumerate((("left", (-1, 1, 1)), ("right", (1, 1, 1)))):
        own = poses[:, number] + uneven[:, None, None] * random.normal(0, _UNEVEN)
        arm = limb(side, ("shoulder", "elbow", "wrist"), *(raised(*own[:, row].T) for row in (UPPER, FORE)))
        leg = limb(side, ("hip", "knee", "ankle"), *(_leg(*own[:, row].T) for row in (THIGH, SHIN)))
        joints |= {name: neck + _turned(_turned(at * outward, 1, twist), 0, lean) for name, at in arm.items()}
        joints |= {name: at * outward for name, at in leg.items()}
    points = np.stack([joints[joint] for joint in BODY.joints], axis=1)
    return _turned(points, 2, roll) * (1, 1, -1)  # So far z was forward, and a sensor's is away.
