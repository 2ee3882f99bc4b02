"""A researcher's own backbone goes wherever the zoo's models go."""

import re
import subprocess
import sys

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.models.loading import arrays_of


class Gain(keras.layers.Layer):
    def build(self, shape):
        self.gain = self.add_weight(shape=shape[-1:], initializer="ones")

    def call(self, inputs):
        return inputs * self.gain


def network(*extra):
    adjacency = zoo.graphs.bone_adjacency("openni15")
    layers = [zoo.layers.ChebConv(8, adjacency, order=2, activation="relu"), keras.layers.Reshape((8, -1)), *extra]
    return keras.Sequential([*layers, keras.layers.Flatten(), keras.layers.Dense(16), keras.layers.Dense(16)])


def built(clips, *extra, **options):
    return zoo.build(network(*extra), classes=clips.classes, layout=clips.layout, frames=8, **options)


@pytest.fixture(scope="module")
def sides():
    return synthetic.clips(per_class=8, layout="openni15").split(0.25)


@pytest.fixture(scope="module")
def trained(sides):
    keras.utils.set_random_seed(0)
    model = built(sides[0], Gain())
    model.fit(sides[0].pipeline(model, training=True, batch_size=4), epochs=15, verbose=0)
    return model


def test_it_learns_and_runs_everywhere(trained, sides, tmp_path):
    _, test = sides
    assert zoo.evaluate(trained, test).accuracy > 0.8
    exported = zoo.export(trained, tmp_path / "own.tflite")
    for mine, lite in zip(zoo.classify(trained, test), zoo.classify(exported, test), strict=True):
        assert lite.scores == pytest.approx(mine.scores, abs=1e-4)
    live = zoo.Recognizer(exported, window=test[0].frames / 30)
    assert test[0].label in {found.label for frame in test[0].points[0] if (found := live.push(frame))}


def test_embeddings_are_what_the_head_reads(trained, sides):
    features, (kernel, bias) = zoo.embed(trained, sides[1]), trained.get_layer("head").get_weights()
    odds = np.exp(features @ kernel + bias)
    assert_allclose(odds / odds.sum(axis=1, keepdims=True), trained(zoo.prepare(trained, sides[1])), atol=1e-5)
    assert zoo.embed(trained, []).shape == (0, 16)


@pytest.mark.parametrize("own", [True, False])
def test_a_frozen_backbone_stays_while_the_head_learns(own, clips):
    model = built(clips, people=2) if own else zoo.load("stgc_florence", classes=clips.classes)
    model.backbone.trainable = False
    before = arrays_of(model)
    model.fit(clips.pipeline(model, training=True), verbose=0)
    assert {name for name, now in arrays_of(model).items() if (now != before[name]).any()} <= {
        "head/kernel",
        "head/bias",
    }
    assert model.is_trained() and not model.backbone.trainable


def test_finetune_leaves_the_given_network_alone(trained, sides):
    before = arrays_of(trained)
    tuned = zoo.finetune(trained, sides[0], mirror=False)
    assert zoo.evaluate(tuned, sides[1]).accuracy > 0.8
    for name, values in arrays_of(trained).items():
        assert_array_equal(values, before[name])


def test_a_custom_layer_loads_once_registered_and_the_optimiser_is_kept(trained, sides, tmp_path):
    trained.save(path := tmp_path / "own.keras")
    with pytest.raises(ValueError, match=r"own\.keras cannot be loaded: it uses Gain, .*register_keras_serializable"):
        zoo.load(path)
    with keras.saving.custom_object_scope({"Gain": Gain}):
        again, renamed = zoo.load(path), zoo.load(path, classes=["x", "y"])
    assert zoo.classify(again, sides[1]) == zoo.classify(trained, sides[1])
    for kept, original in zip(again.optimizer.variables, trained.optimizer.variables, strict=True):
        assert_array_equal(kept, original)
    assert_allclose(zoo.embed(renamed, sides[1]), zoo.embed(trained, sides[1]), atol=1e-6)
    assert not renamed.is_trained()


def test_a_lambda_in_a_backbone_is_refused_on_loading(clips, tmp_path):
    built(clips, keras.layers.Lambda(lambda x: 2 * x)).save(tmp_path / "own.keras")
    with pytest.raises(ValueError, match="holds code"):
        zoo.load(tmp_path / "own.keras")


def test_an_unregistered_loss_does_not_stop_a_model_from_loading(marked, tmp_path, capsys):
    def my_loss(labels, scores):
        return keras.losses.sparse_categorical_crossentropy(labels, scores)

    model = marked("stgc_no_l")
    model.compile("sgd", my_loss)
    model.save(tmp_path / "model.keras")
    assert zoo.load(tmp_path / "model.keras").compiled
    assert "my_loss, which is not registered" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("backbone", "message"),
    [
        (lambda: np.mean, "Keras layer or model"),
        (lambda: keras.layers.Dense(4), "(batch, features) tensor, not (None, 32"),
    ],
)
def test_a_wrong_backbone_is_named(backbone, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        zoo.build(backbone(), classes=["a", "b"], layout="coco17")


def test_naming_a_model_imports_no_dataset():
    code = (
        "import sys; from skeleton_zoo.models import catalog; catalog.preset('pocket_gcn_general'); print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"keras", "skeleton_zoo.datasets.benchmarks.registry"} & set(imported)
