"""Telling the one or two real people in a Kinect recording from what else the sensor reports as a body."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

_GLIMPSE_FRAMES = 10
_SAME_PERSON_METRES = 0.3  # Mean difference of coordinates between where one id is lost and another is found.
_STILL_METRES = 0.001  # Someone who only stands there sways by more.


@dataclass(frozen=True)
class Body:
    """The `points` (sightings, joints, 3) of one tracking id, and the rising `frames` in which it is seen."""

    frames: np.ndarray
    points: np.ndarray

    @cached_property
    def _offsets(self) -> np.ndarray:
        """From the mean pose."""
        poses = self.points.reshape(len(self.points), -1)
        offsets = poses - poses.mean(axis=0)
        offsets[~np.isfinite(offsets)] = 0
        return offsets

    @cached_property
    def motion(self) -> float:
        return float(np.vdot(self._offsets, self._offsets))

    def lasts(self) -> bool:
        return len(self.frames) > _GLIMPSE_FRAMES

    def moves(self) -> bool:
        """Furniture is still, or jitters: one frame's offset says nothing about the next one's."""
        carried_over = np.vdot(self._offsets[1:], self._offsets[:-1])
        return bool(self.motion > self._offsets.size * _STILL_METRES**2 and carried_over > 0.3 * self.motion)

    def stands(self) -> bool:
        """Whether it is taller than wide for a quarter of the time."""
        x, y = self.points[..., 0], self.points[..., 1]
        return bool(4 * np.count_nonzero(np.ptp(y, axis=1) > np.ptp(x, axis=1)) >= len(self.frames))


def real_people(bodies: Iterable[Body], frames: int) -> np.ndarray:
    """(0 to 2 people, frames, 25, 3), most active first, with NaN where someone is not seen.

    The action's label plays no part, as it would then leak into the model's input.
    """
    people = _rejoined(bodies)
    tests: tuple[Callable[[Body], bool], ...] = (Body.lasts, Body.moves, Body.stands)
    for test in tests:
        if len(people) > 1:
            people = list(filter(test, people)) or people
    if len(people) > 1:
        people = sorted(people, key=lambda body: -body.motion)[:2]
    points = np.full((len(people), frames, 25, 3), np.nan, np.float32)
    for slot, person in enumerate(people):
        points[slot, person.frames] = person.points
    return points


def _rejoined(bodies: Iterable[Body]) -> list[Body]:
    """The sensor gives a new id to someone whom it loses and finds again."""
    joined: list[Body] = []
    for body in sorted(bodies, key=lambda body: body.frames[0]):
        lost = [index for index, earlier in enumerate(joined) if earlier.frames[-1] < body.frames[0]]
        distances = [np.abs(joined[index].points[-1] - body.points[0]).mean() for index in lost]
        if lost and min(distances) < _SAME_PERSON_METRES:
            index = lost[distances.index(min(distances))]
            earlier = joined[index]
            joined[index] = Body(np.append(earlier.frames, body.frames), np.vstack([earlier.points, body.points]))
        else:
            joined.append(body)
    return joined
