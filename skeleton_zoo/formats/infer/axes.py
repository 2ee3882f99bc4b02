"""Which way up a file's bodies stand."""

import numpy as np

from skeleton_zoo.skeletons.layout import IMAGE_AXES, WORLD_AXES, Layout

_FACING_THE_SENSOR = ("kinect20", "kinect25", "openni15")


def upright(layout: Layout, poses: np.ndarray, *, may_be_inverted: bool = False) -> Layout:
    """The layout with other axes if `poses` (n, joints, coordinates) clearly do not stand up in its own.

    Where the axes are known from earlier files, and so the body `may_be_inverted`, a handstand stays a handstand.
    """
    body = _Body(layout, poses)
    vertical = next(axis for axis in range(3) if layout.axes[axis] in ("up", "down"))
    if vertical == 1 and body.stands_on_z():
        return _unmirrored(layout.replace(axes=("right", "away", "up")), body, 1)
    if vertical != 1 or not body.points_along(1, -1 if layout.axes[1] == "up" else 1):
        return layout
    if may_be_inverted and body.reaches_overhead():
        return layout
    axes = IMAGE_AXES if layout.axes[1] == "up" else WORLD_AXES
    if layout.name in _FACING_THE_SENSOR and axes == IMAGE_AXES and body.left_is_at_lower_x():
        axes = ("left", *axes[1:])  # A Kinect's own pictures are mirrored.
    return _unmirrored(layout.replace(axes=axes), body, 2)


def lies_along_x(layout: Layout, poses: np.ndarray) -> bool:
    """Whether the head is toward low x, as it seems when an image's y is taken for x."""
    return _Body(layout, poses).points_along(0, -1)


def _unmirrored(layout: Layout, body: "_Body", depth: int) -> Layout:
    """The layout with the direction of depth that puts the toes and the nose in front of the body."""
    if layout.dims == 2:
        return layout
    ahead = _first_seen(
        body.middle("foot", "foot_index", "big_toe") - body.middle("ankle"), body.middle("nose") - body.middle("ear")
    )
    front = np.cross(body.across, body.up)
    votes = np.sign((front * ahead).sum(axis=1)) * np.linalg.det(layout.to_sensor_axes)
    if np.count_nonzero(votes < 0) <= 3 * np.count_nonzero(votes > 0):
        return layout
    axes = list(layout.axes)
    axes[depth] = "away" if axes[depth] == "toward" else "toward"
    return layout.replace(axes=tuple(axes))


def _first_seen(*options: np.ndarray) -> np.ndarray:
    chosen = options[0]
    for option in options[1:]:
        chosen = np.where(np.isnan(chosen), option, chosen)
    return chosen


class _Body:
    """A few directions in each of some poses; NaN where the joints are not seen."""

    def __init__(self, layout: Layout, poses: np.ndarray) -> None:
        self.joints = dict(zip(layout.joints, poses.swapaxes(0, 1).astype(float), strict=True))
        self.unseen = np.full((len(poses), poses.shape[2]), np.nan)
        self.shoulders = self.middle("shoulder")
        self.across = self.joints.get("left_shoulder", self.unseen) - self.joints.get("right_shoulder", self.unseen)
        head = self.middle("head", "nose") - self.shoulders
        head[:, 2:] = 0  # Estimators exaggerate the depth of a face.
        self.up = _first_seen(self.shoulders - self.middle("ankle", "knee", "hip", "pelvis"), head)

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

    def points_along(self, axis: int, sign: int) -> bool:
        """Whether the body clearly runs from the feet to the head in this direction."""
        up = self.up[~np.isnan(self.up[:, 0])]
        clear = np.abs(up[:, axis]) > 0.75 * np.linalg.norm(up, axis=1)
        along, against = (np.count_nonzero(clear & (way * up[:, axis] > 0)) for way in (sign, -sign))
        return bool(along > 4 * against and 3 * along >= len(up))

    def stands_on_z(self) -> bool:
        """Motion capture often has z up and the floor at zero, whereas someone lying before a camera is far from it."""
        if self.up.shape[1] < 3 or not self.points_along(2, 1):
            return False
        return _mostly(0.25 * self.up[:, 2] - np.abs(self.middle("ankle")[:, 2]))

    def reaches_overhead(self) -> bool:
        return _mostly(((self.middle("wrist") - self.shoulders) * self.up).sum(axis=1))

    def left_is_at_lower_x(self) -> bool:
        return _mostly(-self.across[:, 0] - 0.1 * np.abs(self.up[:, 1]))


def _mostly(margins: np.ndarray) -> bool:
    return bool(np.count_nonzero(margins > 0) > 3 * np.count_nonzero(margins <= 0))
