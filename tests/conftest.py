import functools
import os
from pathlib import Path

import hypothesis
import pytest

import skeleton_zoo as zoo

pytest_plugins = ["tiny_models", "video_fixtures"]
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
hypothesis.settings.load_profile("seeded")


def _needed(path, what):
    if path is None or not path.exists():
        reason = f"needs {what}; set SKELETON_ZOO_DATA"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return path


def _data_folder():
    folder = os.environ.get("SKELETON_ZOO_DATA")
    return Path(folder).resolve() if folder else None


@pytest.fixture(scope="session")
def data_root():
    return _needed(_data_folder(), "the benchmark datasets")


@pytest.fixture(scope="session")
def recordings(data_root):
    """The folder of zipped sample recordings, beside the datasets."""
    return _needed(data_root.parent / "recordings", "the sample recordings")


@pytest.fixture(scope="session")
def beside_data(data_root):
    """Gives a file or folder beside the datasets, such as "corpus/cmu.npz" or "videos"."""
    return lambda name: _needed(data_root.parent / name, name)


@pytest.fixture(scope="session")
def benchmark(data_root):
    """Loads a benchmark by name, once."""
    return functools.cache(lambda name: zoo.datasets.load(name, _needed(data_root / name, f"the {name} dataset")))


@pytest.fixture(autouse=True)
def zoo_home(tmp_path, monkeypatch):
    """Keeps tests away from the user's own cache and trained weights."""
    monkeypatch.setenv("SKELETON_ZOO_HOME", str(tmp_path / "zoo_home"))
    return tmp_path / "zoo_home"
