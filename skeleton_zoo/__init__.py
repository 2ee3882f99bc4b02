"""Recognise human actions from skeletons.

Public names are imported on first use, so that importing the package never waits for TensorFlow.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skeleton_zoo import constraints, datasets, graphs, layers, plot
    from skeleton_zoo.deploy.export import export
    from skeleton_zoo.evaluation.clips import evaluate
    from skeleton_zoo.formats import read
    from skeleton_zoo.inference.classify import Prediction, classify
    from skeleton_zoo.inference.recognizer import Recognizer
    from skeleton_zoo.inference.timeline import timeline
    from skeleton_zoo.models.catalog import list_models
    from skeleton_zoo.models.loading import load
    from skeleton_zoo.skeletons import Clip, Layout, prepare
    from skeleton_zoo.training.few_shot.finetuning import finetune

__version__ = "0.1.0"
__all__ = [
    "Clip",
    "Layout",
    "Prediction",
    "Recognizer",
    "classify",
    "constraints",
    "datasets",
    "evaluate",
    "export",
    "finetune",
    "graphs",
    "layers",
    "list_models",
    "load",
    "plot",
    "prepare",
    "read",
    "timeline",
]

_HOMES = {
    "Clip": "skeletons",
    "Layout": "skeletons",
    "Prediction": "inference.classify",
    "Recognizer": "inference.recognizer",
    "classify": "inference.classify",
    "evaluate": "evaluation.clips",
    "export": "deploy.export",
    "finetune": "training.few_shot.finetuning",
    "list_models": "models.catalog",
    "load": "models.loading",
    "prepare": "skeletons",
    "read": "formats",
    "timeline": "inference.timeline",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
