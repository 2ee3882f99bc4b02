"""UTD-MHAD: a MATLAB file per clip, in metres."""

from pathlib import Path

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks import parsing
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS, Clip

CLASSES = names("""
    swipe left, swipe right, wave, clap, throw, cross arms, basketball shoot, draw x, draw circle clockwise,
    draw circle counter clockwise, draw triangle, bowling, boxing, baseball swing, tennis swing, arm curl, tennis serve,
    push, knock, catch, pick up and throw, jog, walk, stand up, sit down, lunge, squat""")
_ARCHIVE = "https://personal.utdallas.edu/~kehtar/UTD-MAD/Skeleton.zip"
ROW_OF_JOINT = [3, 2, 1, 0, *range(4, 20)]


def read(root: Path) -> Contents:
    clips = []
    for file, data in archives.contents(archives.find(root, r"a(\d+)_s(\d+)_t(\d+)_skeleton\.mat")):
        action, subject, _ = file.numbers
        points = parsing.matlab_points(file, data, "d_skel", joints=20)[:, ROW_OF_JOINT]
        label = parsing.class_name(CLASSES, action, file)
        clips.append(Clip(points, UTD_MHAD.layout, fps=30, label=label, subject=subject, source=str(file)))
    return Contents.of(clips)


UTD_MHAD = Benchmark(
    name="utd_mhad",
    title="UTD-MHAD",
    credit="Chen et al. 2015",
    where=_ARCHIVE,
    downloads=(_ARCHIVE,),
    layout=LAYOUTS["kinect20"],
    classes=CLASSES,
    clips=861,
    sided=True,
    splitters={"cs": protocols.odd_subjects_train},
    read=read,
)
