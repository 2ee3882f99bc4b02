"""Recording takes of one action, as keypoints. No picture is kept."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from skeleton_zoo._util.files import check_writable
from skeleton_zoo._util.messages import say
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.video.keypoints import Keypoints
from skeleton_zoo.video.pose_csv import write_pose_csv
from skeleton_zoo.video.watching import Watcher

_MOST_EMPTY_TAKES = 3
_LONGEST_SECONDS = 3600


def record(
    folder: Path, watcher: Watcher, *, takes: int, seconds: float, countdown: float, name: str = "take"
) -> Iterator[Path]:
    """Save `takes` takes as NAME_1.csv and so on, after those that are there, and yield each file."""
    if takes < 1 or not 0 < seconds <= _LONGEST_SECONDS or not 0 <= countdown <= _LONGEST_SECONDS:
        raise ValueError(f"Ask for at least one take, with a length and a countdown of 0 to {_LONGEST_SECONDS} s.")
    if not re.fullmatch(r"\w[\w -]*", name):
        raise ValueError(f"The name {name!r} goes into file names, so keep it to letters, digits and hyphens.")
    check_writable(folder / f"{name}_0.csv")
    saved = empty = 0
    with watcher:
        while saved < takes:
            clip = _take(watcher, f"Take {saved + 1} of {takes}", seconds, countdown)
            if clip is None:
                if watcher.closed:
                    return
                raise ValueError(f"{watcher.name} ended after {saved} of {takes} takes.")
            assert clip.scores is not None
            if clip.scores.any(axis=(0, 2)).mean() >= 0.5:
                yield _save(clip, folder, name)
                saved, empty = saved + 1, 0
            elif (empty := empty + 1) < _MOST_EMPTY_TAKES:
                say("Nobody was in view for most of that take, so it is done again.")
            else:
                raise ValueError(f"Nobody was in view of {watcher.name} for {empty} takes; {saved} are saved.")


def _take(watcher: Watcher, title: str, seconds: float, countdown: float) -> Clip | None:
    """One countdown and take, or None if the source ends first."""
    start, said, times, frames = None, "", [], []
    for sight in watcher:
        start = sight.time + countdown if start is None else start
        waiting = sight.time < start
        text = f"{title} in {math.ceil(start - sight.time - 1e-6)}" if waiting else f"{title}: go"
        if text != said:
            say(said := text)
        watcher.show(sight, {None: text})
        if not waiting:
            times.append(sight.time)
            frames.append(sight.joints)
            if sight.time - times[0] >= seconds - 1.5 / watcher.fps:
                return Keypoints(np.array(times), np.array(frames), watcher.fps).clip(watcher.settings, min_score=0)
    return None


def _save(clip: Clip, folder: Path, name: str) -> Path:
    numbered = (re.fullmatch(rf"{re.escape(name)}_(\d+)", path.stem, re.I) for path in folder.glob("*"))
    path = folder / f"{name}_{1 + max((int(found[1]) for found in numbered if found), default=0)}.csv"
    write_pose_csv(path, clip)
    return path
