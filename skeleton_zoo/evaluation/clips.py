"""Measuring a trained model on labelled clips."""

from collections.abc import Iterable, Sequence
from typing import Any

from skeleton_zoo._util.messages import listed, progress
from skeleton_zoo.datasets.dataset import Dataset, as_dataset
from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.skeletons import Clip, prepare

__all__ = ["Evaluation", "evaluate"]

_CHUNK = 256


def evaluate(model: Any, clips: Iterable[Clip]) -> Evaluation:
    """Classify labelled clips with a model, a model's name or a model file, and compare the labels."""
    dataset, predict = as_dataset(clips), predictor(model)
    true = _true_labels(dataset, predict.classes)
    names, predicted = [], []
    with progress(None, "evaluating", total=len(dataset), unit="clip") as bar:
        for start in range(0, len(dataset), _CHUNK):
            chunk = list(dataset[start : start + _CHUNK])
            names += [clip.source or f"clip {index}" for index, clip in enumerate(chunk, start)]
            predicted += predict(prepare(predict.spec, chunk)).argmax(axis=1).tolist()
            bar.update(len(chunk))
    return Evaluation(predict.classes, true, predicted, names)


def _true_labels(dataset: Dataset, classes: Sequence[str]) -> list[str]:
    """Each clip's label as the model spells it, so that a folder called Hand_Clap is the class "hand clap"."""
    spelling = {plain_spelling(name): name for name in classes} | {name: name for name in classes}
    labels = {
        label: spelling.get(label, spelling.get(plain_spelling(label))) for label in {e.label for e in dataset.entries}
    }
    if foreign := sorted(label for label, name in labels.items() if name is None):
        known = listed(classes, 12)
        raise ValueError(f"{dataset.name} has clips of {foreign[0]!r}, which is not a class of the model ({known}).")
    return [str(labels[entry.label]) for entry in dataset.entries]


def plain_spelling(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
