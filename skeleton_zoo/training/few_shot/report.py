"""What `finetune` tells its user."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from skeleton_zoo.evaluation.reports import headline
from skeleton_zoo.evaluation.scores import Evaluation

_HELD_OUT = {
    "subjects": "on people held out in turn",
    "recordings": "on source recordings held out in turn (the same people may be in several)",
    "clips": "on held-out clips of the same people; expect less on new people",
}
_Z = 2.58  # 99% for independent clips. Clips of a few people are not independent.


def interval(evaluation: Evaluation, share_trained: float) -> tuple[float, float]:
    """Where the accuracy on such clips should lie: Wilson's interval, with its top raised.

    The tested models learnt from `share_trained` of the clips. Errors are taken to fall at most with its square.
    """
    count, accuracy = len(evaluation), evaluation.recall
    middle = (accuracy * count + _Z**2 / 2) / (count + _Z**2)
    half = _Z * (accuracy * (1 - accuracy) * count + _Z**2 / 4) ** 0.5 / (count + _Z**2)
    return max(middle - half, 0), min(1 - (1 - middle - half) * share_trained**2, 1)


@dataclass(frozen=True)
class FinetuneReport:
    """What `finetune` did, and how well it expects to do.

    `evaluation` is of the clips that were held out in turn, and `interval` is where the mean accuracy over classes
    should lie. Both are None if no clip could be held out. `kept` is the share of taught clips that should escape being
    called unknown. `shares` is the say of each part of the model. `test` is of the dataset's own test clips, if any.
    """

    evaluation: Evaluation | None
    held_out: str
    start: str
    mirroring: str
    interval: tuple[float, float] | None
    kept: float
    shares: Mapping[str, float]
    test: Evaluation | None = None

    @property
    def confusions(self) -> list[tuple[str, str, int]]:
        """(true class, predicted class, clips), commonest first."""
        if self.evaluation is None:
            return []
        rows = zip(self.evaluation.classes, self.evaluation.confusion.tolist(), strict=True)
        pairs = [(true, *pair) for true, row in rows for pair in zip(self.evaluation.classes, row, strict=True)]
        return sorted((row for row in pairs if row[2] and row[0] != row[1]), key=lambda row: -row[2])

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "mirroring": self.mirroring,
            "held_out": self.held_out,
            "estimate": None if self.evaluation is None else self.evaluation.to_dict(),
            "interval": self.interval,
            "confusions": self.confusions,
            "kept": self.kept,
            "shares": dict(self.shares),
            "test": None if self.test is None else self.test.to_dict(),
        }

    def __str__(self) -> str:
        lines = [self.start, self.mirroring, *self._estimate()]
        if self.kept < 1:
            lines.append(
                f"Other movements are `unknown`. About {self.kept:.0%} of new people's taught clips should keep their "
                "class. A higher --unknown-below rejects more, and 0 turns it off."
            )
        else:
            lines.append("Nothing is `unknown`: every movement gets one of the classes.")
        if self.test is not None:
            lines.append(f"On the test clips, which it did not learn from: {headline(self.test)}")
        return "\n".join(lines)

    def _estimate(self) -> list[str]:
        if (result := self.evaluation) is None or self.interval is None:
            return ["There is no estimate of accuracy, and no threshold for `unknown`: both take two clips of a class."]
        lines = [
            f"Estimated accuracy: {result.recall:.0%} as a mean over classes, and likely from {self.interval[0]:.0%} "
            f"to {self.interval[1]:.0%} ({result.correct} of {len(result)} clips) {_HELD_OUT[self.held_out]}."
        ]
        if untested := [repr(name) for name in result.classes if name not in result.per_class]:
            lines.append(f"Not in the estimate, for want of more {self.held_out}: {', '.join(untested)}.")
        mixed = [f"{true!r} as {predicted!r} ({count})" for true, predicted, count in self.confusions[:5]]
        return [*lines, f"Most confused: {', '.join(mixed)}." if mixed else "No classes were confused."]
