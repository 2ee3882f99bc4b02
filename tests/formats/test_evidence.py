"""The order of evidence: the user, the file, the model's training files, anatomy. Posture hardly counts."""

import numpy as np
import pytest
from standing_bodies import assert_points, pixels, scored, standing, wide

from skeleton_zoo.cli.reading import say_reading
from skeleton_zoo.datasets import from_folder
from skeleton_zoo.formats import read
from skeleton_zoo.formats.rows import FrameReader
from skeleton_zoo.skeletons import LAYOUTS, InputSpec, Layout
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.layout import IMAGE_AXES

Z_UP = ("right", "away", "up")


def trained_on(clip):
    """The spec of a model, as it comes out of its file."""
    return InputSpec.from_dict(InputSpec(BODY, 8, source_layout=clip.layout, convention=clip.convention).to_dict())


def folder_of(root, clips, layout):
    for number, points in enumerate(clips):
        rows = wide(points, LAYOUTS[layout].joints, channels="xyz"[: points.shape[-1]])
        (root / "ab"[number % 2]).mkdir(exist_ok=True, parents=True)
        (root / "ab"[number % 2] / f"{number}.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    return from_folder(root)


def test_a_model_reads_files_and_frames_as_it_read_its_own(reread):
    points = pixels() * [1, -1]
    array = scored(points[..., ::-1], np.where(np.arange(17) == 3, 0.5, 0.9))
    clip = reread(array, channels="yxs", axes="right,up", min_score=0.6)
    points[:, 3] = np.nan
    again, reader = reread(array, likely=trained_on(clip)), FrameReader(likely=trained_on(clip))
    assert_points(again, points)
    np.testing.assert_array_equal(reader(array[0]), again.points[:, 0])
    assert (again.layout, again.convention) == (reader.layout, reader.convention) == (clip.layout, clip.convention)
    assert reread(array, likely=trained_on(clip), min_score=0.1).seen.all()


def test_names_overrule_the_model_and_teach_it_no_order(save, reread):
    movenet = reread(pixels()[..., ::-1], channels="yx")
    named = read(save(wide(pixels())), likely=trained_on(movenet))
    assert_points(named, pixels())
    with pytest.raises(ValueError, match="'xy' or 'yx'"):
        reread(pixels()[..., ::-1], likely=trained_on(named))


def test_posture_never_turns_one_picture(save, reread, capsys):
    fallen = 600 - pixels()
    assert read(save(wide(fallen))).layout.axes == IMAGE_AXES
    assert "upside down" in capsys.readouterr().err
    mediapipe = (standing("mediapipe33") - [0, 0, 3]) * [-0.3, -0.3, 0.3] + [0.5, 0.5, 0]
    assert read(save(wide(mediapipe, LAYOUTS["mediapipe33"].joints, channels="xyz"))).layout.axes == IMAGE_AXES
    with pytest.raises(ValueError, match="axes='right,down' or 'right,up'"):
        reread(fallen)
    assert reread(fallen, axes="right,up").layout.axes[:2] == ("right", "up")


def test_posture_may_turn_a_folder_but_not_for_handstands(tmp_path, capsys):
    inverted = [600 - pixels(seed=seed) for seed in range(4)]
    assert folder_of(tmp_path / "some", [pixels(), *inverted], "coco17").layout.axes == IMAGE_AXES
    assert folder_of(tmp_path / "all", inverted, "coco17").layout.axes[1] == "up"
    assert "y is taken to point up" in capsys.readouterr().err
    for points in inverted:
        points[:, 7:11, 1] = 480
    assert folder_of(tmp_path / "handstands", inverted, "coco17").layout.axes == IMAGE_AXES


def test_a_floor_at_zero_shows_z_up_though_most_lie_down(tmp_path):
    x, y, z = np.moveaxis(standing("mediapipe33"), -1, 0)
    upright, on_a_bed = np.stack([x, z, 1 - y], -1), np.stack([y, x, 3.7 - z], -1)
    assert folder_of(tmp_path, [upright, *[on_a_bed] * 3], "mediapipe33").layout.axes == Z_UP
    assert read(tmp_path / "b/1.csv").layout.axes[2] == "up"


def test_a_users_layout_with_the_default_axes_is_not_read_upside_down(reread):
    mine = Layout("mine", LAYOUTS["openni15"].joints[::-1])
    with pytest.raises(ValueError, match="axes='right,down,away' or 'right,up,"):
        reread(standing("openni15")[:, ::-1], layout=mine)
    assert reread(standing("openni15")[:, ::-1], layout=mine, axes="left,up,away").layout.axes[1] == "up"


def test_kinect_joints_in_a_picture_have_y_down(reread):
    picture = standing("kinect20", dims=2) * [200, -200] + 400
    assert reread(picture).layout.axes[:2] == ("left", "down")


@pytest.mark.parametrize(("options", "cause"), [({"axes": "up,down"}, "one each of"), ({"min_score": 30}, "0 to 1")])
def test_wrong_options(reread, options, cause):
    with pytest.raises(ValueError, match=cause):
        reread(pixels(), **options)


def test_each_reading_is_said_once(reread, capsys):
    clips, said = [reread(scored(pixels())), reread(standing("smpl24"))], set()
    say_reading(clips * 2, said)
    say_reading(clips, said)
    assert capsys.readouterr().err.splitlines() == [
        "Read as 2-D coco17 (x right, y down), channels xys, joints scored below 0.3 left out.",
        "Read as 3-D smpl24 (x right, y up, z toward), channels xyz.",
    ]
