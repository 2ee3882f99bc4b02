"""Scoring stretches of a stream. The timeline and the live recogniser both look through this."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.inference.classify import NOT_FINITE
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.skeletons import Clip, Layout
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.skeletons.motion import LEAST_MOTION, motion
from skeleton_zoo.skeletons.preparation import NobodyError, prepare_clip

FEWEST_FRAMES = 3
THRESHOLD, LIVE_THRESHOLD = 0.3, 0.5
_LONGEST_GAP = 0.5  # Seconds. Someone unseen for longer has left, and no window joins before and after.
_MOST_FRAMES = 100_000


class WindowScorer:
    """A model, the seconds that its actions take, and what counts as nothing happening."""

    def __init__(
        self,
        model: Any,
        fps: float,
        window: float | None = None,
        idle_class: str | None = None,
        min_motion: float | None = None,
        unknown_below: float | None = None,
    ) -> None:
        self.run = predictor(model, unknown_below)
        self.spec, self.classes = self.run.spec, self.run.classes
        self.fps, self.window = fps, self.spec.duration if window is None else window
        if not (fps > 0 and self.window > 0 and fps * self.window <= _MOST_FRAMES):
            raise ValueError(
                f"fps and window must be above zero and make at most {_MOST_FRAMES:,} frames, "
                f"not {fps} and {self.window}."
            )
        self.idle_class = self.spec.idle_class if idle_class is None else idle_class
        if self.idle_class is not None and self.idle_class not in self.classes:
            raise unknown_name("class", self.idle_class, self.classes)
        self.idle = None if self.idle_class is None else self.classes.index(self.idle_class)
        # A model with an idle class can judge slight movement itself, but not stillness in a pose it never saw.
        usual = 0 if self.spec.held_poses else LEAST_MOTION / (1 if self.idle is None else 2)
        self.min_motion = usual if min_motion is None else min_motion
        if not self.min_motion >= 0:
            raise ValueError(f"min_motion must be zero or more, not {min_motion}.")
        # A recording offers a model many stretches, and some look familiar by chance. So it asks about twice as much.
        self.least_familiarity = 1 - (1 - self.run.unknown_below) ** 2
        self.longest_gap = math.ceil(_LONGEST_GAP * fps)

    def watch(self, layout: Layout, name: str, convention: Convention) -> None:
        """Say what the pieces will be cut from. What the model cannot take is refused now, not a window later."""
        self._clip = Clip(np.ones((1, len(layout.joints), layout.dims)), layout, source=name, convention=convention)
        prepare_clip(self.spec, self._clip)

    def frames(self, windows: float) -> int:
        """How many frames that many windows last."""
        return max(round(windows * self.window * self.fps), FEWEST_FRAMES)

    def __call__(self, pieces: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities and familiarity of each piece from `with_scores`; zeros if it is empty or still."""
        batch = np.zeros((len(pieces), *self.spec.shape), np.float32)
        wanted = np.ones(len(pieces), bool)
        for index, piece in enumerate(pieces):
            # Its missing joints are marked already; a new Clip would do that again.
            self._clip.points, self._clip.scores = piece[..., :-1], piece[..., -1]
            try:
                batch[index] = prepare_clip(self.spec, self._clip)
            except NobodyError:
                wanted[index] = False
        if self.min_motion:
            frames = max(piece.shape[1] for piece in pieces)
            wanted &= motion(batch, self.spec.layout, frames) >= self.min_motion
        probabilities = np.zeros((len(pieces), len(self.classes)), np.float32)
        familiarity = np.zeros(len(pieces), np.float32)
        probabilities[wanted], familiarity[wanted] = self.run.judge(batch[wanted])
        if np.isnan(probabilities).any():
            raise ValueError(NOT_FINITE.format(self._clip.name))
        return probabilities, familiarity


def checked_threshold(threshold: float) -> float:
    """The threshold, raised just above zero if need be: zero is the score of a window that was not looked at."""
    if not 0 <= threshold <= 1:
        raise ValueError(f"threshold is a probability from 0 to 1, not {threshold}.")
    return max(threshold, 1e-6)
