"""Which way is up. Posture is weak evidence, since people lie down and do handstands."""

from collections.abc import Iterable

import numpy as np

from skeleton_zoo.skeletons.layout import IMAGE_AXES, WORLD_AXES, Layout
from skeleton_zoo.skeletons.posture import Posture

_Z_UP = ("right", "away", "up")
_NOT_UPRIGHT = "someone who is not upright, or has other axes"
_SENSORS = ("kinect20", "kinect25", "openni15")


class UnsettledError(ValueError):
    """These frames do not show how they are to be read, though others might."""


def as_axes(axes: str | Iterable[str] | None) -> tuple[str, ...] | None:
    """The `axes` option, checked."""
    if axes is None:
        return None
    words = tuple(axes.lower().replace(",", " ").split() if isinstance(axes, str) else axes)
    try:
        return Layout("", ["joint"], axes=words).axes
    except ValueError:
        raise ValueError(
            f"axes={axes!r} must say where x, y and perhaps z point as the camera sees it, with one each of "
            "left or right, up or down, and away or toward: 'right,down' is a picture, and 'right,away,up' has z up."
        ) from None


def in_a_picture(layout: Layout, poses: np.ndarray) -> Layout:
    """A 3-D layout for 2-D `poses` (n, joints, 2): y is down unless they are in metres about the origin."""
    if layout.axes[1] != "up" or layout.name == "vision19" or np.count_nonzero(poses < 0) > 0.05 * (poses > 0).sum():
        return layout
    body = Posture(layout, poses)
    # A Kinect's own pictures are mirrored, and people face it.
    mirrored = layout.name in _SENSORS and np.isfinite(body.middle("spine")).any() and body.has_left_at_lower_x()
    return layout.replace(axes=("left", "down") if mirrored else IMAGE_AXES)


def oriented(layout: Layout, poses: np.ndarray, *, many: bool = False, bare: bool = False) -> tuple[Layout, str | None]:
    """The layout with the axes of `poses` (n, joints, 2 or 3), and a notice if posture had a say.

    `many` recordings can show what one cannot. For a `bare` array nothing speaks for the layout's usual axes, so a
    doubt is an error.
    """
    body = Posture(layout, poses)
    if not len(body.directions) or layout.axes[1] not in ("up", "down"):
        return layout, None
    sign = 1 if layout.axes[1] == "up" else -1
    flipped = _unmirrored(layout.replace(axes=IMAGE_AXES if sign > 0 else WORLD_AXES), body, 2)
    z_up = _unmirrored(layout.replace(axes=_Z_UP), body, 1)
    # MediaPipe's depth is counted from the hips, and its camera may look down on someone.
    pictured = layout.dims == 2 or (sign < 0 and "nose" in layout.joints and not body.height(2) > 0.1)
    doubt = UnsettledError(_either(_NOT_UPRIGHT, layout, z_up, flipped))
    if layout.dims == 3:  # A floor at zero is better evidence than a posture.
        on_y = body.lies_on(1, 0.1) or (body.stands_on(1) and body.arms_hang() and (sign > 0 or not pictured))
        on_z = body.stands_on(2) or (body.lies_on(2, 0.1 if bare else 0.6) and body.share(0, 0) > 0.5)
        if on_y != on_z and not (body.lies_on(1, 0.1) and body.lies_on(2, 0.6)):
            return z_up if on_z else layout if sign > 0 else flipped, None
        if on_y or body.lies_on(2, 0.6 if "left_pinky" in layout.joints else 0.1):
            raise doubt
    upright, inverted = body.share(1, sign), body.share(1, -sign)
    along_z = body.share(2, 1, 0.8) if layout.dims == 3 and not body.height(2) > 0.6 else 0
    if bare and body.is_close_up:  # A head and arms show the direction only roughly.
        inverted = body.share(1, -sign, 0.2)
    if upright > max(0.05, (1 if bare and body.is_close_up else 0.1) * inverted, 0.5 * along_z):
        return layout, None
    if inverted > 0.4:
        if body.arms_hang() and (many or not (pictured or (bare and not body.is_mirrored(layout)))):
            return flipped, f"y is taken to point {flipped.axes[1]}, as the bodies are otherwise upside down"
        if bare:
            raise UnsettledError(_either(f"someone upside down, or y points {flipped.axes[1]}", layout, flipped))
        return (
            layout,
            f"read as someone upside down; if y points {flipped.axes[1]}, pass axes={_spelt(flipped)} (--axes)",
        )
    if bare and body.is_close_up and along_z > 0.5 and not (pictured or many):  # Standing or lying, it looks the same.
        raise doubt
    # One body may lie on its back instead, but networks for a Kinect's bodies are fed with the spine along z.
    may_lie = not many and layout.dims == 3 and (body.faces(1, sign, layout) or (bare and layout.name not in _SENSORS))
    if along_z > 0.5 and body.share(2, 1, 0.95) > 0.5 and body.arms_hang() and not (pictured or may_lie):
        return z_up, "z is taken to point up, as the bodies stand along it"
    before_a_camera = pictured or (body.height(2) > 0.6 and layout.name in (*_SENSORS, "azure32"))
    if (bare and not before_a_camera) or (along_z > 0.5 and (bare or not pictured)):
        raise doubt
    return layout, None


def unturned(layout: Layout, poses: np.ndarray) -> tuple[Layout, str | None]:
    """As `oriented` where nothing may be turned: it asks instead."""
    turned, notice = oriented(layout, poses)
    if turned != layout:
        raise UnsettledError(_either(_NOT_UPRIGHT, layout, turned))
    return layout, notice


def is_inverted(layout: Layout, poses: np.ndarray) -> bool:
    return Posture(layout, poses).share(1, -1 if layout.axes[1] == "up" else 1) > 0.4


def _either(doubt: str, *layouts: Layout) -> str:
    return f"it shows either {doubt}; pass axes={' or '.join(map(_spelt, layouts))} (--axes)"


def _spelt(layout: Layout) -> str:
    return repr(",".join(layout.axes[: layout.dims]))


def _unmirrored(layout: Layout, body: Posture, depth: int) -> Layout:
    """The layout with the direction of depth that puts the toes and the nose in front of the body."""
    axes = list(layout.axes)
    axes[depth] = "away" if axes[depth] == "toward" else "toward"
    return layout.replace(axes=tuple(axes)) if body.is_mirrored(layout) else layout
