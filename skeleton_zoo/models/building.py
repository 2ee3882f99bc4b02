"""From a blueprint, or a user's own backbone, to a compiled Keras model; and moving weights between models."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.layers import ActionModel, PoolPeople
from skeleton_zoo.layers.action_model import FAMILIARITY, HEAD
from skeleton_zoo.layers.familiarity import Familiarity
from skeleton_zoo.models.blueprints import blueprint_for
from skeleton_zoo.models.registry import FAMILY_OF
from skeleton_zoo.models.weights import named_variables
from skeleton_zoo.skeletons import Layout

import keras  # isort: skip  (after the layers, which start Keras quietly)


def build(
    backbone: Any, *, classes: Iterable[str], layout: Layout | str, frames: int = 32, people: int = 1
) -> ActionModel:
    """A compiled zoo model around a Keras layer or model from (batch, frames, joints, coordinates) to features.

    The zoo centres and scales the points before it, and pools over people and adds a head of zeros after it.
    """
    if not isinstance(backbone, keras.Layer):
        raise ValueError(f"The backbone must be a Keras layer or model, not {type(backbone).__name__}.")
    if backbone.name in (HEAD, FAMILIARITY, "normalize", "points"):
        raise ValueError(f"The zoo has a layer called {backbone.name!r} of its own; give the backbone another name.")
    blueprint = blueprint_for("custom", classes, layout, frames=frames, people=people, layer=backbone.name)
    return _assemble(replace(blueprint, network=backbone), backbone.name)


def from_blueprint(blueprint: Blueprint, name: str | None = None) -> ActionModel:
    """An untrained model, which shares nothing with any other: a random backbone and a head of zeros."""
    return _assemble(replace(blueprint, network=blueprint.network and _unused_copy(blueprint.network)), name)


def _assemble(blueprint: Blueprint, name: str | None) -> ActionModel:
    family = FAMILY_OF[blueprint.architecture]
    inputs = keras.Input(blueprint.spec.shape, dtype="float32", name="points")
    features, seen = family.backbone(inputs, blueprint)
    if blueprint.spec.people > 1 and seen is not None:
        features = PoolPeople()(features, seen)
    scores = family.head(features, blueprint)
    if blueprint.familiarity:
        scores, _ = Familiarity(**blueprint.familiarity, name=FAMILIARITY)(scores, features)
    model = ActionModel(inputs, scores, blueprint, name=name or blueprint.architecture)
    compile_for_users(model)
    return model


def _unused_copy(layer: Any) -> Any:
    """The layer with new weights, in the present precision. It needs no registering, unlike Keras's own copies."""
    if isinstance(layer, keras.Sequential | keras.Function):
        return keras.models.clone_model(layer, clone_function=_unused_copy)
    if not (isinstance(layer, keras.Layer) and layer.weights):
        return layer
    try:
        return type(layer).from_config({key: value for key, value in layer.get_config().items() if key != "dtype"})
    except (NotImplementedError, TypeError) as error:
        raise ValueError(f"Cannot copy the layer {layer.name}: give {type(layer).__name__} a get_config.") from error


def compile_for_users(model: ActionModel) -> None:
    """Compile so that a plain `model.fit` on integer labels works."""
    model.compile(keras.optimizers.Adam(1e-3), "sparse_categorical_crossentropy", metrics=["accuracy"])


def transfer(source: Blueprint, arrays: Mapping[str, np.ndarray], model: ActionModel, *, head: bool = True) -> None:
    """Give `model` every one of the source's weights that still means the same there.

    The head carries over only with the whole backbone: on partly random features it would be confidently wrong.
    """
    family, before, after = FAMILY_OF[source.architecture], source.spec.layout, model.spec.layout
    variables, kept = named_variables(model), {}
    for name in variables.keys() & arrays.keys():
        if before.joints == after.joints or not any(fnmatchcase(name, each) for each in family.joint_weights):
            same = before.dims == after.dims
            values = arrays[name] if same else family.for_dims(name, arrays[name], source, model.blueprint)
            if values is not None and values.shape == variables[name].shape:
                kept[name] = values
    for name, values in kept.items():
        if (head and len(kept) == len(variables)) or not name.startswith((f"{HEAD}/", f"{FAMILIARITY}/")):
            variables[name].assign(values)
