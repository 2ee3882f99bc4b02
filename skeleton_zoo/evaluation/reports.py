"""Evaluations as text for a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from skeleton_zoo.evaluation.scores import Evaluation

_WIDEST_MATRIX = 30


def columns(rows: Iterable[Sequence[object]], left: int = 1) -> str:
    """Rows as aligned text: the first `left` columns to the left, and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(cell.ljust(widths[i]) if i < left else cell.rjust(widths[i]) for i, cell in enumerate(row)).rstrip()
        for row in cells
    )


def percent(figure: Mapping[str, Any]) -> str:
    """A mean over seeds in percent, with its standard deviation if it has one."""
    return f"{100 * figure['mean']:.1f}" + ("" if figure["std"] is None else f" ± {100 * figure['std']:.1f}")


def headline(evaluation: Evaluation) -> str:
    parts = [
        f"accuracy {evaluation.accuracy:.1%} ({evaluation.correct} of {len(evaluation)} clips)",
        f"mean per class: precision {evaluation.precision:.1%}, recall {evaluation.recall:.1%}",
    ] * bool(evaluation)
    for kind, calls in (("taught", evaluation.unknown), ("untaught", evaluation.untaught)):
        parts += [f"{sum(calls) / len(calls):.1%} of {len(calls)} {kind} clips called unknown"] if calls else []
    return "; ".join(parts)


def details(evaluation: Evaluation) -> str:
    """Per-class results, and the confusion matrix or, where that is too wide, its largest mistakes."""
    number = {name: index for index, name in enumerate(evaluation.classes, 1)}
    rows = [
        (f"{number[name]:>2} {name}", row["clips"], f"{row['precision']:.1%}", f"{row['recall']:.1%}")
        for name, row in evaluation.per_class.items()
    ]
    return columns([("class", "clips", "precision", "recall"), *rows]) + "\n\n" + _confusion(evaluation)


def _confusion(evaluation: Evaluation) -> str:
    classes, matrix = evaluation.classes, evaluation.confusion
    if len(classes) <= _WIDEST_MATRIX:
        rows = [(f"{i + 1:>2} {classes[i]}", *(n or "." for n in row)) for i, row in enumerate(matrix) if row.any()]
        return columns([("true \\ predicted", *range(1, len(classes) + 1)), *rows])
    mistakes = sorted(((matrix[i, j], i, j) for i, j in np.argwhere(matrix) if i != j), key=lambda each: -each[0])
    table = columns([("true", "predicted", "clips"), *((classes[i], classes[j], n) for n, i, j in mistakes[:15])], 2)
    return f"The commonest mistakes (--csv has the whole confusion matrix):\n{table}" if mistakes else "No mistakes."
