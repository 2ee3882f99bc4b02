import json
import zipfile

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.datasets import Dataset, synthetic
from skeleton_zoo.datasets.batching.augmentation import mirrored
from skeleton_zoo.models.blueprints import blueprint_for
from skeleton_zoo.training.few_shot import finetuning
from skeleton_zoo.training.few_shot.estimate import ALWAYS_TRAINS, assign_folds
from skeleton_zoo.training.input_spec import fitted_to


@pytest.fixture
def briefly(monkeypatch):
    monkeypatch.setattr(finetuning, "_STEPS", 60)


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
    assert zoo.evaluate("tennis.keras", zoo.datasets.from_folder("unseen")).recall > 0.657  # MiniRocket's, mirrored.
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


def test_held_hand_signs_are_learnt_and_recognised_live(briefly, tmp_path):
    model = zoo.finetune("pocket_gcn_general", [hand(up, seed) for up in (1, 2, 5) for seed in range(4)])
    assert "same people" in str(model.report)
    assert zoo.evaluate(model, [hand(up, seed) for up in (1, 2, 5) for seed in range(10, 15)]).accuracy == 1
    zoo.export(model, tmp_path / "signs.tflite", quantize="int8")
    live = zoo.Recognizer(tmp_path / "signs.tflite")
    *_, last = (live.push(frame) for frame in np.tile(hand(2, 99).points[0], (3, 1, 1)))
    assert last.label == "2 up"


def test_an_own_layout_with_one_clip_a_class_trains_the_same_for_a_seed(briefly):
    layout = zoo.Layout("rod", ["base", "middle", "tip"], dims=2)
    time = np.linspace(0, 6, 30)[:, None, None]
    rod = np.array([[1, 1], [1, 2], [1, 3]])
    clips = [zoo.Clip(rod + np.sin(time) * rod[:, 1:] * way, layout, label=str(way)) for way in ([0.3, 0], [0, 0.3])]
    first, second = (zoo.finetune("pocket_gcn", clips, seed=3) for _ in range(2))
    assert first.report.evaluation is None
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


def test_left_and_right_classes_stay_apart_through_saving_and_export(briefly, tmp_path):
    def kicks(seed):
        rights = [clip.replace(label="right kick") for clip in synthetic.clips(["kick"], seed=seed)]
        return rights + [clip.replace(points=mirrored(clip.points, clip.layout), label="left kick") for clip in rights]

    model = zoo.finetune("pocket_gcn_general", kicks(0))
    assert "Sides matter" in model.report.mirroring
    model.save(tmp_path / "kicks.keras")
    zoo.export(zoo.load(tmp_path / "kicks.keras"), tmp_path / "kicks.tflite")
    assert zoo.evaluate(tmp_path / "kicks.tflite", kicks(1)).accuracy == 1
