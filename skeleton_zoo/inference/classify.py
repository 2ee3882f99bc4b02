"""From clips to labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, overload

import numpy as np

from skeleton_zoo._util.messages import not_a_clip
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.skeletons import Clip, prepare

NOT_FINITE = "{} has no finite scores: its coordinates or the model's weights are out of range."
_CLIPS_AT_ONCE = 512


@dataclass(frozen=True, slots=True)
class Prediction:
    """The likeliest class, its probability, and the probability of every class in the model's order."""

    label: str
    probability: float
    scores: dict[str, float]

    @classmethod
    def of(cls, classes: Sequence[str], probabilities: np.ndarray) -> "Prediction":
        scores, best = probabilities.tolist(), int(probabilities.argmax())
        return cls(classes[best], scores[best], dict(zip(classes, scores, strict=True)))

    def _repr_mimebundle_(self, **_: Any) -> Any:
        from skeleton_zoo.plot.notebook import prediction_bundle

        return prediction_bundle(self)


@overload
def classify(model: Any, clip_or_clips: Clip) -> Prediction: ...
@overload
def classify(model: Any, clip_or_clips: Iterable[Clip]) -> list[Prediction]: ...
def classify(model: Any, clip_or_clips: Clip | Iterable[Clip]) -> Prediction | list[Prediction]:
    """Name the action in a clip, or in each of several. `model` is a Keras model, a name or a file."""
    run = predictor(model)
    if isinstance(clip_or_clips, Clip):
        return _checked(run.classes, run(prepare(run.spec, clip_or_clips))[0], clip_or_clips)
    if isinstance(clip_or_clips, str | np.ndarray) or not isinstance(clip_or_clips, Iterable):
        raise not_a_clip(clip_or_clips)
    predictions: list[Prediction] = []
    remaining = iter(clip_or_clips)
    while clips := list(islice(remaining, _CLIPS_AT_ONCE)):
        rows = run(prepare(run.spec, clips))
        predictions += (_checked(run.classes, row, clip) for row, clip in zip(rows, clips, strict=True))
    return predictions


def _checked(classes: Sequence[str], probabilities: np.ndarray, clip: Clip) -> Prediction:
    prediction = Prediction.of(classes, probabilities)
    if not prediction.probability > 0:
        raise ValueError(NOT_FINITE.format(clip.name))
    return prediction
