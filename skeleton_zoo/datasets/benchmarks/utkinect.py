"""UTKinect-Action3D: twenty long recordings, and a label file with each action's range of frame ids."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks import parsing
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS, Clip

CLASSES = names("walk, sit down, stand up, pick up, carry, throw, push, pull, wave hands, clap hands")
_SITE = "https://cvrc.ece.utexas.edu/KinectDatasets"
_IDS_PER_SECOND = 60  # Ids are even: they rise by two for each frame of a 30 fps sensor.
_TYPOS = {("s03_e01", "push", 2556): 3556}

Spans = dict[str, tuple[int, int]]


@dataclass(frozen=True)
class WholeTake:
    """One person's ten actions, with the idle stretches between them. `spans` holds first and last frame ids."""

    source: str
    subject: int
    ids: np.ndarray
    points: np.ndarray
    spans: Spans

    def cut(self, first: int, last: int, label: str) -> Clip:
        """The frames in a range of ids. These skip and repeat, so the frame rate is the clip's own average."""
        inside = (first <= self.ids) & (self.ids <= last)
        ids, source = self.ids[inside], f"{self.source} (frames {first} to {last})"
        fps = _IDS_PER_SECOND * (len(ids) - 1) / np.ptp(ids) if len(set(ids)) > 1 else None
        return Clip(self.points[inside], UTKINECT.layout, fps=fps, label=label, subject=self.subject, source=source)

    def pauses(self, label: str) -> Iterator[Clip]:
        """What lies outside every labelled action, in pieces of a second and a half."""
        length = 3 * _IDS_PER_SECOND // 2
        for first in range(int(self.ids[0]), int(self.ids[-1]) - length, length):
            last = first + length
            recorded = np.count_nonzero((first <= self.ids) & (self.ids <= last))
            if recorded >= 5 and all(last < start or end < first for start, end in self.spans.values()):
                yield self.cut(first, last, label)


def recordings(root: Path) -> Iterator[WholeTake]:
    """The uncut recordings."""
    files = archives.find(root, r"joints_s(\d\d)_e(\d\d)\.txt")
    labels = archives.find_beside(root, r"actionLabel\.txt")
    if not labels:
        raise FileNotFoundError(f"{root} has no actionLabel.txt in or beside it; get it from {_SITE}.")
    spans = _spans(*next(archives.contents(labels)))
    for file, data in archives.contents(files):
        name = "s{}_e{}".format(*file.fields)
        if name not in spans:
            raise ValueError(f"{labels[0]} is cut off or damaged: it has no labels for {name}.")
        table = parsing.rows(file, data, columns=61)
        needed = max((last for _, last in spans[name].values()), default=0)
        if table[-1, 0] < needed:
            raise ValueError(f"{file} is cut off: it stops at frame {table[-1, 0]:g}, and its labels run to {needed}.")
        yield WholeTake(str(file), file.numbers[0], table[:, 0], table[:, 1:].reshape(-1, 20, 3), spans[name])


def _spans(file: archives.File, data: bytes) -> dict[str, Spans]:
    _, *parts = re.split(r"(s\d\d_e\d\d)", data.decode("latin-1").lower())
    spans: dict[str, Spans] = {}
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        spans[name] = {}
        for label in CLASSES:
            match = re.search(rf"{label.replace(' ', '')}:\s*(?:(\d+)\s+(\d+)|nan\s+nan)", text)
            if not match or (match[1] and int(match[1]) > int(match[2])):
                raise ValueError(f"{file} is cut off or damaged: {name} has no range of frames for {label!r}.")
            if match[1]:
                spans[name][label] = _TYPOS.get((name, label, int(match[1])), int(match[1])), int(match[2])
    return spans


def read(root: Path) -> Contents:
    return Contents.of(whole.cut(*span, label) for whole in recordings(root) for label, span in whole.spans.items())


UTKINECT = Benchmark(
    name="utkinect",
    title="UTKinect-Action3D",
    credit="Xia et al. 2012",
    where=f"joints.zip and actionLabel.txt from {_SITE}",
    downloads=(f"{_SITE}/joints.zip", f"{_SITE}/actionLabel.txt"),
    layout=LAYOUTS["kinect20"],
    classes=CLASSES,
    clips=199,
    splitters={"loso": protocols.leave_one_subject_out},
    read=read,
)
