"""Giving a trained model its sense of what it was not taught."""

from dataclasses import replace
from typing import Any

import numpy as np

from skeleton_zoo.layers import ActionModel
from skeleton_zoo.layers.action_model import FAMILIARITY
from skeleton_zoo.layers.familiarity import Familiarity
from skeleton_zoo.models.building import compile_for_users
from skeleton_zoo.training.few_shot.calibration import expected_quantiles
from skeleton_zoo.training.few_shot.examples import Examples, with_decoys
from skeleton_zoo.training.few_shot.network import features_of
from skeleton_zoo.training.few_shot.readout import Readout


def add_familiarity(
    model: ActionModel, taught: np.ndarray, labels: np.ndarray, held_out: np.ndarray, *, unknown_below: float
) -> ActionModel:
    """A model of the same layers, which also says how familiar each clip is.

    `taught` is a prepared batch of training clips, best with augmented copies, and `labels` are their classes'
    positions. `held_out` is a batch of the same classes from people whom training never saw. It sets the scale:
    `unknown_below` is about the share of such clips that will be called unknown.
    """
    rows, random, run = np.arange(len(taught)), np.random.default_rng(0), features_of(model.backbone)
    points, targets, clips = with_decoys(taught, np.asarray(labels), rows, model.spec.layout, random)
    examples, features = Examples(run(points), targets, clips), run(held_out)
    readout = Readout.fit(examples, [slice(0, features.shape[1])], len(model.classes))
    likeness = readout.opinions(features)[:, 0].max(axis=1) + readout.closeness(features)
    return with_familiarity(model, readout, *readout.combined(np.ones(1)), expected_quantiles(likeness), unknown_below)


def with_familiarity(
    model: ActionModel, readout: Readout, kernel: Any, bias: Any, knots: np.ndarray, unknown_below: float
) -> ActionModel:
    """The model with a `Familiarity` layer, in place of any that it has, whose scale is these quantiles of likeness."""
    width, prototypes = readout.prototypes.shape
    sizes = {"outputs": len(bias), "prototypes": prototypes, "width": width}
    scores = model.get_layer(FAMILIARITY).input[0] if model.blueprint.familiarity else model.output
    layer = Familiarity(**sizes, name=FAMILIARITY)
    scores, _ = layer(scores, model.backbone.output)
    sharpness = np.array([12 / max(knots.std(), 0.05)])  # Just enough blur to smooth the steps between knots.
    layer.set_weights([kernel, bias, readout.centre, readout.scale, readout.prototypes, knots, sharpness, np.ones(1)])
    blueprint = replace(model.blueprint, familiarity=sizes, unknown_below=unknown_below)
    result = ActionModel(model.input, scores, blueprint, name=model.name)
    compile_for_users(result)
    return result
