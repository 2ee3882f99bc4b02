"""Which way bodies point in their coordinates, and what they rest on."""

import numpy as np

from skeleton_zoo.skeletons.layout import Layout


class Posture:
    """A few directions in each of some poses; NaN where the joints are not seen."""

    def __init__(self, layout: Layout, poses: np.ndarray) -> None:
        self.poses = poses
        self.joints = dict(zip(layout.joints, poses.swapaxes(0, 1).astype(float), strict=True))
        self.unseen = np.full((len(poses), poses.shape[2]), np.nan)
        self.shoulders = self.middle("shoulder")
        self.across = self.joints.get("left_shoulder", self.unseen) - self.joints.get("right_shoulder", self.unseen)
        head = self.middle("head", "nose") - self.shoulders
        trunk = self.shoulders - self.middle("ankle", "knee", "hip", "pelvis")
        head = _first_seen(head + 0.4 * (self.shoulders - self.middle("elbow")), head)
        head[:, 2:] = head[:, 2:].clip(min=0)  # Estimators exaggerate how near a face is.
        self.up = _first_seen(trunk, head)
        self.is_close_up = np.isnan(trunk[:, 0]).mean() > 0.5
        self.front = np.cross(self.across, self.up) if poses.shape[2] == 3 else self.unseen
        torso = self.shoulders - self.middle("hip")
        lean = _first_seen(2 * torso + self.up, self.up)  # Legs count for less, since people sit.
        sizes = np.linalg.norm(lean, axis=1)
        self.directions = lean[sizes > 0] / sizes[sizes > 0, None]
        self.length = 3.3 * _median(np.linalg.norm(torso, axis=1)) or np.nan

    def middle(self, *parts: str) -> np.ndarray:
        """The first of `parts` that is seen: a joint, or the middle of a left and a right one."""
        options = [self.unseen]
        for part in parts:
            if part in self.joints:
                options.append(self.joints[part])
            elif f"left_{part}" in self.joints and f"right_{part}" in self.joints:
                left, right = self.joints[f"left_{part}"], self.joints[f"right_{part}"]
                options += [(left + right) / 2, left, right]
        return _first_seen(*options)

    def share(self, axis: int, sign: int, cosine: float = 0.75) -> float:
        """The share of the poses that run from the feet to the head in this direction; sign 0 is either."""
        along = sign * self.directions[:, axis] if sign else np.abs(self.directions[:, axis])
        return np.count_nonzero(along > cosine) / max(len(along), 1)

    def height(self, axis: int) -> float:
        """Where the hips usually are along an axis, in body lengths."""
        return _median(self.middle("hip")[:, axis] / self.length)

    def stands_on(self, axis: int) -> bool:
        """Whether it stands on a floor at zero, as in motion capture."""
        standing = self.up[:, axis] > 0.75 * np.linalg.norm(self.up, axis=1)
        feet = np.abs(self.middle("ankle")[standing, axis])
        return self.share(axis, 1) > 0.1 and _mostly(0.2 * self.up[standing, axis] - feet)

    def lies_on(self, axis: int, highest: float) -> bool:
        """Whether all of it lies flat, above zero but by at most `highest` body lengths."""
        lowest, top = (end.reduce(self.poses[..., axis], axis=1) / self.length for end in (np.fmin, np.fmax))
        above = np.count_nonzero(lowest < -0.02) <= 0.1 * len(lowest)
        return bool(above and _median(lowest) < highest and _median(top - lowest) < 0.45 and self.height(axis) > 0.03)

    def arms_hang(self) -> bool:
        """Nobody stays upside down with their arms toward their feet."""
        left, right = (
            ((self.middle(f"{side}_elbow") - self.shoulders) * self.up).sum(axis=1) for side in ("left", "right")
        )
        return _median(np.fmin(left, right)) < 0

    def faces(self, axis: int, sign: int, layout: Layout) -> bool:
        return _mostly(sign * self.front[:, axis] * np.linalg.det(layout.to_sensor_axes))

    def has_left_at_lower_x(self) -> bool:
        return _mostly(-self.across[:, 0])

    def is_mirrored(self, layout: Layout) -> bool:
        """Whether these axes would put the toes and the nose behind it."""
        toes = self.middle("foot", "foot_index", "big_toe") - self.middle("ankle")
        ahead = _first_seen(toes, self.middle("nose") - self.middle("ear"))
        return _mostly(-(self.front * ahead).sum(axis=1) * np.linalg.det(layout.to_sensor_axes))


def _median(values: np.ndarray) -> float:
    return float(np.median(seen)) if len(seen := values[np.isfinite(values)]) else np.nan


def _mostly(margins: np.ndarray) -> bool:
    return bool(np.count_nonzero(margins > 0) > 3 * np.count_nonzero(margins < 0))


def _first_seen(*options: np.ndarray) -> np.ndarray:
    chosen = options[0]
    for option in options[1:]:
        chosen = np.where(np.isnan(chosen), option, chosen)
    return chosen
