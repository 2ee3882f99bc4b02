"""Measuring a model on whole recordings: the events that it finds and misses, and its false alarms."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import listed, progress, say
from skeleton_zoo.datasets.recordings import LabelledRecording, labelled_recordings
from skeleton_zoo.evaluation.clips import plain_spelling
from skeleton_zoo.evaluation.event_scores import Event, EventEvaluation, EventTally
from skeleton_zoo.inference.live_scores import LAG, LiveScores
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.inference.timeline import actions_in, likely_segments
from skeleton_zoo.inference.tracks import checked_fps, followed_people
from skeleton_zoo.inference.windows import LIVE_THRESHOLD, THRESHOLD, WindowScorer, checked_threshold
from skeleton_zoo.skeletons.spec import IDLE_NAMES

_OTHER_THRESHOLDS = (0.3, 0.5, 0.7, 0.8, 0.9)
_GRACE = 1.0  # Seconds. A live label may appear this long after its event has ended.


def evaluate_timeline(
    model: Any,
    recordings: PathLike | Iterable[LabelledRecording],
    *,
    threshold: float | None = None,
    window: float | None = None,
    idle_class: str | None = None,
    min_motion: float | None = None,
    unknown_below: float | None = None,
) -> EventEvaluation:
    """Run `timeline` and `Recognizer` over labelled recordings, and compare what they report with the labels.

    `recordings` is a folder or zip, or what `datasets.recordings.labelled_recordings` gives. Where some are in a
    test folder, only those are used.

    The other options are those of `timeline`; `threshold` applies live too.
    """
    run = predictor(model, unknown_below)
    if isinstance(recordings, str | os.PathLike):
        recordings = labelled_recordings(recordings, likely=run.spec)
    everything = list(recordings)
    tested = [recording for recording in everything if recording.split == "test"] or everything
    if not tested:
        raise ValueError("There are no recordings to evaluate.")
    if without := [recording.clip.name for recording in tested if recording.clip.fps is None]:
        say(f"30 frames a second were assumed for {listed(without, 3)}; --fps, or fps=, sets another rate.")
    if threshold is not None:
        checked_threshold(threshold)
    chosen = [usual if threshold is None else threshold for usual in (THRESHOLD, LIVE_THRESHOLD)]
    idle = WindowScorer(run, checked_fps(None), window, idle_class, min_motion).idle_class
    actions = [name for name in run.classes if name != idle]
    spelling = {plain_spelling(name): name for name in run.classes} | {name: name for name in run.classes}
    offline, live = ({each: EventTally(actions) for each in sorted({*_OTHER_THRESHOLDS, own})} for own in chosen)
    untaught = Counter[str]()
    for recording in progress(tested, "evaluating", unit="recording"):
        clip, events = recording.clip, []
        scorer = WindowScorer(run, fps := checked_fps(clip.fps), window, idle_class, min_motion)
        scorer.watch(clip.layout, clip.name, clip.convention)
        for span in recording.spans:
            if (label := spelling.get(span.label, spelling.get(plain_spelling(span.label)))) in actions:
                events.append(Event(str(label), span.start_frame / fps, span.end_frame / fps, span.person))
            elif label is None and plain_spelling(span.label) not in ("", *IDLE_NAMES):
                untaught[span.label] += 1
        people = followed_people(clip, scored=True)
        found, shown = list(actions_in(scorer, people)), _shown_live(scorer, people, list(live))
        for least, tally in offline.items():
            segments = [Event(s.label, s.start, s.end, s.person) for s in likely_segments(found, least, scorer.window)]
            tally.add(clip.name, clip.frames / fps, events, segments)
        for least, tally in live.items():
            tally.add(clip.name, clip.frames / fps, events, shown[least], grace=_GRACE, lag=LAG * scorer.window)
    only_test = len(tested) < len(everything)
    return EventEvaluation(len(tested), only_test, offline, live, chosen[0], chosen[1], dict(untaught))


def _shown_live(scorer: WindowScorer, people: np.ndarray, thresholds: Sequence[float]) -> dict[float, list[Event]]:
    """For each threshold, the stretches in which a `Recognizer` would show a label. The model runs only once."""
    live, frames = LiveScores(scorer), people.shape[1]
    showing: dict[tuple[float, int | None], tuple[int, Event]] = {}
    ended: dict[float, list[Event]] = {threshold: [] for threshold in thresholds}

    def end(threshold: float, person: int | None, now: int) -> None:
        ended[threshold].append(replace(showing.pop((threshold, person))[1], end=now / scorer.fps))

    for now in range(frames):
        for person in live.push(people[:, now], now):
            track = None if person is None else live.ids.index(person)
            for threshold in thresholds:
                before = showing[threshold, person][0] if (threshold, person) in showing else None
                if (label := live.watched[person].label(before, checked_threshold(threshold))) != before:
                    if before is not None:
                        end(threshold, person, now)
                    if label is not None:
                        showing[threshold, person] = label, Event(scorer.classes[label], now / scorer.fps, 0, track)
        for threshold, person in [key for key in showing if key[1] not in live.watched]:
            end(threshold, person, now)
    for threshold, person in list(showing):
        end(threshold, person, frames)
    return ended
