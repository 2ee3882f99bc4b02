import argparse
import json

import numpy as np
import pytest
from standing_bodies import assert_points, pixels, standing, wide

from skeleton_zoo.cli.reading import add_reading_options, reading_options
from skeleton_zoo.formats import read
from skeleton_zoo.formats.infer.joint_names import project_names
from skeleton_zoo.skeletons import LAYOUTS, InputSpec, Layout, prepare
from skeleton_zoo.skeletons.builtin import BODY


def sides(pattern, parts, names=("Left", "Right")):
    return [pattern.format(side=side, part=part) for side in names for part in parts.split()]


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_by_its_own_names(save, name):
    layout, points = LAYOUTS[name], standing(name)
    clip = read(save(wide(points[:, ::-1], layout.joints[::-1], channels="xyz"[: layout.dims])))
    assert clip.layout == layout
    assert_points(clip, points)


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        (
            "kinect25",
            [
                *("SpineBase", "SpineMid", "Neck", "Head"),
                *sides("{part}{side}", "Shoulder Elbow Wrist Hand"),
                *sides("{part}{side}", "Hip Knee Ankle Foot"),
                "SpineShoulder",
                *sides("{part}{side}", "HandTip Thumb"),
            ],
        ),
        (
            "openni15",
            [
                *("HEAD", "NECK", "TORSO"),
                *sides("{side}_{part}", "SHOULDER ELBOW HAND"),
                *sides("{side}_{part}", "HIP KNEE FOOT"),
            ],
        ),
        (
            "openpose18",
            [
                *("Nose", "Neck"),
                *sides("{side}{part}", "Shoulder Elbow Wrist", "RL"),
                *sides("{side}{part}", "Hip Knee Ankle", "RL"),
                *("REye", "LEye", "REar", "LEar"),
            ],
        ),
        ("mediapipe33", [f"PoseLandmark.{joint.upper()}" for joint in LAYOUTS["mediapipe33"].joints]),
    ],
)
def test_other_peoples_names(layout, names):
    assert project_names(tuple(names)) == LAYOUTS[layout].joints


@pytest.mark.parametrize(
    ("pattern", "parts", "both"),
    [
        ("mixamorig:{side}{part}", "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase", ("Left", "Right")),
        ("{part}_{side}", "clavicle upperarm lowerarm hand thigh calf foot ball", "lr"),
        ("{side}{part}", "Collar Shldr ForeArm Hand Thigh Shin Foot Toe", "lr"),
    ],
)
def test_rig_names(pattern, parts, both):
    found = project_names(tuple(sides(pattern, parts, both)))
    assert list(found[1:8]) == sides("left_{part}", "shoulder elbow wrist hip knee ankle foot", "l")


def test_an_unknown_joint_makes_a_layout_that_still_feeds_a_body_model(save):
    points = np.concatenate([pixels(), pixels()[:, :1] + 9], axis=1)
    clip = read(save(wide(points, [*LAYOUTS["coco17"].joints, "Racket Tip"])))
    assert (clip.layout.joints[-1], clip.layout.bones) == ("racket_tip", LAYOUTS["coco17"].bones)
    assert_points(read(clip.source, layout="coco17"), pixels())
    assert read(clip.source, likely=clip.layout).layout == clip.layout
    with pytest.raises(ValueError, match="not those of hand21"):
        read(clip.source, layout="hand21")


def as_the_model_sees(clip):
    return prepare(InputSpec(BODY, frames=2, depth_optional=True), clip)


@pytest.mark.parametrize(
    ("name", "turn"),
    [
        ("smpl24", np.diag([1, -1, -1])),
        ("h36m17", np.diag([1, -1, -1])),
        ("kinect20", np.diag([-1, -1, 1])),
        ("mediapipe33", np.diag([1, -1, 1])),
    ],
)
def test_bodies_reach_the_model_upright_and_unmirrored(save, name, turn):
    points, channels = standing(name, dims=len(turn)), "xyz"[: len(turn)]
    usual, turned = (read(save(wide(p, LAYOUTS[name].joints, channels=channels))) for p in (points, points @ turn))
    assert_points(turned, points @ turn)
    np.testing.assert_allclose(as_the_model_sees(turned), as_the_model_sees(usual), atol=1e-6)


def test_z_up_is_told_from_lying_down(save):
    x, y, z = np.moveaxis(standing("kinect20"), -1, 0)
    for floor, axes in ((1, ("right", "away", "up")), (3, LAYOUTS["kinect20"].axes)):
        rows = wide(np.stack([-x, z, y + floor], -1), LAYOUTS["kinect20"].joints, channels="xyz")
        assert read(save(rows)).layout.axes == axes


def test_a_handstand_keeps_the_axes_that_the_model_learnt(save):
    points = standing()
    points[:, 9:11, 1] = -1.1
    path = save(wide(points * [1, -1]))
    assert (
        read(path, likely=LAYOUTS["coco17"]).layout == read(path, layout=LAYOUTS["coco17"]).layout == LAYOUTS["coco17"]
    )


def test_command_line_options(save):
    parser, mouse = argparse.ArgumentParser(), Layout("mouse", ["snout", "tail"], [(0, 1)], dims=2)
    add_reading_options(parser)
    path = save(json.dumps(mouse.to_dict()), "mouse.json")
    options = reading_options(parser.parse_args(["--layout", str(path), "--fps", "25", "--channels", "yx"]))
    assert options.items() >= {"layout": mouse, "fps": 25, "channels": "yx", "axes": None, "min_score": None}.items()
    assert reading_options(parser.parse_args(["--layout", "coco17"]))["layout"] == "coco17"
    with pytest.raises(ValueError, match=r"bad\.json is not"):
        reading_options(parser.parse_args(["--layout", str(save("[1]", "bad.json"))]))
