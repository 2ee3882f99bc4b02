"""Pocket GCN: the project's own network, small enough to train on a CPU and to run live."""

from collections.abc import Sequence
from typing import Any

import keras

from skeleton_zoo import graphs
from skeleton_zoo.layers import LearnedGraphConv, Normalize, PoseFeatures, ShapeChange, SplitPeople, TimeConv
from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.builtin import BODY

JOINT_WEIGHTS = ("*_graph/edges", "*_graph/bias", "*_input_norm/*", "*_pose/*", "*_pose_norm/*")

_TORSO = ("left_shoulder", "right_shoulder", "left_hip", "right_hip")
# An adult's proportions in metres, so that the scale comes out the same whichever limbs are in view.
_BONE_LENGTHS = {
    ("hip", "hip"): 0.2,
    ("hip", "shoulder"): 0.48,
    ("shoulder", "shoulder"): 0.33,
    ("shoulder", "head"): 0.29,
    ("shoulder", "elbow"): 0.27,
    ("elbow", "wrist"): 0.25,
    ("hip", "knee"): 0.44,
    ("knee", "ankle"): 0.39,
}


def _bone_lengths(layout: Layout) -> list[float]:
    if (layout.joints, layout.bones) != (BODY.joints, BODY.bones):
        return [0.3] * len(layout.bones)
    parts = [joint.rpartition("_")[2] for joint in layout.joints]
    return [_BONE_LENGTHS[parts[a], parts[b]] for a, b in layout.bones]


def backbone(
    inputs: Any,
    layout: Layout,
    *,
    view: str,
    members: Sequence[str],
    graph_width: int,
    widths: Sequence[int],
    dropout: float,
    unseen_joints: Sequence[str],
) -> tuple[Any, Any]:
    """Features pooled over time, for each person; and the joint mask.

    Each of `members` is a network of its own, which reads the joints through a graph convolution ("graph"), as they
    are ("joints") or less their mean over the clip ("motion"), or reads only how the body changes shape ("shape").
    `widths` are those of its per-frame layer and then of each temporal convolution, all but the first of which halve
    the frames. `unseen_joints` never appeared in training, and are ignored if they appear later.
    """
    if not members or not set(members) <= {"graph", "joints", "motion", "shape"}:
        raise ValueError(f"Pocket GCN's members are a list of graph, joints, motion and shape, not {members!r}.")
    if unseen_joints:
        keep = [[float(joint not in unseen_joints)] for joint in layout.joints]
        inputs = keras.layers.Rescaling(keep, dtype="float32")(inputs)
    anchors = [joint for joint in _TORSO if joint in layout.joints]
    normalize = Normalize(layout, view=view, anchors=anchors, bone_lengths=_bone_lengths(layout), name="normalize")
    points, seen = normalize(inputs)
    split = SplitPeople(dtype="float32")
    per_joint, path, distances = PoseFeatures(layout, anchors=anchors)(split(points), split(seen))

    def beside_distances(joints: Any) -> Any:
        flat = keras.layers.Reshape((joints.shape[1], joints.shape[2] * joints.shape[3]))(joints)
        return keras.layers.Concatenate()([flat, path, distances])

    pooled = []
    for number, member in enumerate(members, 1):
        name = f"m{number}"
        if member == "graph":
            graph = LearnedGraphConv(graph_width, graphs.bone_adjacency(layout), name=f"{name}_graph")
            signal = beside_distances(graph(per_joint))
        elif member == "shape":
            signal = ShapeChange()(distances)
        else:
            signal = beside_distances(per_joint)
        if member == "motion":
            signal = keras.layers.Subtract()([signal, keras.layers.GlobalAveragePooling1D(keepdims=True)(signal)])
        # A large epsilon, so that a joint which barely moves in training is not blown up into noise.
        signal = keras.layers.BatchNormalization(momentum=0.9, epsilon=0.02, name=f"{name}_input_norm")(signal)
        signal = _block(signal, widths[0], 1, 1, f"{name}_pose")
        for depth, width in enumerate(widths[1:], 1):
            signal = _block(signal, width, 3, min(depth, 2), f"{name}_time_{depth}")
        pooled += [keras.layers.GlobalAveragePooling1D()(signal), keras.layers.GlobalMaxPooling1D()(signal)]
    return keras.layers.Dropout(dropout)(keras.layers.Concatenate()(pooled)), seen


def _block(signal: Any, width: int, kernel: int, stride: int, name: str) -> Any:
    signal = TimeConv(width, kernel, stride, name=name)(signal)
    return keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.9, name=f"{name}_norm")(signal))
