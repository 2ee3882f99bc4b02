"""Files that earlier releases wrote must open, whole, for ever. Never write these files again: add new ones."""

import json
from pathlib import Path

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.evaluation.scores import Evaluation

STORED = Path(__file__).parent / "stored"
EXPECTED = json.loads((STORED / "model_scores.json").read_text())
CLIP = zoo.Clip(2 + np.sin(np.arange(20 * 15 * 3) ** 1.5).reshape(20, 15, 3), "openni15")


@pytest.mark.parametrize("name", EXPECTED)
def test_a_stored_model_gives_the_scores_it_gave(name):
    model = zoo.load(STORED / name)
    assert model.layout.name == "openni15"
    assert zoo.classify(model, CLIP).scores == pytest.approx(EXPECTED[name], abs=1e-4)


@pytest.mark.parametrize("name", ["pocket_gcn_v2.keras", "export_v2.tflite"])
def test_a_version_2_model_keeps_its_threshold(name):
    found, trusting = (zoo.classify(STORED / name, CLIP, unknown_below=below) for below in (None, 0))
    assert (found.label, found.nearest, trusting.label) == ("unknown", "squat", "squat")
    assert found.scores == pytest.approx(EXPECTED["pocket_gcn_v2.keras"], abs=1e-4)


def test_a_version_2_evaluation_keeps_its_rejections():
    evaluation = Evaluation.from_dict(json.loads((STORED / "evaluation_v2.json").read_text()))
    assert (evaluation.correct, len(evaluation), evaluation.rejected, evaluation.untaught_rejected) == (2, 6, 0, 1)
