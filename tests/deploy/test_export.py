import importlib
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter
from ai_edge_litert.schema_py_generated import BuiltinOperator
from ai_edge_litert.tools import flatbuffer_utils

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.deploy.probes import probe_clips
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.models.registry import ARCHITECTURES
from skeleton_zoo.skeletons import LAYOUTS

SHAPES = [("kinect20", 1), ("coco17", 2), ("openni15", 2), ("coco17", 1)]
EVERY_ARCHITECTURE = [(name, *SHAPES[index % 4], None) for index, name in enumerate(ARCHITECTURES)]
ROUNDED = [(name, "openni15", 2, to) for name in ("pocket_gcn", "deep_stgc", "ggcn") for to in ("float16", "int8")]
OTHER_SKELETONS = [
    ("pocket_gcn", "hand21", 1, "int8"),
    ("pocket_gcn", zoo.Layout("fish", ["nose", "fin", "tail"], dims=2), 1, None),
]


def run_in_litert(path, batch):
    interpreter = Interpreter(str(path))
    interpreter.allocate_tensors()
    rows = []
    for tensor in batch:
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], tensor[None])
        interpreter.invoke()
        rows.append(interpreter.get_tensor(interpreter.get_output_details()[0]["index"])[0])
    return np.array(rows)


@pytest.mark.parametrize(("name", "layout", "people", "quantize"), EVERY_ARCHITECTURE + ROUNDED + OTHER_SKELETONS)
def test_the_plain_runtime_agrees_with_keras(with_random_head, tmp_path, name, layout, people, quantize):
    model = with_random_head(name, layout, people=people)
    clips = probe_clips(model.spec, 4)
    path = zoo.export(model, tmp_path / "model.tflite", quantize=quantize, clips=clips[:2])
    assert not any(operator.customCode for operator in flatbuffer_utils.read_model(str(path)).operatorCodes)
    assert predictor(path).blueprint == model.blueprint
    batch = zoo.prepare(model, clips)
    expected = predictor(model)(batch)
    assert np.ptp(expected, axis=0).max() > 1e-4
    for unit in (1, 1e-4, 1e4):
        tolerance = {None: 1e-5, "float16": 2e-3, "int8": 0.03}[quantize]
        np.testing.assert_allclose(run_in_litert(path, batch * unit), expected, atol=tolerance)


def test_real_clips_agree_to_four_places(keras_model, benchmark, tmp_path):
    batch = zoo.prepare(keras_model, benchmark("utd_mhad")[::20])
    path = zoo.export(keras_model, tmp_path / "model.tflite")
    np.testing.assert_allclose(run_in_litert(path, batch), keras_model(batch), atol=1e-4)


def test_int8_leaves_the_differences_between_joints_exact(with_random_head, tmp_path):
    path = zoo.export(with_random_head(layout="holistic75"), tmp_path / "model.tflite", quantize="int8")
    tensors = Interpreter(str(path)).get_tensor_details()
    shapes = {kind: {tuple(t["shape"]) for t in tensors if t["dtype"] == kind} for kind in (np.int8, np.float32)}
    bones = len(LAYOUTS["holistic75"].bones), 75
    assert bones in shapes[np.float32]
    assert shapes[np.int8] and bones not in shapes[np.int8]


def test_int8_uses_no_operator_that_runtimes_before_2_17_lack(keras_model, tmp_path):
    path = zoo.export(keras_model, tmp_path / "model.tflite", quantize="int8")
    operators = flatbuffer_utils.read_model(str(path)).operatorCodes
    assert max(each.version for each in operators if each.builtinCode == BuiltinOperator.FULLY_CONNECTED) <= 9
    stated = json.loads(zipfile.ZipFile(path).read("skeleton_zoo.json"))["oldest_runtime"]
    assert (1, 0) < tuple(map(int, stated.split(".")[:2])) <= (2, 14)


def test_a_mixed_precision_model_exports_in_float32(with_random_head, tmp_path):
    import keras

    keras.config.set_dtype_policy("mixed_bfloat16")
    try:
        model = with_random_head("stgc_l")
        path = zoo.export(model, tmp_path / "model.tflite")
    finally:
        keras.config.set_dtype_policy("float32")
    batch = zoo.prepare(model, probe_clips(model.spec, 3))
    np.testing.assert_allclose(run_in_litert(path, batch), model(batch), atol=0.03)


def test_a_file_that_disagrees_is_not_written(with_random_head, tmp_path, monkeypatch):
    module = importlib.import_module("skeleton_zoo.deploy.export")
    other = module.convert(with_random_head("stgc_no_l"), None)
    monkeypatch.setattr(module, "convert", lambda model, quantize: other)
    path = tmp_path / "model.tflite"
    path.write_text("the last good file")
    with pytest.raises(ValueError, match="was not written: its scores differ"):
        zoo.export(with_random_head("stgc_l"), path)
    assert path.read_text() == "the last good file"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [("m.keras", {}, "must end in .tflite"), ("m.tflite", {"quantize": "int9"}, "did you mean 'int8'")],
)
def test_bad_arguments_are_refused(keras_model, tmp_path, name, options, message):
    with pytest.raises(ValueError, match=message):
        zoo.export(keras_model, tmp_path / name, **options)
    assert not (tmp_path / name).exists()


def test_the_command_writes_the_file_and_vectors_that_match_it(with_random_head, tmp_path, capsys):
    with_random_head("stgc_no_l", "coco17").save(tmp_path / "mine.keras")
    assert main(["export", str(tmp_path / "mine.keras"), "--vectors", str(tmp_path / "vectors.json"), "--json"]) == 0
    path, report = tmp_path / "mine.tflite", json.loads(capsys.readouterr().out)
    assert (report["bytes"], report["same_label"]) == (path.stat().st_size, report["clips"])
    vectors = json.loads((tmp_path / "vectors.json").read_text(), parse_constant=pytest.fail)
    assert (vectors["version"], len(vectors["cases"])) == (2, 4)
    for case in vectors["cases"]:
        clip = zoo.Clip(np.array(case["frames"], float), zoo.Layout(**vectors["layout"]))
        np.testing.assert_array_equal(zoo.prepare(predictor(path), clip), case["tensor"])
        np.testing.assert_allclose(run_in_litert(path, np.float32(case["tensor"]))[0], case["scores"], atol=1e-6)


def test_export_works_from_the_jax_backend(with_random_head, tmp_path):
    model = with_random_head("stgc_no_l")
    model.save(tmp_path / "mine.keras")
    command = [sys.executable, "-m", "skeleton_zoo", "export", "mine.keras", "out.tflite"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"KERAS_BACKEND": "jax"}, check=True)
    batch = zoo.prepare(model, probe_clips(model.spec, 2))
    np.testing.assert_allclose(run_in_litert(tmp_path / "out.tflite", batch), model(batch), atol=1e-5)


def test_exporting_logs_nothing(keras_model, tmp_path, caplog):
    zoo.export(keras_model, tmp_path / "quiet.tflite")
    assert not caplog.records
