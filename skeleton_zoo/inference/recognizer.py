"""Live recognition: frames in, steady labels and counts out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from skeleton_zoo.formats.rows import FrameReader
from skeleton_zoo.inference.classify import Prediction
from skeleton_zoo.inference.counting import RunningCount
from skeleton_zoo.inference.live_scores import LAG, LiveScores, Watched
from skeleton_zoo.inference.windows import LIVE_THRESHOLD, WindowScorer, checked_threshold
from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.skeletons.frames import USUAL_FPS


@dataclass
class _Person:
    """What is kept of someone, also while they are briefly out of sight."""

    shown: int | None = None
    prediction: Prediction | None = None
    counters: dict[tuple[int, int], RunningCount] = field(default_factory=dict)  # By class, and which one of a pair.
    counted_until: dict[int, int] = field(default_factory=dict)  # The frame after each class's last.


class Recognizer:
    """Names and counts the action in a live stream. `model` is a Keras model, a name or a file.

    `layout`, `channels`, `axes` and `min_score` are as in `read`. `window`, the seconds that a typical action takes,
    and `idle_class` default to the model's. A label appears once its smoothed score reaches `threshold`, unless the
    movement is unknown; `unknown_below` is as in `classify`. Someone who moves less than `min_motion` body sizes (0.1,
    or 0.05 with an idle class) is idle, unless the model's classes include held poses. `estimator` is given where the
    frames come from this package's own, and is as in `read`.
    """

    def __init__(
        self,
        model: Any,
        *,
        layout: Layout | str | None = None,
        fps: float = USUAL_FPS,
        channels: str | None = None,
        axes: str | Iterable[str] | None = None,
        min_score: float | None = None,
        window: float | None = None,
        idle_class: str | None = None,
        threshold: float = LIVE_THRESHOLD,
        min_motion: float | None = None,
        unknown_below: float | None = None,
        estimator: str | None = None,
    ) -> None:
        self._estimator = estimator
        self._scorer = scorer = WindowScorer(model, fps, window, idle_class, min_motion, unknown_below)
        self._read = FrameReader(layout, channels, axes=axes, min_score=min_score, likely=scorer.spec)
        self.classes, self.window, self.idle_class = scorer.classes, scorer.window, scorer.idle_class
        self.fps, self.threshold = fps, checked_threshold(threshold)
        self._layout: Layout | None = None
        self.reset()

    def reset(self) -> None:
        """Forget the stream so far: its people, and their counts."""
        self._now = -1  # Frames are numbered by time, so a dropped one leaves a gap.
        self._start_time: float | None = None
        self._scores = LiveScores(self._scorer)
        self._people: dict[int | None, _Person] = {}

    @property
    def ids(self) -> list[int | None]:
        """The id of each person in the last frame, in the order given; None for an empty row."""
        return self._scores.ids

    def push(self, points: Any, time: float | None = None) -> Prediction | None:
        """Take one frame, and return the action under way, or None if there is none.

        `points` is any row that `read` takes, or None for a dropped frame or an empty room. Give `time`, in seconds
        on any clock, where frames come unevenly. Of several people who act, the largest and most active is given,
        and `person` is their id; for someone alone it is None.
        """
        acting = self.push_everyone(points, time)
        if len(acting) > 1:
            return acting[self._scores.subject_among([prediction.person for prediction in acting])]
        if acting and len(self._scores.watched) == 1:
            return replace(acting[0], person=None)
        return acting[0] if acting else None

    def push_everyone(self, points: Any, time: float | None = None) -> list[Prediction]:
        """Take one frame as `push` does, and return the action of each person who has one, with their id."""
        frame = self._read.scored(points)
        if self._layout is None and not np.isnan(frame[..., 0]).all():
            layout = self._read.layout or self._scorer.spec.clip_layout
            self._scorer.watch(layout, "The stream", Convention(estimator=self._estimator))
            self._layout = layout
        self._now = self._frame_number(time)
        looked_at, watched, known = (
            self._scores.push(frame, self._now),
            self._scores.watched,
            self._scores.follower.known,
        )
        for person, state in list(self._people.items()):
            if person not in watched or watched[person].arrival == self._now:
                state.shown = state.prediction = None
                if not (known if person is None else person in known):
                    del self._people[person]
        for person in looked_at:
            self._name(person, watched[person], self._people.setdefault(person, _Person()))
        return [state.prediction for state in self._people.values() if state.prediction]

    def _frame_number(self, time: float | None) -> int:
        if time is None:
            return self._now + 1
        if not math.isfinite(time):
            raise ValueError(f"The frame's time must be a number of seconds, not {time}.")
        if self._start_time is None or round((time - self._start_time) * self.fps) < self._now - 1:
            self._start_time = time - (self._now + 1) / self.fps  # The first frame, or a clock that started again.
        return max(round((time - self._start_time) * self.fps), self._now)

    def _name(self, person: int | None, watched: Watched, state: _Person) -> None:
        state.shown, state.prediction = watched.label(state.shown, self.threshold), None
        if state.shown is not None:
            label, scores = self.classes[state.shown], dict(zip(self.classes, watched.scores.tolist(), strict=True))
            repetitions = self._count(state.shown, watched, state)
            state.prediction = Prediction(label, scores[label], scores, label, watched.familiarity, repetitions, person)

    def _count(self, action: int, watched: Watched, state: _Person) -> int:
        """Each class has a count of its own, which sees the frames of its action and those that led up to them."""
        assert self._layout is not None
        first = state.counted_until.get(action)
        if first is None or self._now - first > watched.kept:  # More than a flicker, so leave out the action before.
            first = max(state.counted_until.values(), default=0) - self._scorer.frames(LAG)
        state.counted_until[action] = self._now + 1
        for slot, poses in enumerate(watched.since(max(first, watched.arrival))[..., :-1]):
            if (action, slot) not in state.counters:
                state.counters[action, slot] = RunningCount(self._layout, self.fps)
            state.counters[action, slot].extend(poses)
        return max(counter.count for (own, _), counter in state.counters.items() if own == action)
