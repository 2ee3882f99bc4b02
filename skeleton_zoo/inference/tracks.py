"""Following each person through a long recording or a live stream."""

import math

import numpy as np

from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.clip import with_scores
from skeleton_zoo.skeletons.frames import USUAL_FPS
from skeleton_zoo.skeletons.people import track

_REACH = 0.75  # How far someone may be from where they were last seen, as a share of their height.
_FALLING_REACH = 2.5  # Estimators lose someone who falls, and find them again on the floor.


def checked_fps(fps: float | None) -> float:
    if fps is not None and not 0 < fps < math.inf:
        raise ValueError(f"fps must be above zero, not {fps}.")
    return fps or USUAL_FPS


def followed_people(clip: Clip, *, scored: bool = False) -> np.ndarray:
    """(people, frames, joints, coordinates), in the order in which segments and annotations number the people.

    If `scored`, they are as from `with_scores`.
    """
    tracked = track(with_scores(clip.points, clip.scores) if scored else clip.points, clip.layout.dims)
    seen = ~np.isnan(tracked[..., 0]).all(axis=(1, 2))
    return tracked if seen.all() else tracked[seen]


class Follower:
    """Gives each person in a live stream an id, from 0, that stays theirs whichever row of a frame they come in.

    Someone who was out of sight for up to `memory` frames gets their id back if they reappear where they were.
    """

    def __init__(self, longest_gap: int, memory: int) -> None:
        self._longest_gap, self._memory = longest_gap, memory
        self.known: dict[int, tuple[np.ndarray, int]] = {}  # Each id's last pose, and the frame of it.
        self._next_id = 0
        self._last_frame: list[int] = []

    def __call__(self, frame: np.ndarray, now: int) -> list[int | None]:
        """The id of each row of (people, joints, coordinates); None for an empty one."""
        rows = np.flatnonzero(~np.isnan(frame[..., 0]).all(axis=1)).tolist()
        self.known = {person: last for person, last in self.known.items() if now - last[1] <= self._memory}
        in_view = [p for p, (_, seen) in self.known.items() if now - seen <= self._longest_gap or p in self._last_frame]
        alone = len(rows) == len(in_view) == 1
        chosen = {} if alone and len(self.known) == 1 else self._nearest(frame, rows, in_view)
        if alone and not chosen:  # The same person, wherever a cut or a fall has put them.
            chosen = {rows[0]: in_view[0]}
        for row in rows:
            if row not in chosen:
                chosen[row], self._next_id = self._next_id, self._next_id + 1
            self.known[chosen[row]] = frame[row], now
        self._last_frame = list(chosen.values())
        return [chosen.get(row) for row in range(len(frame))]

    def _nearest(self, frame: np.ndarray, rows: list[int], in_view: list[int]) -> dict[int, int]:
        if not rows or not self.known:
            return {}
        people, last = list(self.known), np.array([pose for pose, _ in self.known.values()])
        steps = np.abs(frame[rows, None] - last).sum(axis=3)
        shared = (steps >= 0).sum(axis=2)
        distance = np.where(shared, np.fmax(steps, 0).sum(axis=2) / np.maximum(shared, 1), np.inf)
        extent = (np.fmax.reduce(last, axis=1) - np.fmin.reduce(last, axis=1)).max(axis=1)
        extent, absent = np.where(extent > 0, extent, np.inf), np.array([person not in in_view for person in people])
        possible = np.argwhere(distance <= np.where(absent, _REACH, _FALLING_REACH) * extent)
        # Near ones come first, and of them those in view, or a passer-by would take the id of whoever last stood there.
        pairs = sorted(
            (distance[r, p] > _REACH * extent[p], absent[p], distance[r, p], rows[r], people[p]) for r, p in possible
        )
        chosen: dict[int, int] = {}
        for *_, row, person in pairs:
            if row not in chosen and person not in chosen.values():
                chosen[row] = person
        return chosen
