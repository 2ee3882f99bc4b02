"""CTR-GCN's .npz of one NTU split: x_train and x_test (clips, 300, 2 people x 25 x 3), one-hot y_train and y_test."""

import math
import zipfile
from collections.abc import Iterator

import numpy as np

from skeleton_zoo._util.messages import progress
from skeleton_zoo.datasets.storage import archives, cache

_SPINE = 1


def records(file: archives.File, classes: int) -> Iterator[cache.Record]:
    """Each clip without its padding. The arrays take 10 GB, so they are read a clip at a time."""
    with (
        archives.opened(file, cache.folder()) as stream,
        archives.damage_named(file),
        zipfile.ZipFile(stream) as archive,
    ):
        for side in ("train", "test"):
            labels = [_label(row, classes, file) for row in _rows(archive, f"y_{side}", file)]
            clips = progress(_rows(archive, f"x_{side}", file), f"Reading x_{side}", total=len(labels), unit="clip")
            count = 0
            for count, padded in enumerate(clips, 1):
                if count <= len(labels):
                    source = f"{file} (x_{side}[{count - 1}])"
                    yield (
                        _points(padded, file),
                        {"source": source, "action": labels[count - 1], "train": side == "train"},
                    )
            if count != len(labels):
                raise ValueError(f"{file} has {count} clips in x_{side} but {len(labels)} labels in y_{side}.")


def _rows(archive: zipfile.ZipFile, key: str, file: archives.File) -> Iterator[np.ndarray]:
    problem = ValueError(f"{file} is damaged or not CTR-GCN's file: it should hold an array of numbers called {key}.")
    try:
        with archive.open(f"{key}.npy") as stream:
            old = np.lib.format.read_magic(stream) == (1, 0)
            read_header = np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
            (count, *shape), fortran, dtype = read_header(stream)
            size = math.prod(shape) * dtype.itemsize
            if dtype.kind not in "biuf" or not 0 < size <= archives.MAX_FILE_BYTES:
                raise problem
            if fortran:  # Its clips are interleaved, so it has to be read whole.
                yield from np.frombuffer(stream.read(), dtype).reshape(count, *shape, order="F")
                return
            for _ in range(count):
                yield np.frombuffer(stream.read(size), dtype).reshape(shape)
    except (KeyError, ValueError):
        raise problem from None


def _label(one_hot: np.ndarray, classes: int, file: archives.File) -> int:
    if one_hot.shape != (classes,) or np.count_nonzero(one_hot) != 1:
        raise ValueError(f"{file} should have one-hot labels of {classes} classes; ntu has 60, and ntu120 has 120.")
    return int(one_hot.argmax()) + 1


def _points(padded: np.ndarray, file: archives.File) -> np.ndarray:
    if padded.ndim != 2 or padded.shape[1] != 150:
        raise ValueError(f"{file} should hold clips of (frames, 150) numbers, not {padded.shape}.")
    people = padded.reshape(-1, 2, 75).swapaxes(0, 1)
    seen = (np.abs(people) > 0).any(axis=2)
    if np.array_equal(people[0], people[1]):  # Some exports fill the second slot with a copy of the first.
        seen[1] = False
    frames = np.flatnonzero(seen.any(axis=0))
    length = frames[-1] + 1 if len(frames) else 0
    points = people[seen.any(axis=1), :length].astype(np.float32)
    points = points.reshape(*points.shape[:2], 25, 3)
    # The export puts the first frame's spine at the origin, where it would be read as missing.
    if length and points[0, frames[0]].any() and not points[0, frames[0], _SPINE].any():
        points[0, frames[0], _SPINE, 0] = 1e-9
    return points
