import importlib.util
import json
import sys
import threading
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from skeleton_zoo.datasets import BENCHMARKS, Dataset
from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.training.cross_validation import CrossValidation, FoldTrainer, Results
from skeleton_zoo.training.experiments import experiment_for

NAME, SMALL = "stgc_no_l_florence", {"epochs": 2, "frames": 3}


@pytest.fixture
def florence(benchmark):
    return benchmark("florence")


@pytest.fixture
def pretend(monkeypatch):
    """Stands in for training: each fold gets its first `seed + 1` clips wrong. Lists the folds that it was given."""
    calls = []

    def run(self, fold, seed):
        tests = {}
        for protocol, clips in fold.tests.items():
            true = clips.labels()
            wrong = np.arange(len(true)) <= seed
            tests[protocol] = {"true": true.tolist(), "predicted": ((true + wrong) % len(clips.classes)).tolist()}
        calls.append((seed, clips.entries[0].subject))
        time.sleep(0.005)
        return {"backend": "none", "device": "CPU", "precision": "float32", "seconds": 0, "tests": tests}

    monkeypatch.setattr(FoldTrainer, "run", run)
    return calls


def test_a_fold_in_a_reused_model_ends_as_a_run_of_its_own_does(florence, command):
    from skeleton_zoo.training.runs import read_run
    from skeleton_zoo.training.train import train

    # Batches of 128 give every fold two steps an epoch, so that they all share one compiled model.
    changes = SMALL | {"batch_size": 128}
    words = ("evaluate", NAME, "--cross-validate", "--set", *(f"{key}={value}" for key, value in changes.items()))
    report = json.loads(command(*words, "--seeds", 0, 1, "--folds", 9, 10, "--json"))
    alone = train(NAME, florence, seed=1, changes=changes)
    assert alone.card["protocol"]["tested"] == "subject 10"
    (last,) = Path("runs/folds").glob("*/seed1-fold10.json")
    assert json.loads(last.read_text())["last_loss"] == pytest.approx(read_run(alone.run).history["loss"][-1], 1e-5)
    assert report["accuracy_by_seed_and_fold"][1][1] == alone.card["accuracy"] and not report["comparable"]


def test_only_missing_folds_are_trained_and_a_seed_pools_its_folds(florence, pretend, command):
    words = ("evaluate", NAME, "--cross-validate")
    assert "Not comparable" in command(*words, "--folds", 2, 3)
    report = json.loads(command(*words, "--seeds", 0, 1, "--json"))
    assert sorted(pretend) == [(seed, subject) for seed in (0, 1) for subject in range(1, 11)]
    assert report["metrics"]["accuracy"]["by_seed"] == [205 / 215, 195 / 215] and report["comparable"]
    assert report["metrics"]["accuracy"]["mean"] == pytest.approx(200 / 215)
    assert np.sum(report["confusion"]) == 2 * 215
    assert "accuracy 93.0 ± 3.3%" in command(*words, "--seeds", 0, 1)
    assert len(command(*words, "--csv").splitlines()) == 10
    assert "from 1 to 10" in command(*words, "--folds", 11, refused=True)
    assert "did you mean 'spatial_scales'" in command(*words, "--set", "spatial_scale=2", refused=True)
    assert "spatial_scales takes" in command(*words, "--set", "spatial_scales=many", refused=True)
    assert len(pretend) == 20


def test_results_are_tied_to_the_recipe_the_model_the_data_and_the_precision(florence):
    def folder(data=florence, precision="auto", **changes):
        return CrossValidation(experiment_for(NAME, data, changes=changes), precision=precision).folder

    others = [folder(epochs=7), folder(spatial_scales=3), folder(florence[1:]), folder(precision="mixed_bfloat16")]
    assert len({folder(), *others}) == 5
    assert folder() == folder(spatial_scales=1)  # That is this architecture's own value.


@pytest.mark.skipif(sys.platform == "win32", reason="folds are claimed with flock")
def test_several_workers_share_one_folder_without_repeating_a_fold(florence, pretend):
    validations = [CrossValidation(experiment_for(NAME, florence), seeds=(0, 1)) for _ in range(4)]
    left = []
    workers = [threading.Thread(target=lambda v=v: (v.fill(), left.append(v.missing()))) for v in validations]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert left == [[]] * 4 and list(Counter(pretend).values()) == [1] * 20
    assert len(list(validations[0].folder.iterdir())) == 21


def test_lsc_is_reported_by_precision_and_recall(florence):
    experiment = replace(experiment_for(NAME, florence), benchmark=BENCHMARKS["lsc"])
    evaluation = Evaluation(florence.classes, [0, 0, 1], [0, 1, 1])
    metrics = Results(experiment, "cs", {0: {1: evaluation}}, []).to_dict()["metrics"]
    assert {name: figure["mean"] for name, figure in metrics.items()} == {"precision": 0.75, "recall": 0.75}


def test_the_tables_state_only_what_was_measured(data_root, pretend, tmp_path):
    spec = importlib.util.spec_from_file_location("tables", Path(__file__).parents[2] / "benchmarks" / "tables.py")
    tables = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(tables)
    page, words = tmp_path / "results.md", ["--results", "folds", "--page", "results.md", "--tables"]
    blank = (
        "Before.\n<!-- table:papers -->\nold\n<!-- /table -->\n<!-- table:ggcn_ablation --><!-- /table -->\nAfter.\n"
    )
    page.write_text(blank)

    tables.main([*words, "papers", "--render-only"])
    assert page.read_text() == blank and not pretend

    assert tables.main([*words, "ggcn_ablation"]) == 0
    tables.main([*words, "papers", "--render-only"])  # One seed of three is not a result.
    assert "| `ggcn` | 95.3 | 98.4 | 95.0 | 98.5 |" in page.read_text() and "\nold\n" in page.read_text()

    assert tables.main([*words, "papers"]) == 0
    text = page.read_text(encoding="utf-8")
    assert "| 90.7 ± 4.7 | 99.07 |" in text and "of 3 seeds" in text and "one seed" in text
    assert text.startswith("Before.\n") and text.endswith("After.\n") and len(pretend) == 60 + 100


@pytest.mark.parametrize("axis", [1, 2, 3], ids=["frames", "joints", "axes"])
def test_reordering_one_clip_outdates_the_stored_folds(florence, axis):
    def folder(clips):
        dataset = Dataset(clips, name=florence.name, classes=florence.classes, protocols=florence.protocols)
        return CrossValidation(experiment_for(NAME, dataset)).folder

    *others, last = florence
    assert folder([*others, last.replace(points=np.flip(last.points, axis))]) != folder([*others, last])
    assert folder([*others, last.replace()]) == folder([*others, last])
