import gc
import os
import shutil
import subprocess
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.inference import tflite_file
from skeleton_zoo.inference.predictors import KerasPredictor, LitePredictor, predictor
from skeleton_zoo.models.catalog import user_weights
from skeleton_zoo.models.weights import write_weights

CLIPS = list(synthetic.clips(per_class=2))


def scores(predictions):
    return np.array([list(prediction.scores.values()) for prediction in predictions])


def test_classify_gives_what_keras_gives(keras_model):
    expected = np.array(keras_model(zoo.prepare(keras_model, CLIPS)))
    many = zoo.classify(keras_model, iter(CLIPS * 100))
    np.testing.assert_allclose(scores(many), np.tile(expected, (100, 1)), atol=1e-5)
    one = zoo.classify(keras_model, CLIPS[0])
    assert one.label == keras_model.classes[expected[0].argmax()]
    assert one.probability == pytest.approx(expected[0].max(), abs=1e-5)
    assert zoo.classify(keras_model, []) == []


def test_a_model_is_traced_once_sees_new_weights_and_can_be_freed(with_random_head):
    model = with_random_head("stgc_no_l")
    run, before = predictor(model), zoo.classify(model, CLIPS[0])
    model.get_layer("head").bias.assign([50.0 * (name == min(before.scores, key=before.scores.get)) for name in "abcd"])
    assert zoo.classify(model, CLIPS[0]).label != before.label
    assert predictor(model) is run
    alive = weakref.ref(run)
    del model, run
    gc.collect()
    assert alive() is None


def test_saved_models_and_names_agree_with_the_model(keras_model, stored, tmp_path):
    expected = scores(zoo.classify(keras_model, CLIPS[:1]))
    keras_model.save(tmp_path / "mine.keras")
    np.testing.assert_allclose(scores(zoo.classify(tmp_path / "mine.keras", CLIPS[:1])), expected, atol=1e-5)
    write_weights(keras_model, user_weights() / "pocket_gcn_kard.npz")
    assert isinstance(predictor("pocket_gcn_kard"), KerasPredictor)
    np.testing.assert_allclose(scores(zoo.classify("pocket_gcn_kard", CLIPS[:1])), expected, atol=5e-3)
    shutil.copy(stored, user_weights() / "pocket_gcn_kard.tflite")
    assert isinstance(predictor("pocket_gcn_kard"), LitePredictor)
    os.utime(user_weights() / "pocket_gcn_kard.tflite", (0, 0))  # Exported before these weights were written.
    assert isinstance(predictor("pocket_gcn_kard"), KerasPredictor)


def test_the_stored_file_keeps_its_meaning(stored):
    actions = ["clap", "none", "squat", "wave"]
    predictions = zoo.classify(stored, [synthetic.clip(action, layout="coco17") for action in actions])
    assert [prediction.label for prediction in predictions] == actions
    assert min(prediction.probability for prediction in predictions) > 0.7
    assert (predictor(stored).spec.idle_class, predictor(stored).spec.clip_layout.name) == ("none", "coco17")


def test_a_file_is_loaded_once_until_it_is_rewritten(respecified):
    path = respecified(classes=("a", "b", "c", "d"))
    assert predictor(path) is predictor(str(path))
    assert predictor(respecified(classes=("e", "f", "g", "h"))).classes == ["e", "f", "g", "h"]


def test_threads_share_a_file_safely(stored):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda clip: zoo.classify(stored, clip), CLIPS * 50)) == zoo.classify(stored, CLIPS) * 50


@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_a_damaged_file_is_refused_or_unharmed(stored, place, cut):
    contents = bytearray(stored.read_bytes())
    at = int(place * len(contents))
    contents[at:] = b"" if cut else bytes([contents[at] ^ 0xFF]) + contents[at + 1 :]
    try:
        run = LitePredictor(bytes(contents), "mine.tflite")
    except ValueError as error:
        assert str(error).startswith("mine.tflite is damaged")
    else:  # A byte of no consequence, such as the archive's date.
        assert zoo.classify(run, CLIPS) == zoo.classify(stored, CLIPS)


def test_a_later_format_is_named(stored, monkeypatch):
    blueprint = predictor(stored).blueprint
    with monkeypatch.context() as later:
        later.setattr(tflite_file, "EXPORT_VERSION", 99)
        contents = tflite_file.pack(b"", blueprint, None)
    with pytest.raises(ValueError, match="needs a newer skeleton_zoo"):
        LitePredictor(contents, "mine.tflite")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("stgc_florance", "did you mean 'stgc_florence'"),
        ("ggcn", "untrained architecture"),
        ("ggcn_bone_sysu", "train it with"),
        ("missing.tflite", "missing.tflite does not exist"),
        (3, "Expected a model"),
    ],
)
def test_what_is_not_a_trained_model_is_refused(model, message):
    with pytest.raises((ValueError, OSError), match=message):
        zoo.classify(model, CLIPS[0])


def test_an_untrained_head_is_refused_everywhere(tmp_path):
    model = zoo.load("stgc_no_l", classes=["a", "b"], layout="kinect20")
    uses = [zoo.Recognizer, lambda m: zoo.classify(m, CLIPS[0]), lambda m: zoo.export(m, tmp_path / "m.tflite")]
    for use in uses:
        with pytest.raises(ValueError, match="untrained; train it"):
            use(model)


@pytest.mark.parametrize(
    ("clip", "message"),
    [
        (CLIPS[0].points, "Expected a Clip"),
        ("clip.csv", "Expected a Clip"),
        (CLIPS[0].replace(points=CLIPS[0].points * 0), "nobody"),
    ],
)
def test_what_is_not_a_clip_of_somebody_is_refused(stored, clip, message):
    with pytest.raises(ValueError, match=message):
        zoo.classify(stored, clip)


def test_jax_needs_neither_tensorflow_nor_litert(keras_model, python_without, tmp_path):
    keras_model.save(tmp_path / "mine.keras")
    code = """
import numpy as np, skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
model, clips = zoo.load("mine.keras"), synthetic.clips(per_class=2)
np.save("scores.npy", [list(prediction.scores.values()) for prediction in zoo.classify(model, clips)])
model.get_layer("head").bias.assign([0, 0, 99, 0])
assert zoo.classify(model, clips)[0].scores["c"] == 1
"""
    command = python_without(["tensorflow", "ai_edge_litert"], code)
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"KERAS_BACKEND": "jax"}, check=True)
    np.testing.assert_allclose(np.load(tmp_path / "scores.npy"), scores(zoo.classify(keras_model, CLIPS)), atol=1e-5)
