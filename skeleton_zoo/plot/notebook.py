"""What a clip, a dataset and a prediction show when they end a notebook's cell."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import plotly.io as pio

from skeleton_zoo.datasets import Dataset
from skeleton_zoo.inference.classify import Prediction
from skeleton_zoo.plot.clips import skeleton
from skeleton_zoo.plot.datasets import gallery
from skeleton_zoo.plot.predictions import scores
from skeleton_zoo.skeletons import Clip


def clip_bundle(clip: Clip) -> dict[str, Any]:
    return _bundle(skeleton, clip)


def dataset_bundle(dataset: Dataset) -> dict[str, Any]:
    return _bundle(gallery, dataset) if len(dataset) else {"text/plain": repr(dataset)}


def prediction_bundle(prediction: Prediction) -> dict[str, Any]:
    return _bundle(scores, prediction)


def _bundle(draw: Callable[[Any], go.Figure], subject: object) -> dict[str, Any]:
    """The figure in the form that this front end takes, and plain text for one that takes none."""
    drawn = draw(subject)._repr_mimebundle_() if pio.renderers.default else {}
    return drawn | {"text/plain": repr(subject)}
