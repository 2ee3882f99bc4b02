import gc
import subprocess
import tracemalloc
from itertools import groupby
from types import SimpleNamespace

import numpy as np
import pytest

import skeleton_zoo as zoo

SCRIPT, ACTIONS = ("none", "wave", "none", "squat", "clap", "none"), ["wave", "squat", "clap"]


def said(predictions):
    """Each label as it appears, so one that flickers is there twice."""
    return [label for label, _ in groupby(prediction and prediction.label for prediction in predictions) if label]


@pytest.mark.parametrize("every", [1, 2, 6])
def test_each_action_is_named_once_at_any_frame_rate(stored, performance, every):
    points, truth = performance(*SCRIPT)
    predictions = list(map(zoo.Recognizer(stored, fps=30 / every).push, points[::every]))
    assert said(predictions) == ACTIONS
    assert [predictions[(end - 1) // every].label for _, _, end in truth] == ACTIONS
    assert predictions[0] is None and predictions[-1] is None


@pytest.mark.parametrize("timed", [False, True])
def test_dropped_frames_change_nothing(stored, performance, timed):
    points, live = performance(*SCRIPT)[0], zoo.Recognizer(stored)
    kept = np.random.default_rng(0).random(len(points)) < 0.5
    if timed:
        predictions = [live.push(points[number], time=1e9 + number / 30) for number in np.flatnonzero(kept)]
    else:
        predictions = [live.push(frame if keep else None) for frame, keep in zip(points, kept, strict=True)]
    assert said(predictions) == ACTIONS


@pytest.mark.parametrize("rate", [5, 90])
def test_times_override_a_wrong_frame_rate(stored, performance, rate):
    points, live = performance(*SCRIPT)[0], zoo.Recognizer(stored)
    assert said(live.push(points[int(t * 30)], t) for t in np.arange(0, len(points) / 30 - 0.01, 1 / rate)) == ACTIONS


@pytest.mark.parametrize("nobody", [None, [], np.zeros((17, 2)), np.full((17, 2), np.nan)])
def test_someone_who_leaves_is_forgotten(stored, performance, nobody):
    waving, squatting, live = performance("wave")[0][:45], performance("squat")[0] + 900, zoo.Recognizer(stored)
    assert said(map(live.push, waving)) == ["wave"]
    assert [live.push(nobody) for _ in range(20)][-1] is None
    assert list(map(live.push, squatting)) == list(map(zoo.Recognizer(stored).push, squatting))


@pytest.mark.parametrize("jump", [3600, -3600])
def test_a_clock_that_jumps_does_no_harm(stored, performance, jump):
    live, points = zoo.Recognizer(stored), performance("none", "wave", "none")[0]
    times = np.arange(len(points)) / 30
    assert said(map(live.push, [*points, *points], [*times, *(times + jump)])) == ["wave", "wave"]


@pytest.mark.parametrize("idle_class", [None, "none"])
def test_it_is_quiet_while_a_pose_is_held(respecified, performance, idle_class):
    model, wave = respecified(idle_class=idle_class), performance("wave")[0]
    noise = np.random.default_rng(0).normal(0, 0.005 * np.ptp(wave[0, :, 1]), (300, 17, 2))
    assert said(map(zoo.Recognizer(model).push, wave[30] + noise)) == []
    assert said(map(zoo.Recognizer(model, min_motion=0).push, wave[30] + noise))
    assert said(map(zoo.Recognizer(model).push, wave)) == ["wave"]


def test_window_and_idle_class_come_from_the_model_and_can_be_set(stored, respecified, performance):
    live = zoo.Recognizer(respecified(duration=1.5))
    assert (live.window, live.idle_class) == (1.5, "none")
    live = zoo.Recognizer(stored, window=1.8, idle_class="wave")
    assert (live.window, said(map(live.push, performance("wave")[0]))) == (1.8, [])


def test_rows_with_scores_lose_the_joints_that_read_drops(stored, performance, tmp_path):
    points = performance("none", "wave")[0]
    rows = np.dstack([points, np.full(points.shape[:2], 0.9)])
    rows[:, 15] = 5000, 5000, 0.05
    np.save(tmp_path / "rows.npy", rows)
    expected = list(map(zoo.Recognizer(stored).push, zoo.read(tmp_path / "rows.npy").points[0]))
    assert said(expected) == ["wave"]
    objects = [[SimpleNamespace(x=x, y=y, visibility=score) for x, y, score in row] for row in rows]
    for stream in (rows, rows.reshape(len(rows), -1).tolist(), objects):
        assert list(map(zoo.Recognizer(stored).push, stream)) == expected


def test_a_bystander_who_comes_and_goes_is_ignored(stored, performance):
    points = performance("none", "wave", "none")[0]
    frames = [np.array([points[0] + 900, frame]) if 70 < n < 150 else frame for n, frame in enumerate(points)]
    assert said(map(zoo.Recognizer(stored).push, frames)) == ["wave"]


def test_each_class_has_a_count_that_never_goes_down(stored, performance):
    points = performance("none", "squat", "squat", "none", "clap", "none", "squat", "none")[0]
    squats = [p.repetitions for p in map(zoo.Recognizer(stored).push, points) if p and p.label == "squat"]
    assert squats == sorted(squats) and squats[0] == 0
    assert squats[-1] == 3 * zoo.count(zoo.Clip(performance("squat")[0], "coco17")).count > 0


def test_everyone_keeps_their_id_and_count_in_any_order_and_through_an_absence(stored, performance):
    squatting = performance("none", *["squat"] * 4, "none")[0]
    waving = np.resize(performance("wave")[0], squatting.shape) + np.array([3 * np.ptp(squatting), 0])
    waving[:20] = waving[150:200] = np.nan
    live, seen, random = zoo.Recognizer(stored), {}, np.random.default_rng(0)
    for frame in np.stack([squatting, waving], axis=1):
        order = random.permutation(2)
        for prediction in live.push_everyone(frame[order]):
            seen.setdefault((prediction.person, prediction.label), []).append(prediction.repetitions)
        assert live.ids == [None if np.isnan(frame[person]).all() else person for person in order]
    assert set(seen) == {(0, "squat"), (1, "wave")}
    assert all(counts == sorted(counts) for counts in seen.values())
    assert seen[0, "squat"][-1] == zoo.count(zoo.Clip(squatting, "coco17")).count >= 4


def test_someone_new_in_another_place_gets_a_new_id(stored, performance):
    live, pose = zoo.Recognizer(stored), performance("none")[0][0]
    ids = []
    for frame in (pose, *[None] * 30, pose + 2000, *[None] * 30, pose):
        live.push(frame)
        ids += [person for person in live.ids if person is not None]
    assert ids == [0, 1, 0]


def test_someone_lost_in_a_fall_keeps_their_id_beside_a_bystander(stored, performance):
    live, pose = zoo.Recognizer(stored), performance("none")[0][0]
    height = np.ptp(pose[:, 1])
    for faller in (pose, pose * np.nan, pose + 0.7 * height):
        live.push(np.array([faller, pose + 4 * height]))
    assert live.ids == [0, 1]


def test_a_lively_bystander_does_not_hide_an_action(stored, performance):
    points = performance("none", "squat", "none")[0]
    bystander = np.resize(performance("wave")[0], points.shape) * 3 + 3000
    predictions = list(map(zoo.Recognizer(stored, idle_class="wave").push, np.stack([bystander, points], axis=1)))
    assert {prediction.person for prediction in predictions if prediction and prediction.label == "squat"} == {1}


def test_of_two_who_act_push_gives_the_nearer(stored, performance):
    near = performance("squat")[0]
    far = np.resize(performance("wave")[0], near.shape) / 2 + 3000
    last = list(map(zoo.Recognizer(stored).push, np.stack([far, near], axis=1)))[-10]
    assert (last.label, last.person) == ("squat", 1)


def test_a_held_pose_is_named_for_as_long_as_it_is_held(respecified, performance):
    model = respecified(idle_class=None, held_poses=True, duration=0.3)
    assert all(p.label == "none" and p.repetitions == 0 for p in _after(10, model, [performance("none")[0][0]] * 90))


def _after(frames, model, points):
    return list(map(zoo.Recognizer(model).push, points))[frames:]


def test_an_unfamiliar_movement_is_not_named(wary_of_squats, performance):
    points = performance(*SCRIPT)[0]
    assert said(map(zoo.Recognizer(wary_of_squats, unknown_below=0.5).push, points)) == ["wave", "clap"]
    assert said(map(zoo.Recognizer(wary_of_squats, unknown_below=0).push, points)) == ACTIONS


def test_a_keras_model_and_its_file_agree(with_random_head, performance, tmp_path):
    model, points = with_random_head("stgc_no_l", "coco17"), performance("wave")[0]
    path = zoo.export(model, tmp_path / "model.tflite")
    keras, lite = (list(map(zoo.Recognizer(form, threshold=0).push, points))[-1] for form in (model, path))
    assert keras.scores == pytest.approx(lite.scores, abs=1e-5)


def test_memory_does_not_grow(stored, performance):
    live, points = zoo.Recognizer(stored), performance(*SCRIPT)[0]
    said(map(live.push, points))
    tracemalloc.start()
    sizes = []
    for _ in range(4):
        assert said(map(live.push, points)) == ACTIONS
        gc.collect()  # Empties Python's free lists too.
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] < sizes[1] + 4000


def test_a_wrong_frame_is_refused_at_once_and_the_stream_goes_on(stored, performance):
    with pytest.raises(ValueError, match="The stream does not fit the model"):
        zoo.Recognizer(stored, layout="hand21").push(np.random.default_rng(0).random((21, 3)))
    live, points = zoo.Recognizer(stored), performance("wave")[0]
    live.push(points[0])
    with pytest.raises(ValueError, match="frame"):
        live.push(points[1, :11])
    assert said(map(live.push, points[1:])) == ["wave"]


def test_a_file_runs_with_only_numpy_and_litert(stored, python_without):
    absent = ["tensorflow", "keras", "jax", "pandas", "scipy", "orjson", "tqdm", "plotly", "platformdirs", "h5py"]
    code = f"""
import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
clip, path = synthetic.clip("wave", layout="coco17"), {str(stored)!r}
live = list(map(zoo.Recognizer(path).push, clip.points[0]))
print(live[-1].label, zoo.classify(path, clip).label, zoo.timeline(path, clip)[0].label)
"""
    assert subprocess.check_output(python_without(absent, code), text=True).split() == ["wave"] * 3
