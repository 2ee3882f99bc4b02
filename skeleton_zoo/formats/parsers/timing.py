"""What a column of times says: where frames are absent, and the frame rate."""

import re

import numpy as np

from skeleton_zoo.formats.parsers.cells import as_number

_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d+(?:[.,]\d+)?)")
_UNIT = re.compile(r"(?<=\d)\s*[mun]?s(?:ec(?:ond)?s?)?$", re.I)


def written_times(cells: list[str]) -> np.ndarray:
    """Times from clocks, or from numbers with a unit. A column of nothing but words is no clock, and gives NaN."""
    times, words = np.full(len(cells), np.nan), []
    for index, cell in enumerate(cells):
        try:
            if clock := _CLOCK.search(cell):
                times[index] = 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + as_number(clock[3], True)
            else:
                times[index] = as_number(_UNIT.sub("", cell), True)
        except ValueError:
            words.append(cell)
    if words and not np.isnan(times).all():
        raise ValueError(f"{words[0][:40]!r} in its time column is not a time")
    return times


def frames_of_times(times: np.ndarray) -> np.ndarray | None:
    """Frame positions from a clock. Only a steady one can show that frames are absent."""
    if not np.isfinite(times).all():
        return None
    ticks, positions = np.unique(times, return_inverse=True)
    if len(ticks) < 3:
        return positions
    steps = np.diff(ticks) / np.median(np.diff(ticks))
    if np.abs(steps - np.rint(steps)).max() > 0.25 or steps.min() < 0.5 or steps.max() > 1e12:
        return positions
    return np.r_[0, np.rint(steps).cumsum()].astype(np.intp)[positions]


def frame_rate(times: np.ndarray, frames: np.ndarray, name: str) -> float | None:
    """Frames a second. Where the column's `name` gives no unit, it is the one that makes this 1 to 1000."""
    elapsed, steps = np.diff(times), np.diff(frames)
    usable = np.isfinite(elapsed) & (elapsed * steps >= 0) & (steps != 0)
    if not usable.any():
        return None
    periods = elapsed[usable] / steps[usable]
    # The mean undoes the rounding of times; the median keeps pauses out of it.
    period = float(periods[periods <= 3 * np.median(periods)].mean())
    if period <= 0 or period == 1:  # Stopped, or a mere counter.
        return None
    units = (1e3,) if re.search(r"ms|milli", name.lower().replace("stamps", "")) else (1, 1e3, 1e6, 1e9)
    return next((round(unit / period, 3) for unit in units if 1 <= unit / period <= 1000), None)
