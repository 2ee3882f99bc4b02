"""What a column of times says: where frames are absent, and the frame rate."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from skeleton_zoo.formats.parsers.cells import Table, as_number

DAY = 86_400
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d+(?:[.,]\d+)?)")
_UNIT = re.compile(r"(?<=\d)\s*[mun]?s(?:ec(?:ond)?s?)?$", re.I)


def times_of(table: Table, index: int) -> np.ndarray:
    """A column of numbers, dates, clocks or numbers with a unit. One of nothing but words gives NaN."""
    if (times := table.counts(index)) is not None:
        return times
    cells, codes = table.kinds(index)
    times, words = np.full(len(cells), np.nan), []
    for place, cell in enumerate(cells):
        try:
            times[place] = seconds_of(cell)
        except ValueError:
            words.append(cell)
    if words and not np.isnan(times).all():
        raise ValueError(f"{words[0][:40]!r} in its time column is not a time")
    steps = np.diff(times[codes], prepend=np.nan)
    return times[codes] + DAY * np.cumsum((steps < 60 - DAY) & (steps > -DAY))  # A clock without a date at midnight.


def seconds_of(cell: str) -> float:
    """A time as people write it. With a date, it counts from 1970."""
    if not (clock := _CLOCK.search(cell)):
        return as_number(_UNIT.sub("", cell), True)
    with suppress(ValueError):
        moment = datetime.fromisoformat(cell)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + as_number(clock[3], True)


def frames_of_times(times: np.ndarray) -> np.ndarray:
    """Frame positions from a clock. Only a steady one can show that frames are absent."""
    ticks, positions = np.unique(times, return_inverse=True)
    if len(ticks) < 3:
        return positions
    steps = np.diff(ticks) / np.median(np.diff(ticks))
    if np.abs(steps - np.rint(steps)).max() > 0.25 or steps.min() < 0.5 or steps.max() > 1e12:
        return positions
    return np.r_[0, np.rint(steps).cumsum()].astype(np.intp)[positions]


def frame_rate(times: np.ndarray, frames: np.ndarray, name: str) -> tuple[float | None, float]:
    """Frames a second, and ticks a second. Unless the column's `name` says, those make it 1 to 1000 frames."""
    elapsed, steps = np.diff(times), np.diff(frames)
    usable = np.isfinite(elapsed) & (elapsed >= 0)
    if not usable.any():
        return None, 1
    periods = elapsed[usable] / steps[usable]
    # The mean undoes the rounding of times; the median keeps pauses out of it.
    period = float(periods[periods <= 3 * np.median(periods)].mean())
    if period <= 0 or period == 1:  # Stopped, or a mere counter.
        return None, 1
    units = (1e3,) if re.search(r"ms|milli", name.lower().replace("stamps", "")) else (1, 1e3, 1e6, 1e9)
    return next(((round(unit / period, 3), unit) for unit in units if 1 <= unit / period <= 1000), (None, 1))
