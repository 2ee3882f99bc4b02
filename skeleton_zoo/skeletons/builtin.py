"""The layouts that sensors and pose estimators produce."""

from itertools import pairwise

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.skeletons.layout import IMAGE_AXES, SENSOR_AXES, WORLD_AXES, Layout


def _side(side: str, names: str) -> list[str]:
    return [f"{side}_{name}" for name in names.split()]


def _left_then_right(names: str) -> list[str]:
    return _side("left", names) + _side("right", names)


def _in_pairs(names: str) -> list[str]:
    return [joint for name in names.split() for joint in _left_then_right(name)]


def _bones(*chains: str) -> list[tuple[str, str]]:
    """Bones along chains of joint names, where * stands for each side in turn."""
    spelt = [chain.replace("*", side).split() for chain in chains for side in ("left", "right")]
    return list(dict.fromkeys(bone for chain in spelt for bone in pairwise(chain)))


_ARM, _LEG = "*_shoulder *_elbow *_wrist", "*_hip *_knee *_ankle"
_LIMBS = ("left_hip right_hip", "*_hip *_shoulder", "left_shoulder right_shoulder", _ARM, _LEG)
_KINECT = ["pelvis", "spine", "neck", "head"]
_KINECT += _left_then_right("shoulder elbow wrist hand") + _left_then_right("hip knee ankle foot")
_OPENPOSE_ARMS = ["nose", "neck", *_side("right", "shoulder elbow wrist"), *_side("left", "shoulder elbow wrist")]
_OPENPOSE_REST = [*_side("right", "hip knee ankle"), *_side("left", "hip knee ankle")]
_OPENPOSE_REST += ["right_eye", "left_eye", "right_ear", "left_ear"]
_MEDIAPIPE = ["nose", *_left_then_right("eye_inner eye eye_outer"), *_in_pairs("ear"), "mouth_left", "mouth_right"]
_MEDIAPIPE += _in_pairs("shoulder elbow wrist pinky index thumb hip knee ankle heel foot_index")
_MEDIAPIPE_BONES = _bones(
    *_LIMBS,
    "nose *_eye_inner *_eye *_eye_outer *_ear",
    "nose mouth_*",
    "*_shoulder nose",
    "*_wrist *_pinky",
    "*_wrist *_index",
    "*_wrist *_thumb",
    "*_ankle *_heel *_foot_index",
)
_FINGERS = [
    _side("thumb", "cmc mcp ip tip"),
    *(_side(finger, "mcp pip dip tip") for finger in ("index_finger", "middle_finger", "ring_finger", "pinky")),
]
_HAND = ["wrist", *(joint for finger in _FINGERS for joint in finger)]
_HAND_BONES = [bone for finger in _FINGERS for bone in pairwise(["wrist", *finger])]

LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout(
            "kinect25",
            [*_KINECT, "spine_shoulder", *_left_then_right("hand_tip thumb")],
            _bones(
                "pelvis spine spine_shoulder neck head",
                f"spine_shoulder {_ARM} *_hand *_hand_tip",
                "*_hand *_thumb",
                f"pelvis {_LEG} *_foot",
            ),
            SENSOR_AXES,
        ),
        Layout(
            "kinect20",
            _KINECT,
            _bones("pelvis spine neck head", f"neck {_ARM} *_hand", f"pelvis {_LEG} *_foot"),
            SENSOR_AXES,
        ),
        Layout(
            "openni15",
            ["head", "neck", "spine", *_left_then_right("shoulder elbow wrist"), *_left_then_right("hip knee ankle")],
            _bones("spine neck head", f"neck {_ARM}", f"spine {_LEG}"),
            SENSOR_AXES,
        ),
        Layout(
            "hdm31",
            [
                "pelvis",
                *_left_then_right("hip knee ankle foot toe"),
                *("lower_spine", "spine", "spine_shoulder", "neck", "upper_neck", "head"),
                *_left_then_right("shoulder elbow forearm wrist hand hand_tip thumb"),
            ],
            _bones(
                "pelvis lower_spine spine spine_shoulder neck upper_neck head",
                "spine_shoulder *_shoulder *_elbow *_forearm *_wrist *_hand *_hand_tip",
                "*_wrist *_thumb",
                f"pelvis {_LEG} *_foot *_toe",
            ),
            WORLD_AXES,
        ),
        Layout(
            "coco17",
            ["nose", *_in_pairs("eye ear shoulder elbow wrist hip knee ankle")],
            _bones(*_LIMBS, "*_shoulder nose *_eye *_ear"),
            IMAGE_AXES,
            dims=2,
        ),
        Layout(
            "openpose18",
            _OPENPOSE_ARMS + _OPENPOSE_REST,
            _bones("neck nose *_eye *_ear", f"neck {_ARM}", f"neck {_LEG}"),
            IMAGE_AXES,
            dims=2,
        ),
        Layout(
            "openpose25",
            [*_OPENPOSE_ARMS, "pelvis", *_OPENPOSE_REST, *_left_then_right("big_toe small_toe heel")],
            _bones(
                "pelvis neck nose *_eye *_ear", f"neck {_ARM}", f"pelvis {_LEG} *_big_toe *_small_toe", "*_ankle *_heel"
            ),
            IMAGE_AXES,
            dims=2,
        ),
        Layout("mediapipe33", _MEDIAPIPE, _MEDIAPIPE_BONES, IMAGE_AXES),
        Layout("hand21", _HAND, _HAND_BONES, IMAGE_AXES),
        Layout(
            "holistic75",
            _MEDIAPIPE + [f"{side}_hand_{joint}" for side in ("left", "right") for joint in _HAND],
            _MEDIAPIPE_BONES + _bones("*_wrist *_hand_wrist", *(f"*_hand_{a} *_hand_{b}" for a, b in _HAND_BONES)),
            IMAGE_AXES,
        ),
    )
}

# The joints that every body layout has. Pocket GCN maps each body onto them.
BODY = Layout(
    "body13",
    ["head", *_in_pairs("shoulder elbow wrist hip knee ankle")],
    _bones(*_LIMBS, "*_shoulder head"),
    SENSOR_AXES,
)


def as_layout(layout: Layout | str) -> Layout:
    """A layout as it is, or the built-in one of that name."""
    if isinstance(layout, Layout):
        return layout
    known = LAYOUTS | {BODY.name: BODY}
    if str(layout).lower() not in known:
        raise unknown_name("layout", layout, known)
    return known[layout.lower()]
