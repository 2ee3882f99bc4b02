"""Measuring a trained model on labelled clips."""

from collections.abc import Iterable
from typing import Any

from skeleton_zoo._util.messages import listed, progress, say
from skeleton_zoo.datasets.dataset import as_dataset
from skeleton_zoo.evaluation.samplings import classify_samplings
from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.skeletons import Clip

_CHUNK = 256


def evaluate(
    model: Any, clips: Iterable[Clip], *, unknown_below: float | None = None, samplings: int = 1
) -> Evaluation:
    """Classify labelled clips with a model, a model's name or a model file, and compare the labels.

    Accuracy is that of the nearest class. Clips of classes that the model lacks measure how often it says unknown.
    Probabilities are averaged over `samplings` choices of each clip's frames; published NTU figures use 10.
    """
    dataset, run = as_dataset(clips), predictor(model, unknown_below)
    spelling = {plain_spelling(name): name for name in run.classes} | {name: name for name in run.classes}
    known = {
        label: spelling.get(label, spelling.get(plain_spelling(label))) for label in {e.label for e in dataset.entries}
    }
    if foreign := sorted(label for label, name in known.items() if name is None):
        if not run.has_familiarity:
            known_ones = listed(run.classes, 12)
            raise ValueError(
                f"{dataset.name} has clips of {foreign[0]!r}, which is not a class of the model ({known_ones})."
            )
        say(f"The model was not taught {listed(foreign)}, so those clips only measure how often it says unknown.")
    names, true, predicted, rejected, untaught = [], [], [], [], []
    with progress(None, "evaluating", total=len(dataset), unit="clip") as bar:
        for start in range(0, len(dataset), _CHUNK):
            chunk = list(dataset[start : start + _CHUNK])
            predictions = classify_samplings(run, chunk, samplings)
            for index, (clip, found) in enumerate(zip(chunk, predictions, strict=True), start):
                unknown = found.familiarity < run.unknown_below
                if (label := known[dataset.entries[index].label]) is None:
                    untaught.append(unknown)
                else:
                    names.append(clip.source or f"clip {index}")
                    true.append(label)
                    predicted.append(found.nearest)
                    rejected.append(unknown)
            bar.update(len(chunk))
    return Evaluation(run.classes, true, predicted, names, rejected if run.unknown_below else (), untaught)


def plain_spelling(name: str) -> str:
    """So that a folder called Hand_Clap is the class "hand clap"."""
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())
