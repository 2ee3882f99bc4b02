"""Gathering what a model card says from the experiment that made the weights."""

from collections.abc import Mapping
from typing import Any

from skeleton_zoo import __version__
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.models.cards import CARD_VERSION
from skeleton_zoo.training.experiments import Experiment

_MOST_NAMED = 20


def card_for(
    experiment: Experiment, results: Mapping[str, Evaluation], training: Mapping[str, Any], parameters: int
) -> dict[str, Any]:
    """The card of weights trained on an experiment's last fold. `training` has the seed and the hardware."""
    benchmark, fold, spec = experiment.benchmark, experiment.folds[-1], experiment.blueprint.spec
    test, folds = fold.tests.get(experiment.protocol or ""), len(experiment.folds)
    facts = {fact: getattr(benchmark, fact, None) or None for fact in ("credit", "terms", "notes")}
    return {
        "version": CARD_VERSION,
        "name": experiment.name,
        "architecture": experiment.blueprint.architecture,
        "parameters": parameters,
        "input": {"layout": spec.clip_layout.name, "shape": list(spec.shape)},
        "classes": list(experiment.blueprint.classes),
        "data": {
            **experiment.settings["data"],
            "title": benchmark.title if benchmark else experiment.dataset.name,
            **facts,
            "complete_clips": benchmark.clips if benchmark else None,
            "train_clips": len(fold.train),
            "test_clips": len(test or ()),
        },
        "protocol": test and {"name": experiment.protocol, "fold": folds, "tested": _who(fold.train, test)},
        "training": {"recipe": experiment.recipe.to_dict(), **training, "skeleton_zoo": __version__},
        "results": {protocol: evaluation.summary() for protocol, evaluation in results.items()},
        "accuracy": results[experiment.protocol].accuracy if experiment.protocol else None,
        "comparable": experiment.comparable,
    }


def _who(train: Dataset, test: Dataset) -> str:
    """What sets the test side apart: its subjects, or failing that a tag such as the camera."""
    for kind in ("subject", "camera", "view", "setup"):
        seen, tested = (
            {entry.subject if kind == "subject" else entry.tags.get(kind) for entry in side.entries}
            for side in (train, test)
        )
        if None not in tested and not seen & tested:
            names = sorted(map(str, tested), key=lambda name: (len(name), name))
            plural = kind + "s" * (len(names) > 1)
            return f"{len(names)} unseen {plural}" if len(names) > _MOST_NAMED else f"{plural} {', '.join(names)}"
    return "held-out clips"
