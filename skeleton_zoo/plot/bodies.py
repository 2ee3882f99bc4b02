"""Drawing poses: which way is up, what fits in the picture, and one trace for each side of the body."""

import re
from functools import cache
from typing import Any

import numpy as np

from skeleton_zoo.plot.style import MUTED, RED, SIDES, segments, text
from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.layout import IMAGE_AXES

# The picture's axes: to the right, away from the camera, and up.
RIGHT, AWAY, UP = range(3)
_FROM_SENSOR_AXES = np.array([[-1, 0, 0], [0, 0, 1], [0, 1, 0]], np.float32)
Trace = dict[str, Any]


def upright(points: np.ndarray, layout: Layout) -> np.ndarray:
    """Points (..., 2 or 3) in the picture's three axes."""
    return points @ _turn(layout)[: layout.dims]


def own_axes(layout: Layout) -> list[int]:
    """The picture's axes along which the layout has coordinates."""
    return [axis for axis in (RIGHT, AWAY, UP) if layout.dims == 3 or source_axis(layout, axis)[0] != "z"]


def opening_angle(layout: Layout) -> float:
    """Degrees to turn a figure by where a sensor measured depth, so that a limb aimed at the camera shows."""
    return 35 if layout.dims == 3 and layout.axes != IMAGE_AXES else 0


def at_an_angle(points: np.ndarray, layout: Layout) -> np.ndarray:
    """Points as (..., 2), turned by the opening angle."""
    angle = np.radians(opening_angle(layout))
    return upright(points, layout) @ np.array([[np.cos(angle), 0], [np.sin(angle), 0], [0, 1]])


def source_axis(layout: Layout, axis: int) -> tuple[str, float]:
    """The name of the source's coordinate that runs along one of the picture's axes, and -1 if it runs backwards."""
    column = _turn(layout)[:, axis]
    return "xyz"[np.abs(column).argmax()], float(column.sum())


def _turn(layout: Layout) -> np.ndarray:
    return layout.to_sensor_axes @ _FROM_SENSOR_AXES


def bounds(points: np.ndarray) -> np.ndarray:
    """The low and high corners of a box around the points, less stray ones that would shrink the rest to a dot."""
    flat = points.reshape(-1, points.shape[-1])
    flat = flat[~np.isnan(flat[:, 0])].astype(np.float64)
    if not len(flat):
        flat = np.zeros((1, points.shape[-1]))
    low, high = np.quantile(flat, (0.02, 0.98), axis=0)
    reach = (high - low).max() or np.ptp(flat, axis=0).max() or 1
    low, high = np.maximum(flat.min(axis=0), low - reach), np.minimum(flat.max(axis=0), high + reach)
    return np.array([low - 0.08 * reach, high + 0.08 * reach])


def side_of(joint: str) -> str:
    return next((word for word in re.findall("[a-z]+", joint.lower()) if word in ("left", "right")), "middle")


@cache
def bones_by_side(layout: Layout) -> dict[str, list[tuple[int, int]]]:
    """Bones that join the two sides are in the middle. A joint with no bone of its own side gets one to itself."""
    sides = [side_of(joint) for joint in layout.joints]
    bones: dict[str, list[tuple[int, int]]] = {side: [] for side in SIDES if side in sides or side == "middle"}
    for a, b in layout.bones:
        own = {sides[a], sides[b]} - {"middle"}
        bones[own.pop() if len(own) == 1 else "middle"].append((a, b))
    drawn = {(side, joint) for side, own_bones in bones.items() for bone in own_bones for joint in bone}
    for joint, side in enumerate(sides):
        if (side, joint) not in drawn:
            bones[side].append((joint, joint))
    return bones


def placed(vertices: np.ndarray) -> Trace:
    """The part of a trace that says where its (2 or 3, vertices) are."""
    return {"type": "scatter3d" if len(vertices) == 3 else "scatter"} | dict(zip("xyz", vertices, strict=False))


def body_positions(poses: np.ndarray, layout: Layout) -> list[Trace]:
    """What changes from frame to frame in `body_traces`."""
    return [placed(segments(poses, bones)) for bones in bones_by_side(layout).values()]


def body_traces(poses: np.ndarray, layout: Layout, *, weight: float = 1.0) -> list[Trace]:
    """Poses (people, joints, 2 or 3) as a trace for each side. A missing joint takes its bones with it."""
    solid = poses.shape[-1] == 3
    weight *= 0.6 if len(layout.joints) > 40 else 1
    traces = []
    for (side, bones), position in zip(bones_by_side(layout).items(), body_positions(poses, layout), strict=True):
        names = [name for a, b in bones for name in (text(layout.joints[a]), text(layout.joints[b]), "")]
        look = {
            "name": side,
            "mode": "lines+markers",
            "line": {"color": SIDES[side], "width": (7 if solid else 3) * weight},
            "marker": {"color": SIDES[side], "size": (3.5 if solid else 7) * weight},
            "hovertext": names * len(poses),
            "hoverinfo": "text",
            "showlegend": side != "middle",
        }
        traces.append(position | look)
    return traces


def missing_look(solid: bool) -> Trace:
    """The rings that stand where missing joints would be."""
    marker = {"symbol": "circle-open", "size": 4 if solid else 8, "color": RED, "line": {"width": 1.5, "color": RED}}
    return {"name": "missing", "mode": "markers", "marker": marker, "hoverinfo": "text", "showlegend": True}


def caption_look(position: str = "top center") -> Trace:
    font = {"color": MUTED, "size": 13}
    return {"mode": "text", "textposition": position, "textfont": font, "hoverinfo": "skip", "showlegend": False}


def true_scale(box: np.ndarray) -> dict[str, Any]:
    """Hidden axes that show a flat box with one scale in both directions."""
    return {
        "xaxis": {"visible": False, "range": box[:, 0].tolist()},
        "yaxis": {"visible": False, "range": box[:, 1].tolist(), "scaleanchor": "x"},
    }
