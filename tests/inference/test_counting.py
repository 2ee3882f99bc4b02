from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.inference.counting import RunningCount, count, whole

STANDING = synthetic.clip("none", layout="coco17").points[0, 0]
HEIGHT = np.ptp(STANDING[:, 1])
LEFT_ARM, RIGHT_ARM, LEGS = [7, 9], [8, 10], [13, 14, 15, 16]


def raises(seconds, pauses=0.0, fps=30, arms=(LEFT_ARM + RIGHT_ARM,), size=0.3, noise=0.003, seed=0):
    """Someone who raises their arms once for each of `seconds`: the points, and each repetition's middle frame."""
    ends = 1 + np.cumsum(np.add(seconds, pauses)) - pauses
    times = np.arange(0, ends[-1] + 1, 1 / fps)
    points = STANDING + np.random.default_rng(seed).normal(0, noise * HEIGHT, (len(times), 17, 2))
    for number, (end, length) in enumerate(zip(ends, seconds, strict=True)):
        lift = np.sin(np.pi * np.clip((end - times) / length, 0, 1)) ** 2
        points[:, arms[number % len(arms)], 1] -= size * HEIGHT * lift[:, None]
    return points, (ends - np.array(seconds) / 2) * fps


def counted(points, layout="coco17", fps=30):
    return count(zoo.Clip(points, layout, fps=fps)).count


def walk(start, seconds=5):
    times = np.arange(30 * seconds) / 30
    points = start + np.array([0.7 * HEIGHT, 0]) * times[:, None, None]
    swing = HEIGHT * np.sin(2 * np.pi * times)[:, None]
    points[:, [13, 15, 8, 10], 0] += swing * [0.08, 0.18, 0.04, 0.1]
    points[:, [14, 16, 7, 9], 0] -= swing * [0.08, 0.18, 0.04, 0.1]
    return points


@given(
    st.integers(1, 12),
    st.sampled_from([0.6, 1.5, 4, 12]),
    st.sampled_from([10, 24, 30, 60, 120]),
    st.sampled_from([0, 1, 6]),
    st.sampled_from([1e-3, 1, 1e3]),
    st.integers(0, 99),
)
def test_each_repetition_is_found_at_any_pace_frame_rate_and_unit(number, pace, fps, pause, unit, seed):
    random = np.random.default_rng(seed)
    points, middles = raises(pace * random.uniform(0.8, 1.25, number), random.uniform(0, pause, number), fps, seed=seed)
    found = count(zoo.Clip(points * unit, "coco17", fps=fps))
    assert found.count == len(found.spans) == number
    assert all(start < middle < end for (start, end), middle in zip(found.spans, middles, strict=True))


@given(st.integers(1, 300), st.sampled_from([0.5, 7.5, 30, 240]), st.floats(0, 0.95), st.integers(0, 99))
def test_spans_are_ordered_and_inside_any_recording(frames, fps, missing, seed):
    random = np.random.default_rng(seed)
    points = raises([0.7] * 14, noise=random.choice([0, 0.02, 0.1]), seed=seed)[0][-frames:]
    points[random.random(points.shape[:2]) < missing] = np.nan
    spans = count(zoo.Clip(points, "coco17", fps=fps)).spans
    edges = [0, *(frame for span in spans for frame in span), frames]
    assert edges == sorted(edges) and all(start < end for start, end in spans)


@pytest.mark.parametrize("noise", [0, 0.002, 0.02])
def test_someone_at_rest_counts_zero(noise):
    assert counted(raises([60], size=0, noise=noise)[0]) == 0


def test_walking_is_not_counted_but_the_set_between_two_walks_is():
    coming, exercise = walk(STANDING), raises([1.5] * 6)[0]
    exercise += coming[-1].mean(axis=0) - STANDING.mean(axis=0)
    assert counted(coming) == 0
    assert counted(np.concatenate([coming, exercise, walk(exercise[-1])])) == 6


def test_small_repetitions_count_between_getting_down_and_up():
    lying = raises([1.2] * 8, size=0.15)[0][..., ::-1]
    down = np.linspace(STANDING, lying[0], 45)
    assert counted(np.concatenate([down, lying, down[::-1]] * 2)) == 16


@pytest.mark.parametrize("fps", [15, 30])
def test_quick_small_repetitions_are_not_taken_for_noise(fps):
    assert counted(raises([0.35] * 20, fps=fps, size=0.1)[0], fps=fps) == 20


def test_changing_sides_counts_each():
    assert counted(raises([1.5] * 8, arms=(LEFT_ARM, RIGHT_ARM))[0]) == 8


def test_legs_that_an_estimator_throws_about_do_not_matter():
    points = raises([1.5] * 10)[0]
    jumps = np.random.default_rng(0).normal(0, 0.3 * HEIGHT, (len(points), 4, 2))
    points[:, LEGS] += jumps[np.arange(len(points)) // 11]
    assert counted(points) == 10


def test_a_steady_set_is_counted_through_lost_frames_but_not_through_a_rest():
    points, middles = raises([1.0] * 12)
    gap = slice(int(middles[5]) - 15, int(middles[6]) + 15)
    points[gap] = np.nan
    assert counted(points) == 12
    points[gap] = STANDING
    assert counted(points) == 10


@pytest.mark.parametrize("joints", [["tip"], ["snout", "back", "tail"]])
def test_any_layout_counts_circles_which_never_pause(joints):
    angles = np.linspace(0, 7 * 2 * np.pi, 300)[:, None]
    circle = np.dstack([np.cos(angles), np.sin(angles), 0 * angles])
    noise = np.random.default_rng(0).normal(0, 0.01, (300, len(joints), 3))
    assert counted(5 + circle + np.arange(len(joints))[:, None] + noise, zoo.Layout("own", joints)) in (6, 7)


def test_of_several_people_the_nearest_who_repeats_is_counted():
    few, many = raises([3] * 3)[0], raises([1] * 9)[0] / 2 + 3 * HEIGHT
    points = np.array([few, many])
    points[:, 100:200] = points[::-1, 100:200].copy()
    clip = zoo.Clip(points, "coco17")
    assert [count(clip).count, count(clip, person=0).count, count(clip, person=1).count] == [3, 3, 9]
    assert counted([raises([9], size=0)[0], many]) == 9


@pytest.mark.parametrize(
    ("clip", "options", "message"),
    [
        (zoo.Clip(np.ones((50, 17, 2)), "coco17", source="a.csv"), {"person": 1}, "a.csv has no person 1"),
        (zoo.Clip(np.ones((50, 17, 2)), "coco17"), {"fps": 0}, "above zero"),
        ("a.csv", {}, "read"),
    ],
)
def test_bad_input_is_refused(clip, options, message):
    with pytest.raises(ValueError, match=message):
        count(clip, **options)


@pytest.mark.parametrize(("number", "pace", "pause", "fps"), [(45, 0.8, 0, 15), (8, 2, 9, 8), (5, 1.5, 1, 60)])
def test_the_running_count_steps_up_once_as_each_repetition_ends(number, pace, pause, fps):
    points, middles = raises([pace] * number, pause, fps)
    running = RunningCount("coco17", fps)
    counts = [running.push(None if frame % 10 == 5 else pose) for frame, pose in enumerate(points)]
    assert all(before <= after for before, after in pairwise(counts))
    assert [counts[int(middle)] for middle in middles][2:] == list(range(2, number))
    assert counts[-1] == number == counted(points, fps=fps)
    running.reset()
    assert running.push(points[0]) == 0
    with pytest.raises(ValueError, match=r"is \(17, 2\), not \(5, 2\)"):
        running.push(points[0, :5])


def test_real_videos_are_counted(beside_data):
    """The half of RepCount that the settings were chosen on."""
    data = np.load(beside_data("corpus/repcount.npz"))
    layout, videos = zoo.Layout("repcount", data["joints"]), np.split(data["points"], data["starts"][1:-1])
    tuned_on = np.argsort(data["labels"], kind="stable")[::2]
    errors = [counted(videos[video], layout) - data["counts"][video] for video in tuned_on]
    assert np.mean(np.abs(errors) <= 1) >= 0.7


def test_a_gesture_of_two_strokes_counts_once_but_two_like_repetitions_count_twice():
    seconds, pauses = [1.0] * 8, [0, 3] * 4
    assert counted(raises(seconds, pauses, arms=(LEFT_ARM + RIGHT_ARM, [*LEFT_ARM, *RIGHT_ARM, 5]))[0]) == 4
    assert counted(raises(seconds, pauses)[0]) == 8


@pytest.mark.parametrize("pause", [0, 4])
def test_blocks_of_a_long_recording_lose_and_add_nothing(monkeypatch, pause):
    monkeypatch.setattr(whole, "_BLOCK_SECONDS", 50)
    monkeypatch.setattr(whole, "_OVERLAP_SECONDS", 20)
    assert counted(raises([2.3] * 70, pause, fps=10)[0], fps=10) == 70
