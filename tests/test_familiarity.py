import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.models.recipe import MILDER
from skeleton_zoo.models.weights import write_weights
from skeleton_zoo.skeletons.builtin import BODY, LAYOUTS
from skeleton_zoo.skeletons.limbs import limbs
from skeleton_zoo.training.few_shot.examples import DECOY, Examples, evenly, with_decoys
from skeleton_zoo.training.few_shot.familiarity import add_familiarity
from skeleton_zoo.training.few_shot.readout import Readout

TAUGHT = ["squat", "wave"]


def batch(model, actions, seed, per_class=10):
    return zoo.prepare(model, synthetic.clips(actions, layout="kinect20", seed=seed, per_class=per_class))


@pytest.fixture(scope="module")
def models():
    """A model with any head at all, without and with familiarity."""
    plain = zoo.load("pocket_gcn_kard", classes=TAUGHT)
    head = plain.get_layer("head")
    head.kernel.assign(np.random.default_rng(0).normal(0, 0.1, head.kernel.shape))
    batches = Batches(synthetic.clips(TAUGHT, layout="kinect20"), plain.spec, TAUGHT, MILDER, batch_size=200)
    return plain, add_familiarity(plain, *batches.batch(0, 0), batch(plain, TAUGHT, 1, 30), unknown_below=0.05)


def test_familiarity_is_the_share_of_held_out_clips_that_look_less_familiar(models):
    plain, model = models
    scores, taught = predictor(model).judge(batch(model, TAUGHT, 2, 30))
    np.testing.assert_allclose(scores, predictor(plain)(batch(model, TAUGHT, 2, 30)), atol=1e-6)
    np.testing.assert_allclose(np.quantile(taught, [0.25, 0.5, 0.75]), [0.25, 0.5, 0.75], atol=0.2)
    assert (predictor(model).judge(batch(model, ["kick", "bow"], 2))[1] < 0.05).all()


def test_it_is_stored_and_goes_with_new_classes_or_with_training(models, tmp_path, capsys):
    _, model = models
    kick = synthetic.clip("kick", layout="kinect20")
    write_weights(model, tmp_path / "m.npz")
    stored = zoo.load(tmp_path / "m.npz")
    assert zoo.classify(stored, kick).label == "unknown"
    assert not zoo.load(tmp_path / "m.npz", classes=["a", "b", "c"]).blueprint.familiarity
    stored(batch(model, TAUGHT, 0, 1), training=True)
    assert "turns `unknown` off" in capsys.readouterr().err
    assert zoo.classify(stored, kick).familiarity == 1


def test_a_readout_is_a_ridge_regression():
    random = np.random.default_rng(0)
    targets = np.repeat([0, 1, DECOY], 20)
    features = (random.normal(size=(60, 7)) + targets[:, None]).astype(np.float32)
    readout = Readout.fit(Examples(features, targets, np.arange(60)), [slice(0, 3), slice(3, 7)], 2)
    centred = features[:, 3:] - features[:, 3:].mean(axis=0)
    penalty = np.sqrt(0.2 * centred.var() * 60) * np.eye(4)
    wanted = np.pad(np.eye(3)[targets][:, :2] - 1 / 3, ((0, 4), (0, 0)))
    expected = centred @ np.linalg.lstsq(np.vstack([centred, penalty]), wanted)[0] + 1 / 3
    np.testing.assert_allclose(readout.opinions(features)[:, 1], expected, atol=1e-4)


def test_limbs_are_arms_and_legs_or_fingers():
    named = [[BODY.joints[joint].rpartition("_")[2] for joint in limb] for limb in limbs(BODY)]
    assert named == [["elbow", "wrist"]] * 2 + [["knee", "ankle"]] * 2
    assert limbs(LAYOUTS["hand21"]) == np.arange(1, 21).reshape(5, 4).tolist()
    assert limbs(zoo.Layout("dots", ["a", "b"])) == [[0], [1]]


def test_a_decoy_moves_limbs_and_invents_no_joint_or_person():
    points = np.zeros((20, 2, 8, 13, 2), np.float32)
    points[:, 0, :, :11] = np.random.default_rng(0).normal(size=(20, 1, 11, 2))
    rows = np.arange(20)
    every, targets, clips = with_decoys(points, rows % 2, rows, BODY.replace(dims=2), np.random.default_rng(0))
    decoys, originals = every[targets == DECOY], points[clips[targets == DECOY]]
    np.testing.assert_array_equal(every[:20], points)
    np.testing.assert_array_equal(decoys == 0, originals == 0)
    np.testing.assert_array_equal(decoys[..., [0, 1, 2, 7, 8], :], originals[..., [0, 1, 2, 7, 8], :])
    assert (np.abs(decoys - originals).max(axis=(1, 2, 3, 4)) > 0.05).all()


def test_uneven_classes_are_drawn_evenly():
    labels = np.repeat([0, 1], [2, 10])
    assert np.bincount(evenly(labels, 40, np.random.default_rng(0))).tolist() == [10] * 2 + [2] * 10
