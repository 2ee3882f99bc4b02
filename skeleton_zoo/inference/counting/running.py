"""The count so far of a live stream."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from skeleton_zoo.inference.counting.loops import LONGEST_SECONDS
from skeleton_zoo.inference.counting.movement import frames_per_sample
from skeleton_zoo.inference.counting.whole import spans_in
from skeleton_zoo.inference.tracks import checked_fps
from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.builtin import as_layout
from skeleton_zoo.skeletons.clip import mark_missing

_EVERY_SECONDS, _AT_REST_SECONDS = 0.3, 3
_STILL = 0.025  # In body sizes.
_MEMORY_SECONDS = 2 * LONGEST_SECONDS
_MEMORY_REPETITIONS = 20  # Half of these are enough to know a set and its rhythm by.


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
        self._recent: np.ndarray | None = None  # (1, samples, joints, coordinates), filled up to `_samples`.
        self._frames = self._samples = self._counted = self._forgotten = 0

    def push(self, pose: ArrayLike | None) -> int:
        """Take (joints, 2 or 3) coordinates, or None for a dropped frame, and return the count so far."""
        return self.extend([pose])

    def extend(self, poses: Iterable[ArrayLike | None]) -> int:
        """Take several frames, and count once."""
        before = self._samples - self._counted
        for pose in poses:
            self._store(None if pose is None else self._checked(np.asarray(pose, np.float32)))
        if self._recent is not None and self._due(self._recent[0, self._counted : self._samples], before):
            self._recount(self._recent)
        return self.count

    def _store(self, pose: np.ndarray | None) -> None:
        if self._recent is None:
            return
        if not self._frames % self._step:
            self._recent[0, self._samples] = np.nan if pose is None else pose
            self._samples += 1
            if self._samples == self._recent.shape[1]:
                self._recount(self._recent)
        self._frames += 1

    def _checked(self, pose: np.ndarray) -> np.ndarray:
        joints = len(self._layout.joints)
        if self._recent is None and pose.shape in ((joints, 2), (joints, 3)):
            self._layout = self._layout.replace(dims=pose.shape[1])
            self._recent = np.empty((1, round(_MEMORY_SECONDS * self._rate) + 2, *pose.shape), np.float32)
        if self._recent is None or pose.shape != self._recent.shape[2:]:
            raise ValueError(f"A pose of {self._layout.name} is ({joints}, {self._layout.dims}), not {pose.shape}.")
        return pose

    def _due(self, new: np.ndarray, before: int) -> bool:
        """Counting takes longest at rest, where noise makes many loops and there is nothing to find."""
        every = math.ceil(_EVERY_SECONDS * self._rate)
        if not len(new) or len(new) // every == before // every:
            return False
        seen = new[:, ~np.isnan(new[..., 0]).any(axis=0)]
        still = seen.size and seen.var(axis=0).mean() < _STILL**2 * seen[0].var(axis=0).mean()
        return not still or len(new) >= _AT_REST_SECONDS * self._rate

    def _recount(self, recent: np.ndarray) -> None:
        mark_missing(recent[:, self._counted : self._samples], self._layout)
        spans = spans_in(recent[:, : self._samples], self._layout, self._rate)
        self.count = max(self.count, self._forgotten + len(spans))
        if len(spans) > _MEMORY_REPETITIONS or self._samples == recent.shape[1]:
            # Forget the older part, up to the start of a repetition. Whatever that loses is kept as a number.
            cut = spans[len(spans) // 2][0] if len(spans) > _MEMORY_REPETITIONS else self._samples // 3
            cut = next((start for start, end in spans if cut // 2 < start < cut < end), max(cut, 1))
            self._samples -= cut
            recent[:, : self._samples] = recent[:, cut : cut + self._samples]
            self._forgotten += len(spans) - len(spans_in(recent[:, : self._samples], self._layout, self._rate))
        self._counted = self._samples
