import zipfile

import numpy as np
import pytest

from skeleton_zoo.formats import read


@pytest.fixture
def save(tmp_path):
    """Writes text, or rows of cells, to a file."""

    def write(content, name="clip.csv", separator=","):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else "".join(separator.join(map(str, r)) + "\n" for r in content)
        path.write_text(text, encoding="utf-8", newline="")
        return path

    return write


@pytest.fixture
def reread(tmp_path):
    def save_and_read(array, **options):
        np.save(tmp_path / "clip.npy", array)
        return read(tmp_path / "clip.npy", **options)

    return save_and_read


@pytest.fixture
def sample(recordings, tmp_path):
    """Unpacks the first pose file of a sample set."""

    def unpack(name):
        with zipfile.ZipFile(recordings / f"{name}.zip") as archive:
            member = min(each for each in archive.namelist() if each.endswith((".csv", ".npy", ".bvh")))
            return archive.extract(member, tmp_path)

    return unpack
