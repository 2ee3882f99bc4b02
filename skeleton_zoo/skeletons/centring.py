"""The centre and the size of a body, in NumPy. Inside a model, `Normalize` does this job."""

import numpy as np


def joints_in(points: np.ndarray) -> np.ndarray:
    """Which joints of prepared (..., frames, joints, coordinates) are present, as (..., joints)."""
    return np.asarray(np.any(points.any(axis=-3), axis=-1))


def centred(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Prepared (..., frames, joints, coordinates) about each frame's own centre, and their size as (..., 1, 1, 1).

    A body's size is the root mean square distance of its joints from their centre. Absent joints stay zero.
    """
    seen = joints_in(points)[..., None, :, None].astype(points.dtype)
    shares = seen / np.maximum(seen.sum(axis=-2, keepdims=True), 1)
    offsets = (points - shares.swapaxes(-1, -2) @ points) * seen
    return offsets, np.sqrt((offsets * offsets * shares).sum(axis=(-3, -2, -1), keepdims=True) / points.shape[-3])
