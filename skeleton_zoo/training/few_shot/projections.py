"""Filling in the frozen layers of the default model: random projections that suit the clips, and the encoder."""

import numpy as np

from skeleton_zoo.datasets.batching.augmentation import Random
from skeleton_zoo.layers import ActionModel
from skeleton_zoo.models.catalog import SHIPPED
from skeleton_zoo.models.families.few_shot import ENCODER, PROJECTIONS
from skeleton_zoo.models.weights import named_variables, read_weights
from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.limbs import limbs

import keras  # isort: skip  (after the layers, which start Keras quietly)

ENCODER_WEIGHTS = SHIPPED / "few_shot_encoder.npz"
_BY_LIMB = ("movement", "posture")
_LEAST_VARIANCE = 0.05  # So that a joint which barely moves is not blown up into noise.


def fill_frozen_layers(model: ActionModel, points: np.ndarray, random: Random) -> None:
    """`points` is a prepared batch like those that the model will see."""
    layers = [model.get_layer(name) for name in PROJECTIONS]
    for layer, signal in zip(layers, keras.Model(model.input, [each.input for each in layers])(points), strict=True):
        frames = keras.ops.convert_to_numpy(signal).astype(np.float32).reshape(-1, signal.shape[-1])
        mean, spread = frames.mean(axis=0), np.sqrt(frames.var(axis=0) + _LEAST_VARIANCE)
        kernel = random.standard_normal((len(mean), layer.units)) / spread[:, None]
        if layer.name in _BY_LIMB:
            kernel *= _limb_masks(model.spec.layout, frames.var(axis=0), layer.units, random)
        sizes = ((frames - mean) @ kernel).std(axis=0) + 0.01
        kernel /= np.sqrt(sizes * sizes.mean())
        layer.set_weights([kernel, random.normal(-0.2, 0.5, layer.units) - mean @ kernel])
    if wanted := {name: each for name, each in named_variables(model).items() if name.startswith(ENCODER)}:
        _, arrays = read_weights(ENCODER_WEIGHTS)
        for name, variable in wanted.items():
            variable.assign(arrays[name])


def _limb_masks(layout: Layout, variances: np.ndarray, units: int, random: Random) -> np.ndarray:
    """(inputs, units): each unit sees one or two limbs, so that a head can ignore what the others happen to do.

    A limb gets more units the more it varies, and the trunk counts as one.
    """
    joints = np.arange(len(layout.joints))
    groups = np.array([np.isin(joints, limb) for limb in limbs(layout)])
    groups = np.vstack([groups, ~groups.any(axis=0)])
    chances = np.sqrt(groups @ variances.reshape(len(joints), -1).sum(axis=1)) + 1e-9
    first, second = random.choice(len(groups), (2, units), p=chances / chances.sum())
    masks = groups[first] | groups[np.where(random.random(units) < 0.35, second, first)]
    return np.repeat(masks.T, len(variances) // len(joints), axis=0)
