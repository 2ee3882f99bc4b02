"""Northwestern-UCLA Multiview Action 3D, in CTR-GCN's form: a JSON file per clip, in metres."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.dataset import Entry, FoldIndices
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS, Clip

CLASSES = names("""
    pick up with one hand, pick up with two hands, drop trash, walk around, sit down, stand up, donning, doffing, throw,
    carry""")
FPS = 12  # Not published; at this rate sitting down takes about a second, as in the other benchmarks.
_CLASS_OF_ACTION = dict(zip((1, 2, 3, 4, 5, 6, 8, 9, 11, 12), CLASSES, strict=True))


def read(root: Path) -> Contents:
    files = archives.find(root, r"a(\d\d)_s(\d\d)_e(\d\d)_v(\d\d)\.json")
    clips = [_clip(file, data) for file, data in archives.contents(files)]
    digests = (hashlib.sha256(clip.points.tobytes()).hexdigest() for clip in clips)
    return Contents.of(clips, ({"view": f.numbers[3], "digest": d} for f, d in zip(files, digests, strict=True)))


def _clip(file: archives.File, data: bytes) -> Clip:
    action, subject, *_ = file.numbers
    if action not in _CLASS_OF_ACTION:
        raise ValueError(f"{file} names action {action}, which Northwestern-UCLA does not have.")
    try:
        points = np.array(json.loads(data)["skeletons"], np.float32)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"{file} is cut off or damaged: it should be JSON with an array of 'skeletons'.") from error
    return Clip(points, NUCLA.layout, fps=FPS, label=_CLASS_OF_ACTION[action], subject=subject, source=str(file))


def _cross_view(entries: Sequence[Entry]) -> list[FoldIndices]:
    return [protocols.divide(entries, lambda entry: entry.tags["view"] != 3)]


def _cross_view_without_copies(entries: Sequence[Entry]) -> list[FoldIndices]:
    ((train, test),) = _cross_view(entries)
    seen = {entries[index].tags["digest"] for index in train}
    return [(train, [index for index in test if entries[index].tags["digest"] not in seen])]


NUCLA = Benchmark(
    name="nucla",
    title="Northwestern-UCLA Multiview Action 3D",
    credit="Wang et al. 2014",
    where="all_sqe.zip by the link in the README of github.com/Uason-Chen/CTR-GCN",
    layout=LAYOUTS["kinect20"],
    classes=CLASSES,
    clips=1484,
    splitters={"cv": _cross_view, "cv_unique": _cross_view_without_copies},
    read=read,
)
