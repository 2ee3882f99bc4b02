"""The rows of the player's timeline: what a model says, what the file says, and repetitions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from skeleton_zoo.inference.classify import Prediction
from skeleton_zoo.inference.timeline import Segment

MODEL, FILE, COUNT = "Model", "File", "Count"
Stretch = tuple[str, int, int, int | None]
"""A label, its first frame, the frame after its last, and whose it is."""


@dataclass(frozen=True)
class Mark:
    """A label on frames of the file, from `start` up to `end`. `ends` has the frame after each repetition."""

    start: int
    end: int
    label: str
    note: str = ""
    ends: tuple[int, ...] = ()


@dataclass(frozen=True)
class Lane:
    """One source's marks, for one person or for everyone. `otherwise` is what it says between them."""

    kind: str
    name: str
    marks: list[Mark]
    person: int | None = None
    otherwise: str = ""


def model_lanes(segments: Iterable[Segment], first: int, in_view: Sequence[int], people: int) -> list[Lane]:
    """The timeline of a stretch that starts at the file's frame `first`, and shows these of the file's people."""
    marks = []
    for each in segments:
        ends = tuple(first + end for _, end in each.spans)
        mark = Mark(first + each.start_frame, first + each.end_frame, each.label, f"{each.probability:.0%}", ends)
        marks.append((None if each.person is None else in_view[each.person], mark))
    return _by_person(MODEL, marks, people, "no action") or [Lane(MODEL, MODEL, [], otherwise="no action")]


def file_lanes(stretches: Iterable[Stretch], frames: range, people: int) -> list[Lane]:
    """The file's own labels, as far as they lie in `frames`."""
    marks = [
        (person, Mark(max(start, frames.start), min(end, frames.stop), label))
        for label, start, end, person in stretches
        if start < frames.stop and end > frames.start
    ]
    return _by_person(FILE, marks, people, "no label")


def count_lanes(spans: Sequence[tuple[int, int]], frames: range) -> list[Lane]:
    """The repetitions that `count` found with no model, if there are several."""
    if len(spans) < 2:
        return []
    ends = tuple(frames.start + end for _, end in spans)
    return [Lane(COUNT, COUNT, [Mark(frames.start, frames.stop, "repeated", ends=ends)])]


def verdict_lanes(prediction: Prediction, label: str, frames: int) -> list[Lane]:
    """A whole clip's predicted label over its true one."""
    said = Mark(0, frames, prediction.label, certainty(prediction))
    return [Lane(MODEL, MODEL, [said]), Lane(FILE, FILE, [Mark(0, frames, label)])]


def certainty(prediction: Prediction) -> str:
    nearest = "" if prediction.label == prediction.nearest else f"nearest: {prediction.nearest}, "
    return f"{nearest}{prediction.probability:.0%}"


def _by_person(kind: str, marks: Iterable[tuple[int | None, Mark]], people: int, otherwise: str) -> list[Lane]:
    own: dict[int | None, list[Mark]] = defaultdict(list)
    for person, mark in sorted(marks, key=lambda pair: (pair[0] or 0, pair[1].start)):
        own[person].append(mark)
    return [
        Lane(kind, kind if person is None or people == 1 else f"{kind}, person {person}", marks, person, otherwise)
        for person, marks in own.items()
    ]
