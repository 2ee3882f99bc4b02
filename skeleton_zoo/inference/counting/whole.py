"""The repetitions in a whole recording."""

from dataclasses import dataclass

import numpy as np

from skeleton_zoo._util.messages import not_a_clip
from skeleton_zoo.inference.counting.loops import loops_in
from skeleton_zoo.inference.counting.movement import frames_per_sample, movement_of
from skeleton_zoo.inference.counting.rhythm import spans_in_rhythm
from skeleton_zoo.inference.counting.sets import repetitions_among
from skeleton_zoo.inference.tracks import checked_fps, followed_people
from skeleton_zoo.skeletons import Clip, Layout

Spans = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Repetitions:
    """How many there are, and each one's first frame and the frame after its last."""

    count: int
    spans: Spans


def count(clip: Clip, *, fps: float | None = None, person: int | None = None) -> Repetitions:
    """Count the repetitions of whatever movement is repeated in a clip.

    `fps` defaults to the clip's own, or else 30. Of several people, the one with most repetitions is counted, unless
    `person` says who, from 0 as in `timeline`.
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
    """The repetitions of whoever does most, among followed people (people, frames, joints, coordinates)."""
    step, most = frames_per_sample(fps), np.zeros((0, 2), int)
    for points in people:
        if movement := movement_of(points[::step], layout, fps / step):
            spans = spans_in_rhythm(repetitions_among(loops_in(movement), movement.rate), movement)
            most = max(most, spans, key=len)
    return tuple((start, end) for start, end in np.minimum(most * step, people.shape[1]).tolist())
