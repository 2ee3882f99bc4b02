"""Making a clip from decoded numbers. A long one is made block by block, so that it passes through memory once."""

import numpy as np

from skeleton_zoo.formats.infer.decoder import Decoder, blank
from skeleton_zoo.skeletons.clip import Clip

BLOCK_VALUES = 2**17  # Fits the processor's cache.


def clip_of(values: np.ndarray, decoder: Decoder, source: str, fps: float | None) -> Clip:
    """The same as a `Clip` of `decoder`'s points for `values` (people, frames, ...)."""
    people, frames = values.shape[:2]

    def whole(part: np.ndarray) -> Clip:
        return Clip(decoder(part.reshape(*part.shape[:2], -1)), decoder.layout, fps=fps, source=source)

    if values.size <= 2 * BLOCK_VALUES:
        return whole(values)
    clip = whole(values[:, :: 1 + frames // 32])
    points = np.empty((people, frames, *clip.points.shape[2:]), np.float32)
    step = 1 + BLOCK_VALUES // values[0, 0].size
    roots = decoder.layout.roots
    for person in range(people):
        zero_roots = False
        for start in range(0, frames, step):
            block = points[person, start : start + step]
            blanked = decoder.fill(block, values[person, start : start + step].reshape(len(block), -1))
            zero_roots |= _blank_zeros(block, blanked, roots)
        # Only `Clip` tells the origin of centred data from a missing root, and that takes the whole recording.
        if zero_roots and np.isnan(points[person, :: 1 + frames // 1024, roots, 0]).all(axis=1).any():
            return whole(values)
    clip.points = points
    return clip


def _all_axes(flags: np.ndarray) -> np.ndarray:
    """`flags.all(axis=-1)`, from shifted copies: contiguous work is many times faster on so short an axis."""
    flat, dims = flags.ravel(), flags.shape[-1]
    both = flat[:-1] & flat[1:]
    return (both if dims == 2 else both[:-1] & flat[2:])[::dims].reshape(flags.shape[:-1]).copy()


def _blank_zeros(points: np.ndarray, blanked: int, roots: list[int]) -> bool:
    """Blank joints that are all zero or not all finite. Returns whether a root was zero."""
    zero, finite = points == 0, np.isfinite(points)
    zeros = zero.any()
    unknown = np.count_nonzero(finite) + blanked * points.shape[-1] < points.size
    if not zeros and not unknown:
        return False
    missing, zero_roots = np.zeros(points.shape[:-1], bool), False
    if zeros:
        missing = _all_axes(zero)
        zero_roots = bool(missing[:, roots].any())
    if unknown:
        missing |= ~_all_axes(finite)
    blank(points, missing)
    return zero_roots
