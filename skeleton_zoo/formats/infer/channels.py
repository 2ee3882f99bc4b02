"""What the numbers of each joint are: coordinates, depth or a score."""

import numpy as np

from skeleton_zoo.skeletons.layout import Layout

_TOP_SCORE = 1.05  # OpenPose's heat maps overshoot a little.
_PIXELS = 10  # No one is this many metres, or picture widths, from the middle.


def as_channels(channels: str | None) -> str | None:
    """The `channels` option, checked."""
    if channels is None:
        return None
    letters = str(channels).lower().translate(str.maketrans("vc-", "ss_", ", "))
    named = letters.replace("_", "")
    if not {"x", "y"} <= set(named) <= set("xyzs") or len(set(named)) < len(named):
        raise ValueError(
            f"channels={channels!r} must have x and y, and may have z, s for a score and _ for a number to skip."
        )
    return letters


def could_be_scores(values: np.ndarray) -> bool:
    """Scores lie in 0..1; COCO's visibility and a Kinect's tracking state are 0, 1 or 2."""
    values = values[np.isfinite(values)]
    return bool(((values >= 0) & ((values <= _TOP_SCORE) | (values == 2))).all())


def possible_channels(joints: np.ndarray, layout: Layout, dims: int | None) -> list[str]:
    """What bare `joints` (n, 2 to 5) could hold, going by the range of the numbers. `dims` is what is expected."""
    joints = joints[np.isfinite(joints).all(axis=1) & ~np.isin(joints[:, :2], (0, -1)).all(axis=1)]
    if (size := joints.shape[1]) != 3:  # MediaPipe's fifth number is its presence.
        return ["xy"] if size == 2 else ["xyzs_"[:size]] if could_be_scores(joints[:, 3:]) else []
    picture, third = joints[:, :2], joints[:, 2]
    flat, either = layout.dims == 2, ["xys", "xyz"]
    if not third.any():
        return ["xys" if flat else "xyz"]
    in_pixels = np.abs(picture).max() > _PIXELS
    if not could_be_scores(third):
        if not (in_pixels and flat and third.min() >= 0 and third.max() <= 100):
            return ["xyz"]
        if third.max() < 1.5:  # Some estimators' scores are not probabilities.
            return ["xys"]
    elif in_pixels or not (dims or np.ptp(third)):
        return ["xys"]
    if dims:
        return ["xys" if dims == 2 else "xyz"]
    if layout.axes[1] == "up" or layout.name == "hand21":  # Depth sensors and hand trackers give no scores.
        return ["xyz"]
    in_view = ((np.abs(picture[third > 0.5] - 0.5) < 0.6).all(axis=1).sum()) > 0.9 * (third > 0.5).sum()
    mostly_high = (np.median(third) > 0.6 and third.max() > 0.8 and in_view) or np.quantile(third, 0.7) > 0.95
    return ["xys"] if mostly_high and not in_pixels else either
