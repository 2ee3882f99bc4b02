"""Pocket GCN: the project's own network, small enough to train on a CPU and to run live."""

from dataclasses import replace
from typing import Any

from skeleton_zoo import graphs
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.datasets.batching.augmentation import Augmentation
from skeleton_zoo.datasets.general.actions import FOOT_ACTIONS, LEG_ACTIONS
from skeleton_zoo.models.family import Family, Preset, on_layout, softmax_head
from skeleton_zoo.models.recipe import MIRRORED, Recipe
from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.layout import SENSOR_AXES
from skeleton_zoo.skeletons.mapping import is_body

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


def _backbone(inputs: Any, blueprint: Blueprint) -> tuple[Any, Any]:
    import keras

    from skeleton_zoo.layers.two_views import PoolViews

    per_joint, path, distances, seen = pose_signals(inputs, blueprint)
    features = member_features(per_joint, path, distances, blueprint)
    if blueprint.settings.get("any_camera"):
        features, seen = PoolViews()(features), PoolViews(dtype="float32")(seen)
    return keras.layers.Dropout(blueprint.settings["dropout"])(features), seen


def pose_signals(inputs: Any, blueprint: Blueprint) -> tuple[Any, Any, Any, Any]:
    """What `PoseFeatures` gives for each person, and the joint mask.

    `unseen_joints` never appeared in training, and are ignored if they appear later. With `any_camera` the signals
    are those of `TwoViews`, centred and sized anew in each frame, so that panning, zooming and centring on the hips
    change nothing.
    """
    import keras

    from skeleton_zoo.layers import Normalize, PoseFeatures, SplitPeople
    from skeleton_zoo.layers.two_views import TwoViews

    layout, settings, over = blueprint.spec.layout, blueprint.settings, "clip"
    if unseen_joints := settings["unseen_joints"]:
        keep = [[float(joint not in unseen_joints)] for joint in layout.joints]
        inputs = keras.layers.Rescaling(keep, dtype="float32")(inputs)
    if settings.get("any_camera"):
        inputs, layout, over = TwoViews(layout)(inputs), layout.replace(dims=2, axes=SENSOR_AXES), "frame"
    anchors = [joint for joint in _TORSO if joint in layout.joints]
    body: dict[str, Any] = {"anchors": anchors, "bone_lengths": _bone_lengths(layout)}
    points, seen = Normalize(layout, centre=over, size=over, view=settings["view"], name="normalize", **body)(inputs)
    split = SplitPeople(dtype="float32")
    per_joint, path, distances = PoseFeatures(layout, anchors=anchors)(split(points), split(seen))
    return per_joint, path, distances, seen


def member_features(per_joint: Any, path: Any, distances: Any, blueprint: Blueprint) -> Any:
    """Features pooled over time.

    Each of `members` is a network of its own, which reads the joints through a graph convolution ("graph"), as they
    are ("joints") or less their mean over the clip ("motion"), or reads only how the body changes shape ("shape").
    `widths` are those of its per-frame layer and then of each temporal convolution, all but the first of which halve
    the frames.
    """
    import keras

    from skeleton_zoo.layers import LearnedGraphConv, ShapeChange, TimeConv

    layout, settings = blueprint.spec.layout, blueprint.settings
    members, widths = settings["members"], settings["widths"]
    if not members or not set(members) <= {"graph", "joints", "motion", "shape"}:
        raise ValueError(f"Pocket GCN's members are a list of graph, joints, motion and shape, not {members!r}.")

    def beside_distances(joints: Any) -> Any:
        flat = keras.layers.Reshape((joints.shape[1], joints.shape[2] * joints.shape[3]))(joints)
        return keras.layers.Concatenate()([flat, path, distances])

    def block(signal: Any, width: int, kernel: int, stride: int, name: str) -> Any:
        signal = TimeConv(width, kernel, stride, name=name)(signal)
        return keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.9, name=f"{name}_norm")(signal))

    pooled = []
    for number, member in enumerate(members, 1):
        name = f"m{number}"
        if member == "graph":
            graph = LearnedGraphConv(settings["graph_width"], graphs.bone_adjacency(layout), name=f"{name}_graph")
            signal = beside_distances(graph(per_joint))
        elif member == "shape":
            signal = ShapeChange()(distances)
        else:
            signal = beside_distances(per_joint)
        if member == "motion":
            signal = keras.layers.Subtract()([signal, keras.layers.GlobalAveragePooling1D(keepdims=True)(signal)])
        # A large epsilon, so that a joint which barely moves in training is not blown up into noise.
        signal = keras.layers.BatchNormalization(momentum=0.9, epsilon=0.02, name=f"{name}_input_norm")(signal)
        signal = block(signal, widths[0], 1, 1, f"{name}_pose")
        for depth, width in enumerate(widths[1:], 1):
            signal = block(signal, width, 3, min(depth, 2), f"{name}_time_{depth}")
        pooled += [keras.layers.GlobalAveragePooling1D()(signal), keras.layers.GlobalMaxPooling1D()(signal)]
    return keras.layers.Concatenate()(pooled)


def _head(features: Any, blueprint: Blueprint) -> Any:
    """With `mirrored_classes`, it scores each class's mirror image apart, and then adds the two.

    `leg_actions` has the classes that need a knee or an ankle in view, and then those that need an ankle. Without,
    their scores go to the idle class.
    """
    import keras

    from skeleton_zoo.layers import MergeMirrored
    from skeleton_zoo.layers.needs_joints import NeedsJoints

    mirrored, members = blueprint.settings["mirrored_classes"], len(blueprint.settings["members"])
    scores = softmax_head(features, blueprint, members=members, outputs=len(blueprint.classes) * (1 + mirrored))
    scores = MergeMirrored(dtype="float32")(scores) if mirrored else scores
    spec, classes = blueprint.spec, blueprint.classes
    for parts, named in zip((("knee", "ankle"), ("ankle",)), blueprint.settings["leg_actions"], strict=False):
        joints = [index for index, joint in enumerate(spec.layout.joints) if joint.endswith(parts)]
        if joints and {*named, spec.idle_class} <= set(classes):  # Otherwise the classes are a user's own.
            idle = classes.index(str(spec.idle_class))
            rule = NeedsJoints(joints=joints, classes=[*map(classes.index, named)], otherwise=idle)
            scores = rule(scores, *keras.utils.get_source_inputs(features))
    return scores


def _for_layout(blueprint: Blueprint, layout: Layout) -> Blueprint:
    """Every body is mapped onto the same 13 joints, so that all weights carry over between bodies."""
    blueprint = on_layout(blueprint, layout, unseen_joints=[])
    body = replace(blueprint.spec, layout=BODY.replace(dims=layout.dims), source_layout=layout)
    return replace(blueprint, spec=body) if is_body(layout) else blueprint


_SETTINGS = {"frames": 24, "view": "facing", "members": ["graph", "shape"], "graph_width": 32, "dropout": 0.4}
_SETTINGS |= {"widths": [112, 112, 128, 160], "unseen_joints": [], "mirrored_classes": False}
_SETTINGS |= {"any_camera": False, "leg_actions": []}
# Filming cuts the windows, turns the camera and adds the noise.
_FILMED = Augmentation(
    jitter=0.3,
    warp=0.25,
    tilt=11,
    stretch=0.07,
    limbs=0.06,
    posture=0.05,
    vigour=0.12,
    skip=0.2,
    mirror=0.5,
    filming=True,
)
_GENERAL = Preset(
    "pocket_gcn_general",
    "pocket_gcn",
    "general",
    "people",
    {"frames": 32, "duration": 2.0, "windowed": True, "depth_optional": True, "estimated_depth": False}
    | {"members": ["joints"], "widths": [128, 128, 192, 224], "dropout": 0.3}
    | {"any_camera": True, "leg_actions": [list(LEG_ACTIONS), list(FOOT_ACTIONS)]},
    recipe=Recipe(90, 6e-3, _FILMED, batch_size=128, weight_decay=0.1, balanced=True),
    pooled="skeleton_zoo.datasets.general.pooling:GENERAL",
)

FAMILY = Family(
    architectures={"pocket_gcn": _SETTINGS},
    backbone=_backbone,
    head=_head,
    recipe=Recipe(160, 8e-3, replace(MIRRORED, jitter=0.5), weight_decay=0.2),
    presets=[_GENERAL, replace(_GENERAL, name="pocket_gcn_general_without_kard", protocol="without_kard")],
    for_layout=_for_layout,
    joint_weights=["*_graph/edges", "*_graph/bias", "*_input_norm/*", "*_pose/*", "*_pose_norm/*"],
    afresh=True,
)
