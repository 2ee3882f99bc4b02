"""Deciding whether a mirror image is the same action, another class, or neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from skeleton_zoo.datasets.batching.augmentation import mirrored
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.skeletons import InputSpec, prepare
from skeleton_zoo.skeletons.centring import centred, joints_in
from skeleton_zoo.skeletons.layout import other_side

NEVER = -1
_FRAMES, _SLACK = 12, 3  # Frames compared, and how many earlier or later a match may be.
_CLIPS_PER_CLASS, _MOST_CLIPS, _MOST_JOINTS = 12, 360, 21
_LEAST_LEAD, _LEAST_EXCESS = 0.1, 0.04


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
        return _only_pairs(twins, classes, "Sides matter")
    if twins := _confused_pairs(dataset, spec, classes):
        return _only_pairs(twins, classes, "Held-out clips show that sides matter")
    return Mirroring(same, "Mirrored clips keep their class, so either hand is recognised.")


def _only_pairs(twins: dict[int, int], classes: Sequence[str], why: str) -> Mirroring:
    a, b = next(iter(twins.items()))
    reason = f"{why}: only pairs are mirrored, such as {classes[a]!r} to train as {classes[b]!r}."
    return Mirroring(tuple(twins.get(index, NEVER) for index in range(len(classes))), reason)


def _confused_pairs(dataset: Dataset, spec: InputSpec, classes: Sequence[str]) -> dict[int, int]:
    """Each class that another's mirror image can hardly be told from, although the two differ as they are."""
    labels = dataset.labels(classes)
    each = max(3, min(_CLIPS_PER_CLASS, _MOST_CLIPS // len(classes)))
    members = [np.flatnonzero(labels == label) for label in range(len(classes))]
    chosen = np.concatenate([found[:: max(1, len(found) // each)][:each] for found in members])
    points = prepare(replace(spec, frames=_FRAMES, people=1, toolbox=None), dataset.subset(chosen))[:, 0]
    images, in_class = mirrored(points, spec.layout), np.eye(len(classes))[labels[chosen]]
    lead, stolen = _held_out_leads(points, images, in_class)
    # A mirrored forehand is somewhat like a backhand, but both use one arm. Opposite limbs need much less proof.
    excess = stolen - (0.8 - 0.7 * _opposite_limbs(points, images, in_class).clip(0)) * lead.clip(_LEAST_LEAD)
    np.fill_diagonal(excess, 0)
    best = excess.argmax(axis=1).tolist()
    return {a: b for a, b in enumerate(best) if best[b] == a and excess[a, b] > _LEAST_EXCESS}


def _opposite_limbs(points: np.ndarray, images: np.ndarray, in_class: np.ndarray) -> np.ndarray:
    """For each pair of classes: 1 if the joints that move most in one are the other's twins, and -1 if the same."""
    plain, flipped = (
        np.linalg.norm(np.diff(centred(each)[0], axis=1), axis=3).sum(axis=1) for each in (points, images)
    )
    sidedness = (plain - flipped) / (np.linalg.norm(plain - flipped, axis=1, keepdims=True) + 1e-12)
    means = in_class.T @ sidedness / np.maximum(in_class.sum(axis=0), 1)[:, None]
    return -means @ means.T


def _held_out_leads(points: np.ndarray, images: np.ndarray, in_class: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of classes: how far a held-out clip's own class leads the other, and how far its image does.

    The scores are those of a kernel ridge regression in which each class's mirror image is a class of its own.
    """
    kernels = np.zeros((2, len(points), len(points)))
    for plain, flipped in zip(_views(points), _views(images), strict=True):
        distances = np.array([_distances(plain, plain), _distances(flipped, plain)])
        if (usual := distances.mean()) > 1e-3:  # Still poses have no movement to compare.
            kernels += np.exp(-distances / usual)
    # By symmetry the regression falls into an even and an odd half. In each, holding a clip out has a closed form.
    inverses = (np.linalg.inv(kernels[0] + sign * kernels[1] + 0.2 * np.eye(len(points))) for sign in (1, -1))
    even, odd = (in_class - inverse @ in_class / inverse.diagonal()[:, None] for inverse in inverses)
    counts = in_class.sum(axis=0)
    plain, flipped = (in_class.T @ (even + sign * odd) / (2 * np.maximum(counts, 1)[:, None]) for sign in (1, -1))
    lead, stolen = ((each + each.T) / 2 for each in (plain.diagonal()[:, None] - plain, flipped - plain))
    # With one or two clips, too little of its own class is left when one is held out, and any image would seem to lead.
    lead = np.where(np.minimum.outer(counts, counts) <= 2, 0.5, lead)
    return lead, stolen


def _views(points: np.ndarray) -> list[np.ndarray]:
    """Three descriptions (clips, frames, values): change of shape, posture, and velocity."""
    posture, size = centred(points)
    seen, size = joints_in(points)[:, None, :, None], np.where(size > 0, size, 1)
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
