"""Mapping one layout onto another by joint name."""

from functools import lru_cache

import numpy as np

from skeleton_zoo._util.messages import listed
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.layout import Layout

Blend = dict[str, float]

_SHOULDERS = {"left_shoulder": 0.5, "right_shoulder": 0.5}
_HIPS = {"left_hip": 0.5, "right_hip": 0.5}
_FACE = ("eye", "eye_inner", "eye_outer", "ear")

# Stand-ins for a joint that the source lacks, best first. They may refer to each other; * is each side in turn.
_SIDED_STAND_INS: dict[str, list[Blend]] = {
    "head": [{"left_ear": 0.5, "right_ear": 0.5}, {"nose": 1}, {"left_eye": 0.5, "right_eye": 0.5}, {"*_ear": 1}],
    "nose": [{"head": 1}],
    "neck": [{"spine_shoulder": 1}, _SHOULDERS],
    "upper_neck": [{"neck": 0.5, "head": 0.5}],
    "spine_shoulder": [_SHOULDERS, {"neck": 1}],
    "spine": [{"pelvis": 0.5, "neck": 0.5}],
    "lower_spine": [{"pelvis": 0.5, "spine": 0.5}],
    "pelvis": [_HIPS],
    "root": [{"pelvis": 1}],
    "belly": [{"spine": 1}],
    "chest": [{"spine": 0.75, "spine_shoulder": 0.25}],
    "thorax": [{"spine_shoulder": 1}],
    "*_collar": [{"*_shoulder": 0.4, "spine_shoulder": 0.6}],
    "*_forearm": [{"*_elbow": 1 / 3, "*_wrist": 2 / 3}],
    "*_wrist": [{"*_hand": 1}, {"*_hand_wrist": 1}],
    "*_hand": [{"*_index": 0.5, "*_pinky": 0.5}, {"*_wrist": 1.25, "*_elbow": -0.25}, {"*_wrist": 1}],
    "*_hand_tip": [{"*_index": 1}, {"*_hand": 1}],
    "*_ankle": [{"*_foot": 1}, {"*_heel": 1}],
    "*_foot": [{"*_foot_index": 1}, {"*_big_toe": 1}, {"*_ankle": 1}],
    "*_heel": [{"*_ankle": 1}],
    "mouth_*": [{"nose": 1}],
    **{f"*_{name}": [{"*_hand": 1}] for name in ("thumb", "index", "pinky")},
    **{f"*_{name}": [{"*_foot": 1}] for name in ("toe", "big_toe", "small_toe", "foot_index")},
    **{f"*_{name}": [{"head": 1}] for name in _FACE},
}
_STAND_INS: dict[str, list[Blend]] = {}
for _side in ("left", "right"):
    for _joint, _blends in _SIDED_STAND_INS.items():
        _STAND_INS.setdefault(_joint.replace("*", _side), []).extend(
            {name.replace("*", _side): weight for name, weight in blend.items()} for blend in _blends
        )


def _weights(joint: str, have: dict[str, np.ndarray], asked: tuple[str, ...] = ()) -> np.ndarray | None:
    """A joint as weights over the source's joints, or None if nothing can stand in for it."""
    if joint in have:
        return have[joint]
    if joint in asked:
        return None
    # Blends of real joints come before blends of other stand-ins.
    for blend in sorted(_STAND_INS.get(joint, []), key=lambda blend: not blend.keys() <= have.keys()):
        parts = [_weights(name, have, (*asked, joint)) for name in blend]
        if all(part is not None for part in parts):
            return np.array(list(blend.values())) @ np.array(parts)
    return None


@lru_cache(maxsize=1024)
def joint_map(source: Layout, target: Layout, absent: tuple[int, ...] = ()) -> np.ndarray:
    """The (target joints, source joints) matrix. A row is zero where the joint cannot be had.

    `absent` lists source joints that are never seen.
    """
    identity = np.eye(len(source.joints))
    have = {joint: identity[i] for i, joint in enumerate(source.joints) if i not in absent}
    rows = [_weights(joint, have) for joint in target.joints]
    # A joint that the layout has but the camera never saw is absent; making one up would hide that from the model.
    unseen = {source.joints[i] for i in absent}
    zero = np.zeros(len(source.joints))
    return np.array(
        [zero if row is None or joint in unseen else row for joint, row in zip(target.joints, rows, strict=True)],
        np.float32,
    )


def coverage(source: Layout, target: Layout) -> float:
    """The share of the target's joints that the source can supply."""
    return float(joint_map(source, target).any(axis=1).mean())


def is_body(layout: Layout) -> bool:
    """Whether a layout is a human body that loses nothing of note on `BODY`: no fingers, no joints of its own."""
    ordinary = {*_STAND_INS, *BODY.joints}
    has_shoulders = _SHOULDERS.keys() <= set(layout.joints)
    return has_shoulders and set(layout.joints) <= ordinary and coverage(layout, BODY) >= 0.45


def mismatch(source: Layout, target: Layout, depth_optional: bool) -> str | None:
    """Why clips of `source` cannot feed a model of `target`, or None if they can."""
    if coverage(source, target) < 0.45:
        needed = "a body's shoulders, arms and legs" if is_body(target) else listed(target.joints, 3)
        return (
            f"its {source.name} joints ({listed(source.joints, 3)}) are too few of the {target.name} joints that the "
            f"model needs ({needed}); finetune teaches a model on any joints"
        )
    if source.dims < target.dims and not depth_optional:
        return "it is 2-D and the model needs 3-D points (pocket_gcn_general takes both)"
    return None


@lru_cache(maxsize=128)
def point_map(source: Layout, target: Layout, absent: tuple[int, ...] = ()) -> np.ndarray:
    """The matrix that maps a flattened pose of `source` to one of `target`: joints and axes in one product."""
    axes = (source.to_sensor_axes @ target.to_sensor_axes.T)[: source.dims, : target.dims]
    return np.kron(joint_map(source, target, absent).T, axes)
