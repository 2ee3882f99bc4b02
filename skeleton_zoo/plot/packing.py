"""Poses as a few bytes in a page. `Poses` in assets/figure.js unpacks them."""

import base64
import zlib
from typing import Any

import numpy as np

from skeleton_zoo.plot import bodies
from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.frames import fill_gaps

MOST_VALUES = 4_000_000
"""How many coordinates a page holds. Each takes under a byte."""
_STEPS_IN_A_BODY = 400  # About a pixel each.
_SEEN, _FILLED, _GAP = 1, 2, 4


def frame_step(points: np.ndarray, most_values: int) -> int:
    """Every how many frames of (people, frames, joints, coordinates) fit. Someone out of view costs little."""
    in_view = (~np.isnan(points[..., 0])).any(axis=2).mean()
    return max(int(np.ceil(points.size * max(in_view, 0.25) / most_values)), 1)


def packed(points: np.ndarray, layout: Layout, step: int, recorded: np.ndarray) -> dict[str, Any]:
    """Every `step`th frame, upright and in whole numbers about the middle. Only `recorded` joints can be missing."""
    seen = ~np.isnan(points[..., 0])
    present = seen.any(axis=2, keepdims=True)
    gaps = ~seen & (present | ~present.any(axis=0)) & recorded
    gaps = np.logical_or.reduceat(gaps, np.arange(0, seen.shape[1], step), axis=1)  # Skipped frames count too.
    seen, present = seen[:, ::step], present[:, ::step]
    pictured = bodies.upright(np.array([fill_gaps(person) for person in points[:, ::step]]), layout)
    pictured = pictured[..., bodies.own_axes(layout)]
    placed = present & ~np.isnan(pictured[..., 0])
    states = _SEEN * seen + _FILLED * (placed & ~seen) + _GAP * gaps

    visible = np.where(seen[..., None], pictured, np.nan)
    box = bodies.bounds(visible)
    extent = box[1] - box[0]
    body, floor = _size_and_floor(visible[present[..., 0]])
    body = body or extent.max()
    unit = max(body / _STEPS_IN_A_BODY, extent.max() / 20_000)
    whole = np.where(placed[..., None], (pictured - box.mean(axis=0)) / unit, 0).round().clip(-32_000, 32_000)
    return {
        "people": len(points),
        "step": step,
        "extent": np.ceil(extent / unit).astype(int).tolist(),
        "body": int(np.ceil(body / unit)),
        "floor": round((floor - box.mean(axis=0)[-1]) / unit),
        "gaps": bool(gaps.any()),
        "poses": _compressed(np.moveaxis(whole.astype(np.int16), 1, -1), np.moveaxis(states.astype(np.uint8), 1, -1)),
    }


def _size_and_floor(poses: np.ndarray) -> tuple[float, float]:
    """Of (poses, joints, coordinates), the larger ones' width or height, and the level of the lower ones' feet."""
    if not len(poses):
        return 0, 0
    some = poses[:: 1 + len(poses) // 200][..., [0, -1]]
    low, high = np.fmin.reduce(some, axis=1), np.fmax.reduce(some, axis=1)
    return float(np.quantile((high - low).max(axis=1), 0.75)), float(np.quantile(low[:, 1], 0.25))


def _compressed(values: np.ndarray, states: np.ndarray) -> str:
    """Changes from frame to frame are small, so with their signs in the lowest bit, their high bytes are zeros."""
    changes = np.diff(values.ravel(), prepend=np.int16(0))
    zigzag = ((changes << 1) ^ (changes >> 15)).astype("<i2")
    deflate = zlib.compressobj(strategy=zlib.Z_RLE)
    contents = deflate.compress(zigzag.view(np.uint8).reshape(-1, 2).T.tobytes() + states.tobytes()) + deflate.flush()
    return base64.b64encode(contents).decode()
