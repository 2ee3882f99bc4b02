"""The repetitions in a whole recording."""

import math
from dataclasses import dataclass

import numpy as np

from skeleton_zoo._util.messages import not_a_clip
from skeleton_zoo.inference.counting.loops import loops_in
from skeleton_zoo.inference.counting.movement import frames_per_sample, movement_of
from skeleton_zoo.inference.counting.rhythm import spans_in_rhythm
from skeleton_zoo.inference.counting.sets import repetitions_among
from skeleton_zoo.inference.tracks import checked_fps, followed_people
from skeleton_zoo.skeletons import Clip, Layout
from skeleton_zoo.skeletons.people import subjects

Spans = tuple[tuple[int, int], ...]
_BLOCK_SECONDS = 900
_OVERLAP_SECONDS = 60


@dataclass(frozen=True)
class Repetitions:
    """How many there are, and each one's first frame and the frame after its last."""

    count: int
    spans: Spans


def count(clip: Clip, *, fps: float | None = None, person: int | None = None) -> Repetitions:
    """Count the repetitions of whatever movement is repeated in a clip.

    `fps` defaults to the clip's own, or else 30. Of several people, the largest and most active who repeats
    anything is counted, unless `person` says who, from 0 as in `timeline`.
    """
    if not isinstance(clip, Clip):
        raise not_a_clip(clip)
    fps, people = checked_fps(clip.fps if fps is None else fps), followed_people(clip)
    if person is not None:
        if not 0 <= person < len(people):
            raise ValueError(f"{clip.name} has no person {person}: it shows {len(people)}, numbered from 0.")
        people = people[person, None]
    spans = spans_in(people, clip.layout, fps)
    return Repetitions(len(spans), spans)


def spans_in(people: np.ndarray, layout: Layout, fps: float) -> Spans:
    """The repetitions among followed (people, frames, joints, coordinates): the subject's, or else a partner's."""
    step = frames_per_sample(fps)
    each = [_in_blocks(people[person, ::step], layout, fps / step) for person in subjects(people)]
    most = max(each, key=lambda spans: min(len(spans), 2), default=[])
    return tuple((start * step, min(end * step, people.shape[1])) for start, end in most)


def _in_blocks(points: np.ndarray, layout: Layout, rate: float) -> list[tuple[int, int]]:
    """A long recording is taken in overlapping blocks, so that the memory needed does not grow with it."""
    block, overlap = (math.ceil(seconds * rate) for seconds in (_BLOCK_SECONDS, _OVERLAP_SECONDS))
    found, done = list[tuple[int, int]](), 0
    while done < len(points):
        first, until = max(done - overlap, 0), done + block
        spans = first + _spans(points[first : until + overlap], layout, rate)
        if until + overlap >= len(points):
            until = len(points)
        else:  # Hand over in the longest pause near the end.
            edges = np.clip(np.r_[0, spans.ravel(), until], until - overlap, until).reshape(-1, 2)
            pauses = edges[(edges[:, 1] > until - overlap) & (edges[:, 0] < until)]
            until = int(max(pauses.tolist(), key=lambda pause: pause[1] - pause[0], default=[until])[0])
        found += [
            (max(start, done), min(end, until)) for start, end in spans.tolist() if done <= (start + end) // 2 < until
        ]
        done = until
    return found


def _spans(points: np.ndarray, layout: Layout, rate: float) -> np.ndarray:
    if not (movement := movement_of(points, layout, rate)):
        return np.zeros((0, 2), int)
    return spans_in_rhythm(repetitions_among(loops_in(movement), rate), movement)
