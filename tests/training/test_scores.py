import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleton_zoo.evaluation import reports
from skeleton_zoo.evaluation.scores import Evaluation

CLASSES = ["wave", "clap", "bow", "sit"]


def test_figures_of_a_worked_example():
    result = Evaluation(CLASSES, ["wave", "wave", "wave", "clap", "bow"], ["wave", "wave", "clap", "clap", "sit"])
    assert result.confusion.tolist() == [[2, 1, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    assert result.accuracy == 3 / 5
    assert result.recall == result.mean_class_accuracy == pytest.approx((2 / 3 + 1 + 0) / 3)
    assert result.precision == pytest.approx((1 + 1 / 2 + 0) / 3)
    assert list(result.per_class) == ["wave", "clap", "bow"]
    assert result.predictions[2] == ("2", "wave", "clap")


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_figures_match_their_definitions_and_survive_json(pairs):
    true, predicted = np.array(pairs).T
    result = Evaluation.from_dict(json.loads(json.dumps(Evaluation(CLASSES, true, predicted).to_dict())))
    assert result.accuracy == pytest.approx(np.mean(true == predicted))
    assert result.recall == pytest.approx(np.mean([np.mean(predicted[true == c] == c) for c in set(true)]))
    precisions = [np.mean(true[predicted == c] == c) if c in predicted else 0 for c in set(true)]
    assert result.precision == pytest.approx(np.mean(precisions))
    assert (Evaluation.joined([result, result]).confusion == 2 * result.confusion).all()


def test_class_names_stay_text_in_csv():
    result = Evaluation(["=1+1", "a, b"], [0, 1, 1], [0, 0, 1], ["@x", "y", "z"])
    assert list(csv.reader(result.to_csv().splitlines()))[1:] == [
        ["'=1+1", "1", "1", "0.5", "1.0", "1", "0"],
        ["a, b", "2", "1", "1.0", "0.5", "1", "1"],
    ]
    assert result.predictions_csv().splitlines()[1] == "'@x,'=1+1,'=1+1"


@pytest.mark.parametrize(("true", "predicted"), [([], []), ([0], [0, 1]), (["jump"], [0]), ([0], [4]), ([-1], [0])])
def test_labels_that_make_no_evaluation_are_refused(true, predicted):
    with pytest.raises(ValueError, match="label"):
        Evaluation(CLASSES, true, predicted)


def test_a_matrix_too_wide_to_print_gives_way_to_its_commonest_mistakes():
    text = reports.details(Evaluation([f"c{n}" for n in range(60)], [1, 5, 5, 7], [2, 9, 9, 7]))
    assert [line.split() for line in text.splitlines()[-2:]] == [["c5", "c9", "2"], ["c1", "c2", "1"]]
