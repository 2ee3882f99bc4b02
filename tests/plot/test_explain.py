import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.deploy.explain import explain
from skeleton_zoo.skeletons import as_layout

WRIST = as_layout("kinect20").index("right_wrist")


def late_raise(frames=64):
    """A figure that walks, and has its right wrist a metre higher in the last quarter."""
    points = synthetic.clip("none").points[0, :1] + np.linspace(0, 2, frames)[:, None, None] * (1, 0, 0)
    points[3 * frames // 4 :, WRIST, 1] += 1
    return zoo.Clip(points, "kinect20")


def test_the_joint_and_frames_that_the_model_reads_are_found(raised_wrist):
    found = explain(raised_wrist(), late_raise())
    assert found.label == "raised"
    np.testing.assert_allclose(found.joints, 10 * 0.25 * (np.arange(20) == WRIST), atol=0.02)
    assert not found.frames[:36].round(3).any() and found.frames.argmax() >= 48


def test_the_other_class_has_the_opposite_reasons(raised_wrist):
    raised, lowered = (explain(raised_wrist(), late_raise(), label) for label in ("raised", "lowered"))
    np.testing.assert_allclose(lowered.joints, -raised.joints, atol=1e-4)
    assert lowered.probability == pytest.approx(1 - raised.probability, abs=1e-6)
    with pytest.raises(ValueError, match="'raised'"):
        explain(raised_wrist(), late_raise(), "rased")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("frames", [1, 3, 40])
def test_gaps_bystanders_and_short_clips(raised_wrist, frames):
    points = late_raise(frames).points
    points = np.concatenate([np.broadcast_to(points[:, :1] + 3, points.shape), points])
    points[:, :, 14] = points[:, 1:2] = np.nan
    found = explain(raised_wrist(), zoo.Clip(points, "kinect20"))
    assert found.frames.shape == (frames,) and np.isfinite(found.frames).all()
    assert found.joints[14] == 0 and not found.frames[1:2].any()
    assert frames == 1 or found.joints.argmax() == WRIST


def test_an_unknown_movement_is_explained_by_its_nearest_class(raised_wrist):
    model = raised_wrist(unknown_below=0.9)
    said = zoo.classify(model, late_raise())
    assert (said.label, explain(model, late_raise()).label) == ("unknown", "raised")
    figure = zoo.plot.scores(said)
    assert figure.layout.title.text == "Predicted: unknown" and len(set(figure.data[0].marker.color)) == 1


def test_the_plot_ranks_the_joints(raised_wrist):
    assert zoo.plot.explanation(raised_wrist(), late_raise()).layout.yaxis2.ticktext[0] == "right_wrist"
