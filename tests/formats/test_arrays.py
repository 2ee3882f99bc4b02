import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from standing_bodies import assert_points, pixels, scored, standing

from skeleton_zoo.formats import read, registry
from skeleton_zoo.skeletons import LAYOUTS, Layout


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize(
    ("name", "points", "scores"),
    [
        ("coco17", pixels(), False),
        ("coco17", pixels(), True),
        ("coco17", pixels() / 640, True),
        ("coco17", standing(dims=3), False),
        ("openpose18", pixels("openpose18"), True),
        ("openpose25", pixels("openpose25"), True),
        ("kinect20", standing("kinect20"), False),
        ("hand21", standing("hand21") - [0, 0, 2.95], False),
        ("mediapipe33", standing("mediapipe33") - [0, 0, 3], False),
        ("mediapipe33", standing("mediapipe33"), True),
    ],
)
def test_layout_and_channels_from_the_numbers(reread, flat, name, points, scores):
    array = scored(points) if scores else points
    clip = reread(array.reshape(6, -1) if flat else array)
    assert clip.layout == LAYOUTS[name].replace(dims=points.shape[-1])
    assert_points(clip, points)


def test_people_axis_first_or_second(reread):
    people = np.array([pixels(), pixels(seed=1) + 300])
    for array in (people, people.swapaxes(0, 1), people.reshape(2, 6, 34), people[None].astype(">f8")):
        assert_points(reread(array), people)


@pytest.mark.parametrize("order", ["ctv", "ctvm", "tcv", "vct"])
def test_channels_before_joints(reread, order):
    people = np.array([standing("kinect25", 9), standing("kinect25", 9) + np.array([1, 0, 0])])[: 1 + ("m" in order)]
    assert_points(reread(np.einsum(f"mtvc->{order}", people)), people)


@pytest.mark.parametrize("shape", [(2, 9, 17, 2), (6, 9, 17, 2), (6, 9, 34), (40, 9, 17, 2), (3, 2, 9, 17, 2)])
def test_a_stack_of_clips_is_not_a_crowd(reread, shape):
    stack = np.resize([pixels(frames=9, seed=seed) + 3 * seed for seed in range(7)], shape)
    with pytest.raises(ValueError, match=rf"stack of {shape[0]}\. .*y\.npy"):
        reread(stack)


def test_minus_one_is_missing_and_presence_is_skipped(reread):
    points = pixels()
    points[:, 13:] = -1
    for array in (points, scored(points, np.sign(points[..., 0]))):
        assert_points(reread(array), np.where(points < 0, np.nan, points))
    assert_points(reread(scored(scored(standing("mediapipe33")), 0.1)), standing("mediapipe33"))


def test_numbers_beside_the_joints(reread, capsys):
    hand, angles = standing("hand21"), np.linspace(5, 90, 96).reshape(6, 16)
    assert_points(reread(np.c_[scored(hand, 0).reshape(6, -1), angles]), hand)
    assert "16 of each frame's numbers" in capsys.readouterr().err
    assert_points(reread(np.c_[angles[:, :4], pixels().reshape(6, -1)]), pixels())
    assert_points(reread(pixels().swapaxes(1, 2).reshape(6, -1)), pixels())


@pytest.mark.parametrize("order", ["pf", "pflr", "flpr"])
def test_holistic_with_a_face(reread, order):
    points = standing("holistic75")
    parts = {"p": points[:, :33], "f": np.ones((6, 468, 3)), "l": points[:, 33:54], "r": points[:, 54:]}
    assert_points(reread(np.hstack([parts[part] for part in order])), points if "l" in order else parts["p"])


@pytest.mark.parametrize("face", [0, 468])
def test_holistic(reread, face):
    points = standing("holistic75")
    points[2, 33:54] = 0
    scores = np.where(np.arange(33) < 23, 0.9, 0.05)
    parts = [scored(points[:, :33], scores), np.ones((6, face, 3)), points[:, 33:]]
    clip = reread(np.hstack([part.reshape(6, 3 * face if part.shape[1] == face else -1) for part in parts]))
    points[2, 33:54] = points[:, 23:33] = np.nan
    assert_points(clip, points)


def test_hands_have_no_visibility(reread):
    assert reread(scored(standing("hand21"), 0)).seen.all()


@pytest.mark.parametrize("scores", [(0.1, 1.02), (0, 2), (10, 90)])
def test_low_scores_on_any_scale(reread, scores):
    clip = reread(scored(pixels(), np.where(np.arange(17) == 3, *scores)), channels="xys")
    assert np.flatnonzero(~clip.seen[0, 0]).tolist() == [3]


@pytest.mark.parametrize("name", ["kinect25", "openpose25", "coco17", "h36m17", "openni15", "jhmdb15", "openpose15"])
def test_anatomy_tells_layouts_of_one_count_apart(reread, name):
    clip = reread(pixels(name) if LAYOUTS[name].dims == 2 else standing(name), likely=LAYOUTS["coco17"])
    assert clip.layout == LAYOUTS[name]


def test_too_few_joints_to_tell_are_asked_about(reread):
    points = pixels()
    points[:, 3:] = 0
    with pytest.raises(ValueError, match=r"clip\.npy.*coco17 or h36m17.*layout="):
        reread(points)
    assert (
        reread(points, layout="coco17").layout == reread(points, likely=LAYOUTS["coco17"]).layout == LAYOUTS["coco17"]
    )


def test_ambiguous_third_channel(reread):
    array = scored(pixels() / 640, np.linspace(0.35, 0.6, 17))
    with pytest.raises(ValueError, match=r"depth or a score.*channels="):
        reread(array)
    for dims, channels in ((2, "xys"), (3, "xyz")):
        assert_points(reread(array, channels=channels), array[..., :dims])
        assert_points(reread(array, likely=LAYOUTS["coco17"].replace(dims=dims)), array[..., :dims])


def test_movenet_order_is_asked_for(reread):
    points = pixels() / 640
    array = scored(points[..., ::-1])[:, None, None]
    with pytest.raises(ValueError, match="'yxs'"):
        reread(array)
    assert_points(reread(array, channels="yxs"), points)
    with pytest.raises(ValueError, match="'yx'"):
        reread(points[..., ::-1], likely=LAYOUTS["coco17"])


def test_a_fall_in_movenets_order_is_not_taken_for_getting_up(reread):
    fall = np.r_[pixels(), pixels()[..., ::-1]] / 640
    with pytest.raises(ValueError, match="'yxs'"):
        reread(scored(fall[..., ::-1]))
    assert_points(reread(fall * 640), fall * 640)


def test_own_layout(reread):
    mouse = Layout("mouse", ["snout", "neck", "tail"], dims=2)
    assert reread(pixels()[:, :3], layout=mouse).layout == reread(pixels()[:, :3], likely=mouse).layout == mouse


@pytest.mark.parametrize(
    ("array", "options", "cause"),
    [
        (np.ones((6, 7, 3)), {}, r"7 joints do not make a body.*Clip\(points, layout\)"),
        (np.hstack([standing("kinect25").reshape(6, -1)] * 2), {}, "two people"),
        (pixels(), {"layout": "kinect20"}, "do not fit the 20 joints"),
        (pixels(), {"channels": "xyz"}, "2 numbers a joint"),
        (pixels(), {"channels": "xq"}, "must have x and y"),
        (pixels(), {"layout": "coco"}, "did you mean 'coco17'"),
        (pixels(), {"fps": 0}, "frame rate"),
        (np.ones((70, 70, 17, 2)), {}, "stack of 70"),
        (np.zeros((6, 25, 3)), {}, "nobody"),
        (np.zeros((0, 17, 3)), {}, "nobody"),
        (np.array([{}, 1], object), {}, "pickled"),
        (np.array(["a"]), {}, "not an array of coordinates"),
    ],
)
def test_refusals(reread, array, options, cause):
    with pytest.raises(ValueError, match=cause):
        reread(array, **options)


def test_cut_off_oversized_and_absent_files(tmp_path, monkeypatch):
    path = tmp_path / "clip.npy"
    with pytest.raises(FileNotFoundError, match=r"clip\.npy"):
        read(path)
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**12, 34)})
    with pytest.raises(ValueError, match="cut off"):
        read(path)
    monkeypatch.setattr(registry, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="larger than the limit"):
        read(path)


@pytest.mark.filterwarnings("error")
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([1, 2, 3, 4, 6, 17, 21, 34, 56]), max_size=5).filter(lambda shape: np.prod(shape) < 3e4),
    st.sampled_from([0, -1, 1, np.nan, np.inf, 1e300]),
    st.sampled_from([0, 0.5, 0.9, 1]),
    st.sampled_from([{}, {"layout": "coco17"}, {"channels": "xys"}, {"likely": LAYOUTS["hand21"]}]),
)
def test_any_array_is_read_or_named(reread, shape, odd, share, options):
    array = np.where(np.random.default_rng(0).random(shape) < share, odd, np.resize(scored(pixels()), shape))
    try:
        assert reread(array, **options).seen.any()
    except ValueError as error:
        assert "clip.npy" in str(error)
        assert not re.search("reshape|broadcast|zero-size|axis", str(error))


def test_exercises(sample):
    path = sample("exercises_openpose")
    array, clip = np.load(path), read(path)
    assert clip.layout == LAYOUTS["openpose18"]
    assert_points(clip, np.where(array[..., 2:] < 0.3, np.nan, array[..., :2]))


def test_signs(sample):
    clip = read(sample("signs_holistic"))
    assert clip.layout == LAYOUTS["holistic75"]
    assert clip.seen[0, :, 11:13].all()
    assert not clip.seen[0, :, 25:33].any()
