import json

import numpy as np
import pytest

from skeleton_zoo.skeletons import LAYOUTS, InputSpec, Layout, as_layout

each_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


@each_layout
def test_built_in_layouts_are_one_piece_with_the_joint_count_in_their_name(layout):
    assert layout.name.endswith(str(len(layout.joints)))
    reached = {0}
    for _ in layout.joints:
        reached |= {joint for bone in layout.bones if reached & set(bone) for joint in bone}
    assert len(reached) == len(layout.joints)
    assert len(set(map(frozenset, layout.bones))) == len(layout.bones)


@each_layout
def test_mirroring_keeps_the_bones_and_undoes_itself(layout):
    twin = layout.mirrored_order
    assert [twin[joint] for joint in twin] == list(range(len(twin)))
    assert {frozenset((twin[a], twin[b])) for a, b in layout.bones} == set(map(frozenset, layout.bones))
    for index, joint in enumerate(layout.joints):
        assert layout.joints[twin[index]] == joint.replace("left", "right") or "right" in joint


@pytest.mark.parametrize(
    ("name", "positions"),
    [
        ("kinect25", {"head": 3, "left_wrist": 6, "right_hip": 16, "spine_shoulder": 20, "right_thumb": 24}),
        ("kinect20", {"pelvis": 0, "left_shoulder": 4, "right_hand": 11, "right_foot": 19}),
        ("openni15", {"spine": 2, "left_wrist": 5, "right_shoulder": 6, "right_ankle": 14}),
        ("coco17", {"left_eye": 1, "left_shoulder": 5, "right_wrist": 10, "right_ankle": 16}),
        ("openpose18", {"neck": 1, "right_wrist": 4, "right_hip": 8, "left_ankle": 13, "left_ear": 17}),
        ("openpose25", {"pelvis": 8, "right_hip": 9, "left_ear": 18, "left_big_toe": 19, "right_heel": 24}),
        ("mediapipe33", {"right_eye": 5, "mouth_left": 9, "left_wrist": 15, "left_hip": 23, "right_foot_index": 32}),
        ("hand21", {"wrist": 0, "thumb_tip": 4, "index_finger_tip": 8, "pinky_mcp": 17}),
        ("holistic75", {"left_hand_wrist": 33, "right_hand_wrist": 54, "right_hand_pinky_tip": 74}),
    ],
)
def test_joints_are_in_the_order_that_the_source_gives_them(name, positions):
    assert {joint: LAYOUTS[name].index(joint) for joint in positions} == positions


@each_layout
def test_layouts_and_specs_survive_json(layout):
    again = Layout(**json.loads(json.dumps(layout.to_dict())))
    assert (again, hash(again)) == (layout, hash(layout))
    spec = InputSpec(layout, 9, people=2, source_layout=LAYOUTS["coco17"], duration=1.5, idle_class="none")
    assert InputSpec.from_dict(json.loads(json.dumps(spec.to_dict()))) == spec


def test_a_users_layout_takes_bones_by_name_or_position():
    layout = Layout("arm", ["base", "elbow", "tip"], [("base", "elbow"), np.array([1, 2])], ("right", "up"), dims=2)
    assert layout.bones == ((0, 1), (1, 2))
    assert layout.axes == ("right", "up", "away")
    assert layout.replace(dims=3) != layout
    assert Layout("x", ["leftover", "bright"]).mirrored_order == [0, 1]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"joints": []}, "at least one joint"),
        ({"joints": ["a", "a"]}, "twice"),
        ({"joints": "ab"}, "list of joint names"),
        ({"bones": [("a", "c")]}, "no joint 'c'"),
        ({"bones": [(0, 2)]}, "no joint 2"),
        ({"bones": [(0, -1)]}, "no joint -1"),
        ({"bones": [0, 1]}, "pair of different joints"),
        ({"bones": [("a", "a")]}, "pair of different joints"),
        ({"bones": [("a", "b", "a")]}, "pair of different joints"),
        ({"axes": ("left", "right", "up")}, "one axis each"),
        ({"axes": "xyz"}, "one axis each"),
        ({"dims": 4}, "2-D or 3-D"),
    ],
)
def test_a_bad_layout_names_the_cause(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Layout("mine", **{"joints": ["a", "b"]} | fields)


def test_a_misspelt_layout_suggests_the_nearest():
    with pytest.raises(ValueError, match="did you mean 'mediapipe33'"):
        as_layout("mediapipe")


def test_a_spec_from_the_future_is_refused():
    with pytest.raises(ValueError, match="newer skeleton_zoo"):
        InputSpec.from_dict(InputSpec(LAYOUTS["coco17"], 4).to_dict() | {"version": 99})
