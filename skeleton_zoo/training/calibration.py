"""Teaching a trained preset to say `unknown`, where its dataset holds clips out for that."""

from dataclasses import replace

import numpy as np

from skeleton_zoo.datasets import Dataset
from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.layers import ActionModel
from skeleton_zoo.models.recipe import Recipe
from skeleton_zoo.training import fitting
from skeleton_zoo.training.few_shot.familiarity import add_familiarity

_UNKNOWN_BELOW = 0.03
_TAUGHT, _HELD_OUT = 6144, 4096  # Augmented clips.


def calibrated(model: ActionModel, train: Dataset, held_out: Dataset, recipe: Recipe, seed: int) -> ActionModel:
    """The model with familiarity. Held-out clips are augmented, to stand for other cameras."""
    recipe = replace(recipe, batch_size=512)
    taught, labels = _drawn(fitting.batches_for(model, train, recipe, seed), _TAUGHT)
    others, _ = _drawn(fitting.batches_for(model, held_out, recipe, seed), _HELD_OUT)
    return add_familiarity(model, taught, labels, others, unknown_below=_UNKNOWN_BELOW)


def _drawn(batches: Batches, count: int) -> tuple[np.ndarray, np.ndarray]:
    points, labels = zip(*(batches.batch(epoch, 0) for epoch in range(count // batches.batch_size)), strict=True)
    return np.concatenate(points), np.concatenate(labels)
