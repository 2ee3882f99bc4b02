"""A folder with a file for each frame."""

import re
from pathlib import Path

import numpy as np

from skeleton_zoo._util.messages import Tell
from skeleton_zoo.formats.folders.discovery import frame_files
from skeleton_zoo.formats.parsers.placing import from_zero, last_number, placed
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.registry import naming, parse


def read_frames(folder: Path, tell: Tell) -> Poses:
    files = frame_files(folder, tell)
    with naming(folder):
        if not files:
            raise ValueError("it is not a folder of numbered files of one frame each; from_folder reads recordings")
        takes = {re.sub(r"\d+(?=\D*$)", "#", path.stem) + path.suffix.lower(): path.name for path in files[::-1]}
        if len(takes) > 1:
            examples = " and ".join(sorted(takes.values())[:2])
            raise ValueError(f"it mixes the frames of several recordings, such as {examples}; give each a folder")
    found = [parse(path) for path in files]
    with naming(folder):
        return _joined(files, [poses for poses in found if isinstance(poses, Poses)])


def _joined(files: list[Path], found: list[Poses]) -> Poses:
    occupied = [poses for poses in found if poses.has_numbers()]
    if not occupied:
        return found[0]
    shape = occupied[0].values.shape[2:]
    nobody = np.full((1, *shape), np.nan, np.float32)
    detections = []
    for path, poses in zip(files, found, strict=True):
        if poses.form == occupied[0].form:
            detections.append(poses.values.reshape(-1, *shape))
        elif poses.has_numbers():
            raise ValueError(f"{path.name} does not hold the same joints as the frames before it")
        else:
            detections.append(nobody)
    frames = from_zero(np.array([last_number(path.name) for path in files]))
    values = placed(np.concatenate(detections), np.repeat(frames, [len(people) for people in detections]))
    return Poses(values, occupied[0].names, occupied[0].channels)
