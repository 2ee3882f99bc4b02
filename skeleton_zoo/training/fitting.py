"""The training loop that runs, cross-validation and fine-tuning share."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np

from skeleton_zoo._util.messages import progress
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.datasets import Dataset
from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.datasets.batching.mirroring import choose_mirroring
from skeleton_zoo.layers import ActionModel
from skeleton_zoo.models.building import from_blueprint
from skeleton_zoo.models.recipe import Recipe
from skeleton_zoo.training.hardware import precision_scope

import keras  # isort: skip  (after the layers, which start Keras quietly)
from keras import ops  # isort: skip


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make new layers depend on `seed` alone, and give the caller's own random numbers back afterwards."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    keras.utils.set_random_seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def fresh_model(blueprint: Blueprint, seed: int, precision: str, name: str) -> ActionModel:
    """An untrained model whose weights and random layers depend on `seed` alone."""
    with seeded(seed), precision_scope(precision):
        return from_blueprint(blueprint, name)


def batches_for(model: ActionModel, dataset: Dataset, recipe: Recipe, seed: int) -> Batches:
    """The recipe's batches, mirrored only where that keeps the classes apart."""
    mirror = (recipe.always_mirror or "auto") if recipe.augmentation.mirror else False
    return Batches(
        dataset,
        model.spec,
        model.classes,
        recipe.augmentation,
        batch_size=recipe.batch_size,
        seed=seed,
        mirror_labels=choose_mirroring(dataset, model.spec, model.classes, mirror).labels,
        balanced=recipe.balanced,
    )


def schedule_for(recipe: Recipe, steps: int) -> Any:
    warmup = round(recipe.warmup * steps)
    return keras.optimizers.schedules.CosineDecay(
        recipe.learning_rate / 25,
        max(steps - warmup, 1),
        warmup_target=recipe.learning_rate,
        warmup_steps=max(warmup, 1),
    )


def optimizer_for(recipe: Recipe, rate: Any) -> Any:
    if recipe.optimizer == "sgd":
        # Recipes give SGD's decay as part of the gradient, which momentum makes ten times as strong as Keras's.
        optimizer = keras.optimizers.SGD(rate, momentum=0.9, nesterov=True, weight_decay=10 * recipe.weight_decay)
    else:
        optimizer = keras.optimizers.AdamW(rate, weight_decay=recipe.weight_decay)
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta", "edges"])
    return optimizer


def loss_for(recipe: Recipe) -> Callable[[Any, Any], Any]:
    """Cross-entropy with smoothed integer labels. It does not renormalise: see `EnsembleHead`."""

    def smoothed_cross_entropy(labels: Any, probabilities: Any) -> Any:
        count = probabilities.shape[-1]
        targets = ops.one_hot(ops.cast(ops.reshape(labels, (-1,)), "int32"), count)
        targets = targets * (1 - recipe.label_smoothing) + recipe.label_smoothing / count
        return -ops.sum(targets * ops.log(probabilities + 1e-30), axis=-1)

    return smoothed_cross_entropy


def compile_for(model: keras.Model, recipe: Recipe, steps: int) -> None:
    """Give the model the recipe's optimiser and loss, for a run of `steps` steps in all."""
    accuracy = keras.metrics.SparseCategoricalAccuracy("accuracy")
    model.compile(optimizer_for(recipe, schedule_for(recipe, steps)), loss_for(recipe), metrics=[accuracy])


def layer_state(model: ActionModel) -> list[Any]:
    """The weights, and the state of the seed generators."""
    return [*model.trainable_variables, *model.non_trainable_variables]


def optimizer_state(model: ActionModel) -> list[Any]:
    if not model.optimizer.built:
        model.optimizer.build(model.trainable_variables)
    return list(model.optimizer.variables)


def state_of(model: ActionModel) -> list[Any]:
    """Every variable that the next training step of a compiled model depends on."""
    return layer_state(model) + optimizer_state(model)


def values(variables: Iterable[Any]) -> list[np.ndarray]:
    return [np.array(variable.numpy()) for variable in variables]


def assign(variables: Iterable[Any], arrays: Iterable[np.ndarray]) -> None:
    for variable, array in zip(variables, arrays, strict=True):
        variable.assign(array)


class DivergedError(ValueError):
    """The loss or a weight is no longer a finite number."""


class RequireFinite(keras.callbacks.Callback):
    """Ends a run that has diverged, so that nothing is measured or stored from it."""

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        weights = self.model.get_weights() if epoch + 1 == self.params["epochs"] else []
        if not (math.isfinite(logs["loss"]) and all(np.isfinite(array).all() for array in weights)):
            raise DivergedError(
                f"{self.model.name} diverged in epoch {epoch + 1}; try float32 or a lower learning rate."
            )


class BatchSource(Protocol):
    """What `fit` needs of `Batches`."""

    steps_per_epoch: int

    def batch(self, epoch: int, step: int, shard: int, shards: int, /) -> tuple[np.ndarray, np.ndarray]: ...


def fit(
    model: keras.Model,
    batches: BatchSource,
    epochs: int,
    *,
    initial_epoch: int = 0,
    callbacks: Sequence[Any] = (),
    shard: tuple[int, int] = (0, 1),
) -> dict[str, list[float]]:
    """Train a compiled model, and return the loss and accuracy of each epoch. `shard` is (this process, processes)."""

    def stream() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for epoch in range(initial_epoch, epochs):
            for step in range(batches.steps_per_epoch):
                yield batches.batch(epoch, step, *shard)
                bar.update()  # A callback on batches would make the host wait for the device after every step.

    with progress(None, f"training {model.name}", total=(epochs - initial_epoch) * batches.steps_per_epoch) as bar:
        return model.fit(
            stream(),
            epochs=epochs,
            initial_epoch=initial_epoch,
            steps_per_epoch=batches.steps_per_epoch,
            callbacks=list(callbacks),
            shuffle=False,
            verbose=0,
        ).history
