import json
import re
import shutil
import zipfile

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import skeleton_zoo as zoo
from skeleton_zoo.models import archives
from skeleton_zoo.models.loading import arrays_of
from skeleton_zoo.models.weights import read_weights, write_weights


@pytest.fixture(scope="module")
def model(marked):
    return marked("stgc")


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    write_weights(model, folder / "model.npz")
    model.save(folder / "model.keras")
    return folder


def assert_refused(path, cause):
    with pytest.raises((ValueError, OSError), match=f"^{re.escape(str(path))} .*{cause}") as refusal:
        zoo.load(path)
    assert str(refusal.value).endswith(".")
    assert not re.search(r"\n|\. ", str(refusal.value))


def edited_npz(folder, path, edit):
    with np.load(folder / "model.npz") as archive:
        arrays = dict(archive)
    header = json.loads(arrays["header"].tobytes())
    edit(arrays, header)
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    return path


def edited_keras(folder, path, member, edit):
    with zipfile.ZipFile(folder / "model.keras") as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, edit(source.read(name)) if name == member else source.read(name))
    return path


def test_weights_are_stored_as_float16_and_come_back_close(model, folder, clips):
    with np.load(folder / "model.npz") as archive:
        assert {archive[name].dtype.name for name in archive if name != "header" and "variance" not in name} == {
            "float16"
        }
    again, batch = zoo.load(folder / "model.npz"), zoo.prepare(model, clips)
    assert again.blueprint == model.blueprint
    assert_allclose(again(batch), model(batch), atol=1e-3)


def test_a_keras_file_takes_new_classes_too(model, folder):
    again = zoo.load(str(folder / "model.keras"), classes=["yes", "no"])
    assert_array_equal(arrays_of(again)["stgc_1/kernel"], arrays_of(model)["stgc_1/kernel"])
    assert (again.classes, again.is_trained()) == (["yes", "no"], False)


def test_a_file_without_a_head_loads_untrained(model, tmp_path):
    write_weights(model, tmp_path / "filters.npz", head=False)
    assert not zoo.load(tmp_path / "filters.npz").is_trained()


def test_weights_stored_before_a_setting_existed_still_load(model, folder, tmp_path, clips):
    older = edited_npz(folder, tmp_path / "older.npz", lambda _, header: header["blueprint"]["settings"].pop("centre"))
    assert zoo.classify(zoo.load(older), clips) == zoo.classify(zoo.load(folder / "model.npz"), clips)


def test_huge_weights_keep_their_value_and_diverged_ones_keep_the_old_file(marked, tmp_path):
    model, path = marked("stgc_no_l"), tmp_path / "model.npz"
    model.get_layer("head").bias.assign([1e6, 0, 0])
    write_weights(model, path)
    model.get_layer("head").bias.assign([np.nan, 0, 0])
    with pytest.raises(ValueError, match="Training diverged"):
        write_weights(model, path)
    assert read_weights(path)[1]["head/bias"][0] == 1e6


@pytest.mark.parametrize("suffix", [".npz", ".keras"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"version https://git-lfs.github.com/spec/v1",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-10],
        lambda data: data[:100] + bytes(200) + data[300:],
        lambda data: data[: len(data) // 2] + b"\xff" * 64 + data[len(data) // 2 + 64 :],
    ],
    ids=["empty", "text", "half", "no end", "zeros", "overwritten"],
)
def test_a_damaged_file_gets_one_sentence(folder, tmp_path, suffix, damage):
    path = tmp_path / f"broken{suffix}"
    path.write_bytes(damage((folder / f"model{suffix}").read_bytes()))
    assert_refused(path, "damaged")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda arrays, header: header.update(version=99), "newer skeleton_zoo"),
        (lambda arrays, header: header["blueprint"].update(version=99), "newer skeleton_zoo"),
        (lambda arrays, header: header["blueprint"]["spec"].update(version=99), "newer skeleton_zoo"),
        (lambda arrays, header: header["blueprint"].update(architecture="novel"), "'novel' needs a newer"),
        (lambda arrays, header: header["blueprint"]["settings"].update(novel=1), "'novel' needs a newer"),
        (lambda arrays, header: header.update(blueprint=[]), "damaged"),
        (lambda arrays, header: header["blueprint"].pop("classes"), "damaged"),
        (lambda arrays, header: header["blueprint"]["classes"].pop(), "head/kernel is missing or has the wrong shape"),
        (lambda arrays, header: arrays.pop("stgc_1/kernel"), "stgc_1/kernel is missing"),
        (lambda arrays, header: arrays.update({"stgc_1/kernel": np.ones(3)}), "wrong shape"),
        (lambda arrays, header: arrays["head/bias"].fill(np.nan), "not finite"),
        (lambda arrays, header: arrays.update(pickled=np.array([print])), "damaged"),
    ],
)
def test_a_weights_file_with_wrong_contents_gets_one_sentence(folder, tmp_path, edit, cause):
    assert_refused(edited_npz(folder, tmp_path / "edited.npz", edit), cause)


@pytest.mark.parametrize(
    ("member", "edit", "cause"),
    [
        ("config.json", lambda data: b"[]", "damaged"),
        ("config.json", lambda data: data.replace(b'\\"version\\": ', b'\\"version\\": 9'), "newer skeleton_zoo"),
        ("model.weights.h5", lambda data: data[:999], "damaged"),
    ],
)
def test_a_keras_file_with_wrong_contents_gets_one_sentence(folder, tmp_path, member, edit, cause):
    assert_refused(edited_keras(folder, tmp_path / "edited.keras", member, edit), cause)


def test_a_foreign_file_gets_one_sentence(folder, tmp_path):
    np.savez(tmp_path / "arrays.npz", points=np.ones(3))
    assert_refused(tmp_path / "arrays.npz", "not a weights file")
    keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)]).save(tmp_path / "dense.keras")
    assert_refused(tmp_path / "dense.keras", "not one from skeleton_zoo")
    assert_refused(shutil.copy(folder / "model.keras", tmp_path / "renamed.npz"), "not a weights file")
    assert_refused(shutil.copy(folder / "model.npz", tmp_path / "renamed.keras"), "not a Keras model")
    assert_refused(shutil.copy(folder / "model.npz", tmp_path / "model.tflite"), "runs in classify")
    (tmp_path / "folder.keras").mkdir()
    assert_refused(tmp_path / "folder.keras", "is a folder")
    for name in ("gone.npz", "gone.keras", "gone.h5"):
        assert_refused(tmp_path / name, "does not exist")


def test_a_file_that_unpacks_past_the_limit_is_refused(folder, monkeypatch):
    monkeypatch.setattr(archives, "MOST_BYTES", 1000)
    assert_refused(folder / "model.npz", "unpacks to more than")


def test_a_keras_file_that_would_run_code_is_refused_even_with_safe_mode_off(model, tmp_path):
    mark = tmp_path / "ran"
    layer = keras.layers.Lambda(lambda x, mark: (open(mark, "w").close(), x)[1], arguments={"mark": str(mark)})
    type(model)(model.input, layer(model.output), model.blueprint).save(tmp_path / "code.keras")
    mark.unlink()
    assert_refused(tmp_path / "code.keras", "holds code")
    keras.config.enable_unsafe_deserialization()
    try:
        assert_refused(tmp_path / "code.keras", "holds code")
    finally:
        keras.src.backend.common.global_state.set_global_attribute("safe_mode_saving", None)
    assert not mark.exists()
