"""How well predicted labels match true ones. Needs no Keras."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from skeleton_zoo._util.files import csv_text
from skeleton_zoo._util.versioned import check_version

EVALUATION_VERSION = 2


class Evaluation:
    """The results on some labelled clips. Labels are class names or positions in `classes`; `clips` names the clips.

    Means over classes leave out those with no test clip. A class that is never predicted has a precision of zero.
    `unknown` says which of those clips were called unknown, and `untaught` which of the clips of other classes were.
    """

    def __init__(
        self,
        classes: Iterable[str],
        true: Iterable[str | int],
        predicted: Iterable[str | int],
        clips: Sequence[str] | None = None,
        unknown: Iterable[bool] = (),
        untaught: Iterable[bool] = (),
    ) -> None:
        self.classes = list(classes)
        self.true, self.predicted = _positions(true, self.classes), _positions(predicted, self.classes)
        self.clips = None if clips is None else list(clips)
        self.unknown, self.untaught = [*map(bool, unknown)], [*map(bool, untaught)]
        if not (len(self) or self.untaught) or {len(self.predicted), len(self.clips or self)} != {len(self)}:
            raise ValueError("An evaluation needs at least one clip, and one true and one predicted label for each.")

    @classmethod
    def joined(cls, parts: Sequence["Evaluation"]) -> "Evaluation":
        """Several evaluations of the same classes, such as the folds of a protocol, as one."""
        if any(part.classes != parts[0].classes for part in parts):
            raise ValueError("Only evaluations of the same classes can be joined.")
        true, predicted = np.concatenate([[part.true, part.predicted] for part in parts], axis=1)
        return cls(parts[0].classes, true, predicted)

    def __len__(self) -> int:
        return len(self.true)

    @cached_property
    def confusion(self) -> np.ndarray:
        """Clip counts, with a row for each true class and a column for each predicted one."""
        count = len(self.classes)
        return np.bincount(self.true * count + self.predicted, minlength=count**2).reshape(count, count)

    @property
    def correct(self) -> int:
        return int(np.trace(self.confusion))

    @property
    def accuracy(self) -> float:
        return _mean(self.true == self.predicted)

    @property
    def rejected(self) -> float:
        """The share of the clips of the model's classes that it called unknown."""
        return _mean(self.unknown or [False])

    @property
    def untaught_rejected(self) -> float | None:
        """The same for clips of classes that the model lacks, if there were any."""
        return _mean(self.untaught) if self.untaught else None

    @property
    def precision(self) -> float:
        """The mean of the classes' precisions."""
        return _mean([row["precision"] for row in self.per_class.values()])

    @property
    def recall(self) -> float:
        """The mean of the classes' recalls."""
        return _mean([row["recall"] for row in self.per_class.values()])

    mean_class_accuracy = recall

    @property
    def per_class(self) -> dict[str, dict[str, Any]]:
        """The clips, correct clips, precision and recall of each class that was tested."""
        counts = (self.confusion.sum(axis=1), self.confusion.diagonal(), self.confusion.sum(axis=0))
        return {
            name: {"clips": clips, "correct": right, "precision": right / max(named, 1), "recall": right / clips}
            for name, clips, right, named in zip(self.classes, *(each.tolist() for each in counts), strict=True)
            if clips
        }

    @property
    def predictions(self) -> list[tuple[str, str, str]]:
        """(clip, true class, predicted class) for each clip."""
        rows = zip(self.clips or map(str, range(len(self))), self.true, self.predicted, strict=True)
        return [(clip, self.classes[true], self.classes[predicted]) for clip, true, predicted in rows]

    def summary(self) -> dict[str, Any]:
        figures = ("correct", "accuracy", "mean_class_accuracy", "precision", "recall", "rejected")
        taught = {name: getattr(self, name) if len(self) else None for name in figures}
        return {
            "clips": len(self),
            **taught,
            "untaught_clips": len(self.untaught),
            "untaught_rejected": self.untaught_rejected,
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": EVALUATION_VERSION,
            **self.summary(),
            "classes": self.classes,
            "per_class": self.per_class,
            "confusion": self.confusion.tolist(),
            "true": self.true.tolist(),
            "predicted": self.predicted.tolist(),
            "clip_names": self.clips,
            "unknown": self.unknown,
            "untaught": self.untaught,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Evaluation":
        check_version(data["version"], EVALUATION_VERSION, "This evaluation")
        rejections = data.get("unknown", ()), data.get("untaught", ())
        return cls(data["classes"], data["true"], data["predicted"], data["clip_names"], *rejections)

    def to_csv(self) -> str:
        """A row for each tested class: its results, then its row of the confusion matrix."""
        confusion = dict(zip(self.classes, self.confusion.tolist(), strict=True))
        header = ["class", "clips", "correct", "precision", "recall", *(f"as {name}" for name in self.classes)]
        return csv_text([header, *([name, *row.values(), *confusion[name]] for name, row in self.per_class.items())])

    def predictions_csv(self) -> str:
        return csv_text([("clip", "true", "predicted"), *self.predictions])

    def __repr__(self) -> str:
        return f"Evaluation({self.correct} of {len(self)} clips, {self.accuracy:.1%})"


def _mean(values: Any) -> float:
    return float(np.mean(values)) if len(values) else float("nan")


def _positions(labels: Iterable[str | int], classes: list[str]) -> np.ndarray:
    position: dict[str | int, int] = {key: index for index, name in enumerate(classes) for key in (index, name)}
    try:
        return np.array([position[label] for label in labels], np.int64)
    except KeyError as error:
        raise ValueError(f"The label {error.args[0]!r} is not one of the {len(classes)} classes.") from None
