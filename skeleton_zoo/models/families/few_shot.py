"""What `finetune` builds by default: a small Pocket GCN to train, beside frozen features that need only a head."""

from dataclasses import replace
from typing import Any

from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models.families import pocket_gcn
from skeleton_zoo.models.family import Family
from skeleton_zoo.models.recipe import MILDER, Recipe
from skeleton_zoo.skeletons.builtin import BODY

TRAINED, ENCODER = "trained", "encoder"
PROJECTIONS = {"movement": 224, "shape": 112, "place": 112, "posture": 192}
"""The width of each layer of random weights, which `finetune` draws to suit the clips."""
ENCODER_WIDTHS = (192, 160)


def encode(per_joint: Any, path: Any, distances: Any) -> Any:
    """The encoder's (batch, frames, channels), from the pose signals of `BODY`."""
    import keras

    from skeleton_zoo.layers import TimeConv

    flat = keras.layers.Reshape((per_joint.shape[1], -1))(per_joint)
    signal = keras.layers.Concatenate()([flat, path, distances])
    signal = keras.layers.BatchNormalization(momentum=0.9, epsilon=0.02, name=f"{ENCODER}_input_norm")(signal)
    for depth, (width, size) in enumerate(zip(ENCODER_WIDTHS, (1, 3), strict=True), 1):
        signal = TimeConv(width, size, name=f"{ENCODER}_{depth}")(signal)
        signal = keras.layers.BatchNormalization(momentum=0.9, name=f"{ENCODER}_{depth}_norm")(signal)
        signal = keras.layers.ReLU()(signal)
    return signal


def _backbone(inputs: Any, blueprint: Blueprint) -> tuple[Any, Any]:
    """The features of the trained members, of each projection and, for a body, of the encoder, side by side."""
    import keras

    from skeleton_zoo.layers import ShapeChange
    from skeleton_zoo.layers.joint_streams import JointStreams
    from skeleton_zoo.layers.pool_halves import PoolHalves

    per_joint, path, distances, seen = pocket_gcn.pose_signals(inputs, blueprint)
    trained = pocket_gcn.member_features(per_joint, path, distances, blueprint)
    posture, movement, position = JointStreams(dtype="float32")(per_joint)
    place = keras.layers.Concatenate()([position, path])
    signals = {"movement": movement, "shape": ShapeChange()(distances), "place": place, "posture": posture}
    frozen = {
        name: keras.layers.Dense(width, "relu", trainable=False, name=name)(signals[name])
        for name, width in PROJECTIONS.items()
    }
    if blueprint.spec.layout.joints == BODY.joints:
        frozen[ENCODER] = encode(per_joint, path, distances)
        for layer in keras.Model([per_joint, path, distances], frozen[ENCODER]).layers:
            layer.trainable = False
    parts = [PoolHalves(name=f"{name}_features")(signal) for name, signal in frozen.items()]
    trained = keras.layers.Dropout(blueprint.settings["dropout"], name=f"{TRAINED}_features")(trained)
    return keras.layers.Concatenate()([trained, *parts]), seen


def _head(features: Any, blueprint: Blueprint) -> Any:
    """Pocket GCN's, with one vote: `finetune` puts each part's say into the weights."""
    return pocket_gcn.FAMILY.head(features, replace(blueprint, settings={**blueprint.settings, "members": [TRAINED]}))


_SETTINGS = {"frames": 16, "members": ["graph", "shape"], "graph_width": 16, "widths": [64, 64, 64]}
_AUGMENTATION = replace(MILDER, jitter=0.5, crop=0.25, pad=0.25, warp=0.5, tilt=10, stretch=0.1)

FAMILY = Family(
    architectures={"few_shot": {**pocket_gcn.FAMILY.architectures["pocket_gcn"], **_SETTINGS}},
    backbone=_backbone,
    head=_head,
    recipe=Recipe(160, 1e-2, _AUGMENTATION, weight_decay=0.3, label_smoothing=0.05, balanced=True),
    on_benchmark=None,
    afresh=True,
    for_layout=pocket_gcn.FAMILY.for_layout,
    joint_weights=[*pocket_gcn.FAMILY.joint_weights, *(f"{name}/*" for name in PROJECTIONS)],
)
