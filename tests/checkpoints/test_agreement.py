import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.models.families.graph_blocks import STREAMS
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.skeletons.preparation import prepare_samplings


def scores_of(model, clips):
    return np.asarray(model(zoo.prepare(model, clips)))


@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("name", ["stgcn", "stgcnpp", "ctrgcn"])
def test_scores_are_mmaction2s_from_the_raw_skeleton_on(reference, name, stream):
    ours, theirs = scores_of(reference.model(name, stream), reference.clips(name)), reference.scores(name, stream)
    assert np.ptp(theirs, axis=0).max() > 1e-3  # The clips matter to the scores.
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_ten_samplings_are_mmaction2s(reference):
    model, clips = reference.model("stgcn", "bone_motion"), reference.clips("stgcn")
    theirs = reference.scores("stgcn", "bone_motion", 10)
    ours = [np.asarray(model(prepare_samplings(model.spec, clip, 10))).mean(axis=0) for clip in clips]
    np.testing.assert_allclose(ours, theirs, atol=1e-5)
    assert zoo.evaluate(model, clips, samplings=10).predicted.tolist() == theirs.argmax(axis=1).tolist()
    with pytest.raises(ValueError, match="samplings is a whole number"):
        zoo.evaluate(model, clips, samplings=0)


def test_samplings_of_our_own_input_spread_over_each_segment():
    ramp = np.arange(1, 14.0)[:, None, None] * np.ones((15, 3))
    spec = zoo.skeletons.InputSpec(zoo.skeletons.LAYOUTS["openni15"], 2)
    drawn = prepare_samplings(spec, zoo.Clip(ramp, "openni15"), 3)[:, 0, :, 0, 0]
    np.testing.assert_allclose(drawn, [[2, 8], [4, 10], [6, 12]], atol=1e-5)


def test_an_ensemble_of_streams_saves_and_exports(reference, tmp_path):
    streams, clips = ("joint", "bone_motion"), reference.clips("stgcnpp")
    joined = zoo.ensemble([reference.model("stgcnpp", stream) for stream in streams], weights=[3, 1])
    expected = np.average([reference.scores("stgcnpp", stream) for stream in streams], axis=0, weights=[3, 1])
    joined.save(tmp_path / "two.keras")
    exported = zoo.export(zoo.load(tmp_path / "two.keras"), tmp_path / "two.tflite")
    np.testing.assert_allclose([[*each.scores.values()] for each in zoo.classify(exported, clips)], expected, atol=1e-5)
    with pytest.raises(ValueError, match="fine-tune its members"):
        zoo.load(tmp_path / "two.keras", classes=["x", "y", "z"])


def test_what_cannot_be_joined_is_refused(reference):
    body, picture = reference.model("stgcnpp", "joint"), reference.model("stgcn", "joint")
    with pytest.raises(ValueError, match="inputs differ in layout"):
        zoo.ensemble([body, picture])
    with pytest.raises(ValueError, match="at least two"):
        zoo.ensemble([body])
    with pytest.raises(ValueError, match="a number above zero for each"):
        zoo.ensemble([body, body], weights=[1, 0])


def test_ctrgcn_exports(reference, tmp_path):
    exported = zoo.export(reference.model("ctrgcn", "bone"), tmp_path / "ctr.tflite")
    found = zoo.classify(exported, reference.clips("ctrgcn"))
    np.testing.assert_allclose(
        [[*each.scores.values()] for each in found], reference.scores("ctrgcn", "bone"), atol=1e-5
    )


def test_millimetres_give_the_scores_of_metres(reference):
    model, clip = reference.model("stgcnpp", "joint"), reference.clips("stgcnpp")[2]
    in_millimetres, in_inches = (zoo.prepare(model, clip.replace(points=clip.points * unit)) for unit in (1000, 39.4))
    np.testing.assert_allclose(in_millimetres, in_inches, atol=1e-5)
    np.testing.assert_allclose(in_millimetres, zoo.prepare(model, clip), atol=0.2)


def test_a_picture_of_unknown_size_is_moved_to_where_ntus_people_stand(reference):
    model, clip = reference.model("ctrgcn", "joint"), reference.clips("ctrgcn")[0]
    from_video = clip.replace(convention=Convention(estimator="body"))
    expected = zoo.prepare(model, from_video)
    np.testing.assert_allclose(expected[0, 0, :5, :, :2][clip.seen[0]].mean(axis=0), 0, atol=1e-4)
    for other in (from_video.replace(points=clip.points / 3 + 7), clip.replace(points=clip.points / 2000)):
        np.testing.assert_allclose(zoo.prepare(model, other), expected, atol=1e-4)


def test_new_classes_keep_the_backbone_and_learn(reference):
    clips = [synthetic.clip(action, seed=seed) for action in ("wave", "squat") for seed in range(4)]
    dataset, source = zoo.datasets.Dataset(clips), reference.model("stgcn", "joint")
    model = reference.load("stgcn", classes=dataset.classes)
    assert not model.is_trained()
    np.testing.assert_array_equal(*(each.backbone(zoo.prepare(each, clips)) for each in (model, source)))
    losses = model.fit(dataset.pipeline(model, training=True, batch_size=8), epochs=40, verbose=0).history["loss"]
    assert losses[-1] < losses[0] - 0.02


def hand(*straight):
    """An upright hand facing the camera, in a picture from 0 to 1, with these fingers (0 is the thumb) stretched."""
    joints = [(0, 0), (-3, -2), (-5, -5), *([(-7, -8), (-9, -10)] if 0 in straight else [(-3, -7), (0, -7)])]
    for finger, x in enumerate((-3, -1, 1, 3), 1):
        heights = (10, 14, 16.5, 18.5) if finger in straight else (9, 11, 8, 6)
        joints += [(x * (1 + 0.1 * step), -height) for step, height in enumerate(heights)]
    return np.array(joints) * (0.012, 0.016) + (0.5, 0.65)


def thumb_up():
    """A fist on its side, with the thumb above it."""
    joints = [(0, 0), (1, -4), (3, -8), (4, -11), (4, -14)]
    joints += [(x, y + 0.2 * step) for y in (-6, -3.5, -1, 1.5) for step, x in enumerate((5, 10, 8.5, 6.5))]
    return np.array(joints) * (0.012, 0.016) + (0.45, 0.55)


def test_hagrid_tells_gestures_apart_in_files_and_in_a_videos_pixels(beside_data):
    model = zoo.load(beside_data("checkpoints/hagrid.pth"))
    assert model.spec.shape == (1, 10, 21, 2)
    poses = np.tile(np.array([hand(*range(5)), hand(), thumb_up()])[:, None], (10, 1, 1))
    for size, convention in ((1, None), ((640, 480), Convention(estimator="hands"))):
        clips = [zoo.Clip(points * size, "hand21", convention=convention) for points in poses]
        assert [model.classes.index(each.label) for each in zoo.classify(model, clips)] == [33, 28, 20]


def test_finetuning_hagrid_keeps_its_backbone_and_learns_new_names(beside_data):
    random, source = np.random.default_rng(0), zoo.load(beside_data("checkpoints/hagrid.pth"))
    poses = {"one": hand(1), "two": hand(1, 2), "yes": thumb_up()}
    clips = [
        zoo.Clip(pose + random.normal(0, 0.004, (10, 21, 2)) + random.normal(0, 0.05, 2), "hand21", label=label)
        for _ in range(8)
        for label, pose in poses.items()
    ]
    model = zoo.finetune(source, clips[:12])
    np.testing.assert_allclose(zoo.embed(model, clips[:2]), zoo.embed(source, clips[:2]), atol=1e-5)
    assert zoo.evaluate(model, clips[12:]).accuracy > 0.9
