"""Keypoints as a CSV file that `read` takes: a row for each frame and person, with x, y and score for each joint."""

from pathlib import Path

import numpy as np

from skeleton_zoo._util.files import atomic
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.video.files import POSE_CSV_START


def write_pose_csv(path: Path, clip: Clip, *, replace: bool = False) -> None:
    """Write a 2-D clip that has scores. Without `replace`, an existing file raises `FileExistsError`."""
    assert clip.scores is not None
    joints = clip.layout.joints
    cells = ",".join(["%.2f,%.2f,%.3f"] * len(joints))
    with atomic(path, replace=replace) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(POSE_CSV_START + ",".join(f"{joint}_x,{joint}_y,{joint}_score" for joint in joints) + "\n")
        for frame in range(clip.frames):
            time = f"{frame / clip.fps:.6f}" if clip.fps else ""
            rows = np.dstack([clip.points[:, frame], clip.scores[:, frame]])
            rows[np.isnan(rows[..., 0])] = np.nan
            for person, row in enumerate(rows.reshape(clip.people, -1).tolist()):
                file.write(f"{frame},{time},{person},{(cells % tuple(row)).replace('nan', '')}\n")
