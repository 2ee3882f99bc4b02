"""Where to draw a layout's joints when there is no recording to take a pose from."""

from collections.abc import Iterable

import numpy as np

from skeleton_zoo import graphs
from skeleton_zoo.plot.bodies import side_of
from skeleton_zoo.skeletons import Layout

# The left half of a figure that faces the viewer. Face, hands and feet are enlarged to keep their joints apart.
_BODY = {
    "pelvis": (0, 0),
    "root": (0, 0),
    "lower_spine": (0, 1.3),
    "belly": (0, 1.3),
    "spine": (0, 2.4),
    "chest": (0, 3.5),
    "thorax": (0, 4.4),
    "spine_shoulder": (0, 4.4),
    "neck": (0, 5.3),
    "upper_neck": (0, 6.2),
    "head": (0, 7.2),
    "nose": (0, 7),
    "mouth": (0.45, 5.9),
    "eye_inner": (0.5, 7.9),
    "eye": (1.1, 8.4),
    "eye_outer": (1.9, 8.3),
    "ear": (2.4, 7.4),
    "collar": (1, 4.5),
    "shoulder": (2, 4.6),
    "elbow": (3.7, 2.6),
    "forearm": (3.85, 1.2),
    "wrist": (4, 0),
    "hand": (4.2, -1.2),
    "hand_tip": (4.5, -2.4),
    "thumb": (3, -1.5),
    "index": (4.2, -1.7),
    "pinky": (5.2, -1.3),
    "hip": (1.3, -0.6),
    "knee": (1.7, -3.6),
    "ankle": (1.8, -6.4),
    "heel": (1.1, -7.4),
    "foot": (2.7, -7.2),
    "foot_index": (3, -7.5),
    "toe": (3.7, -7.6),
    "big_toe": (2.7, -7.6),
    "small_toe": (3.7, -7.3),
}
_FINGERS = ("thumb", "index_finger", "middle_finger", "ring_finger", "pinky")
_KNUCKLES = {"thumb": ("cmc", "mcp", "ip", "tip")} | dict.fromkeys(_FINGERS[1:], ("mcp", "pip", "dip", "tip"))
_HAND = {"wrist": np.zeros(2)} | {
    f"{finger}_{knuckle}": (2 + step - 0.6 * (finger == "thumb")) * np.array([np.sin(angle), np.cos(angle)])
    for finger, angle in zip(_FINGERS, (-1.1, -0.45, 0, 0.45, 0.9), strict=True)
    for step, knuckle in enumerate(_KNUCKLES[finger])
}


def _arc(points: Iterable[int], middle: tuple[float, float], radii: tuple[float, float], first: int, last: int) -> dict:
    """Numbered points of a face, evenly along part of an ellipse."""
    names = [f"face_{point}" for point in points]
    angles = np.radians(np.linspace(first, last, len(names)))
    return dict(zip(names, middle + radii * np.stack([np.cos(angles), np.sin(angles)], axis=1), strict=True))


# Half of the usual 68 points, drawn large above the head: jaw, brow, nose, nostril, eye, outer and inner lips.
_FACE = (
    _arc(range(9), (0, 18.5), (6, 9), 0, -90)
    | _arc(range(17, 22), (3, 19.6), (2.2, 1), 20, 160)
    | {f"face_{27 + step}": (0, 19 - 0.9 * step) for step in range(4)}
    | _arc(range(31, 34), (0, 16.2), (1.9, 0.9), -35, -90)
    | _arc(range(36, 42), (3, 18.5), (1.4, 0.7), 0, 300)
    | _arc([51, 50, 49, 48, 59, 58, 57], (0, 12.7), (3, 1.6), 90, -90)
    | _arc([62, 61, 60, 67, 66], (0, 12.7), (1.9, 0.6), 90, -90)
)
_PLACES = _BODY | _FACE | {f"hand_{name}": (8.8, 0) + 0.85 * at for name, at in _HAND.items()}


def diagram(layout: Layout) -> np.ndarray:
    """(joints, 2) places: a standing figure, an open hand, or for other joints a drawing of their graph."""
    if set(layout.joints) <= _HAND.keys():
        return np.array([_HAND[joint] for joint in layout.joints], np.float64)
    parts = [joint.removeprefix("left_").removeprefix("right_").removesuffix("_left") for joint in layout.joints]
    parts = [part.removesuffix("_right") for part in parts]
    if not set(parts) <= _PLACES.keys():
        return _by_graph_distance(layout)
    mirror = [(-1 if side_of(joint) == "right" else 1, 1) for joint in layout.joints]
    places = np.array([_PLACES[part] for part in parts], np.float64) * mirror
    if {"head", "nose"} <= set(parts):  # Each stands where a layout with only one of them has its head.
        places[parts.index("head"), 1] += 2.2
    return places


def _by_graph_distance(layout: Layout) -> np.ndarray:
    """Stress majorisation from a circle: places whose distances come close to the number of bones between them."""
    from scipy.sparse.csgraph import shortest_path

    steps = shortest_path(graphs.bone_adjacency(layout), unweighted=True)
    steps[np.isinf(steps)] = steps[np.isfinite(steps)].max() + 1
    angles = 2 * np.pi * np.arange(len(steps)) / len(steps)
    places = np.exp(1j * angles)
    for _ in range(200):
        offsets = places[:, None] - places
        places = (steps * offsets / np.maximum(np.abs(offsets), 1e-9)).mean(axis=1)
    return np.stack([places.real, places.imag], axis=1)
