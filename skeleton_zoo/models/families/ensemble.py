"""Several trained models as one, which gives the weighted mean of their probabilities."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models.family import Family
from skeleton_zoo.models.recipe import MIRRORED, Recipe
from skeleton_zoo.skeletons import InputSpec

if TYPE_CHECKING:
    from skeleton_zoo.layers import ActionModel


def ensemble(models: Iterable[Any], *, weights: Sequence[float] | None = None) -> "ActionModel":
    """One model from copies of several, given as models, names or files, with the same classes and input.

    `weights` are their shares of the vote, equal by default. The published four-stream figures have 2, 2, 1 and 1 for
    joint, bone and their motions.
    """
    from skeleton_zoo.models.building import from_blueprint
    from skeleton_zoo.models.loading import as_model

    if isinstance(models, str) or not isinstance(models, Iterable) or len(members := list(map(as_model, models))) < 2:
        raise ValueError("An ensemble needs a list of at least two models.")
    shares = np.ones(len(members)) if weights is None else np.asarray(weights, float)
    if shares.shape != (len(members),) or not ((shares > 0) & np.isfinite(shares)).all():
        raise ValueError(f"weights needs a number above zero for each of the {len(members)} models, not {weights}.")
    first = members[0]
    for member in members:
        member.require_trained()
        if member.classes != first.classes:
            raise ValueError(f"{first.name} and {member.name} cannot be joined: their classes differ.")
        if differ := [name for name, value in _input_of(member.spec).items() if value != _input_of(first.spec)[name]]:
            raise ValueError(f"{first.name} and {member.name} cannot be joined: their inputs differ in {differ[0]}.")
    spec = max((member.spec for member in members), key=lambda spec: spec.shape)  # One with motion serves all.
    settings = {
        "members": [replace(member.blueprint, spec=spec).to_dict() for member in members],
        "shares": (shares / shares.sum()).tolist(),
    }
    model = from_blueprint(Blueprint("ensemble", spec, first.blueprint.classes, settings))
    for number, member in enumerate(members, 1):
        model.get_layer(f"member_{number}").set_weights(member.get_weights())
    return model


def _input_of(spec: InputSpec) -> dict[str, Any]:
    toolbox = spec.toolbox and replace(spec.toolbox, motion=False)
    return {"layout": spec.layout, "frames": spec.frames, "people": spec.people, "normalization": toolbox}


def _backbone(inputs: Any, blueprint: Blueprint) -> tuple[Any, None]:
    """Every member's probabilities, side by side."""
    import keras

    from skeleton_zoo.models.building import from_blueprint

    votes = []
    for number, stored in enumerate(blueprint.settings["members"], 1):
        member = Blueprint.from_dict(stored)
        if member.classes != blueprint.classes or _input_of(member.spec) != _input_of(blueprint.spec):
            raise ValueError("An ensemble keeps its classes and its input; change or fine-tune its members, then join.")
        network = from_blueprint(member)
        votes.append(keras.Model(network.input, network.output, name=f"member_{number}")(inputs))
    return keras.layers.Concatenate(dtype="float32")(votes), None


def _head(votes: Any, blueprint: Blueprint) -> Any:
    from skeleton_zoo.layers import Vote
    from skeleton_zoo.layers.action_model import HEAD

    return Vote(blueprint.settings["shares"], dtype="float32", name=HEAD)(votes)


FAMILY = Family(
    architectures={"ensemble": {"frames": 1, "members": [], "shares": []}},
    backbone=_backbone,
    head=_head,
    recipe=Recipe(160, 3e-3, MIRRORED),
    on_benchmark=None,
)
