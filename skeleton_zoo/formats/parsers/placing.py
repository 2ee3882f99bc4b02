"""Putting detections in their places by frame and by person."""

import re
from collections.abc import Sequence

import numpy as np

from skeleton_zoo.formats.limits import MAX_ABSENT_VALUES, MAX_PEOPLE

_LAST_NUMBER = re.compile(r"\d+(?=\D*(\.[A-Za-z]\w*)?$)")


def last_number(name: str) -> int | None:
    """The frame number in a name such as `clip2_000017_keypoints.json`."""
    numbers = re.findall(r"\d+", re.sub(r"\.[A-Za-z]\w*$", "", name))
    return int(numbers[-1][-18:]) if numbers else None


def numbering(names: Sequence[str]) -> tuple[np.ndarray, np.ndarray] | None:
    """The number and the series of each name, if they count frames. Those of photos, and clock times, leap about."""
    if None in (found := list(map(last_number, names))):
        return None
    numbers, known = np.array(found), dict[str, int]()
    series = np.array([known.setdefault(_LAST_NUMBER.sub("#", name), len(known)) for name in names])
    order = np.lexsort((numbers, series))
    steps = np.diff(numbers[order])[np.diff(series[order]) == 0]
    if 2 * len(steps) < len(names) or steps.min() > 30:
        return None
    return (numbers, series) if np.mean(steps == steps.min()) >= 0.5 or steps.mean() <= 3 else None


def is_counter(numbers: np.ndarray | None) -> bool:
    """Whether whole numbers mostly rise by one. They may skip, and start again."""
    if numbers is None or len(numbers) < 2:
        return False
    steps = np.diff(numbers)
    return bool((numbers % 1 == 0).all() and steps.all() and np.median(steps) == 1)


def combined(length: int, *codes: np.ndarray | None) -> np.ndarray:
    """One code from 0 for each combination of these codes, in order of appearance."""
    key = np.zeros(length, np.intp)
    for own in codes:
        if own is not None and not key.any():
            key = own
        elif own is not None:
            _, first, key = np.unique(key * (own.max() + 1) + own, return_index=True, return_inverse=True)
            key = first.argsort().argsort()[key]
    return key


def from_zero(numbers: np.ndarray) -> np.ndarray:
    """Frame numbers as positions that start at zero."""
    with np.errstate(invalid="ignore"):
        whole = numbers.astype(np.intp)
    if (whole != numbers).any() or whole.min() < -(2**32) or whole.max() > 2**62:
        raise ValueError("its frame numbers are not all whole numbers")
    return whole - whole.min()


def occurrences(keys: np.ndarray, ties: np.ndarray | None = None) -> np.ndarray:
    """How many equal keys come before each key, in the order of `ties` if given."""
    order = np.argsort(keys, kind="stable") if ties is None else np.lexsort((ties, keys))
    ordered, position = keys[order], np.arange(len(keys))
    starts = np.where(np.r_[True, ordered[1:] != ordered[:-1]], position, 0)
    counts = np.empty_like(position)
    counts[order] = position - np.maximum.accumulate(starts)
    return counts


def slots_of(frames: np.ndarray, people: np.ndarray | None) -> np.ndarray:
    """A slot for each detection. Trackers hand out ever new ids, so there are only as many slots as people at once."""
    if (frames[1:] > frames[:-1]).all():
        return np.zeros(len(frames), np.intp)
    slots = occurrences(frames, people)
    if people is not None and people.max() == slots.max() and not occurrences(frames * MAX_PEOPLE + people).any():
        return people
    return slots


def empty_grid(slots: np.ndarray, frames: np.ndarray, shape: Sequence[int], filled: int) -> np.ndarray:
    """NaN of (people, frames, *shape), unless that is out of proportion to the `filled` values that go into it."""
    people, length = int(slots.max()) + 1, int(frames.max()) + 1
    if people > MAX_PEOPLE:
        raise ValueError(f"it has {people} people in one frame, and the limit is {MAX_PEOPLE}")
    if people * length * int(np.prod(shape)) > 10 * filled + min(1000 * filled, MAX_ABSENT_VALUES):
        raise ValueError(f"its frame numbers span {length:,} frames, nearly all of them absent; look for a wrong one")
    return np.full((people, length, *shape), np.nan, np.float32)


def placed(values: np.ndarray, frames: np.ndarray, people: np.ndarray | None = None) -> np.ndarray:
    """Detections (n, ...) as (people, frames, ...), with NaN for absent frames."""
    slots = slots_of(frames, people)
    grid = empty_grid(slots, frames, values.shape[1:], values.size)
    grid[slots, frames] = values
    return grid


def frame_labels(names: list[str], codes: np.ndarray, frames: np.ndarray, length: int) -> list[str | None] | None:
    """A label for each frame from those of the rows. Absent frames within a run belong to it."""
    if not any(names):
        return None
    own = np.full(length, -1)
    own[frames[::-1]] = codes[::-1]
    present = np.flatnonzero(own >= 0)
    after = np.searchsorted(present, np.arange(length)).clip(max=len(present) - 1)
    same = own[present[after]] == own[present[(after - 1).clip(min=0)]]
    own = np.where((own < 0) & same, own[present[after]], own)
    return np.array([*(name or None for name in names), None], object)[own].tolist()
