"""Running and training the Keras side of `finetune`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.models.recipe import Recipe
from skeleton_zoo.training import fitting
from skeleton_zoo.training.few_shot.examples import evenly

import keras  # isort: skip  (after the layers, which start Keras quietly)

_CHUNK = 32


def features_of(network: keras.Model) -> Callable[[np.ndarray], np.ndarray]:
    """The network as a function of any number of clips. It runs batches of one size, so that it is traced once."""

    def run(points: np.ndarray) -> np.ndarray:
        chunks = np.resize(points, (-(-len(points) // _CHUNK), _CHUNK, *points.shape[1:]))
        return np.concatenate([network.predict_on_batch(chunk) for chunk in chunks], dtype=np.float32)[: len(points)]

    return run


@dataclass
class _Steps:
    """One long epoch of some of the clips, which were all prepared once."""

    batches: Batches
    clips: np.ndarray
    steps_per_epoch: int

    def __post_init__(self) -> None:
        count, random = self.steps_per_epoch * self.batches.batch_size, np.random.default_rng(self.batches.seed)
        self.order = self.clips[evenly(self.batches.labels[self.clips], count, random)].reshape(
            self.steps_per_epoch, -1
        )

    def batch(self, epoch: int, step: int, *_: int) -> tuple[np.ndarray, np.ndarray]:
        return self.batches.draw(self.order[step], np.random.default_rng([self.batches.seed, step]))


class Trainer:
    """Trains a network from its present weights, any number of times. It compiles only once."""

    def __init__(self, network: keras.Model, recipe: Recipe, steps: int) -> None:
        schedule = fitting.schedule_for(recipe, steps)
        network.compile(fitting.optimizer_for(recipe, schedule), fitting.loss_for(recipe))
        self._network, self._steps, self._start = network, steps, fitting.values(fitting.state_of(network))

    def start_again(self) -> None:
        fitting.assign(fitting.state_of(self._network), self._start)

    def train(self, batches: Batches, clips: np.ndarray) -> None:
        self.start_again()
        fitting.fit(self._network, _Steps(batches, clips, self._steps), 1, callbacks=[fitting.RequireFinite()])
