"""MSR Action3D: a text file per clip, with a row per joint of x, y, z in metres and a confidence."""

from pathlib import Path

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks import parsing
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS, Clip

CLASSES = names("""
    high arm wave, horizontal arm wave, hammer, hand catch, forward punch, high throw, draw x, draw tick, draw circle,
    hand clap, two hand wave, side boxing, bend, forward kick, side kick, jogging, tennis swing, tennis serve,
    golf swing, pick up and throw""")
ROW_OF_JOINT = [6, 3, 2, 19, 0, 7, 9, 11, 1, 8, 10, 12, 4, 13, 15, 17, 5, 14, 16, 18]


def read(root: Path) -> Contents:
    clips = []
    for file, data in archives.contents(archives.find(root, r"a(\d\d)_s(\d\d)_e(\d\d)_skeleton3D\.txt")):
        action, subject, _ = file.numbers
        points = parsing.joint_rows(file, data, joints=20, columns=4)[:, ROW_OF_JOINT]
        if points.any():  # One published file is all zeros.
            label = parsing.class_name(CLASSES, action, file)
            clips.append(Clip(points, MSR_ACTION3D.layout, fps=15, label=label, subject=subject, source=str(file)))
    return Contents.of(clips)


MSR_ACTION3D = Benchmark(
    name="msr_action3d",
    title="MSR Action3D",
    credit="Li et al. 2010",
    where="the skeletons in real-world coordinates (*_skeleton3D.txt) from Wanqing Li's MSR Action3D page",
    layout=LAYOUTS["kinect20"],
    classes=CLASSES,
    clips=566,
    splitters={"cs": protocols.odd_subjects_train},
    read=read,
)
