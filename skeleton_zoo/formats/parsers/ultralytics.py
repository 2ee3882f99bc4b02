"""Text files: Ultralytics' `save_txt`, with a line for each person in one picture, or else a table."""

import re
from pathlib import Path

import numpy as np

from skeleton_zoo.formats.limits import MAX_PEOPLE
from skeleton_zoo.formats.parsers.delimited import read_delimited
from skeleton_zoo.formats.poses import Poses

# A class, a box within 0..1, 17 joints with or without scores, and perhaps the box's score and a track's id.
_LINE = re.compile(rb"\s*\d+( +(0(\.\d+)?|1(\.0+)?|[\d.]+e-\d+)){4}(( +[-.\de]+){34,36}|( +[-.\de]+){51,53})\s*")


def read_txt(path: Path) -> Poses:
    with path.open("rb") as file:
        lines = [line for line in file.readlines(2**16) if line.strip()]
    rows = [line.split() for line in lines]
    # A first number that changes is no class, but a count of frames.
    if len(rows) > MAX_PEOPLE or len({row[0] for row in rows}) != 1 or not all(map(_LINE.fullmatch, lines)):
        return read_delimited(path)
    size = 3 if min(map(len, rows)) > 5 + 50 else 2
    values = np.array([row[5 : 5 + 17 * size] for row in rows], np.float32)
    return Poses(values.reshape(len(rows), 1, 17, size), channels="xys"[:size], tool="ultralytics")
