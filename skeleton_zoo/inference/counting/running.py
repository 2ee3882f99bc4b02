"""The count so far of a live stream."""

import numpy as np
from numpy.typing import ArrayLike

from skeleton_zoo.inference.counting.loops import LONGEST_SECONDS
from skeleton_zoo.inference.counting.movement import frames_per_sample
from skeleton_zoo.inference.counting.sets import PAUSE_SECONDS
from skeleton_zoo.inference.counting.whole import Spans, spans_in
from skeleton_zoo.inference.tracks import checked_fps
from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.builtin import as_layout
from skeleton_zoo.skeletons.clip import mark_missing

_EVERY_SECONDS = 0.3
_MEMORY_SECONDS = 2 * LONGEST_SECONDS + PAUSE_SECONDS  # Room for two of the slowest repetitions.
_MEMORY_REPETITIONS = 12  # Enough to know a set and its rhythm by.


class RunningCount:
    """Counts one person's repetitions frame by frame, as `count` would have so far. The count never goes down."""

    def __init__(self, layout: Layout | str, fps: float | None = None) -> None:
        self._layout, fps = as_layout(layout), checked_fps(fps)
        self._step = frames_per_sample(fps)
        self._rate = fps / self._step
        self.reset()

    def reset(self) -> None:
        """Start again from zero."""
        self.count = 0
        self._recent = np.zeros((1, 0, 0, 0), np.float32)
        self._new: list[np.ndarray] = []
        self._frames = 0
        self._settled = 0  # How many repetitions will not be looked at again,
        self._settled_until = 0  # and the sample of `_recent` at which the last of them ends.

    def push(self, pose: ArrayLike | None) -> int:
        """Take (joints, 2 or 3) coordinates, or None for a dropped frame, and return the count so far."""
        if pose is not None:
            pose = np.array(pose, np.float32)
            joints, known = len(self._layout.joints), self._recent.shape[3]
            if pose.shape not in [(joints, dims) for dims in ([known] if known else [2, 3])]:
                raise ValueError(f"A pose of {self._layout.name} is ({joints}, {known or '2 or 3'}), not {pose.shape}.")
            if not known:
                self._layout = self._layout.replace(dims=pose.shape[1])
                self._recent = np.zeros((1, 0, *pose.shape), np.float32)
        elif not self._recent.shape[3]:
            return self.count
        if not self._frames % self._step:
            self._new.append(np.full(self._recent.shape[2:], np.nan, np.float32) if pose is None else pose)
        self._frames += 1
        if len(self._new) >= _EVERY_SECONDS * self._rate:
            self._recount()
        return self.count

    def _recount(self) -> None:
        self._recent = np.concatenate([self._recent, mark_missing(np.array([self._new]), self._layout)], axis=1)
        self._new = []
        spans = spans_in(self._recent, self._layout, self._rate)
        spans = tuple((start, end) for start, end in spans if start + end >= 2 * self._settled_until)
        self.count = max(self.count, self._settled + len(spans))
        self._forget(spans)

    def _forget(self, spans: Spans) -> None:
        """Settle the older half of what is remembered, and drop what lies before that half."""
        samples, memory = self._recent.shape[1], round(_MEMORY_SECONDS * self._rate)
        old = sum(end < samples - memory * 2 // 3 for _, end in spans)
        if old := max(old, len(spans) - _MEMORY_REPETITIONS):
            self._settled, self._settled_until = self._settled + old, spans[old - 1][1]
        drop = max(samples - memory, self._settled_until - round(PAUSE_SECONDS * self._rate / 2), 0)
        self._recent, self._settled_until = self._recent[:, drop:], max(self._settled_until - drop, 0)
