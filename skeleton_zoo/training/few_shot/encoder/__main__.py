"""Train the encoder: `python -m skeleton_zoo.training.few_shot.encoder FILE.npz`.

It learns to tell which two of a batch's views show the same movement (Chen et al. 2020, SimCLR), so it needs no labels.
"""

import argparse
from typing import Any

import numpy as np

from skeleton_zoo._util.files import MODEL_BYTES, check_writable
from skeleton_zoo.datasets import corpus
from skeleton_zoo.layers import ActionModel, TimeConv
from skeleton_zoo.layers.pool_halves import PoolHalves
from skeleton_zoo.models.blueprints import blueprint_for
from skeleton_zoo.models.families import few_shot, pocket_gcn
from skeleton_zoo.models.recipe import MILDER, Recipe
from skeleton_zoo.models.weights import write_weights
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.training import fitting
from skeleton_zoo.training.few_shot.encoder.movements import Movements
from skeleton_zoo.training.few_shot.encoder.views import two_views

import keras  # isort: skip  (after the layers, which start Keras quietly)
from keras import ops  # isort: skip

SOURCES = {"cmu": 0.6, "ui_prmd": 0.2, "quaternius": 0.13, "fall_videos": 0.07}
"""Each set's share of the movements. Only their clips whose terms allow commercial use are taken."""
_RECIPE = Recipe(epochs=10, learning_rate=5e-3, augmentation=MILDER, batch_size=128, warmup=0.05)
_TEMPERATURE = 0.07


class _Pairs:
    """Batches of two views of each movement. A view's label is the row of the other."""

    def __init__(self, frames: int, steps_per_epoch: int, seed: int) -> None:
        self.frames, self.steps_per_epoch, self.seed = frames, steps_per_epoch, seed
        self.movements = Movements([(corpus.commercial_part(corpus.load(name)), x) for name, x in SOURCES.items()])

    def batch(self, epoch: int, step: int, *_: int) -> tuple[np.ndarray, np.ndarray]:
        random, size = np.random.default_rng([self.seed, epoch, step]), _RECIPE.batch_size
        movements = self.movements.draw(size - size // 4, random)
        # A movement and its reverse differ only in order, which the encoder could otherwise ignore.
        movements = np.concatenate([movements, movements[: size // 4, ::-1]])
        return two_views(movements, self.frames, random), np.roll(np.arange(2 * size), size)


def _contrastive_loss(other: Any, embeddings: Any) -> Any:
    unit = embeddings * ops.rsqrt(ops.sum(embeddings * embeddings, axis=1, keepdims=True) + 1e-6)
    logits = ops.matmul(unit, ops.transpose(unit)) / _TEMPERATURE - 1e4 * ops.eye(2 * _RECIPE.batch_size)
    return ops.sparse_categorical_crossentropy(other, logits, from_logits=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", help="the .npz file to write")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    check_writable(arguments.output, MODEL_BYTES)
    blueprint = blueprint_for("few_shot", ["any"], BODY)
    pairs = _Pairs(blueprint.spec.frames, max(arguments.steps // _RECIPE.epochs, 1), arguments.seed)
    with fitting.seeded(arguments.seed):
        inputs = keras.Input(blueprint.spec.shape)
        encoded = few_shot.encode(*pocket_gcn.pose_signals(inputs, blueprint)[:3])
        # These last layers fit the task too closely to be worth keeping.
        signal = keras.layers.BatchNormalization(momentum=0.9)(TimeConv(192, 3, 2)(encoded))
        pooled = keras.layers.Dropout(0.2)(PoolHalves()(keras.layers.ReLU()(signal)))
        network = keras.Model(inputs, keras.layers.Dense(192)(pooled), name="encoder")
    schedule = fitting.schedule_for(_RECIPE, arguments.steps)
    network.compile(fitting.optimizer_for(_RECIPE, schedule), _contrastive_loss)
    print("Loss:", *(f"{loss:.2f}" for loss in fitting.fit(network, pairs, _RECIPE.epochs)["loss"]))
    write_weights(ActionModel(inputs, encoded, blueprint), arguments.output)


if __name__ == "__main__":
    main()
