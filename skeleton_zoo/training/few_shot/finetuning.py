"""`finetune`: from a few labelled clips to a trained model, with nothing to choose."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from skeleton_zoo._util.messages import say
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.datasets.batching.mirroring import choose_mirroring
from skeleton_zoo.datasets.dataset import Dataset, as_dataset
from skeleton_zoo.evaluation.clips import evaluate
from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.models.blueprints import adapt, blueprint_for
from skeleton_zoo.models.loading import arrays_of, load, rebuild
from skeleton_zoo.models.registry import ARCHITECTURES, FAMILY_OF, find_preset
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.training import hardware
from skeleton_zoo.training.few_shot.report import FinetuneReport, interval
from skeleton_zoo.training.input_spec import fitted_to

if TYPE_CHECKING:
    from skeleton_zoo.layers import ActionModel
    from skeleton_zoo.training.few_shot.methods import Fitted

UNKNOWN_BELOW = 0.08


def finetune(
    name_or_model: Any,
    clips: Iterable[Clip],
    *,
    seed: int = 0,
    mirror: bool | str = "auto",
    idle_class: str | None = None,
    unknown_below: float | None = None,
) -> "ActionModel":
    """A model that names the labels of `clips`, and calls other movements "unknown". The given one is left as it is.

    Given a Pocket GCN, it builds a model afresh, which holds nothing of the given weights and so is free for commercial
    use. Other architectures start from the given weights. `mirror="auto"` mirrors left and right unless that confuses
    classes. `idle_class` names the class in which nothing is happening. `unknown_below` is about the share of taught
    clips that may be called unknown: 0.08 by default, and 0 for never. A dataset's test clips are only tested on.
    What it chose, and an estimate of accuracy, are printed to standard error and kept as `model.report`.
    """
    model = finetune_quietly(
        name_or_model, clips, seed=seed, mirror=mirror, idle_class=idle_class, unknown_below=unknown_below
    )
    say(str(model.report))
    return model


def finetune_quietly(
    name_or_model: Any,
    clips: Iterable[Clip],
    *,
    seed: int,
    mirror: bool | str,
    idle_class: str | None = None,
    unknown_below: float | None = None,
) -> "ActionModel":
    """As `finetune`, without printing the report."""
    hardware.check_seed(seed)
    dataset, test = _training_and_test_clips(as_dataset(clips))
    source, arrays, method, start = _starting_point(name_or_model, dataset)
    unknown_below = UNKNOWN_BELOW if unknown_below is None else unknown_below
    blueprint = replace(fitted_to(source, dataset, idle_class), familiarity={}, unknown_below=unknown_below)
    say(_classes_found(dataset, test, blueprint.spec.idle_class))
    mirroring = choose_mirroring(dataset, blueprint.spec, blueprint.classes, mirror)
    targets = mirroring.labels
    if method == "afresh" and mirroring.keeps_labels:
        # Each mirror image is a class of its own, which is easier to learn than both at once.
        blueprint, targets = adapt(blueprint, mirrored_classes=True), tuple(len(targets) + each for each in targets)
    elif method == "afresh":
        blueprint = adapt(blueprint, members=["joints", "motion"])  # Change of shape hardly sees which way a limb goes.

    from skeleton_zoo.training.few_shot import methods
    from skeleton_zoo.training.fitting import seeded

    recipe = FAMILY_OF[blueprint.architecture].recipe
    sampling: dict[str, Any] = {"batch_size": recipe.batch_size, "seed": seed, "mirror_labels": targets}
    batches = Batches(dataset, blueprint.spec, blueprint.classes, recipe.augmentation, **sampling)
    with seeded(seed):
        model = rebuild(blueprint, source, arrays, blueprint.architecture, head=False)
        fitted = getattr(methods, method)(methods.Lesson(model, dataset, batches, recipe))
    model, held_out = _with_unknown(model, fitted, method), fitted.held_out
    estimate = Evaluation(model.classes, held_out.labels, fitted.predicted) if len(held_out.clips) else None
    model.report = FinetuneReport(
        evaluation=estimate,
        held_out=fitted.kind,
        start=start,
        mirroring=mirroring.reason,
        interval=None if estimate is None else interval(estimate, held_out.share_trained),
        kept=1 - model.blueprint.unknown_below,
        shares=dict(zip(fitted.parts, held_out.shares().tolist(), strict=True)),
        test=None if test is None else evaluate(model, test),
    )
    return model


def _training_and_test_clips(dataset: Dataset) -> tuple[Dataset, Dataset | None]:
    """A folder's train/ and test/, where it has both. The first has only the classes that it has clips of."""
    test = None
    if protocol := dataset.protocols.get("test"):
        ((trained, tested),) = protocol(dataset.entries)
        if len(trained) and len(tested):
            dataset, test = dataset.subset(trained), dataset.subset(tested)
    present = {entry.label for entry in dataset.entries}
    if len(present) < 2:
        raise ValueError(
            f"Fine-tuning needs clips of at least two classes, and {dataset.name!r} has {sorted(present)}."
        )
    classes = [name for name in dataset.classes if name in present]
    return Dataset(dataset, name=dataset.name, entries=dataset.entries, classes=classes), test


def _classes_found(dataset: Dataset, test: Dataset | None, idle_class: str | None) -> str:
    counts = Counter(entry.label for entry in dataset.entries)
    each = ", ".join(f"{name} ({counts[name]}{', idle' * (name == idle_class)})" for name in dataset.classes)
    aside = "" if test is None else f" Keeping {len(test)} test clips aside."
    return f"Learning {len(counts)} classes from {len(dataset)} clips: {each}.{aside}"


def _starting_point(name_or_model: Any, dataset: Dataset) -> tuple[Blueprint, dict[str, np.ndarray], str, str]:
    """The architecture, the weights to start from, the function in `methods` that fits it, and a sentence on that."""
    preset = find_preset(name_or_model) if isinstance(name_or_model, str) else None
    name = preset.architecture if preset else name_or_model
    if not (name in ARCHITECTURES and FAMILY_OF[name].afresh):
        options: dict[str, Any] = (
            {"classes": dataset.classes, "layout": dataset.layout} if name in ARCHITECTURES else {}
        )
        model = name_or_model if hasattr(name_or_model, "blueprint") else load(name_or_model, **options)
        family, source = FAMILY_OF[model.blueprint.architecture], (model.blueprint, arrays_of(model))
        if family.frozen_finetune and (model.spec.toolbox or model.is_trained()):
            return *source, "head_only", f"Kept the backbone of {model.name} as it is, and fitted a fresh head."
        if not family.afresh:
            return *source, "tuned", f"Started from {model.name}, with a fresh head."
    start = "Trained afresh, without the given weights, so the model is free for commercial use."
    return blueprint_for("few_shot", dataset.classes, dataset.layout), {}, "afresh", start


def _with_unknown(model: "ActionModel", fitted: "Fitted", method: str) -> "ActionModel":
    from skeleton_zoo.models.building import compile_for_users
    from skeleton_zoo.training.few_shot.calibration import USUAL, expected_quantiles
    from skeleton_zoo.training.few_shot.familiarity import with_familiarity

    if not len(likeness := fitted.held_out.likeness()):
        model.blueprint = replace(model.blueprint, unknown_below=0.0)
        compile_for_users(model)
        return model
    knots = expected_quantiles(
        likeness,
        new_people=fitted.kind == "subjects",
        share_trained=fitted.held_out.share_trained,
        usual=USUAL if method == "afresh" else None,
    )
    kernel, bias = fitted.readout.combined(fitted.held_out.shares())
    return with_familiarity(model, fitted.readout, kernel, bias, knots, model.blueprint.unknown_below)
