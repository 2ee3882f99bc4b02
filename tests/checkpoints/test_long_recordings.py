"""Timelines, live windows and long clips give a checkpoint what `classify` gives it."""

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.inference.tracks import followed_people
from skeleton_zoo.skeletons.convention import Convention

EVERYTHING = {"threshold": 0, "min_motion": 0}


def scored_wave():
    clip = synthetic.clip("wave", layout="coco17")[:30]
    return clip.replace(scores=np.random.default_rng(0).uniform(0.35, 0.6, clip.points.shape[:3]))


@pytest.mark.parametrize("estimator", [None, "body"])
def test_a_timeline_scores_a_segment_as_classify_does(reference, estimator):
    model, clip = reference.model("ctrgcn", "joint"), scored_wave().replace(convention=Convention(estimator=estimator))
    segment = zoo.timeline(model, clip, window=1, **EVERYTHING)[0]
    piece = clip[segment.start_frame : segment.end_frame]
    assert segment.probability == pytest.approx(zoo.classify(model, piece).probability, abs=1e-6)
    assert segment.probability != pytest.approx(zoo.classify(model, piece.replace(scores=None)).probability, abs=1e-5)


@pytest.mark.parametrize("estimator", [None, "body"])
def test_a_pose_held_live_scores_as_classify_does(reference, estimator):
    model, clip = reference.model("ctrgcn", "joint"), scored_wave()
    frame = np.c_[clip.points[0, 0], clip.scores[0, 0]]
    recognizer = zoo.Recognizer(model, layout="coco17", channels="xys", window=0.5, estimator=estimator, **EVERYTHING)
    *_, last = (recognizer.push(frame) for _ in range(60))
    expected = zoo.classify(model, clip[:1].replace(convention=Convention(estimator=estimator)))
    assert last.scores == pytest.approx(expected.scores, abs=1e-5)


def test_scores_stay_with_their_people_when_slots_swap():
    one = scored_wave()
    points, scores = np.concatenate([one.points, one.points + 900]), np.concatenate([one.scores, one.scores + 0.3])
    swapped = [np.concatenate([values[:, :15], values[::-1, 15:]], axis=1) for values in (points, scores)]
    followed = followed_people(one.replace(points=swapped[0], scores=swapped[1]), scored=True)
    np.testing.assert_array_equal(followed, np.concatenate([points, scores[..., None]], axis=3))
