"""Recognise human actions from skeletons.

Public names are imported on first use, so that importing the package never waits for TensorFlow.
"""

from typing import TYPE_CHECKING

from skeleton_zoo._util.lazy import lazy_names

if TYPE_CHECKING:
    from skeleton_zoo import constraints, datasets, graphs, layers, plot
    from skeleton_zoo.deploy.export import export
    from skeleton_zoo.evaluation.clips import evaluate
    from skeleton_zoo.evaluation.events import evaluate_timeline
    from skeleton_zoo.formats import read
    from skeleton_zoo.inference.classify import Prediction, classify
    from skeleton_zoo.inference.counting import RunningCount, count
    from skeleton_zoo.inference.embed import embed
    from skeleton_zoo.inference.live import live
    from skeleton_zoo.inference.recognizer import Recognizer
    from skeleton_zoo.inference.timeline import timeline
    from skeleton_zoo.models.building import build
    from skeleton_zoo.models.catalog import list_models
    from skeleton_zoo.models.families.ensemble import ensemble
    from skeleton_zoo.models.loading import load
    from skeleton_zoo.skeletons import Clip, Layout, prepare
    from skeleton_zoo.training.few_shot.finetuning import finetune

__version__ = "0.2.1"
__all__ = [
    "Clip",
    "Layout",
    "Prediction",
    "Recognizer",
    "RunningCount",
    "build",
    "classify",
    "constraints",
    "count",
    "datasets",
    "embed",
    "ensemble",
    "evaluate",
    "evaluate_timeline",
    "export",
    "finetune",
    "graphs",
    "layers",
    "list_models",
    "live",
    "load",
    "plot",
    "prepare",
    "read",
    "timeline",
]

__getattr__ = lazy_names(
    __name__,
    {
        **dict.fromkeys(("constraints", "datasets", "graphs", "layers", "plot"), ""),
        **dict.fromkeys(("Clip", "Layout", "prepare"), "skeletons"),
        **dict.fromkeys(("Prediction", "classify"), "inference.classify"),
        "Recognizer": "inference.recognizer",
        "build": "models.building",
        "embed": "inference.embed",
        "ensemble": "models.families.ensemble",
        "evaluate": "evaluation.clips",
        "export": "deploy.export",
        "finetune": "training.few_shot.finetuning",
        "count": "inference.counting",
        "RunningCount": "inference.counting",
        "evaluate_timeline": "evaluation.events",
        "live": "inference.live",
        "list_models": "models.catalog",
        "load": "models.loading",
        "read": "formats",
        "timeline": "inference.timeline",
    },
)


def __dir__() -> list[str]:
    return __all__
