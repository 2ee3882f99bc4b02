"""Judging a clip by several choices of its frames, as published figures on NTU do."""

from collections.abc import Iterable

from skeleton_zoo.inference.classify import Prediction, classify
from skeleton_zoo.inference.predictors import Predictor
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.preparation import prepare_samplings

_MOST = 1000


def classify_samplings(run: Predictor, clips: Iterable[Clip], samplings: int) -> list[Prediction]:
    """As `classify`, with each clip's probabilities averaged over `samplings`."""
    if not (isinstance(samplings, int) and 1 <= samplings <= _MOST):
        raise ValueError(f"samplings is a whole number from 1 to {_MOST}, not {samplings!r}.")
    if samplings == 1:
        return classify(run, clips)
    judged = (run.judge(prepare_samplings(run.spec, clip, samplings)) for clip in clips)
    return [Prediction.of(run, scores.mean(axis=0), familiarity.mean()) for scores, familiarity in judged]
