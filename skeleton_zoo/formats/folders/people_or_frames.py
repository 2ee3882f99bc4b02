"""Telling the people of one frame from the frames of one person: as bare arrays, both have the same shape."""

from collections.abc import Callable

import numpy as np

from skeleton_zoo.formats.limits import MAX_PEOPLE
from skeleton_zoo.formats.poses import Poses

_APART = 0.25  # In body sizes. People stand further apart than this.
_NEARER = 5  # How many times nearer someone is to themselves a frame later than to the next person.


def could_be_one_frame(poses: Poses, neighbour: Callable[[], Poses | None]) -> bool:
    """Whether what was parsed as frames is people, who stand apart and are found again in the neighbouring file."""
    people, frames = poses.values.shape[:2]
    if frames <= 2:  # No action is that short.
        return True
    if people > 1 or frames > MAX_PEOPLE or poses.names is not None:
        return False
    rows = _occupied(poses)
    if len(rows) <= 2:  # The rest are a detector's empty slots.
        return True
    size = rows.shape[2] if rows.ndim == 3 else _numbers_per_joint(rows)
    rows = rows.reshape(len(rows), -1, size)[..., :2]
    step = np.ma.median(_distances(rows[1:], rows[:-1]))
    if not step > _APART * _body_size(rows):
        return False
    if (other := neighbour()) is None or other.form != poses.form or not len(others := _occupied(other)):
        return True
    nearest = _distances(rows[:, None], others.reshape(len(others), -1, size)[..., :2]).min(axis=1)
    return bool(_NEARER * np.ma.median(nearest) < step)


def _occupied(poses: Poses) -> np.ma.MaskedArray:
    """The rows with somebody in them, with what is missing masked."""
    values = poses.values.reshape(-1, *poses.values.shape[2:]).astype(float)
    rows = np.ma.masked_where(~np.isfinite(values) | (values == 0), values)
    return rows[~np.ma.getmaskarray(rows).all(axis=tuple(range(1, rows.ndim)))]


def _numbers_per_joint(rows: np.ma.MaskedArray) -> int:
    """A wrong count mixes x with y or with scores, which makes the bodies larger."""
    sizes = [size for size in (2, 3, 4) if rows.shape[1] % size == 0] or [1]
    return min(sizes, key=lambda size: _body_size(rows.reshape(len(rows), -1, size)[..., :2]))


def _body_size(rows: np.ma.MaskedArray) -> float:
    return float(np.median(np.ma.filled(rows.ptp(axis=1).max(axis=1), 0)))


def _distances(first: np.ma.MaskedArray, second: np.ma.MaskedArray) -> np.ma.MaskedArray:
    return np.ma.median(np.ma.abs(first - second).max(axis=-1), axis=-1)
