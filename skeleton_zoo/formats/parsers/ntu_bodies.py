"""Telling the one or two real people in a Kinect recording from what else the sensor reports as a body."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from skeleton_zoo.skeletons.people import subjects

_GLIMPSE_FRAMES = 10
_SAME_PERSON_METRES = 0.3  # Mean difference of coordinates between where one id is lost and another is found.


@dataclass(frozen=True)
class Body:
    """The `points` (sightings, joints, 3) of one tracking id, and the rising `frames` in which it is seen."""

    frames: np.ndarray
    points: np.ndarray

    def stands(self) -> bool:
        """Whether it is taller than wide for a quarter of the time."""
        x, y = self.points[..., 0], self.points[..., 1]
        return bool(4 * np.count_nonzero(np.ptp(y, axis=1) > np.ptp(x, axis=1)) >= len(self.frames))


def real_people(bodies: Iterable[Body], frames: int) -> np.ndarray:
    """(0 to 2 people, frames, 25, 3), the subject first, with NaN where someone is not seen.

    The action's label plays no part, as it would then leak into the model's input.
    """
    people = _rejoined(bodies)
    people = [body for body in people if len(body.frames) > _GLIMPSE_FRAMES] or people
    points = np.full((len(people), frames, 25, 3), np.nan, np.float32)
    for slot, person in enumerate(people):
        points[slot, person.frames] = person.points
    if len(people) <= 1:
        return points
    moving = subjects(points).tolist()
    return points[([slot for slot in moving if people[slot].stands()] or moving)[:2]]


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
