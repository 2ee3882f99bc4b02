"""Generated clips of a jointed figure, for the demo and the tutorials. No shipped model has seen them."""

from collections.abc import Callable, Iterable

import numpy as np

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.datasets.protocols import leave_one_subject_out
from skeleton_zoo.skeletons import LAYOUTS, Clip, Layout, as_layout
from skeleton_zoo.skeletons.mapping import coverage, point_map

FPS = 30
_FIGURE = LAYOUTS["kinect20"]
Directions = dict[str, tuple[np.ndarray | float, ...]]

# Each joint's bone at rest, in metres: outward from the body's middle, up, and forward.
_REST = {
    "spine": (0, 0.12, 0),
    "neck": (0, 0.36, 0),
    "head": (0, 0.2, 0.02),
    "shoulder": (0.17, -0.08, 0),
    "elbow": (0.05, -0.26, 0),
    "wrist": (0.01, -0.24, 0.05),
    "hand": (0, -0.08, 0.02),
    "hip": (0.09, -0.06, 0),
    "knee": (0.02, -0.44, 0.02),
    "ankle": (0, -0.39, -0.03),
    "foot": (0.01, -0.05, 0.1),
}


def _wave(time: np.ndarray) -> Directions:
    return {"right_elbow": (1, 0.1, 0.3), "right_wrist": (0.6 * np.sin(6 * np.pi * time), 1, 0.2)}


def _clap(time: np.ndarray) -> Directions:
    return {"elbow": (0.15, -0.9, 0.5), "wrist": (-0.4 + 0.55 * np.cos(8 * np.pi * time), 0.4, 0.8)}


def _squat(time: np.ndarray) -> Directions:
    legs: Directions = {"knee": (0.25, -0.2, 1), "ankle": (0, -1, -0.5)}
    return legs | {"spine": (0, 1, 0.5), "neck": (0, 1, 0.5), "elbow": (0.1, 0, 1), "wrist": (0, 0.1, 1)}


def _bow(time: np.ndarray) -> Directions:
    return dict.fromkeys(("spine", "neck", "head"), (0, 0.6, 1))


def _kick(time: np.ndarray) -> Directions:
    return {"right_knee": (0.1, -0.3, 1), "right_ankle": (0.1, -0.4, 1), "elbow": (0.5, -1, 0)}


# What each action points its bones at, and for what share of the clip it holds them there.
_ACTIONS: dict[str, tuple[Callable[[np.ndarray], Directions], float]] = {
    "wave": (_wave, 0.6),
    "clap": (_clap, 0.6),
    "squat": (_squat, 0.1),
    "bow": (_bow, 0.1),
    "kick": (_kick, 0.0),
    "none": (lambda time: {}, 0.0),
}
ACTIONS = tuple(_ACTIONS)


def clip(action: str, *, layout: Layout | str = "kinect20", seed: int = 0, subject: int | None = None) -> Clip:
    """About two seconds of one of `ACTIONS`, by a figure whose build, pace and place depend on `seed`."""
    if action not in _ACTIONS:
        raise unknown_name("synthetic action", action, _ACTIONS)
    layout = as_layout(layout)
    if coverage(_FIGURE, layout) < 1:
        raise ValueError(f"Synthetic clips are of a body, and cannot supply every joint of {layout.name}.")
    random = np.random.default_rng([seed, ACTIONS.index(action)])
    points = _perform(action, np.linspace(0, 1, random.integers(50, 75)), random)
    turn = random.uniform(-0.4, 0.4)
    points = points @ [[np.cos(turn), 0, np.sin(turn)], [0, 1, 0], [-np.sin(turn), 0, np.cos(turn)]]
    points += random.uniform((-0.6, -1, 2.2), (0.6, -0.8, 3.2)) + random.normal(0, 0.003, points.shape)
    mapped = (points.reshape(len(points), -1) @ point_map(_FIGURE, layout)).reshape(len(points), -1, layout.dims)
    if layout.dims == 2:
        mapped = 220 * mapped + (320, 240)  # Pixels, as 2-D estimators give.
    return Clip(mapped, layout, fps=FPS, label=action, subject=subject, source=f"synthetic {action} {seed}")


def clips(
    actions: Iterable[str] = ("wave", "clap", "squat"),
    per_class: int = 5,
    *,
    layout: Layout | str = "kinect20",
    seed: int = 0,
) -> Dataset:
    """`per_class` clips of each action, one by each of that many figures."""
    made = [
        clip(action, layout=layout, seed=seed * 10_000 + subject, subject=subject)
        for action in actions
        for subject in range(1, per_class + 1)
    ]
    return Dataset(made, name="synthetic", protocols={"loso": leave_one_subject_out})


def _perform(action: str, time: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """(frames, joints, 3) of a figure that faces the sensor with its lower foot at the origin."""
    aim, hold = _ACTIONS[action]
    targets = aim(time ** random.uniform(0.85, 1.15))
    rise = np.clip((0.45 - np.abs(time - 0.5)) / (0.45 - hold / 2), 0, 1)
    effort = (rise * rise * (3 - 2 * rise) * random.uniform(0.85, 1))[:, None]
    height = random.uniform(0.9, 1.1)
    points = np.zeros((len(time), len(_FIGURE.joints), 3))
    for parent, child in _FIGURE.bones:
        joint = _FIGURE.joints[child].replace("hand", "wrist")  # A hand follows its forearm.
        rest = np.array(_REST[_FIGURE.joints[child].rpartition("_")[2]])
        length = np.linalg.norm(rest)
        target = np.stack(np.broadcast_arrays(*targets.get(joint, targets.get(joint.rpartition("_")[2], rest))), -1)
        target = target / np.linalg.norm(target, axis=-1, keepdims=True)
        direction = (1 - effort) * rest / length + effort * target + random.normal(0, 0.03, 3)
        direction *= (-1 if joint.startswith("left") else 1, 1, -1) / np.linalg.norm(direction, axis=1, keepdims=True)
        points[:, child] = points[:, parent] + height * length * direction
    return points - points[:, [_FIGURE.index("left_ankle")]]
