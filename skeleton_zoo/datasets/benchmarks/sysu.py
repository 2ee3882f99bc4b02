"""SYSU 3D Human-Object Interaction: subject/video<class>/sklWorld.mat."""

from pathlib import Path

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks import parsing
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS, Clip

CLASSES = names("""
    drinking, pouring, calling phone, playing phone, wearing backpacks, packing backpacks, sitting chair, moving chair,
    taking out wallet, taking from wallet, mopping, sweeping""")


def read(root: Path) -> Contents:
    clips = []
    for file, data in archives.contents(archives.find(root, r"([^/]+)/video(\d+)/sklWorld\.mat")):
        subject, action = file.fields
        points = parsing.matlab_points(file, data, "SW", joints=20)
        label = parsing.class_name(CLASSES, int(action), file)
        clips.append(Clip(points, SYSU.layout, fps=30, label=label, subject=subject, source=str(file)))
    return Contents.of(clips)


SYSU = Benchmark(
    name="sysu",
    title="SYSU 3D Human-Object Interaction",
    credit="Hu et al. 2015",
    where="SYSU3DAction from Jian-Fang Hu's page at Sun Yat-sen University",
    layout=LAYOUTS["kinect20"],
    classes=CLASSES,
    clips=480,
    splitters={"cs": protocols.random_halves(30, lambda entry: entry.subject)},
    read=read,
)
