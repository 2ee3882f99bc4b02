"""Turned squares of a picture, which is what the networks look at.

A picture is a contiguous uint8 array of (height, width, 4): red, green, blue and one unused byte.
"""

from typing import NamedTuple

import numpy as np

_ALTERNATE_BYTES = np.uint32(0x00FF00FF)
_HALF = np.uint32(0x00800080)


class Crop(NamedTuple):
    """A square: its centre in pixels, its side, and the unit vector that points to its top."""

    centre: np.ndarray
    side: float
    up: np.ndarray

    @classmethod
    def whole(cls, picture: np.ndarray) -> "Crop":
        height, width = picture.shape[:2]
        return cls(np.array([width, height]) / 2, max(width, height), np.array([0.0, -1.0]))

    @classmethod
    def tiles(cls, picture: np.ndarray) -> list["Crop"]:
        """Overlapping squares that cover the picture, in which what is small looks nearly twice as large."""
        whole = cls.whole(picture)
        side = 0.57 * whole.side
        xs, ys = (
            np.linspace(side / 2, length - side / 2, 2 + (length > 1.5 * side)) if length > side else [length / 2]
            for length in 2 * whole.centre
        )
        return [cls(np.array([x, y]), side, whole.up) for y in ys for x in xs]

    @property
    def axes(self) -> np.ndarray:
        """The rows are where the square's own x and y point in the picture."""
        return np.array([[-self.up[1], self.up[0]], -self.up])

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        """Points given from 0 to 1 across the square, as pixels of the picture."""
        return self.centre + (points - 0.5) @ self.axes * self.side

    def cut(self, picture: np.ndarray, size: int, *, black_border: bool = False) -> np.ndarray:
        """The square as (size, size, 3) bytes, sampled bilinearly. Beyond the picture its edge is repeated."""
        height, width = picture.shape[:2]
        steps = (np.arange(size) / size - 0.5) * self.side
        x, y = (
            (256 * (middle + across * steps)).astype(np.int32) + (256 * down * steps).astype(np.int32)[:, None]
            for middle, (across, down) in zip(self.centre, self.axes.T, strict=True)
        )  # In 256ths of a pixel.
        inside_x, inside_y = x.clip(0, 256 * (width - 1) - 1), y.clip(0, 256 * (height - 1) - 1)
        pixels, at = picture.view(np.uint32).ravel(), ((inside_y >> 8) * width + (inside_x >> 8)).astype(np.intp)
        share_x, share_y = (inside_x & 255).view(np.uint32), (inside_y & 255).view(np.uint32)
        rows = [_mix(pixels[start:].take(at), pixels[start + 1 :].take(at), share_x) for start in (0, width)]
        square = _mix(rows[0], rows[1], share_y)
        if black_border:
            square[(x != inside_x) | (y != inside_y)] = 0
        return square.view(np.uint8).reshape(size, size, 4)[..., :3]


def direction(vector: np.ndarray) -> np.ndarray:
    """The vector at unit length; up, if it has none."""
    length = np.hypot(*vector)
    return vector / length if length else np.array([0.0, -1.0])


def _mix(first: np.ndarray, second: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Blend whole pixels, two colours to a multiplication. `share`, out of 256, is the second's."""
    rest = 256 - share
    low = (first & _ALTERNATE_BYTES) * rest + (second & _ALTERNATE_BYTES) * share + _HALF
    high = (first >> 8 & _ALTERNATE_BYTES) * rest + (second >> 8 & _ALTERNATE_BYTES) * share + _HALF
    return low >> 8 & _ALTERNATE_BYTES | high & ~_ALTERNATE_BYTES
