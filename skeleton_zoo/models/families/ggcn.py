"""The GGCN network (Gao et al. 2018, sections IV-A and V-B)."""

from typing import Any

import keras

from skeleton_zoo import graphs
from skeleton_zoo.layers import ChebConv, FrameTriples, Normalize, SplitPeople, TimeConv
from skeleton_zoo.skeletons import Layout

JOINT_WEIGHTS = ("input_norm/*", "cheb_?/bias", "cheb_??/bias")


def backbone(
    inputs: Any,
    layout: Layout,
    *,
    graph: str,
    strong_edges: graphs.Edges,
    weak_edges: graphs.Edges,
    depth: int,
    width: int,
    order: int,
    dropout: float,
    view: str,
    centre: str,
) -> tuple[Any, Any]:
    """Features averaged over nodes and frames, for each person; and the joint mask."""
    if graph not in ("bone", "intra", "full") or depth < 1:
        raise ValueError(
            f"GGCN needs a depth of at least 1 and a graph of bone, intra or full, not {depth} and {graph!r}."
        )
    extra_edges = () if graph == "bone" else (strong_edges, weak_edges)
    adjacency = graphs.three_frame_adjacency(graphs.frame_adjacency(layout, *extra_edges), temporal=graph == "full")

    points, seen = Normalize(layout, centre=centre, view=view, name="normalize")(inputs)
    signal = SplitPeople(dtype="float32")(points)
    frames, joints, dims = signal.shape[1:]
    signal = keras.layers.Reshape((frames, joints * dims), dtype="float32")(signal)
    signal = keras.layers.BatchNormalization(momentum=0.9, name="input_norm", dtype="float32")(signal)
    signal = FrameTriples()(keras.layers.Reshape((frames, joints, dims))(signal))
    for block in range(1, depth + 1):
        signal = ChebConv(width, adjacency, order=order, name=f"cheb_{block}")(signal)
        signal = _normalised_relu(signal, f"cheb_{block}_norm")
        signal = TimeConv(width, 9, name=f"time_{block}")(signal)
        signal = keras.layers.Dropout(dropout)(_normalised_relu(signal, f"time_{block}_norm"))
    return keras.layers.GlobalAveragePooling2D()(signal), seen


def _normalised_relu(signal: Any, name: str) -> Any:
    return keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.9, name=name)(signal))
