"""Fixtures for running models: a tiny exported file, untrained networks, and a figure that acts."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.inference import tflite_file


@pytest.fixture(scope="session")
def stored():
    """A tiny 2-D Pocket GCN in int8 that knows generated claps, squats and waves, and none."""
    return Path(__file__).parent / "stored" / "export_v1.tflite"


@pytest.fixture
def respecified(stored, tmp_path):
    """Writes the stored network again with other class names or another input spec."""

    def write(path=tmp_path / "changed.tflite", classes=None, **spec):
        contents = stored.read_bytes()
        blueprint = tflite_file.unpack(contents, stored)
        blueprint = replace(blueprint, spec=replace(blueprint.spec, **spec), classes=classes or blueprint.classes)
        path.write_bytes(tflite_file.pack(contents[: contents.rindex(b"PK\x03\x04")], blueprint, "int8"))
        return path

    return write


@pytest.fixture(scope="session")
def performance():
    """Makes one figure do actions in a row: the points (frames, 17, 2), and each (action, start, end) but none."""

    def perform(*actions, seed=0):
        parts, truth = [], []
        for action in actions:
            points = synthetic.clip(action, layout="coco17", seed=seed).points[0]
            if parts:  # The same size and place as the figure before.
                points = points * (np.ptp(parts[-1][-1, :, 1]) / np.ptp(points[0, :, 1]))
                points = points + (parts[-1][-1] - points[0]).mean(axis=0)
            start = sum(map(len, parts))
            parts.append(points)
            truth += [(action, start, start + len(points))] * (action != "none")
        return np.concatenate(parts), truth

    return perform


@pytest.fixture(scope="session")
def with_random_head():
    def build(architecture="pocket_gcn", layout="kinect20", **options):
        if architecture in ("stgcn", "stgcnpp", "ctrgcn"):  # Their ten blocks take long to trace.
            options = {"widths": [6, 12], "strides": [1, 2]} | options
        model = zoo.load(architecture, classes=["a", "b", "c", "d"], layout=layout, **options)
        kernel = model.get_layer("head").kernel
        kernel.assign(np.random.default_rng(0).normal(0, 2 / kernel.shape[0] ** 0.5, kernel.shape).astype("float32"))
        return model

    return build


@pytest.fixture(scope="session")
def keras_model(with_random_head):
    return with_random_head()


@pytest.fixture(scope="session")
def python_without():
    """The command that runs code in a process where those packages seem not to be installed."""
    return lambda packages, code: [
        sys.executable,
        "-c",
        f"import sys; sys.modules.update(dict.fromkeys({packages!r}))\n{code}",
    ]
