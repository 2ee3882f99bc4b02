"""A long recording as a list of actions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np

from skeleton_zoo._util.messages import not_a_clip
from skeleton_zoo.inference.counting import Spans, spans_in
from skeleton_zoo.inference.tracks import checked_fps, followed_people
from skeleton_zoo.inference.windows import FEWEST_FRAMES, THRESHOLD, WindowScorer, checked_threshold
from skeleton_zoo.skeletons import Clip, Layout
from skeleton_zoo.skeletons.preparation import NobodyError

# Lengths are in windows, a window being as long as a typical action.
_SCALES = (0.6, 1.2)  # The short one finds quick actions and pauses; the long one sees slow actions whole.
_STEP = 0.25
_SHORTEST_STEP_SECONDS = 0.2
_SHORTEST_ACTION = 0.3
_LONGEST_ACTION = 2.5  # Anything longer is an action repeated, which the model would not know squeezed into one clip.
_IDLE_WEIGHT = 0.4  # The slow start and end of an action look idle on their own.
_SWITCH_COST = 0.08  # In log probability x windows.
_FLOOR = 0.02  # Keeps one confident window from ruling a class out.
_PAUSE = 1.0
_MARGIN = 0.5  # For counting: a segment may cut the first and last repetition short.
_AT_ONCE = 256


@dataclass(frozen=True)
class Segment:
    """One action. `start` and `end` are seconds; its frames are `start_frame` up to but not including `end_frame`.

    `person` counts from 0, and is None where the model looks at several people together. `spans` are the
    frames of each of its `repetitions`, as `count` finds them.
    """

    start: float
    end: float
    label: str
    probability: float
    person: int | None
    start_frame: int
    end_frame: int
    repetitions: int = 0
    spans: Spans = ()


def timeline(
    model: Any,
    clip: Clip,
    *,
    fps: float | None = None,
    window: float | None = None,
    idle_class: str | None = None,
    threshold: float = THRESHOLD,
    min_motion: float | None = None,
    unknown_below: float | None = None,
) -> list[Segment]:
    """The actions in a long recording, in order of their start. Idle stretches and unknown movements are left out.

    `fps` defaults to the clip's own, or else 30. `window`, the seconds that a typical action takes, and `idle_class`
    default to the model's. Actions less probable than `threshold` are dropped. Someone who moves less than
    `min_motion` body sizes (0.1, or 0.05 with an idle class) is idle, unless the model's classes include held poses.
    `unknown_below` is as in `classify`.
    """
    if not isinstance(clip, Clip):
        raise not_a_clip(clip)
    fps = checked_fps(clip.fps if fps is None else fps)
    scorer = WindowScorer(model, fps, window, idle_class, min_motion, unknown_below)
    scorer.watch(clip.layout, clip.name, clip.convention)
    threshold = checked_threshold(threshold)
    if not clip.seen.any():
        raise NobodyError(f"{clip.name} has nobody in it.")
    people, margin = followed_people(clip, scored=True), scorer.frames(_MARGIN)
    segments = likely_segments(actions_in(scorer, people), threshold, scorer.window)
    return [_counted(segment, people[..., :-1], clip.layout, fps, margin) for segment in segments]


def actions_in(scorer: WindowScorer, people: np.ndarray) -> Iterator[list[Segment]]:
    """The actions of each visit by one of the followed, scored people, however improbable, and not yet counted."""
    subjects = [(None, people)] if scorer.spec.people > 1 else list(enumerate(people[:, None]))
    for person, points in subjects:
        for arrival, departure in _visits(points, scorer.longest_gap):
            visit = []
            for first, last, scores in _actions(scorer, points[:, arrival:departure]):
                best, start, end = int(scores.argmax()), arrival + first, arrival + last
                if best != scorer.idle and scores[best] > 0:
                    action = scorer.classes[best], float(scores[best]), person
                    visit.append(Segment(start / scorer.fps, end / scorer.fps, *action, start, end))
            yield visit


def likely_segments(visits: Iterable[list[Segment]], threshold: float, window: float) -> list[Segment]:
    """The actions that reach `threshold`, in order. Repeats with only a short pause between them are one set."""
    segments = []
    for visit in visits:
        sets: list[list[Segment]] = []
        for action in (action for action in visit if action.probability >= threshold):
            if sets and sets[-1][-1].label == action.label and action.start - sets[-1][-1].end <= _PAUSE * window:
                sets[-1].append(action)
            else:
                sets.append([action])
        for parts in sets:
            probability = fmean(part.probability for part in parts)
            segments.append(
                replace(parts[-1], start=parts[0].start, start_frame=parts[0].start_frame, probability=probability)
            )
    return sorted(segments, key=lambda segment: segment.start)


def _counted(segment: Segment, people: np.ndarray, layout: Layout, fps: float, margin: int) -> Segment:
    """With the repetitions whose middle lies in the segment."""
    start, end, first = segment.start_frame, segment.end_frame, max(segment.start_frame - margin, 0)
    own = people if segment.person is None else people[segment.person, None]
    found = [(first + a, first + b) for a, b in spans_in(own[:, first : end + margin], layout, fps)]
    spans = tuple((max(a, start), min(b, end)) for a, b in found if start <= (a + b) // 2 < end)
    return replace(segment, repetitions=len(spans), spans=spans)


def _visits(points: np.ndarray, longest_gap: int) -> Iterator[tuple[int, int]]:
    """The stretches in which somebody is in view."""
    present = np.flatnonzero(~np.isnan(points[..., 0]).all(axis=(0, 2)))
    for frames in np.split(present, np.flatnonzero(np.diff(present) > longest_gap + 1) + 1):
        if len(frames) >= FEWEST_FRAMES:
            yield int(frames[0]), int(frames[-1]) + 1


def _actions(scorer: WindowScorer, points: np.ndarray) -> Iterator[tuple[int, int, np.ndarray]]:
    """Each familiar stretch that the windows along it agree on, with its probabilities."""

    def score(spans: Sequence[tuple[int, int]]) -> np.ndarray:
        """A row for each span: its probabilities, then its familiarity."""
        pieces = [points[:, max(start, 0) : end] for start, end in spans]
        return np.vstack([np.column_stack(scorer(pieces[at : at + _AT_ONCE])) for at in range(0, len(spans), _AT_ONCE)])

    frames, window = points.shape[1], scorer.window * scorer.fps
    step = max(round(_STEP * window), round(_SHORTEST_STEP_SECONDS * scorer.fps), 1)
    middles = [min(start + step // 2, frames - 1) for start in range(0, frames, step)]
    lengths = [scorer.frames(scale) for scale in _SCALES]
    windows = np.array([score([(at - n // 2, at + n - n // 2) for at in middles]) for n in lengths])
    along, familiar_along = windows[..., :-1].mean(axis=0), windows[..., -1].max(axis=0)

    states = _likeliest_states(_evidence(along, scorer.idle) * step / window)
    for first, last in pairwise([0, *(np.flatnonzero(np.diff(states)) + 1).tolist(), len(states)]):
        start, end = first * step, min(last * step, frames)
        if states[first] == len(scorer.classes) or end - start < _SHORTEST_ACTION * window:
            continue
        if end - start <= _LONGEST_ACTION * window:
            whole = score([(start, end)])[0]  # The model was trained on whole actions, so it has the last word on each.
            scores, familiarity = whole[:-1], whole[-1]
        else:
            scores, familiarity = along[first:last].mean(axis=0), np.quantile(familiar_along[first:last], 0.75)
        if familiarity >= scorer.least_familiarity:
            yield start, end, scores


def _evidence(probabilities: np.ndarray, idle: int | None) -> np.ndarray:
    """Log probabilities, with one more column for nothing happening: nobody there, no motion, or the idle class."""
    evidence = np.column_stack([probabilities, np.maximum(1 - probabilities.sum(axis=1), 0)])
    if idle is not None:
        evidence[:, -1] += _IDLE_WEIGHT * evidence[:, idle]
        evidence[:, idle] = 0
    return np.log(evidence + _FLOOR)


def _likeliest_states(evidence: np.ndarray) -> np.ndarray:
    """Viterbi's path through (steps, states), where every change of state costs the same."""
    totals = evidence.copy()
    for before, now in pairwise(totals):
        now += np.maximum(before - before.max(), -_SWITCH_COST)
    states = totals.argmax(axis=1)
    for at in range(len(totals) - 2, -1, -1):
        if totals[at, states[at + 1]] >= totals[at, states[at]] - _SWITCH_COST:
            states[at] = states[at + 1]
    return states
