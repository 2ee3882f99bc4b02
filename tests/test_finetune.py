import json
import shutil
import zipfile

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.datasets import Dataset, synthetic
from skeleton_zoo.datasets.batching.augmentation import mirrored
from skeleton_zoo.datasets.batching.mirroring import choose_mirroring
from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.models.blueprints import blueprint_for
from skeleton_zoo.models.loading import arrays_of
from skeleton_zoo.models.weights import read_weights
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.training.few_shot import methods
from skeleton_zoo.training.few_shot.held_out import ALWAYS_TRAINS, HeldOut, assign_folds
from skeleton_zoo.training.few_shot.projections import ENCODER_WEIGHTS
from skeleton_zoo.training.few_shot.report import interval
from skeleton_zoo.training.input_spec import fitted_to

UNTAUGHT = synthetic.clips(["wave", "bow", "squat"], layout="kinect20")


@pytest.fixture
def briefly(monkeypatch):
    monkeypatch.setattr(methods, "STEPS", 60)


def test_the_tennis_folder_becomes_a_model_that_names_its_files(recordings, tmp_path, monkeypatch, capsys):
    """Five clips a class from three videos, with the default recipe; judged on the other videos."""
    with zipfile.ZipFile(recordings / "tennis_movenet.zip") as archive:
        names = sorted(archive.namelist())
        unseen = [name for name in names if any(video in name for video in ("nadal", "dimitrov", "roland"))]
        archive.extractall(tmp_path / "unseen", unseen)
        for shot in ("backhand", "forehand", "neutral", "serve"):
            mine = [name for name in names if name.startswith(shot) and name not in unseen]
            archive.extractall(tmp_path / "tennis", np.random.default_rng(0).choice(mine, 5, replace=False))
    monkeypatch.chdir(tmp_path)
    assert main(["finetune", "tennis", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["held_out"] == "recordings"
    assert "keep their class" in report["mirroring"]
    result = zoo.evaluate("tennis.keras", zoo.datasets.from_folder("unseen"))
    assert result.recall > 0.76  # The published mean, less the spread between draws.
    assert report["interval"][0] < result.recall < report["interval"][1]
    assert main(["predict", "tennis.keras", str(next((tmp_path / "tennis" / "serve").iterdir()))]) == 0
    assert "serve (" in capsys.readouterr().out
    assert main(["finetune", "tennis"]) == 2
    assert "exists already" in capsys.readouterr().err


def hand(fingers_up, seed):
    """A held sign, centred on the wrist, as five chains of four joints."""
    random = np.random.default_rng([seed, fingers_up])
    reach = np.where(np.arange(5) < fingers_up, 1, 0.3)[:, None] * np.arange(1, 5)
    angle = np.linspace(-0.6, 0.6, 5)[:, None]
    pose = np.stack([reach * np.sin(angle), -reach * np.cos(angle), 0.1 * reach], axis=-1).reshape(20, 3)
    fingers = pose + random.normal(0, 0.1, pose.shape) + random.normal(0, 0.01, (20, 20, 3))
    return zoo.Clip(np.pad(fingers, ((0, 0), (1, 0), (0, 0))), "hand21", label=f"{fingers_up} up")


def test_photos_of_hand_signs_are_learnt_and_recognised_live(briefly, tmp_path):
    model = zoo.finetune("pocket_gcn_general", [hand(up, seed)[:1] for up in (1, 2, 5) for seed in range(8)])
    assert model.report.shares["movement"] < 0.02
    assert "same people" in str(model.report)
    assert zoo.evaluate(model, [hand(up, seed) for up in (1, 2, 5) for seed in range(10, 15)]).accuracy == 1
    zoo.export(model, tmp_path / "signs.tflite", quantize="int8")
    live = zoo.Recognizer(tmp_path / "signs.tflite", layout="hand21")
    *_, last = (live.push(frame) for frame in np.tile(hand(2, 99).points[0], (3, 1, 1)))
    assert last.label == "2 up"
    # A sign one finger from a taught one passes the default threshold, and needs a higher one.
    labels = [zoo.classify(tmp_path / "signs.tflite", hand(up, 99), unknown_below=0.4).label for up in (2, 3)]
    assert labels == ["2 up", "unknown"]


def test_an_own_layout_with_one_clip_a_class_trains_the_same_for_a_seed(briefly):
    layout = zoo.Layout("rod", ["base", "middle", "tip"], dims=2)
    time = np.linspace(0, 6, 30)[:, None, None]
    rod = np.array([[1, 1], [1, 2], [1, 3]])
    clips = [zoo.Clip(rod + np.sin(time) * rod[:, 1:] * way, layout, label=str(way)) for way in ([0.3, 0], [0, 0.3])]
    first, second = (zoo.finetune("pocket_gcn", clips, seed=3) for _ in range(2))
    assert first.report.evaluation is None
    assert "Nothing is `unknown`" in str(first.report)
    assert first.layout == layout
    assert zoo.evaluate(first, clips).accuracy == 1
    np.testing.assert_allclose(*(model.predict_on_batch(zoo.prepare(model, clips)) for model in (first, second)), 1e-3)


def test_another_architecture_starts_from_its_weights_and_leaves_them_alone(briefly):
    given = zoo.load("stgc_florence")
    before = given.get_weights()
    model = zoo.finetune(given, synthetic.clips(layout="coco17"))
    assert model.blueprint.architecture == "stgc"
    assert model.report.held_out == "subjects"
    assert zoo.evaluate(model, synthetic.clips(layout="coco17", seed=1)).accuracy > 0.9
    assert zoo.classify(model, synthetic.clip("bow", layout="coco17")).familiarity < 1
    assert all(np.array_equal(a, b) for a, b in zip(before, given.get_weights(), strict=True))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("pocket_gcn_general", synthetic.clips(["wave"])), "at least two classes"),
        (("pocket_gcn_genral", synthetic.clips()), "did you mean 'pocket_gcn_general'"),
        (("pocket_gcn", [synthetic.clip("wave").replace(label=None)]), "no label"),
        (("pocket_gcn", "my_clips"), "from_folder"),
    ],
)
def test_mistakes_get_one_sentence(arguments, message):
    with pytest.raises(ValueError, match=message):
        zoo.finetune(*arguments)


def test_the_input_follows_the_clips():
    clips = list(synthetic.clips(["wave", "squat", "none"], layout="coco17"))
    for clip in clips:
        clip.points[:, :, 15:] = np.nan
    blueprint = fitted_to(blueprint_for("pocket_gcn", ["a"], "kinect20"), Dataset(clips))
    assert blueprint.settings["unseen_joints"] == ["left_ankle", "right_ankle"]
    assert (blueprint.spec.people, blueprint.spec.idle_class, blueprint.spec.held_poses) == (1, "none", False)
    assert blueprint.spec.duration == pytest.approx(np.median([clip.frames for clip in clips[:10]]) / 30, abs=0.01)


def test_interactions_get_two_people(benchmark):
    assert fitted_to(blueprint_for("pocket_gcn_florence"), benchmark("sbu")[:40]).spec.people == 2


def test_no_person_is_on_both_sides_of_the_estimate():
    dataset = synthetic.clips(per_class=7)
    folds, held_out = assign_folds(dataset, 3, seed=0)
    assert held_out == "subjects"
    assert len({(entry.subject, fold) for entry, fold in zip(dataset.entries, folds, strict=True)}) == 7
    assert set(folds) == {0, 1, 2}


def test_a_class_of_one_person_always_trains():
    dataset = Dataset([*synthetic.clips(), *synthetic.clips(["bow"], per_class=1)])
    folds, _ = assign_folds(dataset, 3, seed=0)
    assert [entry.label for entry, fold in zip(dataset.entries, folds, strict=True) if fold == ALWAYS_TRAINS] == ["bow"]


def test_a_folder_with_sides_a_split_and_an_idle_class_becomes_a_small_file_that_knows_its_limits(
    briefly, tmp_path, monkeypatch, capsys
):
    for side, seed in (("train", 0), ("test", 1)):
        for number, clip in enumerate(synthetic.clips(["kick", "none"], layout="kinect20", seed=seed, per_class=6)):
            images = {"derecha": clip.points, "izquierda": mirrored(clip.points, clip.layout)}
            for name, points in (images if clip.label == "kick" else {"reposo": clip.points}).items():
                (tmp_path / "mine" / side / name).mkdir(parents=True, exist_ok=True)
                np.save(tmp_path / "mine" / side / name / f"{number}.npy", points[0])
    monkeypatch.chdir(tmp_path)
    assert main(["finetune", "mine", "--layout", "kinect20", "--idle-class", "rest"]) == 2
    assert "reposo" in capsys.readouterr().err
    assert main(["finetune", "mine", "--layout", "kinect20", "--idle-class", "reposo"]) == 0
    said = capsys.readouterr()
    assert "3 classes from 18 clips: derecha (6), izquierda (6), reposo (6, idle). Keeping 18 test" in said.err
    assert "sides matter" in said.out
    assert "accuracy 100.0% (18 of 18 clips)" in said.out

    model = zoo.load("mine.keras")
    assert (model.spec.idle_class, model.spec.windowed) == ("reposo", True)
    arrays, (_, encoder) = arrays_of(model), read_weights(ENCODER_WEIGHTS)
    assert all(np.array_equal(arrays[name], values) for name, values in encoder.items())
    zoo.export(model, "mine.tflite", quantize="int8")
    assert (tmp_path / "mine.tflite").stat().st_size < 1e6
    shutil.rmtree("mine/train")
    result = zoo.evaluate("mine.tflite", [*zoo.datasets.from_folder("mine/test", layout="kinect20"), *UNTAUGHT])
    assert result.accuracy == 1
    assert result.rejected < 0.2
    assert result.untaught_rejected > 0.8
    assert zoo.evaluate("mine.tflite", UNTAUGHT, unknown_below=0).untaught_rejected == 0


def test_a_users_backbone_is_tuned_and_says_unknown(briefly):
    import keras

    layers = [keras.layers.Reshape((8, -1)), keras.layers.Dense(48, "relu"), keras.layers.GlobalMaxPooling1D()]
    given = zoo.build(keras.Sequential(layers), classes=["a", "b"], layout="kinect20", frames=8)
    model = zoo.finetune(given, synthetic.clips(["kick", "clap"], layout="kinect20"), unknown_below=0.2)
    assert (model.blueprint.unknown_below, model.report.kept, given.is_trained()) == (0.2, 0.8, False)
    assert zoo.evaluate(model, UNTAUGHT).untaught_rejected > 0.8


def test_kicks_named_in_spanish_train_each_other(beside_data):
    kicks = zoo.datasets.from_folder(beside_data("cases/folders/es"))
    assert choose_mirroring(kicks, blueprint_for("few_shot", ["a"], kicks.layout).spec, kicks.classes).labels == (1, 0)


def test_an_estimators_depth_is_left_out_and_the_reading_is_kept():
    reading = Convention(channels="xyzs", min_score=0.3)
    clips = [clip.replace(convention=reading) for clip in synthetic.clips(["wave", "squat"], layout="kinect20")]
    assert fitted_to(blueprint_for("pocket_gcn_kard"), Dataset(clips)).spec.layout.dims == 3
    matrix = zoo.skeletons.mapping.joint_map(clips[0].layout, zoo.skeletons.LAYOUTS["mediapipe33"])
    estimated = Dataset([clip.replace(points=matrix @ clip.points, layout="mediapipe33") for clip in clips])
    spec = fitted_to(blueprint_for("pocket_gcn_kard"), estimated).spec
    assert (spec.layout.dims, spec.convention) == (2, reading)


def test_a_parts_say_never_depends_on_the_fold_that_it_is_tested_on():
    """The first part is right only in fold 0, and the second only in fold 1."""
    labels, folds = np.tile([0, 1], 10), np.repeat([0, 1], 10)
    opinions = np.eye(2)[np.stack([labels ^ folds, labels ^ folds ^ 1], axis=1)]
    held_out = HeldOut(np.arange(20), labels, folds, opinions, np.zeros(20), sizes=np.array([10, 10]))
    assert held_out.shares().tolist() == [0.5, 0.5]
    assert (held_out.predicted() != labels).all()
    assert held_out.share_trained == 0.5


def test_the_interval_is_wilsons_when_nearly_every_clip_was_learnt_from():
    from scipy.stats import binomtest

    result = Evaluation("ab", [0, 1] * 20, [1, 0] * 4 + [0, 1] * 16)
    wilson = binomtest(32, 40).proportion_ci(0.99, method="wilson")
    assert interval(result, 1) == pytest.approx(wilson, abs=1e-3)
    assert interval(result, 0.5)[1] > wilson.high
