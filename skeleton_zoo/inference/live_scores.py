"""Each person's class scores in a live stream, from windows that end at the newest frame."""

import math

import numpy as np

from skeleton_zoo.inference.tracks import Follower
from skeleton_zoo.inference.windows import WindowScorer
from skeleton_zoo.skeletons.people import subjects

# Lengths are in windows, a window being as long as a typical action.
_SCALES = (0.6, 1.2)
LAG = 0.6  # A label follows its action by about this much.
_KEPT = 2.0
_WARM_UP = 0.5
_STEP = 0.1
_MEMORY = 0.1  # The time constant with which scores are smoothed.
_RELEASE = 0.5  # A label stays until its score falls below this share of the threshold.
_REMEMBERED_SECONDS = 30


class Watched:
    """One person in view, or everyone together for a model of several people."""

    def __init__(self, scorer: WindowScorer, now: int, pose_shape: tuple[int, ...]) -> None:
        self._scorer = scorer
        self.kept = scorer.frames(_KEPT)
        self._ring = np.full((1, self.kept, *pose_shape), np.nan, np.float32)
        self._step = max(round(_STEP * scorer.window * scorer.fps), 1)
        self.arrival = self.last_seen = now
        self.last_look = now + scorer.frames(_WARM_UP) - 1 - self._step
        self.scores, self.familiarity = np.zeros(len(scorer.classes), np.float32), 0.0

    def see(self, people: np.ndarray, now: int) -> bool:
        """Take a frame (people, joints, coordinates and score), and say whether the scores are new."""
        if (newcomers := len(people) - len(self._ring)) > 0:
            self._ring = np.pad(self._ring, ((0, newcomers), (0, 0), (0, 0), (0, 0)), constant_values=np.nan)
        for number in range(max(self.last_seen, now - self.kept) + 1, now + 1):
            self._ring[:, number % self.kept] = np.nan
        self._ring[: len(people), now % self.kept], self.last_seen = people, now
        if now < self.last_look + self._step:
            return False
        scorer = self._scorer
        probabilities, familiarity = scorer([self.since(now + 1 - scorer.frames(scale)) for scale in _SCALES])
        kept = math.exp((self.last_look - now) / (_MEMORY * scorer.window * scorer.fps))
        self.scores = kept * self.scores + (1 - kept) * probabilities.mean(axis=0)
        # A window that holds only a part of an action is unfamiliar, so the one that shows it best is asked.
        self.familiarity, self.last_look = float(familiarity[probabilities[:, self.scores.argmax()].argmax()]), now
        return True

    def since(self, first: int) -> np.ndarray:
        """(people, frames, joints, coordinates and score) from that frame on, as far as they are kept."""
        return self._ring[:, np.arange(max(first, self.last_seen + 1 - self.kept), self.last_seen + 1) % self.kept]

    def label(self, shown: int | None, threshold: float) -> int | None:
        """The class to show now, given the one `shown` so far; None for nothing, the idle class or an unknown one."""
        best = int(self.scores.argmax())
        if self.scores[best] >= threshold:
            if best == self._scorer.idle:
                return None
            if self.familiarity >= self._scorer.least_familiarity:
                return best
        return shown if shown is not None and self.scores[shown] >= _RELEASE * threshold else None


class LiveScores:
    """Follows the people of a stream. `watched` has those in view, by id; for a model of several people, under None."""

    def __init__(self, scorer: WindowScorer) -> None:
        self._scorer, self._before = scorer, -1
        self.follower = Follower(scorer.longest_gap, round(_REMEMBERED_SECONDS * scorer.fps))
        self.watched: dict[int | None, Watched] = {}
        self.ids: list[int | None] = []

    def push(self, frame: np.ndarray, now: int) -> list[int | None]:
        """Take frame number `now`, (people, joints, coordinates and score), and return whose scores are new."""
        self.ids = self.follower(frame[..., :-1], now)
        rows = dict(sorted((person, row) for row, person in enumerate(self.ids) if person is not None))
        seen: dict[int | None, np.ndarray] = {person: frame[row, None] for person, row in rows.items()}
        if rows and self._scorer.spec.people > 1:
            seen = {None: frame[list(rows.values())]}
        for person, watched in list(self.watched.items()):
            # Sparse frames that all show somebody are a slow camera, not an absence.
            slow = person in seen and watched.last_seen == self._before
            patience = self._scorer.frames(max(_SCALES)) if slow else self._scorer.longest_gap
            if now - watched.last_seen - (person in seen) > max(patience, 1):
                del self.watched[person]
        self._before = now
        for person in seen:
            if person not in self.watched:
                self.watched[person] = Watched(self._scorer, now, frame.shape[1:])
        return [person for person, people in seen.items() if self.watched[person].see(people, now)]

    def subject_among(self, people: list[int | None]) -> int:
        """The position in `people` of the one whom `classify` would look at."""
        length = self._scorer.frames(max(_SCALES))
        windows = [self.watched[person].since(self.watched[person].last_seen + 1 - length) for person in people]
        return int(subjects(np.concatenate(windows)[..., :-1])[0])
