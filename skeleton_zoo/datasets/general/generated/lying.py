"""Falling, lying down, lying and getting up, so that a fall is told by more than ending on the floor."""

from collections.abc import Callable

import numpy as np

from skeleton_zoo.datasets.general.actions import IDLE
from skeleton_zoo.datasets.general.generated.puppet import FORE, SHIN, THIGH, UPPER, Move, pose
from skeleton_zoo.datasets.general.generated.timing import TIME, Random, paced


def _lying(random: Random, lean: float, roll: float = 0) -> np.ndarray:
    """At rest on the back (-90), on the front (90), or toppled sideways (a `roll` of 90)."""
    on_side = abs(roll) > 45
    hips = random.uniform(0, 70 if on_side else 50 * (lean < 0) + 5) * (random.rand() < 0.7)
    knees = hips * random.uniform(1, 2) if lean < 0 or on_side else random.uniform(0, 50)
    arm = random.uniform(5, 150) * random.rand(), random.uniform(60, 90) if on_side else random.uniform(0, 30)
    return pose(
        lean + random.normal(0, 6),
        upper=arm,
        fore=(arm[0] + random.uniform(0, 100), arm[1] + random.uniform(0, 60)),
        thigh=(hips - lean, random.uniform(0, 0.3)),
        shin=(hips - knees - lean, random.uniform(0, 0.2)),
        roll=roll,
        twist=random.normal(0, 12),
    )


def _seated(random: Random) -> np.ndarray:
    thigh, shin = (random.uniform(70, 95), random.uniform(0, 0.4)), (random.uniform(-20, 25), 0)
    return pose(random.uniform(-10, 20), upper=(15, 50), fore=(random.uniform(30, 80), 90), thigh=thigh, shin=shin)


def _fall(random: Random) -> Move:
    """Forward, backward or sideways, from standing or from a seat, ever faster."""
    seated, side = random.rand() < 0.25, random.choice([-1, 1])
    start = _seated(random) if seated else pose(random.uniform(-3, 12))
    lean, roll = ((90, 0), (-90, 0), (random.uniform(0, 35), 90))[random.randint(3)]
    end = _lying(random, lean, side * (roll or random.choice([0, random.uniform(0, 90)])) + random.normal(0, 5))
    buckled = (start + end) / 2
    buckled[:, [THIGH, SHIN], 0] += random.uniform(0, 50) * np.array([1, -0.7]) * (not seated)
    buckled[:, [UPPER, FORE]] = random.uniform((20, 10), (110, 90)) + np.array([[0, 0], [25, 10]])
    if lean < 0 and not seated and random.rand() < 0.6:  # Onto the seat first, and the knees stay up.
        buckled = pose(random.uniform(0, 40), upper=(25, -30), thigh=(random.uniform(95, 130), 0.3), shin=(-5, 0))
        end[:, [THIGH, SHIN], 0] = random.uniform((110, 25), (150, 70))
    begins, lasts = random.uniform((0.05, 0.2), (0.45, 0.45))
    return [start, buckled, end], 2 * np.clip((TIME - begins) / lasts, 0, 1) ** random.uniform(1.3, 2.2)


def _lie_down(random: Random) -> Move:
    """By way of a seat or the knees, with the hands to lean on, at an even pace."""
    if random.rand() < 0.3:
        on_knees = pose(random.uniform(5, 35), thigh=(random.uniform(5, 40), 0.1), shin=(-88, 0))
        on_fours = pose(82, upper=(80, 80), fore=(82, 85), thigh=(random.uniform(-10, 15), 0.1), shin=(-90, 0))
        keys = [pose(), on_knees, on_fours, _lying(random, 90)]
    else:
        end = _lying(random, -90) if random.rand() < 0.5 else _lying(random, 15, random.choice([-88, 88]))
        seat = _seated(random)
        propped = (seat + end) / 2
        propped[:, [UPPER, FORE]] = (40, -50), (random.uniform(10, 80), 70)
        keys = [pose(), pose(35, thigh=(50, 0.1), shin=(-20, 0)), seat, seat, propped, end][random.choice([0, 0, 2]) :]
    return keys, paced(random, [1] * (len(keys) - 1))


def _get_up(random: Random) -> Move:
    keys, progress = _lie_down(random)
    return (keys, progress[::-1]) if np.array_equal(keys[0], pose()) else _get_up(random)


def _lie_still(random: Random) -> Move:
    """Some shift their limbs, or turn over."""
    lean, roll = ((90, 0), (-90, 0), (-90, 0), (15, 90))[random.randint(4)]
    rolls = roll + (roll == 0) * random.normal(0, 30, 2)
    times = np.sort(random.rand(2)) + np.array([-0.1, 0.1])
    return [_lying(random, lean, each) for each in rolls], np.interp(TIME, times, (0, random.rand() ** 2))


MOVES: dict[str, Callable[[Random], Move]] = {
    "fall": _fall,
    "lie down": _lie_down,
    "stand up": _get_up,
    IDLE: _lie_still,
}
