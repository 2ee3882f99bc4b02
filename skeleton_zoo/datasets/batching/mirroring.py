"""Deciding whether a mirror image is the same action, another class, or neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from skeleton_zoo.datasets.batching.augmentation import joints_in, mirrored
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.skeletons import InputSpec, prepare
from skeleton_zoo.skeletons.layout import other_side

NEVER = -1
_FRAMES, _SLACK = 12, 3  # Frames compared, and how many earlier or later a match may be.
_CLIPS_PER_CLASS, _MOST_CLIPS, _MOST_JOINTS = 12, 720, 21


@dataclass(frozen=True)
class Mirroring:
    """`labels[i]` is the class of a mirrored clip of class i, or `NEVER`. `reason` says so in words."""

    labels: tuple[int, ...]
    reason: str

    @property
    def keeps_labels(self) -> bool:
        return self.labels == tuple(range(len(self.labels)))


def choose_mirroring(
    dataset: Dataset, spec: InputSpec, classes: Sequence[str], mirror: bool | str = "auto"
) -> Mirroring:
    """With "auto", mirror unless classes differ by side, going by their names and by the clips themselves."""
    if mirror not in (True, False, "auto"):
        raise ValueError(f"mirror must be 'auto', True or False, not {mirror!r}.")
    same, never = tuple(range(len(classes))), (NEVER,) * len(classes)
    if mirror != "auto":
        return (
            Mirroring(same, "Mirrored clips keep their class, as asked.")
            if mirror
            else Mirroring(never, "No mirroring, as asked.")
        )
    layout = spec.layout
    if layout.mirrored_order == list(range(len(layout.joints))) and "thumb_tip" not in layout.joints:
        return Mirroring(never, "No mirroring: the layout names no left and right joints.")
    words = [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower() for name in classes]
    sided = [index for index, name in enumerate(words) if other_side(name) != name]
    if sided:
        twins = {index: words.index(other_side(words[index])) for index in sided if other_side(words[index]) in words}
        if not twins:
            return Mirroring(never, f"No mirroring: {classes[sided[0]]!r} names a side.")
        a, b = next(iter(twins.items()))
        reason = f"Sides matter: only pairs are mirrored, such as {classes[a]!r} to train as {classes[b]!r}."
        return Mirroring(tuple(twins.get(index, NEVER) for index in same), reason)
    if pair := _confused_pair(dataset, spec, classes):
        return Mirroring(never, f"No mirroring: a mirrored {classes[pair[0]]!r} looks like {classes[pair[1]]!r}.")
    return Mirroring(same, "Mirrored clips keep their class, so either hand is recognised.")


def _confused_pair(dataset: Dataset, spec: InputSpec, classes: Sequence[str]) -> tuple[int, int] | None:
    """Two classes that differ clearly as they are, and hardly at all once one is mirrored."""
    labels = dataset.labels(classes)
    each = max(3, min(_CLIPS_PER_CLASS, _MOST_CLIPS // len(classes)))
    members = [np.flatnonzero(labels == label) for label in range(len(classes))]
    chosen = np.concatenate([found[:: max(1, len(found) // each)][:each] for found in members])
    points = prepare(replace(spec, frames=_FRAMES, people=1), dataset.subset(chosen))[:, 0]
    in_class = np.eye(len(classes))[labels[chosen]]
    counts = in_class.sum(axis=0)
    views = zip(_views(points), _views(mirrored(points, spec.layout)), strict=True)
    # Shape tells which limb acts. Posture and travel, which it cannot see, vary more by person, so need more proof.
    for (plain, flipped), (least_gap, most_left) in zip(views, ((0.12, 0.35), (0.5, 0.08), (0.5, 0.08)), strict=True):
        apart = (
            in_class.T @ _distances(plain, plain) @ in_class / np.maximum(np.outer(counts, counts) - np.diag(counts), 1)
        )
        apart_mirrored = in_class.T @ _distances(flipped, plain) @ in_class / np.maximum(np.outer(counts, counts), 1)
        within = np.where(counts > 1, apart.diagonal(), apart[apart > 0].min(initial=np.inf) / 2)
        within = (within[:, None] + within) / 2
        gap = apart - within
        confused = (
            (gap > least_gap * within) & (apart_mirrored - within < most_left * gap) & (np.outer(counts, counts) > 0)
        )
        if confused.any():
            a, b = np.unravel_index(np.argmax(confused * gap), gap.shape)
            return int(a), int(b)
    return None


def _views(points: np.ndarray) -> list[np.ndarray]:
    """Three descriptions (clips, frames, values): change of shape, posture, and velocity."""
    seen = joints_in(points)[:, None, :, None]
    count = np.maximum(seen.sum(axis=2, keepdims=True), 1)
    posture = (points - points.sum(axis=2, keepdims=True) / count) * seen
    size = np.sqrt((np.square(posture) / count).sum(axis=(2, 3), keepdims=True).mean(axis=1, keepdims=True))
    size = np.where(size > 0, size, 1)
    a, b = np.triu_indices(points.shape[2], 1)
    a, b = (side[:: max(1, points.shape[2] ** 2 // _MOST_JOINTS**2)] for side in (a, b))
    lengths = np.linalg.norm((points[:, :, a] - points[:, :, b]) * seen[:, :, a] * seen[:, :, b] / size, axis=-1)
    views = lengths - lengths.mean(axis=1, keepdims=True), posture / size, np.gradient(points, axis=1) / size
    return [view.reshape(len(points), _FRAMES, -1).astype(np.float32) for view in views]


def _distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between every two clips: each frame's distance to the other's nearest frame at about the same time, summed."""
    nearest_to_first = np.full((_FRAMES, len(first), len(second)), np.inf, np.float32)
    nearest_to_second = nearest_to_first.copy()
    first_norms, second_norms = np.square(first).sum(axis=2), np.square(second).sum(axis=2)
    for t in range(_FRAMES):
        for u in range(max(0, t - _SLACK), min(_FRAMES, t + _SLACK + 1)):
            squares = first_norms[:, t, None] + second_norms[:, u] - 2 * first[:, t] @ second[:, u].T
            np.minimum(nearest_to_first[t], squares, out=nearest_to_first[t])
            np.minimum(nearest_to_second[u], squares, out=nearest_to_second[u])
    return (np.sqrt(nearest_to_first.clip(0)) + np.sqrt(nearest_to_second.clip(0))).sum(axis=0)
