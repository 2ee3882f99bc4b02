"""A folder with a file for each frame, or for each photo."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from skeleton_zoo._util.messages import Tell
from skeleton_zoo.formats.folders.discovery import frame_files
from skeleton_zoo.formats.parsers.cells import Table
from skeleton_zoo.formats.parsers.tables import poses_of_detections
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.registry import naming, parse
from skeleton_zoo.skeletons.preparation import NobodyError


def read_frames(folder: Path, tell: Tell, *, several: bool = False) -> Poses:
    """The files' poses, by the numbers in their names. Names that differ otherwise make `several` takes."""
    files = frame_files(folder, tell)
    with naming(folder):
        if not files:
            raise ValueError("it is not a folder of numbered files of one frame each; from_folder reads recordings")
        poses = _joined(files, list(map(_frame, files)))
        if len(poses.takes) > 1 and not several and poses.images:
            examples = " and ".join(str(poses.images[take.start]) for take in poses.takes[:2])
            raise ValueError(f"it mixes the frames of several recordings, such as {examples}; give each a folder")
    return poses


def _frame(path: Path) -> Poses:
    try:
        return found if isinstance(found := parse(path), Poses) else Poses.of_nobody()
    except NobodyError:
        return Poses.of_nobody()


def _joined(files: list[Path], found: list[Poses]) -> Poses:
    if (first := next((poses for poses in found if poses.has_numbers()), None)) is None:
        return found[0]
    shape = first.values.shape[2:]
    nobody = np.full((1, *shape), np.nan, np.float32)
    detections = []
    for path, poses in zip(files, found, strict=True):
        if poses.form != first.form and poses.has_numbers():
            raise ValueError(f"{path.name} does not hold the same joints as the frames before it")
        detections.append(poses.values.reshape(-1, *shape) if poses.form == first.form else nobody)
    labels = [(poses.labels or [None])[0] for poses in found]
    names = Table(("image", "label"), [[path.name for path in files], labels])
    rows = np.repeat(np.arange(len(files)), [len(people) for people in detections])
    return poses_of_detections(replace(first, values=np.concatenate(detections)[None], fps=None), rows, names)
