"""Generated people who stand facing the camera, for the readers' tests."""

import numpy as np

from skeleton_zoo.skeletons import LAYOUTS

# Metres to the person's side, up, and forward.
_PLACES = {
    "eye": (0.03, 1.65, 0.08),
    "ear": (0.07, 1.62, 0),
    "nose": (0, 1.6, 0.1),
    "head": (0, 1.65, 0),
    "mouth": (0.02, 1.56, 0.08),
    "neck": (0, 1.5, 0),
    "shoulder": (0.2, 1.4, 0),
    "spine": (0, 1.2, 0),
    "elbow": (0.25, 1.1, 0),
    "pelvis": (0, 0.95, 0),
    "hip": (0.1, 0.9, 0),
    "knee": (0.1, 0.5, 0),
    "ankle": (0.1, 0.08, 0),
    "heel": (0.1, 0.03, -0.05),
    "foot": (0.1, 0.03, 0.15),
    "toe": (0.1, 0.02, 0.2),
    "root": (0, 0.95, 0),
    "belly": (0, 1.1, 0),
    "chest": (0, 1.25, 0),
    "thorax": (0, 1.4, 0),
    "collar": (0.08, 1.42, 0),
    "face": (0.03, 1.6, 0.08),
}
# A right hand, open, from the wrist.
_HAND = [(0, 0, 0), *((0.02 * n, 0.025 * n, 0.01) for n in range(1, 5))]
_HAND += [(0.03 - 0.02 * finger, up, 0) for finger in range(4) for up in (0.09, 0.13, 0.155, 0.175)]


def standing(layout="coco17", frames=6, seed=0, dims=None):
    """(frames, joints, dims) in metres, in the layout's own axes."""
    layout = LAYOUTS[layout]
    pose = []
    for joint in layout.joints:
        side, up, forward = next((place for part, place in _PLACES.items() if part in joint), (0.27, 0.85, 0.05))
        if (finger := joint.rpartition("hand_")[2]) in LAYOUTS["hand21"].joints:
            side, up, forward = np.add((0.27, 0.85, 0.05), _HAND[LAYOUTS["hand21"].index(finger)])
        pose.append((-side if "left" in joint else side, up - 1, 3 - forward))
    points = np.array(pose) + np.random.default_rng(seed).normal(
        0, 0.002 if layout.name == "hand21" else 0.01, (frames, len(pose), 3)
    )
    return (points @ layout.to_sensor_axes.T)[..., : dims or layout.dims].round(4)


def pixels(layout="coco17", frames=6, seed=0):
    return (standing(layout, frames, seed, dims=2) * 200 + 300).round(2)


def scored(points, score=0.9):
    return np.concatenate([points, np.broadcast_to(score, points.shape[:-1])[..., None]], axis=-1)


def wide(points, joints=LAYOUTS["coco17"].joints, name="{joint}_{channel}", channels="xy"):
    """A table's rows, header first."""
    header = [name.format(joint=j, channel=c, number=n) for n, j in enumerate(joints) for c in channels]
    return [header, *points.reshape(len(points), -1).tolist()]


def with_column(rows, name, cells):
    return [[cell, *row] for cell, row in zip([name, *cells], rows, strict=True)]


def assert_points(clip, expected):
    expected = np.asarray(expected, np.float32)
    np.testing.assert_allclose(clip.points, expected if expected.ndim == 4 else expected[None], rtol=1e-6)
