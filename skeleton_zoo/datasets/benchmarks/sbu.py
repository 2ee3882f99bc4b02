"""SBU Kinect Interaction: pair/class/take/skeleton_pos.txt, with a row per frame of two people in scaled units."""

from pathlib import Path

import numpy as np

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks import parsing
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS, Clip

CLASSES = names("approaching, departing, kicking, pushing, shaking hands, hugging, exchanging, punching")
_FOLDS = (
    "s01s02 s03s04 s05s02 s06s04",
    "s02s03 s02s07 s03s05 s05s03",
    "s01s03 s01s07 s07s01 s07s03",
    "s02s01 s02s06 s03s02 s03s06",
    "s04s02 s04s03 s04s06 s06s02 s06s03",
)
_FOLD_OF_PAIR = {pair: fold for fold, pairs in enumerate(_FOLDS) for pair in pairs.split()}
_MILLIMETRES_AT_ZERO, _MILLIMETRES_PER_UNIT = (1280, 960, 0), (-2560, -1920, 1280)


def read(root: Path) -> Contents:
    files = archives.find(root, r"(s\d\ds\d\d)/(\d\d)/(\d+)/skeleton_pos\.txt")
    return Contents.of(_clip(file, data) for file, data in archives.contents(files))


def _clip(file: archives.File, data: bytes) -> Clip:
    pair, action, _ = file.fields
    if pair not in _FOLD_OF_PAIR:
        raise ValueError(f"{file} is of the pair {pair}, which SBU does not have.")
    scaled = parsing.rows(file, data, columns=91, delimiter=",")[:, 1:].reshape(-1, 2, 15, 3).swapaxes(0, 1)
    points = np.where(scaled.any(axis=-1, keepdims=True), _MILLIMETRES_AT_ZERO + scaled * _MILLIMETRES_PER_UNIT, np.nan)
    label = parsing.class_name(CLASSES, int(action), file)
    return Clip(points, SBU.layout, fps=15, label=label, subject=pair, source=str(file))


SBU = Benchmark(
    name="sbu",
    title="SBU Kinect Interaction",
    credit="Yun et al. 2012",
    where="the 21 zips of the clean version from Kiwon Yun's SBU Kinect Interaction page at Stony Brook University",
    layout=LAYOUTS["openni15"],
    people=2,
    classes=CLASSES,
    clips=282,
    splitters={"folds": lambda entries: protocols.leave_each_out(entries, lambda e: _FOLD_OF_PAIR[str(e.subject)])},
    read=read,
)
