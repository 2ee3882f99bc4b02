from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skeleton_zoo as zoo
from skeleton_zoo.inference.timeline import _SWITCH_COST, _likeliest_states
from skeleton_zoo.skeletons import InputSpec
from skeleton_zoo.skeletons.motion import motion

SCRIPT = ("none", "wave", "squat", "clap", "none", "wave", "none")


def assert_finds(segments, truth):
    assert [segment.label for segment in segments] == [label for label, _, _ in truth]
    for segment, (_, start, end) in zip(segments, truth, strict=True):
        times = sorted([segment.start, segment.end, start / 30, end / 30])
        assert segment.start < end / 30 and segment.end > start / 30
        assert times[2] - times[1] >= (times[3] - times[0]) / 2


@pytest.mark.parametrize("every", [1, 2, 6])
def test_actions_with_no_pause_are_found_at_any_frame_rate(stored, performance, every):
    points, truth = performance(*SCRIPT)
    clip = zoo.Clip(points[::every], "coco17", fps=30 / every)
    segments = zoo.timeline(stored, clip)
    assert_finds(segments, truth)
    for segment in segments:
        same = zoo.classify(stored, clip.replace(points=clip.points[:, segment.start_frame : segment.end_frame]))
        assert (segment.label, segment.probability, segment.person) == (same.label, same.probability, 0)


@pytest.mark.parametrize("pace", [0.6, 1.6])
def test_actions_need_not_take_the_usual_time(stored, performance, pace):
    points, truth = performance(*SCRIPT)
    assert_finds(zoo.timeline(stored, zoo.Clip(points, "coco17"), window=2 * pace), truth)


def test_each_person_has_their_own_segments_though_slots_swap(stored, performance):
    (left, waves), (right, squats) = performance("none", "wave", "none"), performance("none", "squat", "none", seed=1)
    frames = min(len(left), len(right))
    points = np.array([left[:frames], right[:frames] + np.array([4 * np.ptp(left), 0]), 0 * left[:frames]])
    points[:2, 90:] = points[1::-1, 90:].copy()
    segments = zoo.timeline(stored, zoo.Clip(points, "coco17"))
    assert len(segments) == 2
    assert_finds([segment for segment in segments if segment.person == 0], waves)
    assert_finds([segment for segment in segments if segment.person == 1], squats)


def test_a_segment_has_the_repetitions_that_count_finds(stored, performance):
    clip = zoo.Clip(performance("none", *["squat"] * 4, "none")[0], "coco17")
    segments, whole = zoo.timeline(stored, clip), zoo.count(clip)
    assert sum(segment.repetitions for segment in segments) == whole.count >= 4
    spans = [span for segment in segments for span in segment.spans]
    assert np.abs(np.subtract(spans, whole.spans)).max() < 15
    assert all(s.start_frame <= start < end <= s.end_frame for s in segments for start, end in s.spans)


@pytest.mark.parametrize(("pause", "repetitions"), [(1.2, [3]), (5, [1, 1, 1])])
def test_repeats_are_one_set_unless_the_pause_is_long(stored, performance, pause, repetitions):
    squat = performance("squat")[0]
    points = np.concatenate([squat, np.linspace(squat[-1], squat[0], round(30 * pause))] * 3)
    assert [segment.repetitions for segment in zoo.timeline(stored, zoo.Clip(points, "coco17"))] == repetitions


def test_an_unfamiliar_movement_gives_no_segment(wary_of_squats, performance):
    points, truth = performance(*SCRIPT)
    clip = zoo.Clip(points, "coco17")
    assert_finds(zoo.timeline(wary_of_squats, clip, unknown_below=0.5), [each for each in truth if each[0] != "squat"])
    assert_finds(zoo.timeline(wary_of_squats, clip, unknown_below=0), truth)


def test_a_two_person_model_sees_the_pair(with_random_head, performance):
    points, _ = performance("wave")
    clip = zoo.Clip([points, points + 1000], "coco17")
    segments = zoo.timeline(with_random_head("stgc_no_l", "coco17", people=2), clip, threshold=0)
    assert {segment.person for segment in segments} == {None}


def test_nothing_joins_the_two_sides_of_an_absence(stored, performance):
    points, [(_, start, end)] = performance("wave")
    points[10:13] = np.nan
    clip = zoo.Clip(np.concatenate([points, np.zeros((40, 17, 2)), points + 900]), "coco17")
    assert_finds(zoo.timeline(stored, clip), [("wave", start, end), ("wave", end + 40, 2 * end + 40)])


def test_stillness_is_idle_without_an_idle_class_unless_poses_are_wanted(respecified, performance):
    model, clip = respecified(idle_class=None), zoo.Clip(performance("none")[0], "coco17")
    assert zoo.timeline(model, clip) == []
    assert [segment.label for segment in zoo.timeline(model, clip, min_motion=0)] == ["none"]


@given(st.integers(1, 200), st.sampled_from([1, 7.5, 30, 240]), st.floats(0, 0.9), st.integers(0, 99))
def test_segments_are_ordered_and_inside_any_recording(stored, performance, frames, fps, missing, seed):
    points = performance("wave", "squat", "clap", "wave")[0][:frames]
    points[1:][np.random.default_rng(seed).random(points[1:].shape[:2]) < missing] = np.nan
    segments = zoo.timeline(stored, zoo.Clip(points, "coco17", fps=fps))
    edges = [0, *(frame for segment in segments for frame in (segment.start_frame, segment.end_frame)), frames]
    assert edges == sorted(edges)
    assert all(0.3 <= segment.probability <= 1 and segment.end == segment.end_frame / fps for segment in segments)


@given(st.integers(0, 999))
def test_viterbi_finds_the_best_of_all_paths(seed):
    evidence = np.random.default_rng(seed).normal(0, _SWITCH_COST, (5, 3))

    def total(path):
        return evidence[range(5), path].sum() - _SWITCH_COST * sum(a != b for a, b in pairwise(path))

    assert total(_likeliest_states(evidence)) == pytest.approx(max(map(total, product(range(3), repeat=5))))


@given(st.floats(1e-3, 1e3), st.integers(12, 90), st.integers(0, 99))
def test_motion_tells_a_wave_from_noise_in_any_units(performance, unit, frames, seed):
    wave = zoo.Clip(performance("wave")[0] * unit, "coco17")
    noise = np.random.default_rng(seed).normal(0, 0.01 * np.ptp(wave.points[0, 0, :, 1]), (frames, 17, 2))
    spec = InputSpec(wave.layout, 24)
    assert motion(zoo.prepare(spec, wave), spec.layout, wave.frames) > 0.3
    assert motion(zoo.prepare(spec, wave.replace(points=wave.points[0, 0] + noise)), spec.layout, frames) < 0.1


@pytest.mark.parametrize(
    ("clip", "options", "message"),
    [
        (zoo.Clip(np.zeros((50, 17, 2)), "coco17", source="empty.csv"), {}, "empty.csv has nobody"),
        (zoo.Clip(np.ones((50, 21, 3)), "hand21", source="hand.csv"), {}, "hand.csv does not fit"),
        (zoo.Clip(np.ones((50, 17, 2)), "coco17"), {"window": 0}, "above zero"),
        (zoo.Clip(np.ones((50, 17, 2)), "coco17"), {"idle_class": "non"}, "did you mean 'none'"),
        (zoo.Clip(np.ones((50, 17, 2)), "coco17"), {"threshold": 50}, "from 0 to 1"),
    ],
)
def test_bad_input_is_refused(stored, clip, options, message):
    with pytest.raises(ValueError, match=message):
        zoo.timeline(stored, clip, **options)
