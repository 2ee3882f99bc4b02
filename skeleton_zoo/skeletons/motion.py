"""Telling someone who moves from someone who stands still before a noisy sensor."""

import numpy as np

from skeleton_zoo.skeletons.centring import centred
from skeleton_zoo.skeletons.layout import Layout

LEAST_MOTION = 0.1  # In body sizes: about 5 cm. People standing before a Kinect measure 0.02, and actions 0.5.
_MOST_NOISE = 0.2  # In body sizes. Larger jumps between frames are a fast movement at a low frame rate.


def motion(batch: np.ndarray, layout: Layout, frames: int) -> np.ndarray:
    """For each prepared clip, how far its liveliest joint strays from its mean place, in body sizes, less noise.

    `frames` is how many frames each clip had before it was sampled.
    """
    batch = batch[..., : layout.dims]  # A checkpoint's input has more values after the coordinates.
    # Pose estimators guess depth, and their guesses wander.
    weights = np.array([0.25 if axis in ("away", "toward") else 1 for axis in layout.axes[: layout.dims]], np.float32)

    def mean_square(values: np.ndarray) -> np.ndarray:
        return np.einsum("cpfjd,cpfjd->cpjd", values, values) @ weights / max(values.shape[2], 1)

    pose = batch.mean(axis=2, keepdims=True)
    size = centred(pose)[1][..., 0, 0] ** 2
    lag = -(-batch.shape[2] // frames)  # Samples this far apart share no frame, and so no noise.
    noise = np.minimum(mean_square(batch[:, :, lag:] - batch[:, :, :-lag]) / 2, _MOST_NOISE**2 * size)
    spread = np.maximum(mean_square(batch - pose) - noise, 0)
    # A lone joint has no size to compare with, so any steady movement of it counts.
    return np.sqrt(spread / np.where(size > 0, size, noise + np.finfo(np.float32).tiny)).max(axis=(1, 2))
