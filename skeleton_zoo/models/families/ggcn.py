"""The GGCN network (Gao et al. 2018, sections IV-A and V-B)."""

from dataclasses import replace
from typing import Any

import numpy as np

from skeleton_zoo import graphs
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models.family import Family, Options, on_layout, with_depth_rows
from skeleton_zoo.models.recipe import MILDER, Recipe
from skeleton_zoo.skeletons import Layout


def _to(joint: str, *parts: str) -> list[list[str]]:
    return [[f"{side}_{part}", joint] for part in parts for side in ("left", "right")]


_SETTINGS = {"frames": 32, "view": "camera", "centre": "clip", "strong_edges": _to("head", "wrist"), "weak_edges": []}
_SETTINGS |= {"depth": 2, "width": None, "order": 4, "dropout": 0.5, "frame_pooling": 1}
_NTU_PAIRS = [[f"left_{part}", f"right_{part}"] for part in ("hand", "hand_tip", "thumb", "wrist", "elbow")]
# The edges and frame counts are from section V-C. HDM05's actors face any direction.
_BY_DATASET: dict[str, Options] = {
    **{ntu: {"strong_edges": _NTU_PAIRS, "weak_edges": _to("head", "hand")} for ntu in ("ntu", "ntu120")},
    "hdm05": {"view": "facing"},
    # Most of Florence's 32 frames are interpolated, and at half the rate a kernel spans half an action.
    "florence": {"strong_edges": _to("neck", "wrist") + _to("head", "wrist"), "frame_pooling": 2},
    "utkinect": {"strong_edges": _to("head", "hand", "wrist"), "frames": 64},
    "sysu": {"strong_edges": []},
}


def _backbone(inputs: Any, blueprint: Blueprint) -> tuple[Any, Any]:
    """Features averaged over nodes and frames."""
    import keras

    from skeleton_zoo.layers import ChebConv, FrameTriples, Normalize, SplitPeople, TimeConv

    layout, settings = blueprint.spec.layout, blueprint.settings
    graph, depth, width = settings["graph"], settings["depth"], settings["width"]
    if graph not in ("bone", "intra", "full") or depth < 1:
        raise ValueError(
            f"GGCN needs a depth of at least 1 and a graph of bone, intra or full, not {depth} and {graph!r}."
        )
    extra_edges = () if graph == "bone" else (settings["strong_edges"], settings["weak_edges"])
    adjacency = graphs.three_frame_adjacency(graphs.frame_adjacency(layout, *extra_edges), temporal=graph == "full")

    def normalised_relu(signal: Any, name: str) -> Any:
        return keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.9, name=name)(signal))

    points, seen = Normalize(layout, centre=settings["centre"], view=settings["view"], name="normalize")(inputs)
    signal = SplitPeople(dtype="float32")(points)
    frames, joints, dims = signal.shape[1:]
    signal = keras.layers.Reshape((frames, joints * dims), dtype="float32")(signal)
    signal = keras.layers.BatchNormalization(momentum=0.9, name="input_norm", dtype="float32")(signal)
    if (pooling := settings["frame_pooling"]) > 1:
        signal = keras.layers.AveragePooling1D(pooling, data_format="channels_last")(signal)
    signal = FrameTriples()(keras.layers.Reshape((signal.shape[1], joints, dims))(signal))
    for block in range(1, depth + 1):
        signal = ChebConv(width, adjacency, order=settings["order"], name=f"cheb_{block}")(signal)
        signal = TimeConv(width, 9, name=f"time_{block}")(normalised_relu(signal, f"cheb_{block}_norm"))
        signal = keras.layers.Dropout(settings["dropout"])(normalised_relu(signal, f"time_{block}_norm"))
    return keras.layers.GlobalAveragePooling2D()(signal), seen


def _for_layout(blueprint: Blueprint, layout: Layout) -> Blueprint:
    """The first layout sets the width to the paper's 3 x joints. It then stays, so that weights carry over."""
    return on_layout(blueprint, layout, width=blueprint.settings["width"] or 3 * len(layout.joints))


def _for_dims(name: str, values: np.ndarray, source: Blueprint, target: Blueprint) -> np.ndarray:
    if name.startswith("input_norm/") and target.spec.layout.dims == 2:  # A value for each joint and coordinate.
        return values.reshape(-1, 3)[:, :2].ravel()
    return with_depth_rows(values, source, target) if name == "cheb_1/kernel" else values


FAMILY = Family(
    architectures={
        name: {"graph": graph, **_SETTINGS}
        for name, graph in {"ggcn_bone": "bone", "ggcn_intra": "intra", "ggcn": "full"}.items()
    },
    backbone=_backbone,
    recipe=Recipe(140, 3e-2, MILDER, weight_decay=0.1),
    on_benchmark=lambda preset: replace(preset, options=_BY_DATASET.get(preset.dataset, {})),
    for_layout=_for_layout,
    joint_weights=["input_norm/*", "cheb_?/bias", "cheb_??/bias"],
    for_dims=_for_dims,
)
