"""A dataset as input for `model.fit`, `evaluate` and `predict`."""

import itertools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from skeleton_zoo.backend import start_keras
from skeleton_zoo.datasets.batching.augmentation import USUAL
from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.skeletons.preparation import prepare, spec_of

MakeBatch = Callable[[int, int], tuple[np.ndarray, np.ndarray]]


def pipeline(dataset: Dataset, model: Any, *, training: bool, batch_size: int, seed: int) -> Any:
    """One epoch of (points, labels) per pass, as a `tf.data.Dataset`."""
    spec, labels = spec_of(model), dataset.labels(model.classes)
    if batch_size < 1:
        raise ValueError(f"batch_size must be at least 1, not {batch_size}.")

    def plain_batch(epoch: int, step: int) -> tuple[np.ndarray, np.ndarray]:
        part = slice(step * batch_size, (step + 1) * batch_size)
        return prepare(spec, dataset[part]), labels[part]

    make_batch: MakeBatch = plain_batch
    if training:
        make_batch = Batches(dataset, spec, model.classes, USUAL, batch_size=batch_size, seed=seed).batch
    else:
        plain_batch(0, 0)  # Inside tf.data, a clip that does not fit would be reported under a long trace.
    steps = -(-len(dataset) // batch_size)
    start_keras()
    import tensorflow as tf

    # `fit` shuffles by default, and then warns that it cannot shuffle any tf.data.Dataset, even a shuffled one.
    warnings.filterwarnings("ignore", r"`shuffle=True` was passed, .* provided as a tf\.data\.Dataset", UserWarning)
    epochs = itertools.count()

    def one_epoch() -> Any:
        epoch = next(epochs)
        return (make_batch(epoch, step) for step in range(steps))

    signature = tf.TensorSpec((None, *spec.shape), tf.float32), tf.TensorSpec((None,), tf.int32)
    batches = tf.data.Dataset.from_generator(one_epoch, output_signature=signature)
    return batches.apply(tf.data.experimental.assert_cardinality(steps)).prefetch(2)
