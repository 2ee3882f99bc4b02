"""NTU RGB+D's .skeleton files.

The text is the frame count; per frame, the body count; per body, a line that starts with its id, the joint count, and a
line of twelve numbers per joint that starts x y z in metres.
"""

import codecs
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.people import subjects
from skeleton_zoo.skeletons.preparation import NobodyError

FPS = 30
MAX_BODY_IDS = 500  # NTU's files have up to a handful.
_JOINTS, _VALUES_PER_JOINT = 25, 12
_GLIMPSE_FRAMES = 10
_SAME_PERSON_METRES = 0.3  # Mean difference of coordinates between where one id is lost and another is found.


@dataclass(frozen=True)
class Body:
    """The `points` (sightings, joints, 3) of one tracking id, and the rising `frames` in which it is seen."""

    frames: np.ndarray
    points: np.ndarray

    def stands(self) -> bool:
        """Whether it is taller than wide for a quarter of the time."""
        x, y = self.points[..., 0], self.points[..., 1]
        return bool(4 * np.count_nonzero(np.ptp(y, axis=1) > np.ptp(x, axis=1)) >= len(self.frames))


def read_skeleton(path: PathLike) -> Clip:
    """The one or two real people in a .skeleton file."""
    points = parse_skeleton(Path(path).read_bytes(), str(path))
    if not len(points):
        raise NobodyError(f"{path} has nobody in it: no frame has a body.")
    return Clip(points, "kinect25", fps=FPS, source=str(path))


def parse_skeleton(data: bytes, source: str) -> np.ndarray:
    """Float32 (0 to 2 people, frames, 25, 3), with NaN where someone is not seen."""
    lines = data.removeprefix(codecs.BOM_UTF8).strip().split(b"\n")
    try:
        frames, sightings = _outline(lines)
        if len(sightings) > MAX_BODY_IDS:
            raise ValueError(f"it has more than the limit of {MAX_BODY_IDS} body ids")
        if 1 < len(lines[-1].split()) < _VALUES_PER_JOINT:
            raise IndexError
        bodies = [_body(lines, seen) for seen in sightings.values()]
    except IndexError:
        raise ValueError(f"{source} is cut off: it ends before its last frame does.") from None
    except ValueError as error:
        raise ValueError(f"{source} is cut off, damaged or not an NTU skeleton file: {error}.") from None
    return _real_people([body for body in bodies if len(body.frames)], frames)


def _outline(lines: list[bytes]) -> tuple[int, dict[bytes, list[tuple[int, int]]]]:
    """The frame count, and for each body id its (frame, first joint line) pairs. IndexError means too few lines."""
    sightings: dict[bytes, list[tuple[int, int]]] = defaultdict(list)
    line = 0
    try:
        frames = int(lines[0] or b"1")
        line = 1
        for frame in range(frames):
            count = int(lines[line])
            if count < 0:
                raise ValueError
            line += 1
            for _ in range(count):
                body_id = lines[line].split(None, 1)[0]  # As text: too long for a float.
                line += 1
                if int(lines[line]) != _JOINTS:
                    raise ValueError
                while (seen := sightings[body_id]) and seen[-1][0] == frame:
                    body_id += b"'"  # One id on two bodies of a frame.
                seen.append((frame, line + 1))
                line += 1 + _JOINTS
    except ValueError:
        raise ValueError(f"line {line + 1} should be a count of frames, of bodies or of {_JOINTS} joints") from None
    if line > len(lines):
        raise IndexError
    if line < len(lines) or frames < 0:
        raise ValueError(f"it goes on after the {frames} frames that it announces")
    return frames, sightings


def _body(lines: list[bytes], sightings: list[tuple[int, int]]) -> Body:
    frames = np.array([frame for frame, _ in sightings])
    own = [line for _, first in sightings for line in lines[first : first + _JOINTS]]
    try:
        points = np.loadtxt(own, np.float32, comments=None, usecols=(0, 1, 2)).reshape(len(frames), _JOINTS, 3)
    except ValueError:
        raise ValueError("a joint's line does not start with three numbers") from None
    tracked = (np.abs(points.reshape(len(points), -1)) > 0).any(axis=1)  # Neither all zeros nor all NaN.
    return Body(frames[tracked], points[tracked])


def _real_people(bodies: Iterable[Body], frames: int) -> np.ndarray:
    """(0 to 2 people, frames, 25, 3), the subject first, with NaN where someone is not seen.

    The action's label plays no part, as it would then leak into the model's input.
    """
    people = _rejoined(bodies)
    people = [body for body in people if len(body.frames) > _GLIMPSE_FRAMES] or people
    points = np.full((len(people), frames, 25, 3), np.nan, np.float32)
    for slot, person in enumerate(people):
        points[slot, person.frames] = person.points
    moving = subjects(points).tolist()
    return points[([slot for slot in moving if people[slot].stands()] or moving)[:2]]


def _rejoined(bodies: Iterable[Body]) -> list[Body]:
    """The sensor gives a new id to someone whom it loses and finds again."""
    joined: list[Body] = []
    for body in sorted(bodies, key=lambda body: body.frames[0]):
        lost = [index for index, earlier in enumerate(joined) if earlier.frames[-1] < body.frames[0]]
        distances = [np.abs(joined[index].points[-1] - body.points[0]).mean() for index in lost]
        if lost and min(distances) < _SAME_PERSON_METRES:
            index = lost[distances.index(min(distances))]
            earlier = joined[index]
            joined[index] = Body(np.append(earlier.frames, body.frames), np.vstack([earlier.points, body.points]))
        else:
            joined.append(body)
    return joined
