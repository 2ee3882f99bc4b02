"""One person's joints as a smooth path through the space of poses."""

from dataclasses import dataclass

import numpy as np

from skeleton_zoo.skeletons.frames import fill_gaps
from skeleton_zoo.skeletons.layout import Layout

FEWEST_SAMPLES = 4
_USUAL_RATE = 30  # Faster recordings are thinned to about this many samples a second.
_SMOOTHING = 0.05  # Seconds: the standard deviation of a Gaussian.
_LEAST_SMOOTHING = 0.45  # Samples.
_SPIKE_RATE = 18  # With fewer samples a second, a real movement may last for only one.
_DEPTH_WEIGHT = 0.5  # Pose estimators guess depth, and their guesses wander.
_CENTRE_WEIGHT = 0.7
_MANY_JOINTS = 80  # With more than this, those that no bone joins are a face, which would outvote the body.
_LEG = ("knee", "ankle", "foot", "heel", "toe")


@dataclass(frozen=True)
class Movement:
    """Every array has a row for each sample. Distances between poses are root mean squares over the joints."""

    views: list[tuple[np.ndarray, np.ndarray]]
    """The poses, and the noise in each: of the whole skeleton, and of a body without its legs. Legs are
    often hidden or out of the picture, and an estimator then throws them about."""
    size: np.ndarray
    """The root mean square distance of the joints from their centre."""
    place: np.ndarray
    """Where a body is on the floor; no columns for a skeleton that cannot walk."""
    seen: np.ndarray
    rate: float
    """Samples a second."""


def frames_per_sample(fps: float) -> int:
    return max(round(fps / _USUAL_RATE), 1)


def movement_of(points: np.ndarray, layout: Layout, rate: float) -> Movement | None:
    """The movement of (samples, joints, coordinates), or None if too little of it is seen."""
    seen = ~np.isnan(points[..., 0])
    sightings = seen.sum(axis=0)
    if len(layout.joints) > _MANY_JOINTS and layout.bones:
        sightings *= np.isin(np.arange(len(sightings)), layout.bones)
    if sightings.max() < FEWEST_SAMPLES:
        return None
    joints = np.flatnonzero(sightings > sightings.max() / 4)
    names, axes = [layout.joints[joint].lower() for joint in joints], layout.axes[: layout.dims]
    points = _sides_sorted(fill_gaps(points[:, joints]), joints, layout)
    walks = any("hip" in name or "shoulder" in name for name in names)
    on_floor = np.array([walks and axis not in ("up", "down") for axis in axes])
    place = _centre(points)[:, on_floor]
    points *= np.array([_DEPTH_WEIGHT if axis in ("away", "toward") else 1 for axis in axes], np.float32)
    points -= _centre(points[:1])
    smooth = _smoothed(_without_spikes(points) if rate > _SPIKE_RATE else points, _SMOOTHING * rate)
    noise = points - smooth
    noise -= _smoothed(noise, _SMOOTHING * rate)  # Smoothing also takes a part of any quick movement.

    upper = np.array([not any(part in name for part in _LEG) for name in names])
    views = []
    for part in [np.ones_like(upper), upper][: 1 + (1 < upper.sum() < len(upper))]:
        views.append((_poses(smooth, part, ~on_floor), lengths(_poses(noise, part, ~on_floor))))
    size = lengths(views[0][0][:, : smooth[0].size])
    if len(joints) == 1:  # A lone point has only its own movement to be measured against.
        size[:] = lengths(smooth - smooth.mean(axis=0)).mean()
    return Movement(views, size, place, seen[:, joints].any(axis=1), rate)


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def _sides_sorted(points: np.ndarray, joints: np.ndarray, layout: Layout) -> np.ndarray:
    """Each left and right pair's coordinates in order of size, so that it does not matter which side is which.

    Estimators confuse the sides, and people change them from one repetition to the next.
    """
    position = {joint: at for at, joint in enumerate(joints.tolist())}
    twins = np.array([position.get(layout.mirrored_order[joint], at) for joint, at in position.items()])
    first = np.flatnonzero(np.arange(len(twins)) < twins)
    one, other = points[:, first], points[:, twins[first]]
    points[:, first], points[:, twins[first]] = np.minimum(one, other), np.maximum(one, other)
    return points


def _centre(points: np.ndarray) -> np.ndarray:
    return np.full(points.shape[1], 1 / points.shape[1], np.float32) @ points


def _poses(points: np.ndarray, part: np.ndarray, travel: np.ndarray) -> np.ndarray:
    """The joints in `part` about their centre, and the centre's `travel` axes: a jump or a swipe changes no pose."""
    centre = _centre(points[:, part])
    offsets = (points - centre[:, None]) * (part / len(part) ** 0.5).astype(np.float32)[:, None]
    return np.hstack([offsets.reshape(len(points), -1), _CENTRE_WEIGHT * centre[:, travel]])


def _without_spikes(values: np.ndarray) -> np.ndarray:
    """The median of each three rows."""
    before, after = values[:-2], values[2:]
    middle = np.maximum(np.minimum(before, after), np.minimum(values[1:-1], np.maximum(before, after)))
    return np.concatenate([middle[:1], middle, middle[-1:]])


def _smoothed(values: np.ndarray, deviation: float) -> np.ndarray:
    reach = max(round(2 * deviation), 1)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / max(deviation, _LEAST_SMOOTHING)) ** 2)
    padded = values[np.clip(np.arange(-reach, len(values) + reach), 0, len(values) - 1)]
    total = np.zeros_like(values)
    for at, weight in enumerate((kernel / kernel.sum()).tolist()):
        total += weight * padded[at : at + len(values)]
    return total
