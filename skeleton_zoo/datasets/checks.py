"""What in a dataset will hurt training. Each clip is read once, and none is kept."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from skeleton_zoo._util.messages import progress
from skeleton_zoo.datasets.dataset import Dataset, as_dataset
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.spec import IDLE_NAMES

UNEVEN = 3
"""How many times larger than another a class may be."""
FEWEST_CLIPS, FEWEST_FRAMES = 5, 5
OFTEN_MISSING = 0.2


@dataclass(frozen=True)
class Finding:
    """One kind of trouble: a sentence on it, and the classes, clips or joints that have it."""

    kind: str
    message: str
    items: tuple[str, ...] = ()
    clips: tuple[int, ...] = ()
    """Where in the dataset the clips that have it are."""


@dataclass(frozen=True)
class DatasetCheck:
    """What `check` found, and what it measured on the way."""

    findings: list[Finding]
    missing: np.ndarray
    """For each joint, the share of the frames with somebody in view in which it is missing."""
    recorded: np.ndarray
    """For each joint, whether the files hold it. One that they do not hold is not missing."""
    frames: np.ndarray
    """Each clip's length."""


def check(clips: Iterable[Clip]) -> DatasetCheck:
    """Look for uneven and small classes; empty, short, motionless and duplicate clips; and often missing joints."""
    dataset = as_dataset(clips)
    faulty: dict[str, list[int]] = defaultdict(list)
    copies: dict[bytes, list[int]] = defaultdict(list)
    names, recorded = [], np.zeros(len(dataset.layout.joints), bool)
    frames, poses, sightings = [], 0, np.zeros(len(dataset.layout.joints))
    for index, clip in enumerate(progress(dataset, "Checking", unit="clip")):
        name, seen = clip.source or f"clip {index}", clip.seen
        if clip.layout.joints != dataset.layout.joints:
            raise ValueError(f"{name} is {clip.layout.name}, but the first clip is {dataset.layout.name}.")
        present = seen.any(axis=2)
        names.append(name)
        frames.append(clip.frames)
        recorded |= recorded_joints(clip)
        poses += present.sum()
        sightings += seen.sum(axis=(0, 1))
        if fault := _fault_of(clip, present.any(axis=0)):
            faulty[fault].append(index)
        if fault != "empty":
            copies[hashlib.sha1(clip.points[present], usedforsecurity=False).digest()].append(index)
    missing = recorded * (poses - sightings) / max(poses, 1)
    findings = [
        *(
            Finding(kind, message, tuple(names[index] for index in faulty[kind]), tuple(faulty[kind]))
            for kind, message in _FAULTS.items()
            if kind in faulty
        ),
        *_duplicates([group for group in copies.values() if len(group) > 1], names, dataset),
        *_class_sizes(dataset),
        *_missing_joints(dataset.layout.joints, missing),
    ]
    return DatasetCheck(findings, missing, recorded, np.array(frames))


def recorded_joints(clip: Clip) -> np.ndarray:
    """Which of the layout's joints the file holds: those that are ever seen, or given a score, however low."""
    seen = clip.seen if clip.scores is None else clip.seen | (clip.scores > 0)
    return np.asarray(seen.any(axis=(0, 1)))


_FAULTS = {
    "empty": "These clips have nobody in them. Remove them.",
    "short": f"These clips show somebody in fewer than {FEWEST_FRAMES} frames, too few to hold a movement.",
    "motionless": "No joint ever moves in these clips, as when a tracker has frozen.",
    "mostly empty": "Nobody is in view for over half of these clips, so much of the action may be lost.",
}


def _fault_of(clip: Clip, occupied: np.ndarray) -> str | None:
    if clip.frames == 1 and occupied.any():  # A still pose.
        return None
    if occupied.sum() < FEWEST_FRAMES:
        return "short" if occupied.any() else "empty"
    if not (np.fmax.reduce(clip.points, axis=1) > np.fmin.reduce(clip.points, axis=1)).any():
        return "motionless"
    return "mostly empty" if occupied.mean() < 0.5 else None


def _duplicates(groups: list[list[int]], names: list[str], dataset: Dataset) -> Iterator[Finding]:
    agreeing: list[list[int]] = []
    conflicting: list[list[int]] = []
    for group in groups:
        (conflicting if len({dataset.entries[index].label for index in group}) > 1 else agreeing).append(group)
    if conflicting:
        message = "The same points appear under different classes. Keep the one with the right label."
        items = (" = ".join(f"{names[i]} ({dataset.entries[i].label})" for i in group) for group in conflicting)
        yield Finding("conflicting labels", message, tuple(items), tuple(chain(*conflicting)))
    if agreeing:
        message = "These clips are exact copies. With one in training and one in testing, accuracy looks too good."
        items = (" = ".join(names[index] for index in group) for group in agreeing)
        yield Finding("duplicates", message, tuple(items), tuple(chain(*agreeing)))


def _class_sizes(dataset: Dataset) -> Iterator[Finding]:
    sizes = np.bincount(dataset.labels(), minlength=len(dataset.classes))

    def listed(chosen: np.ndarray) -> tuple[str, ...]:
        return tuple(f"{dataset.classes[i]}: {sizes[i]:,}" for i in np.argsort(sizes, kind="stable") if chosen[i])

    if empty := tuple(dataset.classes[index] for index in np.flatnonzero(sizes == 0).tolist()):
        yield Finding("empty classes", "These classes have no usable clip, so a model cannot learn them.", empty)
    if np.count_nonzero(sizes) < 2:
        yield Finding("one class", "A model needs at least two classes to tell apart.")
    acts = sizes * [name.casefold() not in IDLE_NAMES for name in dataset.classes]  # Most of any recording is idle.
    if (outnumbered := (sizes > 0) & (UNEVEN * sizes < acts.max())).any():
        largest = f"{dataset.classes[acts.argmax()]} has {acts.max():,} clips, over {UNEVEN} times as many as these"
        advice = "A model will lean towards it, and plain accuracy will hide that: look at the mean per class."
        yield Finding("uneven classes", f"The class {largest}. {advice}", listed(outnumbered))
    if (small := (sizes > 0) & (sizes < FEWEST_CLIPS)).any():
        message = f"These classes have fewer than {FEWEST_CLIPS} clips. Record more, with other people if you can."
        yield Finding("small classes", message, listed(small))


def missing_by_name(joints: Sequence[str], missing: np.ndarray) -> dict[str, float]:
    """The shares above zero, worst first. A crowd of joints with one share, such as a whole hand, is named once."""
    shares: dict[str, float] = {}
    for share in np.unique(missing[missing > 0])[::-1]:
        names = [joints[index] for index in np.flatnonzero(missing == share).tolist()]
        shares |= dict.fromkeys(names if len(names) <= 10 else [f"{names[0]} + {len(names) - 1} more"], float(share))
    return shares


def _missing_joints(joints: Sequence[str], missing: np.ndarray) -> Iterator[Finding]:
    if often := {name: share for name, share in missing_by_name(joints, missing).items() if OFTEN_MISSING < share < 1}:
        message = f"These joints are missing in over {OFTEN_MISSING:.0%} of frames. If the actions depend on them, "
        items = tuple(f"{name}: {share:.0%}" for name, share in often.items())
        yield Finding("often missing", message + "move the camera or improve the light.", items)
    if never := tuple(joints[i] for i in np.flatnonzero(missing == 1).tolist()):
        yield Finding("never seen", "The estimator is never sure of these joints, so a model cannot use them.", never)
