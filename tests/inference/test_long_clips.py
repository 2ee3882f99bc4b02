"""Long clips, crowds and estimated depth."""

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.inference.classify import classify_with_notes
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.skeletons import LAYOUTS, InputSpec
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.depth import has_estimated_depth
from skeleton_zoo.skeletons.people import most_active


@pytest.fixture
def windowed(respecified):
    return respecified(windowed=True)


def acted(performance, *actions):
    return zoo.Clip(performance(*actions)[0], "coco17", fps=30)


@pytest.mark.parametrize("action", ["wave", "clap", "squat", "none"])
def test_a_repeated_action_keeps_its_label(windowed, performance, action):
    prediction, notes = classify_with_notes(windowed, acted(performance, *[action] * 12))
    assert (prediction.label, notes) == (action, [])
    assert sum(prediction.scores.values()) == pytest.approx(1, abs=1e-4)


def test_one_action_in_a_long_rest_is_found(windowed, performance):
    assert zoo.classify(windowed, acted(performance, *["none"] * 4, "squat", *["none"] * 4)).label == "squat"


def test_several_actions_are_pointed_out(windowed, performance):
    _, [note] = classify_with_notes(windowed, acted(performance, *["wave"] * 3, *["squat"] * 3))
    assert "(wave, squat); --timeline" in note


def test_other_clips_and_models_are_judged_whole(stored, respecified, performance, tmp_path):
    short, long = acted(performance, "wave"), acted(performance, *["wave"] * 5)
    padded = short.replace(points=np.pad(short.points, ((0, 0), (300, 300), (0, 0), (0, 0))))
    patient = respecified(tmp_path / "patient.tflite", windowed=True, longest=20.0)
    for model, clip in ((stored, long), (patient, long), (respecified(windowed=True), padded)):
        whole = predictor(model)(zoo.prepare(predictor(model), clip))[0]
        assert list(zoo.classify(model, clip).scores.values()) == whole.tolist()


def test_long_and_short_clips_keep_their_order(windowed, performance):
    clips = [acted(performance, *actions) for actions in (["wave"], ["squat"] * 6, ["clap"], ["wave"] * 6)]
    assert [prediction.label for prediction in zoo.classify(windowed, clips)] == ["wave", "squat", "clap", "wave"]


@pytest.mark.parametrize(("action", "size"), [("wave", 0.25), ("none", 0.25), ("wave", 0.6)])
def test_a_smaller_passer_by_is_not_the_subject(windowed, action, size):
    clip, other = (synthetic.clip(name, layout="coco17") for name in (action, "kick"))
    passing = size * other.points[:, np.arange(clip.frames) % other.frames]
    passing[..., 0] += np.linspace(0, 1500, clip.frames)[:, None]
    prediction, [note] = classify_with_notes(windowed, clip.replace(points=np.concatenate([passing, clip.points])))
    assert prediction == zoo.classify(windowed, clip)
    assert "2 people" in note


def test_limbs_count_and_travel_does_not():
    waving = synthetic.clip("wave").points
    gliding = waving[:, :1] + np.linspace(1, 6, waving.shape[1], dtype=np.float32)[:, None, None]
    np.testing.assert_array_equal(most_active(np.concatenate([gliding, waving]), 1), waving)


def test_only_an_estimators_depth_is_left_out_and_only_where_the_spec_says():
    estimated = {name for name, layout in LAYOUTS.items() if has_estimated_depth(layout)}
    assert {"mediapipe33", "holistic75"} <= estimated
    assert not estimated & {"kinect20", "kinect25", "openni15", "hdm31", "hand21", "coco17"}
    stored, new = (InputSpec(BODY, 8, depth_optional=True, estimated_depth=used) for used in (True, False))
    guessed, measured = (synthetic.clip("wave", layout=layout) for layout in ("mediapipe33", "kinect20"))
    flat = guessed.replace(points=guessed.points[..., :2])
    np.testing.assert_allclose(zoo.prepare(new, guessed), zoo.prepare(new, flat), atol=1e-6)
    assert zoo.prepare(stored, guessed)[..., 2].all()
    assert zoo.prepare(new, measured)[..., 2].all()
