"""The course of a generated movement over its clip."""

from collections.abc import Iterable
from typing import Any

import numpy as np

Random = np.random.RandomState
FRAMES, FPS = 64, 20
TIME = np.linspace(0, 1, FRAMES)


def beat(random: Random, fewest: float, most: float) -> np.ndarray:
    """From 0 to 1 and back, a number of times, at an uneven pace."""
    pace = TIME + 0.03 * np.sin(random.uniform(3, 9) * TIME + random.uniform(0, 6))
    return np.asarray(0.5 - 0.5 * np.cos(2 * np.pi * (random.uniform(fewest, most) * pace + random.rand())))


def there_and_back(start: float, end: float, ramp: float) -> np.ndarray:
    rise = np.clip(np.minimum(TIME - start, end - TIME) / ramp, 0, 1)
    return np.asarray(rise * rise * (3 - 2 * rise))


def once(random: Random) -> np.ndarray:
    """From 0 to 1 and back, in nearly the whole clip."""
    return there_and_back(*random.uniform((0, 0.85, 0.25), (0.15, 1, 0.4)))


def repetitions(random: Random, most: float = 2.4) -> np.ndarray:
    """From 0 to 1 and back, once or more. People linger at either end."""
    if random.rand() < 0.3:
        return once(random)
    return np.clip((beat(random, 1, most) - 0.5) * random.uniform(1, 1.4) + random.uniform(0.45, 0.55), 0, 1)


def paced(random: Random, lengths: list[float]) -> np.ndarray:
    """From 0 to 1, to 2 and so on, with about those times between."""
    times = np.cumsum([0, *(lengths * random.uniform(0.6, 1.4, len(lengths)))])
    start, end = random.uniform((0, 0.85), (0.15, 1))
    return np.asarray(np.interp(TIME, start + (end - start) * times / times[-1], range(len(times))))


def path(times: np.ndarray, places: Iterable[Any]) -> np.ndarray:
    """Smoothly through each place at its time."""
    from scipy.interpolate import PchipInterpolator

    return np.asarray(PchipInterpolator(times, np.array(list(places)))(np.clip(TIME, times[0], times[-1])))
