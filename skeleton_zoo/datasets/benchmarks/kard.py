"""KARD, the Kinect Activity Recognition Dataset: a text file per clip, with a row per joint in millimetres."""

from pathlib import Path

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks import parsing
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS, Clip

CLASSES = names("""
    horizontal arm wave, high arm wave, two hand wave, catch cap, high throw, draw x, draw tick, toss paper,
    forward kick, side kick, take umbrella, bend, hand clap, walk, phone call, drink, sit down, stand up""")
_ROW_OF_JOINT = [0, 1, 8, 5, 6, 7, 2, 3, 4, 12, 13, 14, 9, 10, 11]
_UNMIRROR = (-1, 1, 1)


def read(root: Path) -> Contents:
    clips = []
    for file, data in archives.contents(archives.find(root, r"a(\d\d)_s(\d\d)_e(\d\d)_realworld\.txt")):
        action, subject, _ = file.numbers
        points = parsing.joint_rows(file, data, joints=15, columns=3)[:, _ROW_OF_JOINT] * _UNMIRROR
        label = parsing.class_name(CLASSES, action, file)
        clips.append(Clip(points, KARD.layout, fps=30, label=label, subject=subject, source=str(file)))
    return Contents.of(clips)


KARD = Benchmark(
    name="kard",
    title="KARD",
    credit="Gaglio et al. 2015",
    where="the *_realworld.txt files of KARD (Kinect Activity Recognition Dataset) from Mendeley Data",
    layout=LAYOUTS["openni15"],
    classes=CLASSES,
    clips=540,
    splitters={"cs": protocols.odd_subjects_train},
    read=read,
)
