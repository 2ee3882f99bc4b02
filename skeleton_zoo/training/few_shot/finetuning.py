"""`finetune`: from a few labelled clips to a trained model, with nothing to choose."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from skeleton_zoo._util.messages import progress, say
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.datasets.batching.mirroring import Mirroring, choose_mirroring
from skeleton_zoo.datasets.dataset import Dataset, as_dataset
from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.models.blueprints import adapt, blueprint_for
from skeleton_zoo.models.loading import arrays_of, load, rebuild
from skeleton_zoo.models.recipe import Recipe
from skeleton_zoo.models.registry import ARCHITECTURES, FAMILY_OF, find_preset
from skeleton_zoo.skeletons import Clip, prepare
from skeleton_zoo.training import hardware
from skeleton_zoo.training.few_shot.estimate import ALWAYS_TRAINS, FinetuneReport, assign_folds
from skeleton_zoo.training.input_spec import fitted_to

if TYPE_CHECKING:
    from skeleton_zoo.layers import ActionModel

_STEPS, _MOST_STEPS, _USUAL_CLIPS = 300, 900, 50
_FOLDS, _FOLD_STEPS = 3, 0.45


def finetune(name_or_model: Any, clips: Iterable[Clip], *, seed: int = 0, mirror: bool | str = "auto") -> "ActionModel":
    """A model trained for the labels and layout of `clips`. The given model is left as it is.

    For Pocket GCN this trains a small ensemble afresh, which measures as well as tuning pretrained weights and is
    smaller. Other architectures start from the given weights. `mirror="auto"` mirrors left and right unless that
    confuses classes. What it chose, and an estimate of accuracy, are printed to standard error and kept as
    `model.report`.
    """
    model = finetune_quietly(name_or_model, clips, seed=seed, mirror=mirror)
    say(str(model.report))
    return model


def finetune_quietly(name_or_model: Any, clips: Iterable[Clip], *, seed: int, mirror: bool | str) -> "ActionModel":
    hardware.check_seed(seed)
    dataset = as_dataset(clips)
    dataset = Dataset(dataset, name=dataset.name, entries=dataset.entries, classes=_classes_with_clips(dataset))
    source, arrays, start = _starting_point(name_or_model, dataset)
    blueprint = fitted_to(source, dataset)
    mirroring = choose_mirroring(dataset, blueprint.spec, blueprint.classes, mirror)
    family = FAMILY_OF[blueprint.architecture]
    if family.afresh:
        blueprint = adapt(blueprint, **family.afresh(mirroring.keeps_labels))

    from skeleton_zoo.training.few_shot.ensemble_trainer import EnsembleTrainer
    from skeleton_zoo.training.fitting import seeded

    recipe = family.few_shot_recipe or replace(family.recipe, balanced=True)
    with seeded(seed):
        model = rebuild(blueprint, source, arrays, blueprint.architecture, head=False)
        trainer = EnsembleTrainer(model, recipe)
    steps = int(np.clip(_STEPS * (len(dataset) / _USUAL_CLIPS) ** 0.5, _STEPS, _MOST_STEPS))
    fold_steps, (folds, held_out) = round(_FOLD_STEPS * steps), assign_folds(dataset, _FOLDS, seed)
    tested = sorted(set(folds) - {ALWAYS_TRAINS})
    opinions = []
    with progress(None, "training", total=steps + len(tested) * fold_steps, unit="step") as bar:
        for fold in tested:
            train, test = (dataset.subset(np.flatnonzero(side)) for side in (folds != fold, folds == fold))
            trainer.train(_batches(train, blueprint, recipe, mirroring, seed), fold_steps, bar.update)
            opinions.append((trainer.opinions(prepare(model, test)), test.labels()))
        trainer.train(_batches(dataset, blueprint, recipe, mirroring, seed), steps, bar.update)
    trainer.weigh(_shares(opinions, trainer.members, len(blueprint.classes)))
    model.report = FinetuneReport(
        _estimate(opinions, trainer.members, blueprint.classes), held_out, start, mirroring.reason
    )
    return model


def _classes_with_clips(dataset: Dataset) -> list[str]:
    present = {entry.label for entry in dataset.entries}
    if len(present) < 2:
        raise ValueError(
            f"Fine-tuning needs clips of at least two classes, and {dataset.name!r} has {sorted(present)}."
        )
    return [name for name in dataset.classes if name in present]


def _starting_point(name_or_model: Any, dataset: Dataset) -> tuple[Blueprint, dict[str, np.ndarray], str]:
    """The architecture to train, the weights to start from, and a sentence about them."""
    preset = find_preset(name_or_model) if isinstance(name_or_model, str) else None
    name = preset.architecture if preset else name_or_model
    if not (name in ARCHITECTURES and FAMILY_OF[name].afresh):
        options: dict[str, Any] = (
            {"classes": dataset.classes, "layout": dataset.layout} if name in ARCHITECTURES else {}
        )
        model = name_or_model if hasattr(name_or_model, "blueprint") else load(name_or_model, **options)
        if not FAMILY_OF[name := model.blueprint.architecture].afresh:
            return model.blueprint, arrays_of(model), f"Started from {model.name}, with a fresh head."
    afresh = FAMILY_OF[name].afresh
    blueprint = blueprint_for(name, dataset.classes, dataset.layout, **(afresh(True) if afresh else {}))
    return blueprint, {}, f"Trained a {name} ensemble afresh; the given weights were not needed."


def _batches(dataset: Dataset, blueprint: Blueprint, recipe: Recipe, mirroring: Mirroring, seed: int) -> Batches:
    """With `mirrored_classes`, each mirror image is a class of its own, which is easier to learn than both at once."""
    offset = len(blueprint.classes) if blueprint.settings.get("mirrored_classes") else 0
    return Batches(
        dataset,
        blueprint.spec,
        blueprint.classes,
        recipe.augmentation,
        batch_size=recipe.batch_size,
        seed=seed,
        mirror_labels=[label + offset for label in mirroring.labels],
        balanced=recipe.balanced,
    )


Opinions = list[tuple[np.ndarray, np.ndarray]]  # For each fold: the members' log probabilities, and the true labels.


def _winners(logits: np.ndarray, classes: int) -> np.ndarray:
    scores = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return scores.reshape(*scores.shape[:-1], -1, classes).sum(axis=-2).argmax(axis=-1)


def _shares(opinions: Opinions, members: int, classes: int) -> np.ndarray:
    """Each member's say. One that is blind to these classes, as change of shape is to held poses, gets little."""
    right = sum(
        ((_winners(logits, classes) == true[:, None]).sum(axis=0) for logits, true in opinions), np.ones(members)
    )
    accuracy = right / (1 + sum(len(true) for _, true in opinions))
    skill = np.maximum(accuracy - 1 / classes, 0.01) ** 2
    return skill / skill.sum()


def _estimate(opinions: Opinions, members: int, classes: tuple[str, ...]) -> Evaluation | None:
    """Each fold is judged with shares from the other folds, so nothing is chosen on the clips that it is tested on."""
    if not opinions:
        return None
    predicted = [
        _winners(_shares(opinions[:fold] + opinions[fold + 1 :], members, len(classes)) @ logits, len(classes))
        for fold, (logits, _) in enumerate(opinions)
    ]
    return Evaluation(classes, np.concatenate([true for _, true in opinions]), np.concatenate(predicted))
