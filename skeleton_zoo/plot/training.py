"""How training went, and what the trained model confuses."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.plot.style import BLUE, BLUES, FAINT, LONGEST_LABEL, ORANGE, counted, figure, named_axis
from skeleton_zoo.training.runs import Run, read_run

_MOST_NUMBERED = 30


def curves(history: Any) -> go.Figure:
    """Loss and accuracy by epoch, from a run's folder, a Keras `History` or a dictionary like the one it holds."""
    history = read_run(history) if isinstance(history, str | os.PathLike) else history
    columns: Mapping[str, Sequence[float]] = getattr(history, "history", history)
    if not isinstance(columns, Mapping) or not len(columns.get("loss", ())):
        what = history.path if isinstance(history, Run) else "This"
        raise ValueError(f"{what} has no finished epoch; give a run's folder, or the History that model.fit returns.")
    counted_by_keras = [epoch + 1 for epoch in getattr(history, "epoch", ())]
    epochs = list(columns.get("epoch", counted_by_keras or range(1, len(columns["loss"]) + 1)))
    accuracy = next((name for name in columns if name.endswith("accuracy") and not name.startswith("val_")), None)
    metrics = ["loss", accuracy] if accuracy else ["loss"]
    traces: list[dict[str, Any]] = []
    axes: dict[str, Any] = {}
    for panel, metric in enumerate(metrics, 1):
        for side, key, colour in (("training", metric, BLUE), ("validation", f"val_{metric}", ORANGE)):
            if values := list(columns.get(key, ())):
                every = len(epochs) // len(values)  # Keras's validation_freq.
                look = {"name": side, "legendgroup": side, "showlegend": panel == 1, "line": {"color": colour}}
                traces.append(
                    {"x": epochs[every - 1 :: every], "y": values, "xaxis": f"x{panel}", "yaxis": f"y{panel}"}
                    | {"type": "scatter", "mode": "lines" if len(values) > 20 else "lines+markers", **look}
                )
        domain = [0, 1] if len(metrics) == 1 else [0, 0.45] if panel == 1 else [0.55, 1]
        scale: dict[str, Any] = {"rangemode": "tozero"} if panel == 1 else {"range": [0, 1.02], "tickformat": ".0%"}
        scale["side"] = "left" if panel == 1 else "right"  # Between the panels, a narrow screen has no room.
        whole = {"dtick": 1} if len(epochs) < 8 else {}
        axes[f"xaxis{panel}"] = {"title": "epoch", "domain": domain, "anchor": f"y{panel}"} | whole
        axes[f"yaxis{panel}"] = {"title": "loss" if panel == 1 else "accuracy", "anchor": f"x{panel}"} | scale
    return figure(traces, "Training curves", counted(len(epochs), "epoch"), height=380, showlegend=True, **axes)


def confusion(evaluation: Evaluation) -> go.Figure:
    """The confusion matrix of `skeleton_zoo.evaluate`'s result. Colour is the share of the true class's clips."""
    if not isinstance(evaluation, Evaluation):
        raise ValueError(f"Expected the result of evaluate(model, clips), not {type(evaluation).__name__}.")
    used = np.flatnonzero(evaluation.confusion.any(axis=0) | evaluation.confusion.any(axis=1))
    counts, classes = evaluation.confusion[np.ix_(used, used)], [evaluation.classes[index] for index in used]
    trace = {
        "type": "heatmap",
        "z": (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).astype(np.float32),
        "zmin": 0,
        "zmax": 1,
        "colorscale": BLUES,
        "text": np.where(counts > 0, counts.astype(str), "").tolist(),
        "texttemplate": "%{text}" if len(classes) <= _MOST_NUMBERED else "",
        "hovertemplate": "true: %{y}<br>predicted: %{x}<br>%{text} (%{z:.0%})<extra></extra>",
        "showscale": False,
    }
    cell = min(np.clip(480 / len(classes), 11, 64), 840 / len(classes))  # In pixels.
    frame: dict[str, Any] = {"tickfont": {"size": min(cell * 0.8, 13)}, "showline": True, "mirror": True}
    frame |= {"linecolor": FAINT, "constrain": "domain"}
    longest = min(max(map(len, classes)), LONGEST_LABEL)
    return figure(
        [trace],
        "Confusion matrix",
        f"{evaluation.accuracy:.1%} right, {evaluation.correct:,} of {counted(len(evaluation), 'clip')}"
        " · darker is a larger share of the row",
        height=140 + 5 * longest + int(cell * len(classes)),
        xaxis=named_axis(classes, title="predicted", tickangle=-45 if cell > 20 else -90, **frame),
        yaxis=named_axis(classes, downward=True, title="true", scaleanchor="x", **frame),
    )
