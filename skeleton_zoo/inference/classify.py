"""From clips to labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, overload

import numpy as np

from skeleton_zoo._util.messages import not_a_clip
from skeleton_zoo.inference.predictors import Predictor, predictor
from skeleton_zoo.skeletons import Clip, prepare

UNKNOWN = "unknown"
NOT_FINITE = "{} has no finite scores: its coordinates or the model's weights are out of range."
_CLIPS_AT_ONCE = 512


@dataclass(frozen=True, slots=True)
class Prediction:
    """`nearest` is the likeliest class, with its `probability`; `scores` has every class's, in the model's order.

    `label` is that class too, or "unknown" where `familiarity`, from 0 to 1, is below the model's threshold. A live
    prediction also has the `repetitions` so far and, where everyone is followed, the `person`.
    """

    label: str
    probability: float
    scores: dict[str, float]
    nearest: str = ""
    familiarity: float = 1.0
    repetitions: int | None = None
    person: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "nearest", self.nearest or self.label)

    @classmethod
    def of(cls, run: Predictor, probabilities: np.ndarray, familiarity: float) -> "Prediction":
        scores = dict(zip(run.classes, probabilities.tolist(), strict=True))
        nearest = run.classes[probabilities.argmax()]
        label = UNKNOWN if familiarity < run.unknown_below else nearest
        return cls(label, scores[nearest], scores, nearest, float(familiarity))

    def _repr_mimebundle_(self, **_: Any) -> Any:
        from skeleton_zoo.plot.notebook import prediction_bundle

        return prediction_bundle(self)


@overload
def classify(model: Any, clip_or_clips: Clip, *, unknown_below: float | None = None) -> Prediction: ...
@overload
def classify(model: Any, clip_or_clips: Iterable[Clip], *, unknown_below: float | None = None) -> list[Prediction]: ...
def classify(
    model: Any, clip_or_clips: Clip | Iterable[Clip], *, unknown_below: float | None = None
) -> Prediction | list[Prediction]:
    """Name the action in a clip, or in each of several. `model` is a Keras model, a name or a file.

    `unknown_below` stands in for the model's threshold on familiarity; 0 always gives a class.
    """
    run = predictor(model, unknown_below)
    if isinstance(clip_or_clips, Clip):
        return classify(run, [clip_or_clips])[0]
    if isinstance(clip_or_clips, str | np.ndarray) or not isinstance(clip_or_clips, Iterable):
        raise not_a_clip(clip_or_clips)
    predictions: list[Prediction] = []
    remaining = iter(clip_or_clips)
    while clips := list(islice(remaining, _CLIPS_AT_ONCE)):
        for clip, probabilities, familiarity in zip(clips, *run.judge(prepare(run.spec, clips)), strict=True):
            if not probabilities.max() > 0:
                raise ValueError(NOT_FINITE.format(clip.name))
            predictions.append(Prediction.of(run, probabilities, familiarity))
    return predictions
