"""The layouts that sensors and pose estimators produce."""

from itertools import pairwise

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.skeletons.layout import IMAGE_AXES, SENSOR_AXES, WORLD_AXES, Layout, other_side


def _side(side: str, names: str) -> list[str]:
    return [f"{side}_{name}" for name in names.split()]


def _left_then_right(names: str) -> list[str]:
    return _side("left", names) + _side("right", names)


def _right_then_left(names: str) -> list[str]:
    return _side("right", names) + _side("left", names)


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
_OPENPOSE_ARMS = ["nose", "neck", *_right_then_left("shoulder elbow wrist")]
_OPENPOSE_REST = [*_right_then_left("hip knee ankle"), *_right_then_left("eye"), *_right_then_left("ear")]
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
_HANDS = [f"{side}_hand_{joint}" for side in ("left", "right") for joint in _HAND]
_HANDS_BONES = _bones("*_wrist *_hand_wrist", *(f"*_hand_{a} *_hand_{b}" for a, b in _HAND_BONES))
_COCO = ["nose", *_in_pairs("eye ear shoulder elbow wrist hip knee ankle")]
_COCO_BONES = _bones(*_LIMBS, "*_shoulder nose *_eye *_ear")
_FEET = ("*_ankle *_big_toe *_small_toe", "*_ankle *_heel")
_SMPL = ["pelvis", *_in_pairs("hip"), "lower_spine", *_in_pairs("knee"), "spine", *_in_pairs("ankle"), "chest"]
_SMPL += [*_in_pairs("foot"), "neck", *_in_pairs("collar"), "head", *_in_pairs("shoulder elbow wrist")]
_SMPL_BONES = _bones("pelvis lower_spine spine chest neck head", f"chest *_collar {_ARM}", f"pelvis {_LEG} *_foot")
# The usual 68 points of a face. One on the left has the number of its twin on the right, so that mirroring pairs them.
_TWINS = [*range(16, -1, -1), *range(26, 16, -1), 27, 28, 29, 30, *range(35, 30, -1), 45, 44, 43, 42, 47, 46]
_TWINS += [39, 38, 37, 36, 41, 40, *range(54, 47, -1), *range(59, 54, -1), *range(64, 59, -1), 67, 66, 65]
_RIGHT = {*range(8), *range(17, 22), 31, 32, *range(36, 42), 48, 49, 50, 58, 59, 60, 61, 67}
_FACE = [
    f"face_{point}" if point == twin else f"right_face_{point}" if point in _RIGHT else f"left_face_{twin}"
    for point, twin in enumerate(_TWINS)
]
_FACE_LINES = [
    " ".join([start, *(_FACE[point].replace("right", "*") for point in points)])
    for start, points in (
        ("*_ear", range(9)),
        ("*_eye", range(17, 22)),
        ("nose", [30, 29, 28, 27]),
        ("nose", [33, 32, 31]),
        ("*_eye", range(36, 42)),
        ("face_33", [51, 50, 49, 48, 59, 58, 57]),
        ("face_51", [62, 61, 60, 67, 66]),
    )
]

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
            _COCO,
            _COCO_BONES,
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
        Layout("holistic75", _MEDIAPIPE + _HANDS, _MEDIAPIPE_BONES + _HANDS_BONES, IMAGE_AXES),
        Layout(
            "h36m17",
            [
                "pelvis",
                *_right_then_left("hip knee ankle"),
                "spine",
                "thorax",
                "neck",
                "head",
                *_left_then_right("shoulder elbow wrist"),
            ],
            _bones("pelvis spine thorax neck head", f"thorax {_ARM}", f"pelvis {_LEG}"),
            IMAGE_AXES,
        ),
        Layout(
            "halpe26",
            [*_COCO, "head", "neck", "pelvis", *_in_pairs("big_toe small_toe heel")],
            _bones("pelvis neck nose head", "nose *_eye *_ear", f"neck {_ARM}", f"pelvis {_LEG}", *_FEET),
            IMAGE_AXES,
            dims=2,
        ),
        Layout(
            "wholebody133",
            [*_COCO, *_left_then_right("big_toe small_toe heel"), *_FACE, *_HANDS],
            _COCO_BONES + _bones(*_FEET, *_FACE_LINES) + _HANDS_BONES,
            IMAGE_AXES,
            dims=2,
        ),
        Layout(
            "azure32",
            [
                "pelvis",
                "spine",
                "chest",
                "neck",
                *_left_then_right("collar shoulder elbow wrist hand hand_tip thumb"),
                *_left_then_right("hip knee ankle foot"),
                "head",
                "nose",
                *_left_then_right("eye ear"),
            ],
            _bones(
                "pelvis spine chest neck head nose *_eye *_ear",
                f"chest *_collar {_ARM} *_hand *_hand_tip",
                "*_wrist *_thumb",
                f"pelvis {_LEG} *_foot",
            ),
            IMAGE_AXES,
        ),
        Layout("smpl22", _SMPL, _SMPL_BONES, WORLD_AXES),
        Layout("smpl24", _SMPL + _in_pairs("hand"), _SMPL_BONES + _bones("*_wrist *_hand"), WORLD_AXES),
        Layout(
            "mpii16",
            [
                *_side("right", "ankle knee hip"),
                *_side("left", "hip knee ankle"),
                "pelvis",
                "thorax",
                "neck",
                "head",
                *_side("right", "wrist elbow shoulder"),
                *_side("left", "shoulder elbow wrist"),
            ],
            _bones("pelvis thorax neck head", f"thorax {_ARM}", f"pelvis {_LEG}"),
            IMAGE_AXES,
            dims=2,
        ),
        Layout(
            "jhmdb15",
            ["neck", "belly", "head", *map(other_side, _in_pairs("shoulder hip elbow knee wrist ankle"))],
            _bones("belly neck head", f"neck {_ARM}", f"belly {_LEG}"),
            IMAGE_AXES,
            dims=2,
        ),
        Layout(
            "openpose15",
            ["head", *_OPENPOSE_ARMS[1:], *_right_then_left("hip knee ankle"), "chest"],
            _bones("chest neck head", f"neck {_ARM}", f"chest {_LEG}"),
            IMAGE_AXES,
            dims=2,
        ),
        Layout(
            "vision19",
            [*_COCO, "neck", "root"],
            _bones("root neck nose *_eye *_ear", f"neck {_ARM}", f"root {_LEG}"),
            WORLD_AXES,
            dims=2,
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
