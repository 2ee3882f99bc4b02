"""One clip: its animated skeleton, and a map of its gaps."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from skeleton_zoo._util.messages import not_a_clip, unknown_name
from skeleton_zoo.plot import bodies, playback
from skeleton_zoo.plot.bodies import AWAY, RIGHT, UP, Trace
from skeleton_zoo.plot.style import GRID, MUTED, RED, counted, figure, named_axis, text
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.frames import fill_gaps

_VIEWS = {"3d": [RIGHT, AWAY, UP], "camera": [RIGHT, UP], "side": [AWAY, UP], "above": [RIGHT, AWAY]}
_MOST_COLUMNS = 600


def skeleton(clip: Clip, *, view: str | None = None, start: int | None = None, stop: int | None = None) -> go.Figure:
    """A clip's animation, upright and to scale, on axes in the clip's own units.

    `view` is "3d", which can be turned, or flat: "camera", "side" or "above". A ring marks where a missing joint is
    filled in. Of a long recording only excerpts are shown; `start` and `stop` choose a range of frames.
    """
    require_clip(clip)
    axes = _axes_of(clip, view)
    chosen = chosen_frames(clip, start, stop)
    people = _occupied_slots(clip)
    reel = playback.choose_frames(chosen.start, chosen.stop, clip.fps, len(people) * len(clip.layout.joints))
    filled = np.array([fill_gaps(clip.points[person])[reel.frames] for person in people])
    seen = clip.seen[people][:, reel.frames]
    pictured = bodies.upright(filled, clip.layout)
    box = bodies.bounds(pictured[seen])[:, axes]
    heads = _above_heads(pictured, seen)

    # The data keep the source's signs and the axes run backwards instead, so that the ticks match the file.
    names, signs = zip(*(bodies.source_axis(clip.layout, axis) for axis in axes), strict=True)
    points, heads = (values[..., axes] * np.array(signs, np.float32) for values in (pictured, heads))
    poses = np.where(seen[..., None], points, np.nan)
    lost = ~seen & seen.any(axis=2, keepdims=True)
    rings = np.where(lost[..., None], points, np.nan).swapaxes(0, 1).reshape(len(reel.frames), -1, len(axes))

    marks: list[tuple[np.ndarray, Trace]] = []
    if not np.isnan(rings).all():
        hover = [f"{text(joint)} is missing" for joint in clip.layout.joints] * len(people)
        marks.append((rings, bodies.missing_look(len(axes) == 3) | {"hovertext": hover}))
    if len(people) > 1:
        marks.append((heads.swapaxes(0, 1), bodies.caption_look() | {"text": [f"person {i}" for i in people]}))
    traces = bodies.body_traces(poses[:, 0], clip.layout) + [bodies.placed(at[0].T) | look for at, look in marks]
    frames = [
        bodies.body_positions(poses[:, frame], clip.layout) + [bodies.placed(at[frame].T) for at, _ in marks]
        for frame in range(len(reel.frames))
    ]
    subtitle = " · ".join(filter(None, [_summary(clip), reel.note]))
    frame_axes = (_scene if len(axes) == 3 else _plane)(box * signs, names)
    result = figure(traces, _title(clip), subtitle, height=600, **frame_axes)
    labels = [_frame_label(clip, frame, seen[:, i], lost[:, i]) for i, frame in enumerate(reel.frames)]
    playback.animate(result, frames, labels, reel.interval)
    return result


def gaps(clip: Clip) -> go.Figure:
    """Which joints are missing when, over every frame of a clip. Of several people, only those in view count."""
    require_clip(clip)
    seen = clip.seen
    present = seen.any(axis=2).sum(axis=0)
    missing = 1 - seen.sum(axis=0, dtype=np.float32) / np.maximum(present, 1, dtype=np.float32)[:, None]
    width = -(-clip.frames // _MOST_COLUMNS)
    edges = np.append(np.arange(0, clip.frames, width), clip.frames)
    shares = np.add.reduceat(missing, edges[:-1]) / np.diff(edges)[:, None]
    trace = {
        "type": "heatmap",
        "x": edges - 0.5,
        "z": shares.T.astype(np.float32),
        "zmin": 0,
        "zmax": 1,
        # The jump just above zero keeps one lost frame visible in a column of hundreds.
        "colorscale": [(0, GRID), (1e-6, "#f0b9b9"), (1, RED)],
        "showscale": False,
        "ygap": 1,
        "hovertemplate": "%{y}, frame %{x:,.0f}: %{z:.1%} missing<extra></extra>",
    }
    columns = f" · a column is {width} frames, darker where more are missing" if width > 1 else ""
    return figure(
        [trace],
        "Missing joints",
        f"{missing.mean():.1%} of all joints, in red{columns}",
        height=140 + (15 if len(clip.layout.joints) < 40 else 12) * max(len(clip.layout.joints), 4),
        xaxis={"title": "frame", "showgrid": False, "tickformat": ",d"},
        yaxis=named_axis(clip.layout.joints, downward=True, tickfont={"size": 10}),
    )


def _title(clip: Clip) -> str:
    """A clip's label and the last part of its path."""
    file = clip.source and clip.source.replace("\\", "/").rstrip("/").rpartition("/")[2]
    return " · ".join(text(part, 44) for part in (clip.label, file) if part) or "Clip"


def _summary(clip: Clip) -> str:
    length = counted(clip.frames, "frame") + (f" at {clip.fps:.3g} fps" if clip.fps else "")
    return f"{text(clip.layout.name, 24)}, {clip.layout.dims}-D · {length}"


def require_clip(clip: object) -> Clip:
    if not isinstance(clip, Clip):
        raise not_a_clip(clip)
    return clip


def chosen_frames(clip: Clip, start: int | None, stop: int | None) -> range:
    if chosen := range(clip.frames)[start:stop]:
        return chosen
    raise ValueError(f"{clip.name} has {clip.frames} frames, and none between start={start} and stop={stop}.")


def _axes_of(clip: Clip, view: str | None) -> list[int]:
    view = view or ("3d" if clip.layout.dims == 3 else "camera")
    if view not in _VIEWS:
        raise unknown_name("view", view, _VIEWS)
    if clip.layout.dims == 3:
        return _VIEWS[view]
    if view != "camera":
        raise ValueError(f"{clip.name} is 2-D, so it has no {view!r} view.")
    return bodies.own_axes(clip.layout)


def _occupied_slots(clip: Clip) -> list[int]:
    return np.flatnonzero(clip.seen.any(axis=(1, 2))).tolist() or [0]


def _above_heads(points: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """(people, frames, 3): a place over the middle of each person, or NaN where they are not in view."""
    visible = np.where(seen[..., None], points, np.nan)
    low, high = np.fmin.reduce(visible, axis=2), np.fmax.reduce(visible, axis=2)
    places = (low + high) / 2
    places[..., UP] = high[..., UP] + 0.02 * (high - low)[..., UP]
    return places


def _frame_label(clip: Clip, frame: int, seen: np.ndarray, lost: np.ndarray) -> str:
    parts = [
        f"frame {frame:,}",
        playback.clock(frame / clip.fps) if clip.fps else "",
        "nobody in view" if not seen.any() else f"{counted(lost.sum(), 'joint')} missing" if lost.any() else "",
    ]
    return " · ".join(filter(None, parts))


def _axis(ends: np.ndarray, name: str) -> dict[str, Any]:
    return {"range": ends.tolist(), "title": {"text": name}, "tickfont": {"size": 11, "color": MUTED}}


def _plane(box: np.ndarray, names: tuple[str, ...]) -> dict[str, Any]:
    return {"xaxis": _axis(box[:, 0], names[0]), "yaxis": _axis(box[:, 1], names[1]) | {"scaleanchor": "x"}}


def _scene(box: np.ndarray, names: tuple[str, ...]) -> dict[str, Any]:
    half = np.abs(box[1] - box[0]) / 2
    widened = np.maximum(half, 0.6 * half.max())  # A thin box would leave no room for its ticks.
    box = box.mean(axis=0) + np.outer((-1, 1), widened * np.sign(box[1] - box[0]))
    look = {"gridcolor": "#d9dfe5", "zeroline": False, "nticks": 5, "showspikes": False, "backgroundcolor": "#f1f4f7"}
    scene = {f"{axis}axis": _axis(box[:, i], names[i]) | look for i, axis in enumerate("xyz")}
    scene["zaxis"]["showbackground"] = True
    ratio = dict(zip("xyz", (1.6 * widened / np.linalg.norm(widened)).tolist(), strict=True))
    camera = {"eye": {"x": 0.75, "y": -1.75, "z": 0.4}, "center": {"x": 0, "y": 0, "z": -0.12}}
    # The revision keeps the viewer's own turn and zoom while the frames play.
    return {"scene": scene | {"aspectmode": "manual", "aspectratio": ratio, "camera": camera, "uirevision": "kept"}}
