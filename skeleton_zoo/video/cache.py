"""Keypoints kept on disk, so that a video is estimated once. A copied or renamed video finds them too."""

import hashlib
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from skeleton_zoo._util.files import atomic, home
from skeleton_zoo.video.estimator import Settings
from skeleton_zoo.video.keypoints import Keypoints

VERSION = 1  # Raise it also when the estimator's points change.
_HASHED_BYTES = 32 * 2**20


def entry(video: Path, settings: Settings) -> Path:
    """Where this video's keypoints are kept. A large video is known by its start, size and time of change."""
    status = video.stat()
    changed = status.st_mtime_ns if status.st_size > _HASHED_BYTES else 0
    key = hashlib.sha256(f"{VERSION} {settings} {status.st_size} {changed}".encode())
    with video.open("rb") as file:
        key.update(file.read(_HASHED_BYTES))
    return home(cache=True) / "keypoints" / f"{key.hexdigest()[:32]}.npz"


def load(path: Path) -> Keypoints | None:
    """The stored keypoints, or None if there are none or they are damaged."""
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        stored = np.load(file)
        fps, left_out, damaged = stored["facts"].tolist()
        return Keypoints(stored["times"], stored["values"], fps or None, bool(left_out), int(damaged))
    return None


def store(path: Path, found: Keypoints) -> None:
    with suppress(OSError), atomic(path) as scratch:  # A full or read-only cache only costs time.
        np.savez(scratch, times=found.times, values=found.values, facts=[found.fps or 0, found.left_out, found.damaged])
