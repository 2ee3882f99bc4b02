"""From clips to labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, overload

import numpy as np

from skeleton_zoo._util.messages import not_a_clip
from skeleton_zoo.inference.long_clips import Verdict, by_windows, is_long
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

    A clip several times as long as the model's usual action is judged by windows, if its input spec says `windowed`.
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
        predictions += (Prediction.of(run, it.probabilities, it.familiarity) for it in _verdicts(run, clips))
    return predictions


def classify_with_notes(model: Any, clip: Clip) -> tuple[Prediction, list[str]]:
    """`classify`, and a sentence for each thing that one label leaves out: other people, and other actions."""
    run = predictor(model)
    [verdict], notes = _verdicts(run, [clip]), []
    if (people := int(clip.seen.any(axis=2).sum(axis=0).max())) > run.spec.people:
        notes.append(
            f"{clip.name} shows {people} people, and the label is for the largest and most active; "
            "--timeline follows each of them."
        )
    if len(verdict.actions) > 1:
        notes.append(f"{clip.name} holds several actions ({', '.join(verdict.actions)}); --timeline lists them all.")
    return Prediction.of(run, verdict.probabilities, verdict.familiarity), notes


def _verdicts(run: Predictor, clips: Sequence[Clip]) -> Iterator[Verdict]:
    long = [isinstance(clip, Clip) and is_long(run.spec, clip) for clip in clips]
    short = [clip for clip, windowed in zip(clips, long, strict=True) if not windowed]
    whole = map(Verdict, *run.judge(prepare(run.spec, short)))
    for clip, windowed in zip(clips, long, strict=True):
        verdict = by_windows(run, clip) if windowed else next(whole)
        if not verdict.probabilities.max() > 0:
            raise ValueError(NOT_FINITE.format(clip.name))
        yield verdict
