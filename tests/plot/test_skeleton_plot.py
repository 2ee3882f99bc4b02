import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.plot.playback import MOST_FRAMES, choose_frames, clock
from skeleton_zoo.skeletons import LAYOUTS


def short(action="wave", layout="kinect20", frames=4):
    clip = synthetic.clip(action, layout=layout)
    return clip.replace(points=clip.points[:, :frames])


def named(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def on_screen(figure, joint):
    """A joint's place as shares of the axes, to the right and upward."""
    trace = next(trace for trace in figure.data if joint in trace.hovertext)
    index, axes = trace.hovertext.index(joint), (figure.layout.xaxis.range, figure.layout.yaxis.range)
    return [(value - a) / (b - a) for value, (a, b) in zip((trace.x[index], trace.y[index]), axes, strict=True)]


@pytest.mark.parametrize("layout", ["kinect20", "hdm31", "coco17", "mediapipe33"])
def test_a_figure_that_faces_the_camera_is_upright_to_scale_and_not_mirrored(layout):
    clip = short(layout=layout)
    figure = zoo.plot.skeleton(clip, view="camera")
    assert on_screen(figure, "left_shoulder")[1] > on_screen(figure, "left_ankle")[1]
    assert on_screen(figure, "left_shoulder")[0] > on_screen(figure, "right_shoulder")[0]
    assert figure.layout.yaxis.scaleanchor == "x"
    left = named(figure, "left")
    assert left.line.color != named(figure, "right").line.color
    index = left.hovertext.index("left_knee")
    assert (left.x[index], left.y[index]) == tuple(clip.points[0, 0, clip.layout.index("left_knee"), :2])


@pytest.mark.parametrize("layout", ["kinect20", "hdm31", "mediapipe33"])
def test_the_3d_scene_is_upright_to_scale_and_not_mirrored(layout):
    figure = zoo.plot.skeleton(short("squat", layout, frames=30), start=29)
    scene = figure.layout.scene
    ranges = np.array([scene.xaxis.range, scene.yaxis.range, scene.zaxis.range])
    per_unit = np.array([scene.aspectratio[axis] for axis in "xyz"]) / np.diff(ranges)[:, 0]
    np.testing.assert_allclose(np.abs(per_unit), abs(per_unit[0]))

    def place(joint):
        trace = named(figure, joint.partition("_")[0])
        return per_unit * [trace[axis][trace.hovertext.index(joint)] for axis in "xyz"]

    leftward, up = place("left_hip") - place("right_hip"), place("left_shoulder") - place("left_ankle")
    assert up[2] > 0
    assert np.cross(leftward, up) @ (place("left_wrist") - place("left_shoulder")) > 0  # The arms reach forward.


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_joint_and_bone_is_drawn(layout):
    joints, bones = LAYOUTS[layout].joints, LAYOUTS[layout].bones
    clip = zoo.Clip(np.random.default_rng(0).random((1, len(joints), 2)), layout)
    drawn = {
        pair for t in zoo.plot.skeleton(clip).data for pair in zip(t.hovertext[::3], t.hovertext[1::3], strict=True)
    }
    assert {(a, b) for a, b in drawn if a != b} == {(joints[a], joints[b]) for a, b in bones}
    assert {joint for pair in drawn for joint in pair} == set(joints)


def test_a_gap_is_marked_where_it_is_filled_and_has_no_bones():
    clip = short(layout="coco17")
    wrist = clip.layout.index("left_wrist")
    clip.points[0, 1, wrist] = clip.points[0, 3] = np.nan
    figure = zoo.plot.skeleton(clip)
    slot = {trace.name: index for index, trace in enumerate(figure.data)}
    rings = np.array([frame.data[slot["missing"]].x for frame in figure.frames])
    assert np.argwhere(~np.isnan(rings)).tolist() == [[1, wrist]]
    assert rings[1, wrist] == pytest.approx(clip.points[0, [0, 2], wrist, 0].mean())
    assert np.isnan(figure.frames[1].data[slot["left"]].x[named(figure, "left").hovertext.index("left_wrist")])
    labels = [step.label for step in figure.layout.sliders[0].steps]
    assert labels[1::2] == ["frame 1 · 0.03 s · 1 joint missing", "frame 3 · 0.10 s · nobody in view"]


def test_people_are_numbered_and_empty_slots_are_not():
    one = short().points[0]
    figure = zoo.plot.skeleton(zoo.Clip([one, 0 * one, one + 1], "kinect20"))
    assert figure.data[-1].text == ("person 0", "person 2")
    assert "missing" not in [trace.name for trace in figure.data]


def test_one_stray_point_does_not_shrink_the_figure():
    clip = short(frames=20)
    clip.points[0, 5, 3] = 1e6
    assert abs(np.diff(zoo.plot.skeleton(clip, view="camera").layout.yaxis.range)[0]) < 5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("points", [np.zeros((3, 17, 2)), np.ones((1, 17, 3)), np.zeros((2, 3, 17, 3))])
def test_degenerate_clips_still_have_a_box(points):
    clip = zoo.Clip(points, "coco17", label="a")
    for figure in (zoo.plot.skeleton(clip, view="camera"), zoo.plot.gallery([clip])):
        assert 0 < abs(np.diff(figure.layout.xaxis.range)[0]) < np.inf


@given(st.integers(0, 1000), st.integers(1, 500_000), st.none() | st.floats(0.5, 1000), st.integers(1, 5000))
def test_chosen_frames_are_few_ordered_and_play_at_true_speed(start, count, fps, points):
    reel = choose_frames(start, start + count, fps, points)
    steps = np.diff(reel.frames)
    assert len(reel.frames) <= MOST_FRAMES and (steps > 0).all()
    assert reel.frames[0] == start and reel.frames[-1] < start + count
    assert len(reel.frames) == count or reel.note
    if len(steps):
        assert np.median(steps) / (fps or 30) == pytest.approx(reel.interval)


def test_clock():
    assert [clock(seconds) for seconds in (4.2, 59.99, 724.2, 4324.7)] == ["4.20 s", "1:00.0", "12:04.2", "1:12:04"]


def test_the_gap_map_shows_one_lost_joint_in_a_long_recording():
    points = np.ones((6001, 17, 2))
    points[6000, 4] = points[25, 9] = np.nan
    shares = zoo.plot.gaps(zoo.Clip(points, "coco17")).data[0].z
    assert {(joint, column): shares[joint, column] for joint, column in np.argwhere(shares)} == pytest.approx(
        {(9, 2): 1 / 11, (4, 545): 1 / 6}
    )


@pytest.mark.parametrize(
    ("options", "cause"), [({"view": "side"}, "is 2-D"), ({"view": "camra"}, "'camera'"), ({"start": 9}, "4 frames")]
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        zoo.plot.skeleton(short(layout="coco17"), **options)


def test_objects_show_themselves_in_a_notebook_without_tensorflow():
    script = """
import sys, plotly.io, skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
plotly.io.renderers.default = "plotly_mimetype"
for thing in (synthetic.clip("bow"), synthetic.clips(per_class=1), zoo.Prediction("a", 0.7, {"a": 0.7, "b": 0.3})):
    bundle = thing._repr_mimebundle_(include=None, exclude=None)
    assert bundle["application/vnd.plotly.v1+json"]["data"] and bundle["text/plain"] == repr(thing)
assert not {"tensorflow", "keras"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
