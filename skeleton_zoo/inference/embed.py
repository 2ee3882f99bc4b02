"""From clips to the features that a model's head looks at."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from skeleton_zoo.models.loading import as_model
from skeleton_zoo.skeletons import Clip, prepare


def embed(model: Any, clips: Clip | Iterable[Clip]) -> np.ndarray:
    """The backbone's (clips, features), for clustering, search or a classifier of your own."""
    model = as_model(model)
    if not len(batch := prepare(model, clips)):
        return np.zeros((0, model.backbone.output_shape[-1]), np.float32)
    return model.backbone.predict(batch, batch_size=128, verbose=0).astype(np.float32)
