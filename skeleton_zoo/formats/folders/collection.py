"""Reading many files, with what they hold decided once for all of them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from skeleton_zoo._util.messages import Tell, listed, progress
from skeleton_zoo.formats.folders.discovery import labels_beside
from skeleton_zoo.formats.folders.frame_folders import read_frames
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.parsers.arrays import load_array, poses_of_array
from skeleton_zoo.formats.parsers.cells import as_name
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.reading import parse_recording
from skeleton_zoo.formats.registry import naming
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.skeletons.preparation import NobodyError
from skeleton_zoo.video.model_files import PoseModelError
from skeleton_zoo.video.reading import estimate_ahead


def parse_file(path: Path, options: Options, tell: Tell) -> Poses | Clip:
    """What one of `pose_files` holds, which may be many clips."""
    if path.is_dir():
        return read_frames(path, tell, several=True)
    if not (beside := labels_beside(path)):
        return parse_recording(path, options, tell)
    with naming(beside):
        labels = load_array(beside)
        labels = labels.argmax(axis=1) if labels.ndim == 2 and labels.shape[1] > 1 else labels  # One-hot.
    with naming(path):
        if (array := load_array(path)).shape[:1] != (labels.size,):
            raise ValueError(f"its shape {array.shape} does not go with the {labels.size} labels of {beside.name}")
        poses = poses_of_array(array, labels.size)
    names = [as_name(label) or None for label in labels.ravel().astype(str).tolist()]
    length = poses.values.shape[1] // max(labels.size, 1)
    poses.labels = np.repeat(np.array(names, object), length).tolist()
    return replace(poses, sequence=True) if length > 1 else replace(poses, takes=())


def parse_all(files: list[Path], optional: set[Path], options: Options, tell: Tell) -> dict[Path, Poses | Clip]:
    """What each file holds. Files that cannot be read fail the call together; `optional` ones are only named."""
    found, failures = {}, {}
    estimate_ahead(files, options.video)
    for file in progress(files, "Reading", unit="file") if len(files) > 1 else files:
        try:
            found[file] = parse_file(file, options, tell)
        except NobodyError:
            found[file] = Poses.of_nobody()
        except PoseModelError:
            raise
        except (ValueError, OSError) as error:
            if file in optional:
                tell(f"Passed over: {str(error).removeprefix('Cannot read ')}")
            else:
                failures[file] = str(error)
    if failures:
        first, *others = failures
        also = f"; also unreadable: {listed(others)}" if others else ""
        raise ValueError(f"{failures[first].rstrip('.')}{also}.")
    return found
