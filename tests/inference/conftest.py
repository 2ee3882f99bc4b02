import copy

import pytest

from skeleton_zoo.inference.predictors import predictor


@pytest.fixture
def wary_of_squats(stored):
    """The stored model, to which whatever looks like a squat is unfamiliar."""
    plain = predictor(stored)
    wary, squat = copy.copy(plain), plain.classes.index("squat")
    wary.has_familiarity = True
    wary._run = lambda batch: [scores := plain(batch), 1 - scores[:, squat]]
    return wary
