"""`load`: a model by name or from a file."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import say
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models.archives import read_keras
from skeleton_zoo.models.blueprints import adapt, blueprint_for, completed
from skeleton_zoo.models.catalog import how_to_get_weights, is_name, weights_of, weights_path
from skeleton_zoo.models.checkpoints.published import Published, published
from skeleton_zoo.models.checkpoints.reading import SUFFIXES as CHECKPOINT_SUFFIXES
from skeleton_zoo.models.checkpoints.reading import read_checkpoint
from skeleton_zoo.models.registry import find_preset
from skeleton_zoo.models.weights import named_variables, read_weights
from skeleton_zoo.skeletons import Layout

if TYPE_CHECKING:
    from skeleton_zoo.layers import ActionModel


def load(
    name_or_path: PathLike,
    *,
    classes: Iterable[str] | None = None,
    layout: Layout | str | None = None,
    pretrained: bool = True,
    download: bool = False,
    **options: Any,
) -> "ActionModel":
    """A compiled Keras model from (batch, people, frames, joints, coordinates) to class probabilities.

    `name_or_path` is a name from `list_models`, a .keras file, a .npz weights file or a .pth checkpoint of PYSKL or
    MMAction2. New `classes` give a fresh head. A new `layout` keeps every weight that does not depend on joints.
    `options` change `frames`, `people` or a setting of the architecture, such as `stream` or GGCN's `depth`.
    `download` fetches a preset's published checkpoint, once.

    For a .pth file, `layout`, `stream` and `classes` say what it was trained on, where its name does not, and
    `normalization` and `picture` how its clips were prepared.
    """
    if not isinstance(name_or_path, str | os.PathLike):
        raise ValueError(f"Expected a model's name or file, not {type(name_or_path).__name__}.")
    name, path = Path(name_or_path).stem, Path(name_or_path)
    if is_name(name_or_path):
        stream = options.get("stream")
        if download and pretrained and not weights_path(name, stream):
            _official(name, stream).download()
        if not (found := weights_path(name, stream) if pretrained else None):
            return _without_own_weights(name, blueprint_for(name, classes, layout, **options), pretrained, stream)
        path = found
    is_checkpoint = path.suffix.lower() in CHECKPOINT_SUFFIXES and path.is_file()
    if is_checkpoint:
        new = {"classes": classes, "layout": layout}
        # A preset's own classes and layout are known, so those that come with its name are always new ones.
        source, arrays, options = read_checkpoint(path, options if is_name(name_or_path) else options | new)
        if not is_name(name_or_path):
            classes, layout = options.pop("classes", None), options.pop("layout", None)
    elif path.suffix.lower() == ".npz":
        source, arrays = read_weights(path)
    elif path.suffix == ".keras":
        saved = read_keras(path)
        if classes is None and layout is None and options.keys() <= {"unknown_below"} and pretrained:
            saved.blueprint = replace(saved.blueprint, **options)
            return _compiled(saved)
        source, arrays = completed(saved.blueprint), arrays_of(saved)
    elif path.exists():
        raise ValueError(f"{path} is not a .keras, .npz or .pth model; a .tflite file runs in classify and Recognizer.")
    else:
        raise FileNotFoundError(f"{path} does not exist.")
    blueprint = adapt(source, classes, layout, **options)
    model_name = name if find_preset(name) else blueprint.architecture
    same_classes = blueprint.classes == source.classes
    model = rebuild(blueprint, source, arrays if pretrained else {}, model_name, head=same_classes)
    if pretrained and (is_checkpoint or not options):
        _check_complete(path, arrays, model, same_shapes=same_classes and blueprint.spec.layout == source.spec.layout)
    return model


def as_model(model: Any) -> "ActionModel":
    """A Keras model from this package, given itself, or the name or file of one that has weights."""
    if isinstance(model, str | os.PathLike):
        return load(weights_of(str(model)) if is_name(model) else model)
    if not hasattr(model, "blueprint") or not hasattr(model, "backbone"):
        raise ValueError(f"Expected a model from skeleton_zoo.load or build, not {type(model).__name__}.")
    return model


def arrays_of(model: "ActionModel") -> dict[str, np.ndarray]:
    return {name: variable.numpy() for name, variable in named_variables(model).items()}


def rebuild(
    blueprint: Blueprint, source: Blueprint, arrays: dict[str, np.ndarray], name: str, *, head: bool
) -> "ActionModel":
    """A new model for `blueprint` with whichever of the source's weights carry over."""
    from skeleton_zoo.models.building import from_blueprint, transfer

    model = from_blueprint(blueprint, name)
    transfer(source, arrays, model, head=head)
    return model


def _official(name: str, stream: str | None) -> Published:
    if not (found := published(name, stream or "joint")):
        raise ValueError(f"No weights are published for {name}; {how_to_get_weights(name)}.")
    return found


def _without_own_weights(name: str, blueprint: Blueprint, pretrained: bool, stream: str | None) -> "ActionModel":
    source, arrays = blueprint, dict[str, np.ndarray]()
    if pretrained and (preset := find_preset(name)):
        how = how_to_get_weights(name, stream)
        if filters := preset.filters and weights_path(preset.filters):
            source, arrays = read_weights(filters)
            say(f"{name} has graph filters trained on other 3-D datasets and an untrained head; {how}.")
        else:
            say(f"{name} is untrained; {how}.")
    return rebuild(blueprint, source, arrays, name, head=False)


def _compiled(model: "ActionModel") -> "ActionModel":
    from skeleton_zoo.models.building import compile_for_users

    if not model.compiled:
        compile_for_users(model)
    return model


def _check_complete(path: Path, arrays: dict[str, np.ndarray], model: "ActionModel", *, same_shapes: bool) -> None:
    """Refuse a file that would leave part of the backbone random, which nothing else would notice."""
    has_head = any(name.startswith("head/") for name in arrays)
    for name, variable in named_variables(model).items():
        if name.startswith(("head/", "familiarity/")) and not (has_head and same_shapes):
            continue
        if name not in arrays or (same_shapes and arrays[name].shape != tuple(variable.shape)):
            raise ValueError(f"{path} cannot be loaded: its weight {name} is missing or has the wrong shape.")
