import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.layers import NormedTimeConv, Stream
from skeleton_zoo.models.families.graph_blocks import parents, partitions
from skeleton_zoo.skeletons import LAYOUTS

import keras  # isort: skip  (after the layers, which start Keras quietly)


def test_training_normalises_and_learns_as_kerass_own_layers_do():
    inputs, targets = np.random.default_rng(0).normal(1, 2, (2, 4, 6, 5, 3)).astype(np.float32)
    norm = keras.layers.BatchNormalization(momentum=0.9, epsilon=1e-5)
    plain = [keras.layers.Conv2D(3, (3, 1), padding="same", use_bias=False), norm]
    ours, theirs = (keras.Sequential([keras.Input((6, 5, 3)), *layers]) for layers in ([NormedTimeConv(3, 3)], plain))
    theirs.layers[0].kernel.assign(ours.get_weights()[0][:, None])
    for model in (ours, theirs):
        model.compile(keras.optimizers.SGD(0.1), "mse")
        model.fit(inputs, targets, epochs=3, verbose=0)
    for own, expected in zip(ours.get_weights(), theirs.get_weights(), strict=True):
        np.testing.assert_allclose(own.ravel(), expected.ravel(), atol=1e-5)
    np.testing.assert_allclose(ours(inputs), theirs(inputs), atol=1e-4)


def test_a_frozen_layer_keeps_its_statistics():
    layer, inputs = NormedTimeConv(2, trainable=False), np.ones((1, 2, 2, 2), np.float32)
    np.testing.assert_array_equal(layer(inputs, training=True), layer(inputs))


def test_partitions_and_bones_of_a_chain_with_a_loose_joint():
    layout = zoo.Layout("chain", ["a", "b", "c", "loose"], [("a", "b"), ("b", "c")])
    assert parents(layout) == [1, 1, 1, 3]
    same, nearer, further = partitions(layout, together=True)
    np.testing.assert_allclose(same.diagonal(), [1 / 2, 1 / 3, 1 / 2, 1])
    np.testing.assert_allclose([nearer[1], further[:, 1]], [[1 / 2, 0, 1 / 2, 0], [1 / 3, 0, 1 / 3, 0]])


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_has_one_root(name):
    assert sum(parent == joint for joint, parent in enumerate(parents(LAYOUTS[name]))) == 1


def test_bone_motion_of_sampled_frames():
    points = np.random.default_rng(0).normal(size=(1, 1, 4, 3, 2)).astype(np.float32)
    bones = points - points[..., [0, 0, 1], :]
    found = Stream(2, parents=[0, 0, 1], motion=True)(points)
    np.testing.assert_allclose(found, np.diff(bones, axis=2, append=bones[:, :, -1:]), atol=1e-6)


@pytest.mark.parametrize("name", ["stgcn", "stgcnpp", "ctrgcn"])
def test_from_nothing_on_any_layout_units_do_not_matter(name):
    sizes = {"widths": [6, 12], "strides": [1, 2], "frames": 5, "people": 2}
    model = zoo.load(name, classes=["a", "b"], layout="hand21", stream="bone", **sizes)
    batch = np.random.default_rng(0).normal(size=(2, *model.spec.shape)).astype(np.float32)
    np.testing.assert_allclose(model.backbone(batch), model.backbone(1000 * batch + 5), atol=1e-4)
