"""Training one model again and again, and hearing its members one by one."""

from collections.abc import Callable

import numpy as np

from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.layers import ActionModel
from skeleton_zoo.layers.action_model import HEAD
from skeleton_zoo.models.recipe import Recipe
from skeleton_zoo.training import fitting

import keras  # isort: skip  (after the layers, which start Keras quietly)

_STEPS_PER_RATE = 5  # Outside a compiled step, working out the rate takes a millisecond.
_CHUNK = 64


class EnsembleTrainer:
    """Trains a model from its first weights, any number of times and for any number of steps.

    It compiles once: for a few clips, compiling takes longer than training.
    """

    def __init__(self, model: ActionModel, recipe: Recipe) -> None:
        self._head, self._recipe = model.get_layer(HEAD), recipe
        self.members: int = self._head.members
        self._features = model.backbone
        self._network = keras.Model(model.input, self._head.output)
        self._network.compile(fitting.optimizer_for(recipe, recipe.learning_rate), fitting.loss_for(recipe))
        self._start = fitting.values(fitting.state_of(self._network))

    def train(self, batches: Batches, steps: int, on_step: Callable[[], object]) -> None:
        fitting.assign(fitting.state_of(self._network), self._start)
        schedule = fitting.schedule_for(self._recipe, steps)
        for step in range(steps):
            if step % _STEPS_PER_RATE == 0:
                self._network.optimizer.learning_rate = schedule(step + _STEPS_PER_RATE // 2)
            self._network.train_on_batch(*batches.batch(*divmod(step, batches.steps_per_epoch)))
            on_step()

    def opinions(self, points: np.ndarray) -> np.ndarray:
        """Each member's log probabilities, (clips, members, outputs)."""
        chunks = np.resize(points, (-(-len(points) // _CHUNK), _CHUNK, *points.shape[1:]))  # One size, so one trace.
        features = np.concatenate([self._features.predict_on_batch(chunk) for chunk in chunks])[: len(points)]
        return keras.ops.convert_to_numpy(self._head.opinions(features))

    def weigh(self, shares: np.ndarray) -> None:
        """Give the members these shares of the vote, in place of equal ones."""
        kernel, bias = self._head.get_weights()
        gains = np.repeat(shares * self.members, len(kernel) // self.members)
        self._head.set_weights([kernel * gains[:, None], bias])
