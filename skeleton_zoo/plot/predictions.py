"""What a model said: its scores, its timeline of a long recording, and what drove it."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go

from skeleton_zoo.deploy.explain import explain
from skeleton_zoo.inference.classify import Prediction
from skeleton_zoo.inference.timeline import Segment
from skeleton_zoo.plot import bodies
from skeleton_zoo.plot.bodies import Trace
from skeleton_zoo.plot.playback import clock
from skeleton_zoo.plot.style import (
    BLUE,
    FAINT,
    HEAT,
    INK,
    MUTED,
    PALETTE,
    bars,
    counted,
    figure,
    named_axis,
    segments,
    text,
)
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.frames import fill_gaps
from skeleton_zoo.skeletons.people import most_active

_LEAST_SCALE = 0.5  # In log-odds. Without a floor, effects too small to matter would be drawn in full colour.


def scores(prediction: Prediction, *, top: int = 8) -> go.Figure:
    """The probabilities of the `top` likeliest classes."""
    if not isinstance(prediction, Prediction) or top < 1:
        raise ValueError("A plot of scores needs one Prediction from classify, and a `top` of at least 1.")
    names = sorted(prediction.scores, key=lambda name: -prediction.scores[name])[:top]
    subtitle = f"The {len(names)} likeliest of {len(prediction.scores)} classes" if len(prediction.scores) > top else ""
    values = [prediction.scores[name] for name in names]
    known = prediction.label == prediction.nearest
    subtitle = subtitle if known else "Unlike what the model was taught. These classes are the nearest"
    result = bars(names, values, ".1%", f"Predicted: {text(prediction.label, 60)}", subtitle)
    colours = [BLUE if known else FAINT] + [FAINT] * (len(names) - 1)
    return result.update_traces(marker_color=colours).update_xaxes(range=[0, 1])


def timeline(found: Iterable[Segment]) -> go.Figure:
    """The segments from `skeleton_zoo.timeline`, with a row for each class and person."""
    found = list(found)
    if not all(isinstance(segment, Segment) for segment in found):
        raise ValueError("A plot of a timeline needs the segments from skeleton_zoo.timeline(model, clip).")
    colours = dict(zip(dict.fromkeys(segment.label for segment in found), cycle(PALETTE)))
    several = len({segment.person for segment in found}) > 1
    rows: dict[str, list[Segment]] = {}
    for segment in sorted(found, key=lambda segment: segment.person or 0):
        rows.setdefault(f"person {segment.person}: " * several + segment.label, []).append(segment)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "base": [segment.start for segment in own],
            "x": [segment.end - segment.start for segment in own],
            "y": [row] * len(own),
            "width": 0.7,
            # The outline keeps a brief action visible in a long recording.
            "marker": {"color": colours[own[0].label], "line": {"color": colours[own[0].label], "width": 0.5}},
            "hovertext": [f"{text(label)} {s.probability:.0%}<br>{clock(s.start)} to {clock(s.end)}" for s in own],
            "hoverinfo": "text",
        }
        for row, (label, own) in enumerate(rows.items())
    ]
    return figure(
        traces,
        "Timeline",
        counted(len(found), "segment") if found else "No action was recognised",
        height=130 + 34 * max(len(rows), 1),
        barmode="overlay",
        showlegend=False,
        xaxis={"title": "seconds", "rangemode": "tozero", "visible": bool(rows)},
        yaxis=named_axis(list(rows) or [""], downward=True),
    )


def explanation(model: Any, clip: Clip, *, label: str | None = None) -> go.Figure:
    """Which joints' movement, and which frames, spoke for the likeliest class or for `label`."""
    found = explain(model, clip, label)
    frame = int(found.frames.argmax())
    pose = bodies.at_an_angle(fill_gaps(most_active(clip.points, 1)[0])[frame], clip.layout)
    names = [text(joint, 24) for joint in clip.layout.joints]
    scale = max(float(found.joints.max()), _LEAST_SCALE)
    order = np.argsort(found.joints)  # The joints that matter are drawn last, on top.
    best = order[::-1][:6]
    marker = {"opacity": 1, "colorscale": HEAT, "cmin": 0, "cmax": scale, "line": {"color": MUTED, "width": 1}}
    changes = np.flatnonzero(np.diff(found.frames, prepend=np.inf))
    traces: list[Trace] = [
        bodies.placed(segments(pose, clip.layout.bones))
        | {"mode": "lines", "line": {"color": FAINT, "width": 3}, "hoverinfo": "skip"},
        bodies.placed(pose[order].T)
        | {"mode": "markers", "hovertext": [f"{names[i]}: {found.joints[i]:.2f}" for i in order], "hoverinfo": "text"}
        | {"marker": marker | {"color": found.joints[order], "size": 7 + 17 * found.joints[order].clip(0) / scale}},
        {"type": "bar", "orientation": "h", "x": found.joints[best], "xaxis": "x2", "yaxis": "y2"}
        | {"marker": marker | {"color": found.joints[best]}, "hovertemplate": "%{x:.2f}<extra></extra>"},
        {"type": "scatter", "mode": "lines", "fill": "tozeroy", "xaxis": "x3", "yaxis": "y3"}
        | {"x": np.append(changes, clip.frames), "y": found.frames[np.append(changes, -1)]}
        | {"line": {"shape": "hv", "color": HEAT[-1][1]}, "hovertemplate": "%{y:.2f} at frame %{x}<extra></extra>"},
    ]
    body = bodies.true_scale(bodies.bounds(pose))
    right = [0.58, 1]
    return figure(
        traces,
        f"Why {text(found.label, 40)}? ({found.probability:.1%})",
        "What the movement of each joint, and of each stretch of frames, adds to its log-odds",
        height=500,
        showlegend=False,
        xaxis=body["xaxis"] | {"domain": [0, 0.42]},
        yaxis=body["yaxis"],
        xaxis2={"domain": right, "anchor": "y2", "range": _range_of(found.joints[best]), "title": "log-odds added"},
        yaxis2=named_axis([clip.layout.joints[i] for i in best], downward=True, domain=[0.56, 1], anchor="x2"),
        xaxis3={"domain": right, "anchor": "y3", "title": "frame", "range": [0, clip.frames]},
        yaxis3={"domain": [0, 0.36], "anchor": "x3", "range": _range_of(found.frames), "title": "log-odds added"},
        annotations=[
            {"text": f"frame {frame:,}", "showarrow": False, "font": {"color": INK}, "yanchor": "top"}
            | {"xref": "x domain", "x": 0.5, "yref": "y domain", "y": 0}
        ],
    )


def _range_of(values: np.ndarray) -> list[float]:
    return [1.05 * min(float(values.min()), 0), 1.05 * max(float(values.max()), _LEAST_SCALE)]
