"""The three ways in which `finetune` fits a model. Each also says what it makes of clips held out in turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.layers import ActionModel, EnsembleHead, PoolPeople
from skeleton_zoo.layers.action_model import HEAD
from skeleton_zoo.models.families.few_shot import ENCODER, PROJECTIONS, TRAINED
from skeleton_zoo.models.recipe import Recipe
from skeleton_zoo.skeletons import prepare
from skeleton_zoo.training.few_shot.examples import Examples, evenly, with_decoys
from skeleton_zoo.training.few_shot.held_out import ALWAYS_TRAINS, SHARPNESS, HeldOut, assign_folds
from skeleton_zoo.training.few_shot.network import Trainer, features_of
from skeleton_zoo.training.few_shot.projections import fill_frozen_layers
from skeleton_zoo.training.few_shot.readout import Readout

import keras  # isort: skip  (after the layers, which start Keras quietly)

STEPS, _USUAL_CLIPS = 300, 50
_TRAINED_FOLDS, _FOLD_STEPS = 3, 0.45
_FOLDS, _FOLDS_OF_MANY, _MANY_CLIPS = 10, 5, 200
_MOST_PREPARED = 256
# The members train once, on every clip. So each gets the say that the frozen part with its input has earned.
_READS = {"graph": "posture", "joints": "posture", "motion": "movement", "shape": "shape"}
_MEMBERS_SAY = 0.5

Judge = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # From held-out clips to opinions and closeness.


@dataclass(frozen=True)
class Fitted:
    """The final model's readout and the names of its parts; what was held out, and how it fared."""

    readout: Readout
    parts: Sequence[str]
    kind: str
    held_out: HeldOut
    predicted: np.ndarray


@dataclass
class Lesson:
    """A model and the clips that it is to learn."""

    model: ActionModel
    dataset: Dataset
    batches: Batches
    recipe: Recipe

    @cached_property
    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.batches.seed)

    @cached_property
    def outputs(self) -> int:
        return int(self.model.get_layer(HEAD).units)

    @cached_property
    def _backbone(self) -> Callable[[np.ndarray], np.ndarray]:
        return features_of(self.model.backbone)

    def steps(self, most: float) -> int:
        return round(STEPS * np.clip((len(self.dataset) / _USUAL_CLIPS) ** 0.5, 1, most))

    def copies(self, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Augmented clips, their targets, and the clips that they were made from."""
        clips = evenly(self.batches.labels, count, self.random)
        return *self.batches.draw(clips, self.random), clips

    def examples(self, count: int) -> Examples:
        points, targets, clips = with_decoys(*self.copies(count), self.model.spec.layout, self.random)
        return Examples(self._backbone(points), targets, clips)

    def run(self, network: Callable[[np.ndarray], np.ndarray], clips: np.ndarray) -> np.ndarray:
        """What a network makes of some clips as they are."""
        pieces = np.split(clips, range(_MOST_PREPARED, len(clips), _MOST_PREPARED))
        return np.concatenate([network(prepare(self.model, self.dataset.subset(piece))) for piece in pieces])

    def judge(self, examples: Examples, parts: Sequence[slice], clips: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The opinions and closeness of a readout that has seen nothing made from these clips."""
        readout = Readout.fit(examples[~np.isin(examples.clips, clips)], parts, self.outputs)
        features = self.run(self._backbone, clips)
        return readout.opinions(features), readout.closeness(features)

    def hold_out(self, count: int, parts: int, judge: Judge) -> tuple[str, HeldOut]:
        folds, kind = assign_folds(self.dataset, count, self.batches.seed)
        groups = [np.flatnonzero(folds == fold) for fold in sorted(set(folds) - {ALWAYS_TRAINS})]
        nothing = np.zeros((0, parts, self.outputs)), np.zeros(0)
        opinions, closeness = map(np.concatenate, zip(nothing, *map(judge, groups), strict=True))
        clips = np.concatenate([np.zeros(0, int), *groups])
        labels = self.batches.labels[clips]
        return kind, HeldOut(clips, labels, folds[clips], opinions, closeness, np.bincount(self.batches.labels))


def afresh(lesson: Lesson) -> Fitted:
    """For the `few_shot` family: fit heads to its frozen parts, train its members, and add up their votes."""
    model, members = lesson.model, lesson.model.blueprint.settings["members"]
    fill_frozen_layers(model, lesson.copies(128)[0], lesson.random)
    layers = {layer.name: layer for layer in model.layers}
    names = [name for name in (*PROJECTIONS, ENCODER) if f"{name}_features" in layers]
    edges = np.cumsum([layers[f"{name}_features"].output.shape[1] for name in (TRAINED, *names)])
    count = max(1000, 30 * lesson.outputs, min(2 * len(lesson.dataset), 4000))
    fitted = _in_closed_form(lesson, names, [slice(*each) for each in pairwise(edges.tolist())], count)

    features = layers[f"{TRAINED}_features"].output
    if model.spec.people > 1:
        features = PoolPeople()(features, layers["normalize"].output[1])
    votes = EnsembleHead(lesson.outputs, members=len(members), activation="softmax", kernel_initializer="zeros")
    trainer = Trainer(keras.Model(model.input, votes(features), name=model.name), lesson.recipe, lesson.steps(most=2.3))
    trainer.train(lesson.batches, np.arange(len(lesson.dataset)))

    shares = fitted.held_out.shares()[[names.index(_READS[member]) for member in members]]
    gains = np.repeat(_MEMBERS_SAY * len(members) * shares / shares.sum(), edges[0] // len(members))
    (kernel, bias), (member_kernel, member_bias) = layers[HEAD].get_weights(), votes.get_weights()
    kernel[: edges[0]] = gains[:, None] * member_kernel
    layers[HEAD].set_weights([kernel, bias + _MEMBERS_SAY * member_bias])
    return fitted


def head_only(lesson: Lesson) -> Fitted:
    """For a backbone that is too slow to tune: leave it as it is."""
    count = max(len(lesson.dataset), min(6 * len(lesson.dataset), 400))
    return _in_closed_form(lesson, ["backbone"], [slice(0, lesson.model.backbone.output.shape[1])], count)


def _in_closed_form(lesson: Lesson, names: Sequence[str], parts: Sequence[slice], count: int) -> Fitted:
    examples = lesson.examples(count)
    folds = _FOLDS if len(lesson.dataset) < _MANY_CLIPS else _FOLDS_OF_MANY
    kind, held_out = lesson.hold_out(folds, len(parts), lambda clips: lesson.judge(examples, parts, clips))
    readout = Readout.fit(examples, parts, lesson.outputs)
    lesson.model.get_layer(HEAD).set_weights([SHARPNESS * each for each in readout.combined(held_out.shares())])
    return Fitted(readout, names, kind, held_out, held_out.predicted())


def tuned(lesson: Lesson) -> Fitted:
    """Train the whole network from its present weights: briefly without each fold, and then on every clip."""
    model, every, steps = lesson.model, np.arange(len(lesson.dataset)), lesson.steps(most=3)
    parts, count = [slice(0, model.backbone.output.shape[1])], max(400, min(len(every), 2000))
    trainer, predicted = Trainer(model, lesson.recipe, round(_FOLD_STEPS * steps)), []

    def judge(clips: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        trainer.train(lesson.batches, np.setdiff1d(every, clips))
        predicted.extend(lesson.run(features_of(model), clips).argmax(axis=1))
        return lesson.judge(lesson.examples(count), parts, clips)

    kind, held_out = lesson.hold_out(_TRAINED_FOLDS, 1, judge)
    trainer.start_again()
    Trainer(model, lesson.recipe, steps).train(lesson.batches, every)
    readout = Readout.fit(lesson.examples(count), parts, lesson.outputs)
    return Fitted(readout, ["backbone"], kind, held_out, np.array(predicted))
