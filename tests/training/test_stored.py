"""Files that earlier versions wrote, and the weights that ship."""

import json
import shutil
from pathlib import Path

import pytest

from skeleton_zoo.models import cards, catalog
from skeleton_zoo.training import runs
from skeleton_zoo.training.cross_validation import CrossValidation
from skeleton_zoo.training.experiments import experiment_for
from skeleton_zoo.training.train import train

STORED = Path(__file__).parents[1] / "stored"


def test_a_version_1_run_is_read():
    run = runs.read_run(STORED / "run")
    assert run.finished and run.settings["seed"] == 0 and run.history["epoch"] == [1, 2, 3]
    assert len(run.evaluation) == 8 and run.evaluation.accuracy == run.card["accuracy"]
    assert "Accuracy on subject 4" in cards.markdown(run.card)
    state, history = runs.read_checkpoint(run.path)
    assert sum(array.size for array in state) > 3 * run.card["parameters"]  # With Adam's two moments.
    assert [loss for loss, _ in history] == pytest.approx(run.history["loss"], 1e-5)


@pytest.mark.parametrize("version", [1, 2])
def test_an_interrupted_run_resumes(version, ntu_pickle, tmp_path, capsys):
    folder = shutil.copytree(STORED / f"interrupted_run_v{version}", tmp_path / "run")
    changes, before = {"epochs": 2, "frames": 2, "widths": [1]}, runs.read_run(folder).history["loss"]
    with pytest.raises(FileExistsError, match="optimizer adamw, not sgd"):
        train("stgc_no_l_ntu_cv", ntu_pickle, run=folder, changes=changes | {"optimizer": "sgd"})
    train("stgc_no_l_ntu_cv", ntu_pickle, run=folder, changes=changes)
    assert "after epoch 1 of 2" in capsys.readouterr().err
    assert runs.read_run(folder).history["loss"][:-1] == before


def test_a_version_1_fold_is_read(ntu_pickle):
    validation = CrossValidation(experiment_for("stgc_ntu_cv", ntu_pickle))
    validation.folder.mkdir(parents=True)
    shutil.copy(STORED / "run_fold.json", validation.path(0, 1))
    (results,) = validation.run()
    labels = json.loads((STORED / "run_fold.json").read_text())["tests"]["cv"]
    assert results.pooled.predicted.tolist() == labels["predicted"] and len(results.pooled) == 16


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("settings.json", '{"version": 99}', "newer skeleton_zoo"),
        ("settings.json", "[]", "settings.json is damaged"),
        ("card.json", '{"version": 1}', "card.json is damaged"),
        ("evaluation.json", '{"vers', "evaluation.json is damaged"),
        ("history.csv", "epoch,loss,accuracy\n1,0.5", "history.csv is damaged"),
    ],
)
def test_a_damaged_or_newer_run_is_named(file, text, cause, tmp_path):
    folder = shutil.copytree(STORED / "run", tmp_path / "run")
    (folder / file).write_text(text)
    with pytest.raises(ValueError, match=cause):
        runs.read_run(folder)


@pytest.mark.parametrize("path", sorted(catalog.SHIPPED.glob("*.json")), ids=lambda path: path.stem)
def test_evaluate_reproduces_each_shipped_card(path, data_root, command):
    card = cards.read_card(path)
    report = json.loads(command("evaluate", path.stem, "--json"))
    measured = [(result["correct"], result["clips"]) for result in (report, *report["variants"].values())]
    assert measured == [(result["correct"], result["clips"]) for result in card["results"].values()]
    assert path.with_suffix(".md").read_text(encoding="utf-8") == cards.markdown(card)
