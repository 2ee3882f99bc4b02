"""The graphs that the models convolve on, and what STGC's filters do on them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from skeleton_zoo import graphs
from skeleton_zoo.models.registry import FAMILY_OF
from skeleton_zoo.plot import bodies
from skeleton_zoo.plot.bodies import Trace
from skeleton_zoo.plot.diagrams import diagram
from skeleton_zoo.plot.style import BLUE, FAINT, INK, MUTED, ORANGE, RED, SIDES, counted, figure, segments, text
from skeleton_zoo.skeletons import Layout, as_layout


def graph(layout: Layout | str) -> go.Figure:
    """A layout's bones, with each joint's index in the points. Hover for its name."""
    layout = as_layout(layout)
    places = diagram(layout)
    numbers = _nodes(places, layout) | {
        "mode": "markers+text",
        "text": list(map(str, range(len(places)))),
        "textfont": {"color": "white", "size": 11 if len(places) < 100 else 9},
        "marker": {"size": 19, "color": [SIDES[bodies.side_of(joint)] for joint in layout.joints]},
    }
    bones = [trace | {"mode": "lines", "hoverinfo": "skip"} for trace in bodies.body_traces(places[None], layout)]
    subtitle = f"{counted(len(places), 'joint')}, {counted(len(layout.bones), 'bone')}"
    height = 600 if len(places) < 100 else 1000
    return figure([*bones, numbers], text(layout.name, 60), subtitle, height=height, **_around(places))


def three_frame_graph(
    model_or_layout: Any, *, joint: str | int | None = None, values: ArrayLike | None = None
) -> go.Figure:
    """The graph of a GGCN model, or the one that `load("ggcn")` would build on a layout.

    `joint` picks out that joint's edges in the middle frame. `values`, one for each node, colour the nodes.
    """
    layout, adjacency = _ggcn_graph(model_or_layout)
    joints, pose = len(layout.joints), diagram(layout)
    stride = np.array([1.5 * np.ptp(pose[:, 0]) or 1, 0.08 * np.ptp(pose[:, 1])])  # Rising, so edges don't overlap.
    places = np.concatenate([pose + frame * stride for frame in range(3)])
    pairs = np.argwhere(np.triu(adjacency) > 0)
    within = pairs[:, 0] // joints == pairs[:, 1] // joints
    strong = adjacency[tuple(pairs.T)] >= graphs.STRONG
    bone = within & (graphs.bone_adjacency(layout)[tuple(pairs.T % joints)] > 0)
    picked = np.ones(len(pairs), bool) if joint is None else (pairs == joints + layout.index(joint)).any(axis=1)
    kinds: dict[str, tuple[np.ndarray, dict[str, Any]]] = {
        "weak, across frames": (~within & ~strong, {"color": "#a9cfe5", "width": 1}),
        "strong, across frames": (~within & strong, {"color": BLUE, "width": 1.2}),
        "weak extra": (within & ~bone & ~strong, {"color": ORANGE, "width": 1.5, "dash": "dot"}),
        "strong extra": (within & ~bone & strong, {"color": ORANGE, "width": 2.5}),
    }
    traces = [
        _edges(places, pairs[chosen & picked], name, line | ({} if joint is None else {"width": line["width"] + 1}))
        for name, (chosen, line) in kinds.items()
        if (chosen & picked).any()
    ]
    traces.append(_edges(places, pairs[bone & ~picked], "", {"color": FAINT, "width": 2}) | {"showlegend": False})
    traces.append(_edges(places, pairs[bone & picked], "bone", {"color": INK, "width": 3}))
    traces.append(_nodes(places, layout) | {"mode": "markers", "marker": _node_colours(values, len(places))})
    feet = np.array([pose[:, 0].mean(), pose[:, 1].min() - 0.04 * np.ptp(pose[:, 1])]) + np.outer(range(3), stride)
    traces.append(bodies.placed(feet.T) | bodies.caption_look("bottom center") | {"text": ["t - 1", "t", "t + 1"]})
    shown = "" if joint is None else f" · showing those of {text(layout.joints[layout.index(joint)])}"
    return figure(
        traces,
        f"GGCN's three-frame graph on {text(layout.name, 40)}",
        f"{len(places)} nodes, {len(pairs)} edges{shown}",
        height=520,
        legend={"y": 0, "yanchor": "top", "x": 0.5, "xanchor": "center"},
        **_around(np.concatenate([places, feet])),
    )


def frequency_response(layer_or_model: Any) -> go.Figure:
    """How much an STGC layer, or a model's first one, amplifies a constant input at each graph frequency."""
    layer: Any = next((each for each in _layers_in(layer_or_model) if hasattr(each, "frequency_response")), None)
    if layer is None or not layer.built:
        raise ValueError("A frequency response needs a built STGC layer or cell, or a model that has one.")
    sweep, own = np.linspace(0, 2, 101), np.linalg.eigvalsh(layer.laplacian).clip(0, 2)
    response, bound = np.abs(layer.frequency_response(sweep)), layer.stability_bound()
    units = np.pad(response.sum(axis=1).T, ((0, 0), (0, 1)), constant_values=np.nan)
    line = {"type": "scatter", "mode": "lines", "hovertemplate": "%{y:.3g} at %{x:.2f}"}
    traces = [
        line
        | {"x": np.tile(np.append(sweep, np.nan), len(units)), "y": units.ravel(), "name": "each unit"}
        | {"line": {"color": FAINT, "width": 1}},
        line | {"x": sweep, "y": response.sum(axis=2).max(axis=1), "name": "‖H‖∞", "line": {"color": BLUE, "width": 3}},
        line
        | {"x": own, "y": np.abs(layer.frequency_response(own)).sum(axis=2).max(axis=1), "mode": "markers"}
        | {"name": "the skeleton's frequencies", "marker": {"color": "white", "line": {"color": BLUE, "width": 2}}},
    ]
    if np.isfinite(bound):
        dashed = {"color": RED, "dash": "dash"}
        traces.append(line | {"x": [0, 2], "y": [bound] * 2, "name": "stability bound", "line": dashed})
    meaning = "The gain that a constant input settles at"
    return figure(
        traces,
        f"Frequency response of {text(layer.name, 40)}",
        meaning if np.isfinite(bound) else "The weights break the constraint, so the output may never settle at this",
        height=440,
        margin={"t": 96},
        xaxis={"title": "graph frequency: 0 is smooth over the body, 2 alternates along bones", "range": [-0.02, 2.02]},
        yaxis={"title": "gain", "type": "log", "dtick": "D2", "tickformat": ",~g"},
    )


def _ggcn_graph(model_or_layout: Any) -> tuple[Layout, np.ndarray]:
    if isinstance(model_or_layout, Layout | str):
        layout, settings = as_layout(model_or_layout), FAMILY_OF["ggcn"].architectures["ggcn"]
        frame = graphs.frame_adjacency(layout, settings["strong_edges"], settings["weak_edges"])
        return layout, graphs.three_frame_adjacency(frame)
    for layer in _layers_in(model_or_layout) if hasattr(model_or_layout, "spec") else ():
        if hasattr(layer, "order") and len(getattr(layer, "adjacency", ())) == 3 * len(
            model_or_layout.spec.layout.joints
        ):
            return model_or_layout.spec.layout, layer.adjacency
    raise ValueError("A three-frame graph needs a layout, or a GGCN model from skeleton_zoo.load.")


def _layers_in(layer: Any) -> Iterator[Any]:
    """A layer or model and all that it holds, such as the layers of a user's own backbone."""
    yield layer
    for inner in [*getattr(layer, "layers", ()), *([layer.cell] if hasattr(layer, "cell") else ())]:
        yield from _layers_in(inner)


def _nodes(places: np.ndarray, layout: Layout) -> Trace:
    names = [text(joint) for joint in layout.joints] * (len(places) // len(layout.joints))
    return bodies.placed(places.T) | {"hovertext": names, "hoverinfo": "text", "showlegend": False}


def _edges(places: np.ndarray, pairs: np.ndarray, name: str, line: dict[str, Any]) -> Trace:
    return bodies.placed(segments(places, pairs)) | {"name": name, "mode": "lines", "line": line, "hoverinfo": "skip"}


def _node_colours(values: ArrayLike | None, nodes: int) -> dict[str, Any]:
    if values is None:
        return {"size": 7, "color": INK}
    signal = np.ravel(values).astype(np.float64)
    if len(signal) != nodes:
        raise ValueError(f"The graph has {nodes} nodes, but there are {len(signal)} values.")
    return {
        "size": np.where(np.abs(signal) > 1e-9, 16, 6),
        "color": signal,
        "colorscale": "RdBu_r",
        "cmid": 0,
        "opacity": 1,
        "line": {"color": MUTED, "width": 1},
        "colorbar": {"thickness": 12, "outlinewidth": 0},
    }


def _around(places: np.ndarray) -> dict[str, Any]:
    margin = 0.05 * np.ptp(places, axis=0).max() or 1
    return bodies.true_scale(np.array([places.min(axis=0) - margin, places.max(axis=0) + margin]))
