"""A user's own Keras backbone, between the zoo's normalisation and its head."""

from typing import Any

from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models.family import Family, on_layout
from skeleton_zoo.models.recipe import MIRRORED, Recipe
from skeleton_zoo.skeletons import Layout


def _backbone(inputs: Any, blueprint: Blueprint) -> tuple[Any, Any]:
    from skeleton_zoo.layers import Normalize, SplitPeople

    if blueprint.network is None:
        raise ValueError("A model around your own backbone can be stored only as a .keras file.")
    points, seen = Normalize(blueprint.spec.layout, name="normalize")(inputs)
    features = blueprint.network(SplitPeople(dtype="float32")(points))
    if len(shape := getattr(features, "shape", ())) != 2:
        raise ValueError(f"The backbone must give one (batch, features) tensor, not {shape or features}; pool it.")
    return features, seen


def _for_layout(blueprint: Blueprint, layout: Layout) -> Blueprint:
    """Nothing says which of its weights depend on joints, so it keeps its own, and clips are mapped onto them."""
    return on_layout(blueprint, blueprint.spec.layout)


FAMILY = Family(
    architectures={"custom": {"frames": 32, "layer": None}},
    backbone=_backbone,
    recipe=Recipe(160, 3e-3, MIRRORED),
    on_benchmark=None,
    for_layout=_for_layout,
)
