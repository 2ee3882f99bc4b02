"""Live recognition: frames in, steady labels out."""

import math
from typing import Any

import numpy as np

from skeleton_zoo.formats.rows import FrameReader
from skeleton_zoo.inference.classify import Prediction
from skeleton_zoo.inference.windows import USUAL_FPS, WindowScorer, checked_threshold
from skeleton_zoo.skeletons import Layout

# Lengths are in windows, a window being as long as a typical action.
_SCALES = (0.6, 1.2)
_WARM_UP = 0.5
_STEP = 0.1
_MEMORY = 0.1  # The time constant with which scores are smoothed.
_RELEASE = 0.5  # A label stays until its score falls below this share of the threshold.


class Recognizer:
    """Names the action in a live stream. `model` is a Keras model, a name or a file.

    `layout` and `channels` are as in `read`. `window`, the seconds that a typical action takes, and `idle_class`
    default to the model's. A label appears once its smoothed score reaches `threshold`. Someone who moves less than
    `min_motion` body sizes (0.1, or 0.05 with an idle class) is idle, unless the model's classes include held poses.
    """

    def __init__(
        self,
        model: Any,
        *,
        layout: Layout | str | None = None,
        fps: float = USUAL_FPS,
        channels: str | None = None,
        window: float | None = None,
        idle_class: str | None = None,
        threshold: float = 0.5,
        min_motion: float | None = None,
    ) -> None:
        self._scorer = scorer = WindowScorer(model, fps, window, idle_class, min_motion)
        self._read = FrameReader(layout, channels, likely=scorer.spec.clip_layout)
        self.classes, self.window, self.idle_class = scorer.classes, scorer.window, scorer.idle_class
        self.fps, self.threshold = fps, checked_threshold(threshold)
        self._lengths = [scorer.frames(scale) for scale in _SCALES]
        self._warm_up = scorer.frames(_WARM_UP)
        self._step = max(round(_STEP * scorer.window * fps), 1)
        self.reset()

    def reset(self) -> None:
        """Forget the stream so far."""
        self._now = -1  # Frames are numbered by time, so a dropped one leaves a gap.
        self._start_time: float | None = None
        self._forget_person()

    def push(self, points: Any, time: float | None = None) -> Prediction | None:
        """Take one frame, and return the action under way, or None if there is none.

        `points` is any row that `read` takes, or None for a dropped frame or an empty room. Give `time`, in seconds
        on any clock, where frames come unevenly.
        """
        frame = self._read(points)
        before, self._now = self._now, self._frame_number(time)
        somebody = not np.isnan(frame[..., 0]).all()
        # Sparse frames that all show somebody are a slow camera, not an absence.
        patience = self._scorer.longest_gap if before > self._last_seen or not somebody else max(self._lengths)
        if self._now - self._last_seen - somebody > max(patience, 1):
            self._forget_person()
        self._store(frame if somebody else None, before)
        if somebody and self._now >= self._next_look:
            self._look()
        return self._current

    def _forget_person(self) -> None:
        self._recent: np.ndarray | None = None  # A ring of (people, frames, joints, coordinates).
        self._scores = np.zeros(len(self.classes), np.float32)
        self._current: Prediction | None = None
        self._last_seen = self._last_look = self._next_look = self._now

    def _frame_number(self, time: float | None) -> int:
        if time is None:
            return self._now + 1
        if not math.isfinite(time):
            raise ValueError(f"The frame's time must be a number of seconds, not {time}.")
        if self._start_time is None or round((time - self._start_time) * self.fps) < self._now - 1:
            self._start_time = time - (self._now + 1) / self.fps  # The first frame, or a clock that started again.
        return max(round((time - self._start_time) * self.fps), self._now)

    def _store(self, frame: np.ndarray | None, before: int) -> None:
        size = max(self._lengths)
        if self._recent is None:
            if frame is None:
                return
            self._scorer.watch(self._read.layout or self._scorer.spec.clip_layout, "The stream")
            self._recent = np.full((len(frame), size, *frame.shape[1:]), np.nan, np.float32)
            self._last_look, self._next_look = self._now + self._warm_up - 1 - self._step, self._now + self._warm_up - 1
        for number in range(max(before, self._now - size) + 1, self._now + 1):
            self._recent[:, number % size] = np.nan
        if frame is not None:
            if (newcomers := len(frame) - len(self._recent)) > 0:
                self._recent = np.pad(self._recent, ((0, newcomers), (0, 0), (0, 0), (0, 0)), constant_values=np.nan)
            self._recent[: len(frame), self._now % size] = frame
            self._last_seen = self._now

    def _look(self) -> None:
        assert self._recent is not None
        recent = np.roll(self._recent, -self._now - 1, axis=1)
        latest = self._scorer([recent[:, -length:] for length in self._lengths]).mean(axis=0)
        kept = math.exp((self._last_look - self._now) / (_MEMORY * self.window * self.fps))
        self._scores = kept * self._scores + (1 - kept) * latest
        self._last_look, self._next_look = self._now, self._now + self._step

        scores = dict(zip(self.classes, self._scores.tolist(), strict=True))
        label: str | None = self.classes[self._scores.argmax()]
        if self._scores.max() < self.threshold:
            held = self._current and self._current.label
            label = held if held and scores[held] >= _RELEASE * self.threshold else None
        self._current = None if label is None or label == self.idle_class else Prediction(label, scores[label], scores)
