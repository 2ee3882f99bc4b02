"""From a blueprint to a compiled Keras model, and moving weights between models."""

import importlib
from collections.abc import Mapping
from fnmatch import fnmatchcase
from types import ModuleType

import numpy as np

from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.layers import ActionModel, EnsembleHead, MergeMirrored, PoolPeople
from skeleton_zoo.layers.action_model import HEAD
from skeleton_zoo.models.architectures import ARCHITECTURES
from skeleton_zoo.models.weights import named_variables

import keras  # isort: skip  (after the layers, which start Keras quietly)


def _family(blueprint: Blueprint) -> ModuleType:
    return importlib.import_module(f"skeleton_zoo.models.families.{ARCHITECTURES[blueprint.architecture].family}")


def build(blueprint: Blueprint, name: str | None = None) -> ActionModel:
    """An untrained model: a random backbone and a head of zeros."""
    inputs = keras.Input(blueprint.spec.shape, dtype="float32", name="points")
    settings = dict(blueprint.settings)
    mirrored = settings.pop("mirrored_classes", False)  # Whether the head scores each mirror image apart.
    features, seen = _family(blueprint).backbone(inputs, blueprint.spec.layout, **settings)
    if blueprint.spec.people > 1:
        features = PoolPeople()(features, seen)
    outputs = len(blueprint.classes) * (2 if mirrored else 1)
    members = len(settings["members"]) if "members" in settings else 1
    head = EnsembleHead(
        outputs, members=members, activation="softmax", kernel_initializer="zeros", dtype="float32", name=HEAD
    )
    scores = head(features)
    scores = MergeMirrored(dtype="float32")(scores) if mirrored else scores
    model = ActionModel(inputs, scores, blueprint, name=name or blueprint.architecture)
    compile_for_users(model)
    return model


def compile_for_users(model: ActionModel) -> None:
    """Compile so that a plain `model.fit` on integer labels works."""
    model.compile(keras.optimizers.Adam(1e-3), "sparse_categorical_crossentropy", metrics=["accuracy"])


def transfer(source: Blueprint, arrays: Mapping[str, np.ndarray], model: ActionModel, *, head: bool = True) -> None:
    """Give `model` every one of the source's weights that still means the same there.

    The head carries over only with the whole backbone: on partly random features it would be confidently wrong.
    """
    dims = source.spec.layout.dims, model.spec.layout.dims
    dropped = [] if head else [f"{HEAD}/*"]
    if source.spec.layout.joints != model.spec.layout.joints:
        dropped += _family(source).JOINT_WEIGHTS
    if dims[0] != dims[1] and source.settings.get("independent"):
        dropped.append("stgc_1/kernel")  # Its units would now read other coordinates.
    variables = named_variables(model)
    kept = {
        name: values
        for name in variables.keys() & arrays.keys()
        if not any(fnmatchcase(name, pattern) for pattern in dropped)
        and (values := _with_dims(name, arrays[name], dims, variables[name].shape)).shape == variables[name].shape
    }
    for name, values in kept.items():
        if len(kept) == len(variables) or not name.startswith(f"{HEAD}/"):
            variables[name].assign(values)


def _with_dims(name: str, values: np.ndarray, dims: tuple[int, int], shape: tuple[int, ...]) -> np.ndarray:
    """A weight with its entries for depth dropped or added, if it has any."""
    if values.ndim == 3 and (values.shape[1], shape[1]) == dims:  # A kernel with a row per coordinate.
        return np.pad(values, ((0, 0), (0, 1), (0, 0)))[:, : shape[1]]
    if name.startswith("input_norm/") and dims == (3, 2):  # A value per joint and coordinate.
        return values.reshape(-1, 3)[:, :2].ravel()
    return values
