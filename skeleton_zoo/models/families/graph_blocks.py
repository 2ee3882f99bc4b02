"""What ST-GCN, ST-GCN++ and CTR-GCN share: streams, a stack of residual blocks, recipes, and NTU's presets."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from skeleton_zoo import graphs
from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.datasets.batching.augmentation import Augmentation
from skeleton_zoo.models.family import Family, Options, Preset, on_layout
from skeleton_zoo.models.recipe import MILDER, Recipe
from skeleton_zoo.skeletons import LAYOUTS, Layout
from skeleton_zoo.skeletons.mapping import mismatch
from skeleton_zoo.skeletons.toolbox import ToolboxInput

STREAMS = ("joint", "bone", "joint_motion", "bone_motion")
NTU_SPLITS = (("ntu", "cs"), ("ntu", "cv"), ("ntu120", "cs"), ("ntu120", "cset"))
NTU_INPUT: Options = {"frames": 100, "people": 2, "duration": 3.0}

# The toolboxes' recipe, for eight devices with 16 clips each.
PUBLISHED = Recipe(80, 0.1, Augmentation(), 128, weight_decay=5e-4, label_smoothing=0, warmup=0, optimizer="sgd")
# A few hundred clips would give that only a few hundred steps.
_FEW_CLIPS = replace(PUBLISHED, epochs=60, learning_rate=0.05, batch_size=16, warmup=0.1, augmentation=MILDER)
_DEFAULTS: Options = {
    "frames": 16,
    "stream": "joint",
    "widths": [64] * 4 + [128] * 3 + [256] * 3,
    "strides": [1, 1, 1, 1, 2, 1, 1, 2, 1, 1],
    "view": "facing",
    "dropout": 0.0,
    "people_apart": 1,
}
# Each joint's parent in the toolboxes' bone stream, where that does not follow the layout's own bones.
_TOOLBOX_PARENTS = {
    "kinect25": (1, 20, 20, 2, 20, 4, 5, 6, 20, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18, 20, 22, 7, 24, 11),
    "coco17": (0, 0, 0, 1, 2, 0, 0, 5, 6, 7, 8, 0, 0, 11, 12, 13, 14),
    "openpose18": (0, 0, 1, 2, 3, 1, 5, 6, 2, 8, 9, 5, 11, 12, 0, 0, 14, 15),
}

Block = Callable[[Any, Layout, int, int, str], Any]
"""From a signal, its layout, a width, a stride and a name, to the block's output before its skip connection."""


def _hops(layout: Layout) -> np.ndarray:
    """How many bones each joint is from the skeleton's centre; infinite where no bones lead there."""
    from scipy.sparse.csgraph import shortest_path

    hops = shortest_path(graphs.bone_adjacency(layout), unweighted=True)
    named = [layout.index(joint) for joint in ("spine_shoulder", "neck", "nose", "wrist") if joint in layout.joints]
    return np.asarray(hops[named[0] if named else np.minimum(hops, len(hops)).sum(axis=1).argmin()])


def partitions(layout: Layout, *, together: bool) -> np.ndarray:
    """(3, from, to): a joint's neighbours that are as near to the centre as it is, those nearer, and those further.

    The weights into a joint add up to 1 in each part or, with `together`, over all three.
    """
    hops, near = _hops(layout)[:, None], graphs.bone_adjacency(layout) + np.eye(len(layout.joints))
    parts = near * np.stack([hops == hops.T, hops < hops.T, hops > hops.T])
    return np.asarray(parts / np.maximum(parts.sum(axis=(0, 1) if together else 1, keepdims=True), 1))


def parents(layout: Layout) -> list[int]:
    """Each joint's neighbour towards the centre, or itself."""
    for name, known in _TOOLBOX_PARENTS.items():
        if layout.joints == LAYOUTS[name].joints:
            return list(known)
    nearer = partitions(layout, together=False)[1]
    return [int(column.argmax()) if column.any() else joint for joint, column in enumerate(nearer.T)]


def with_skip(result: Any, signal: Any, stride: int, name: str) -> Any:
    """relu(result + signal), where a signal of another width or length is first made to fit."""
    import keras

    from skeleton_zoo.layers import NormedTimeConv

    if (stride, result.shape[-1]) != (1, signal.shape[-1]):
        signal = NormedTimeConv(result.shape[-1], 1, stride, name=name)(signal)
    return keras.layers.ReLU()(keras.layers.Add()([result, signal]))


def _backbone(block: Block, inputs: Any, blueprint: Blueprint) -> tuple[Any, Any]:
    import keras

    from skeleton_zoo.layers import JointNorm, Normalize, Stream

    spec, settings = blueprint.spec, blueprint.settings
    layout, stream, widths, strides = spec.layout, settings["stream"], settings["widths"], settings["strides"]
    if stream not in STREAMS:
        raise unknown_name("stream", stream, STREAMS)
    if not widths or len(widths) != len(strides) or min(*widths, *strides) < 1:
        raise ValueError(f"Each block needs a width and a stride of at least 1, not {widths} and {strides}.")
    points, seen = (
        (inputs, None) if spec.toolbox else Normalize(layout, view=settings["view"], name="normalize")(inputs)
    )
    signal = Stream(
        layout.dims,
        scores=bool(spec.toolbox and spec.toolbox.scores),
        parents=parents(layout) if stream.startswith("bone") else (),
        motion=stream.endswith("motion"),
    )(points)
    signal = JointNorm(settings["people_apart"], name="input_norm")(signal)
    for depth, (width, stride) in enumerate(zip(widths, strides, strict=True), 1):
        result = block(signal, layout, width, stride, f"block_{depth}")
        signal = with_skip(result, signal, stride, f"block_{depth}_skip") if depth > 1 else keras.layers.ReLU()(result)
    features = keras.layers.GlobalAveragePooling2D()(signal)
    if spec.toolbox:  # The toolboxes average over every slot, so their heads count on an empty one's features.
        features = keras.ops.mean(keras.ops.reshape(features, (-1, spec.people, widths[-1])), axis=1)
    return keras.layers.Dropout(settings["dropout"])(features), seen


def _on_benchmark(preset: Preset) -> Preset:
    if (preset.dataset, preset.protocol) not in NTU_SPLITS:
        return preset
    return replace(preset, options={**NTU_INPUT, "toolbox": ToolboxInput("body", metres=True)}, recipe=PUBLISHED)


def _for_layout(blueprint: Blueprint, layout: Layout) -> Blueprint:
    """A checkpoint's model keeps its joints, and so all its weights, wherever the clips can be mapped onto them."""
    spec = blueprint.spec
    if spec.toolbox and not mismatch(layout, spec.layout, False):
        return replace(blueprint, spec=replace(spec, source_layout=None if layout == spec.layout else layout))
    if spec.toolbox:
        blueprint = replace(blueprint, spec=replace(spec, toolbox=None, frames=_DEFAULTS["frames"]))
        return on_layout(blueprint, layout, people_apart=1)
    return on_layout(blueprint, layout)


def family_of(architecture: str, block: Block) -> Family:
    in_2d = {**NTU_INPUT, "toolbox": ToolboxInput("picture", scores=True)}
    return Family(
        architectures={architecture: _DEFAULTS},
        backbone=partial(_backbone, block),
        recipe=_FEW_CLIPS,
        presets=[
            Preset(f"{architecture}_{data}_{split}_2d", architecture, data, split, in_2d, None, "coco17", PUBLISHED)
            for data, split in NTU_SPLITS
        ],
        on_benchmark=_on_benchmark,
        for_layout=_for_layout,
        frozen_finetune=True,
        joint_weights=["input_norm/*", "*/edges*"],
        # The first block's units would read other values, such as depth in place of a score.
        for_dims=lambda name, values, *_: None if name.startswith(("input_norm/", "block_1_graph")) else values,
    )
