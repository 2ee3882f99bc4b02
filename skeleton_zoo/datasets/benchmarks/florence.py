"""Florence 3D Actions: one text file with a row per frame of video, actor, class and 15 joints in millimetres."""

from pathlib import Path

import numpy as np

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks import parsing
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS, Clip

CLASSES = names("wave, drink from a bottle, answer phone, clap, tight lace, sit down, stand up, read watch, bow")
FPS = 5  # Not published; at this rate sitting down takes about a second, as in the other benchmarks.


def read(root: Path) -> Contents:
    ((file, data),) = archives.contents(archives.find(root, r"Florence_dataset_WorldCoordinates\.txt"))
    table = parsing.rows(file, data, columns=48)
    videos = np.split(table, np.flatnonzero(np.diff(table[:, 0])) + 1)
    if len(videos) < FLORENCE.clips and not data[-1:].isspace():
        raise ValueError(f"{file} is cut off: it stops in video {len(videos)} of {FLORENCE.clips}.")
    return Contents.of(_clip(video, f"{file} (video {video[0, 0]:g})") for video in videos)


def _clip(video: np.ndarray, source: str) -> Clip:
    _, actor, action = video[0, :3]
    label = parsing.class_name(CLASSES, action, source)
    points = video[:, 3:].reshape(-1, 15, 3)
    return Clip(points, FLORENCE.layout, fps=FPS, label=label, subject=int(actor), source=source)


FLORENCE = Benchmark(
    name="florence",
    title="Florence 3D Actions",
    credit="Seidenari et al. 2013",
    where="Florence_dataset_WorldCoordinates.txt from the Florence 3D Actions page at micc.unifi.it",
    layout=LAYOUTS["openni15"],
    classes=CLASSES,
    clips=215,
    splitters={"loso": protocols.leave_one_subject_out},
    read=read,
)
