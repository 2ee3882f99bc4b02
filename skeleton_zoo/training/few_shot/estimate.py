"""An estimate of a fine-tuned model's accuracy, from clips held out in turn. Needs no Keras."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.evaluation.scores import Evaluation

ALWAYS_TRAINS = -1
_HELD_OUT = {
    "subjects": "on people held out in turn",
    "recordings": "on source recordings held out in turn (the same people may be in several)",
    "clips": "on held-out clips of the same people; expect less on new people",
}


def assign_folds(dataset: Dataset, count: int, seed: int) -> tuple[np.ndarray, str]:
    """Each clip's fold, and what is held out: subjects or recordings where every clip has one, otherwise clips.

    Clips whose class would vanish from training without them get `ALWAYS_TRAINS`.
    """
    labels, random = dataset.labels(), np.random.default_rng(seed)
    for kind, field in (("subjects", "subject"), ("recordings", "recording")):
        groups = [getattr(entry, field) for entry in dataset.entries]
        if None not in groups:
            folds = _keep_every_class(_deal_groups(list(map(str, groups)), count), labels)
            if np.mean(folds != ALWAYS_TRAINS) >= 0.5:
                return folds, kind
    folds = np.empty(len(labels), int)
    folds[np.lexsort((random.random(len(labels)), labels))] = np.arange(len(labels)) % count
    return _keep_every_class(folds, labels), "clips"


def _deal_groups(groups: Sequence[str], count: int) -> np.ndarray:
    """Whole groups, largest first, each to the fold that is smallest so far."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    fold_of, filled = np.zeros(len(sizes), int), np.zeros(count, int)
    for group in np.argsort(-sizes, kind="stable"):
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return fold_of[group_of]


def _keep_every_class(folds: np.ndarray, labels: np.ndarray) -> np.ndarray:
    confined = [label for label in np.unique(labels) if np.ptp(folds[labels == label]) == 0]
    return np.where(np.isin(labels, confined), ALWAYS_TRAINS, folds)


@dataclass(frozen=True)
class FinetuneReport:
    """What `finetune` did, and how well it expects to do. `evaluation` is None if no clip could be held out."""

    evaluation: Evaluation | None
    held_out: str
    start: str
    mirroring: str

    @property
    def confusions(self) -> list[tuple[str, str, int]]:
        """(true class, predicted class, clips), commonest first."""
        if self.evaluation is None:
            return []
        classes, counts = self.evaluation.classes, self.evaluation.confusion
        wrong = [(classes[a], classes[b], int(counts[a, b])) for a, b in np.argwhere(counts) if a != b]
        return sorted(wrong, key=lambda row: -row[2])

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "mirroring": self.mirroring,
            "held_out": self.held_out,
            "estimate": self.evaluation and self.evaluation.to_dict(),
            "confusions": self.confusions,
        }

    def __str__(self) -> str:
        lines = [self.start, self.mirroring]
        if (result := self.evaluation) is None:
            return "\n".join([*lines, "There is no estimate of accuracy: that takes two clips of a class."])
        lines.append(
            f"Estimated accuracy: {result.accuracy:.0%} ({result.correct} of {len(result)} clips; "
            f"{result.recall:.0%} as a mean over classes) {_HELD_OUT[self.held_out]}."
        )
        if untested := [repr(name) for name in result.classes if name not in result.per_class]:
            lines.append(f"Not in the estimate, for want of more {self.held_out}: {', '.join(untested)}.")
        mixed = [f"{true!r} as {predicted!r} ({count})" for true, predicted, count in self.confusions[:5]]
        return "\n".join([*lines, f"Most confused: {', '.join(mixed)}." if mixed else "No classes were confused."])
