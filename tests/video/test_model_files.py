"""Getting the pose models. The real download is the `pose_model_folder` fixture."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from skeleton_zoo.video import model_files
from skeleton_zoo.video.model_files import FOLDER_VARIABLE, PoseModelError, model_bytes
from skeleton_zoo.video.networks import Network

NAME = "pose_detection.tflite"


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """The user's pip settings name one empty folder, and no index."""
    (wheels := tmp_path / "wheels").mkdir()
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    for name, value in {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}.items():
        monkeypatch.setenv(name, value)


def test_offline_the_error_says_what_to_do(offline, capsys):
    with pytest.raises(PoseModelError, match=f"pip download .* {FOLDER_VARIABLE}"):
        model_bytes(NAME)
    assert "Fetching Google's pose models once" in capsys.readouterr().err


def test_they_are_fetched_only_once(pose_model_folder, offline, zoo_home, capsys):
    shutil.copytree(pose_model_folder, zoo_home / "pose_models")
    assert model_bytes(NAME) == Path(pose_model_folder, NAME).read_bytes()
    assert not capsys.readouterr().err


def test_with_no_pip_anywhere_that_is_said(offline, monkeypatch):
    monkeypatch.setattr(model_files, "find_spec", lambda name: None)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(PoseModelError, match="needs pip"):
        model_bytes(NAME)


@pytest.mark.parametrize(
    ("name", "message"), [(NAME, "checksum"), ("mediapipe-0.10.21-any.whl", "checksum"), ("notes.txt", "has neither")]
)
def test_a_named_folder_must_hold_the_pinned_files(name, message, tmp_path, monkeypatch):
    (tmp_path / name).write_text("something else")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(PoseModelError, match=message):
        model_bytes(NAME)


def test_leaving_out_the_silhouette_changes_no_other_output(pose_models, wave):
    name, square = "pose_landmark_full.tflite", np.asarray(wave[1][0].resize((256, 256)))
    whole = Interpreter(model_content=model_bytes(name))
    whole.allocate_tensors()
    whole.set_tensor(whole.get_input_details()[0]["index"], square[None] * (np.float32(1) / 255))
    whole.invoke()
    for output, found in zip((0, 1, 3), Network(name, (0, 1, 3), 1)(square), strict=True):
        np.testing.assert_allclose(found, whole.get_tensor(whole.get_output_details()[output]["index"])[0], atol=1e-4)
