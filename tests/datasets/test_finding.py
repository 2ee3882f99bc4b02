"""Where a dataset may lie, and what is said when it is missing or damaged."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import scipy.io

from skeleton_zoo import datasets
from skeleton_zoo.datasets import BENCHMARKS
from skeleton_zoo.datasets.storage import archives

ACTIONS = ["walk", "sitDown", "standUp", "pickUp", "carry", "throw", "push", "pull", "waveHands", "clapHands"]


def text(rows, separator=" "):
    return "".join(separator.join(f"{value:g}" for value in row) + "\n" for row in rows).encode()


def numbers(*shape):
    return np.random.default_rng(0).uniform(0.1, 0.9, shape).round(4)


def matlab(**arrays):
    out = io.BytesIO()
    scipy.io.savemat(out, arrays)
    return out.getvalue()


COPIES = {  # A tiny copy of each; its first file is the one that gets damaged.
    "florence": {"Florence_dataset_WorldCoordinates.txt": text([1, 1, 1, *row] for row in numbers(7, 45))},
    "utkinect": {
        "joints/joints_s01_e01.txt": text([2 * i, *row] for i, row in enumerate(numbers(41, 60))),
        "actionLabel.txt": (
            "s01_e01\n" + "".join(f"{a}: {8 * i} {8 * i + 6}\n" for i, a in enumerate(ACTIONS))
        ).encode(),
    },
    "msr_action3d": {"a01_s01_e01_skeleton3D.txt": text(numbers(100, 4))},
    "utd_mhad": {"a1_s1_t1_skeleton.mat": matlab(d_skel=numbers(20, 3, 7))},
    "nucla": {"a01_s01_e00_v01.json": f'{{"skeletons": {numbers(7, 20, 3).tolist()}}}'.encode()},
    "kard": {"a01_s01_e01_realworld.txt": text(numbers(105, 3))},
    "sbu": {"s01s02/01/001/skeleton_pos.txt": text(numbers(7, 91), ",")},
    "sysu": {"ann/video1/sklWorld.mat": matlab(SW=numbers(20, 3, 7))},
    "lsc": {"action1/a01_s01_e01.txt": b"7\n20\n4\n" + text(numbers(140, 4))},
}


def unpacked(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def zipped(path, files, prefix=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(prefix + name, data)
    return path


@pytest.mark.parametrize("name", COPIES)
def test_every_arrangement_gives_the_same_clips(tmp_path, name):
    files = COPIES[name]
    expected = datasets.load(name, unpacked(tmp_path / "flat", files))
    assert not expected.complete
    assert tuple(expected.classes) == BENCHMARKS[name].classes
    unpacked(tmp_path / "deep/a/b", files | {".DS_Store": b"\0", "README.md": b"Hello"})
    (tmp_path / "deep/a/loop").symlink_to(tmp_path / "deep")
    zipped(unpacked(tmp_path / "both", files) / "copy.zip", files)
    shadows = {f"__MACOSX/{path}/._{file}": b"\0" for path, _, file in (path.rpartition("/") for path in files)}
    saved_on_windows = {
        path.upper(): b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n" if path.endswith(".txt") else data
        for path, data in files.items()
    }
    for root in (
        tmp_path / "deep",
        tmp_path / "both",
        str(zipped(tmp_path / "zip/data.zip", files | shadows, "top/inner/")),
        tmp_path / "zip",
        unpacked(tmp_path / "windows", saved_on_windows),
    ):
        for clip, same in zip(datasets.load(name, root), expected, strict=True):
            np.testing.assert_array_equal(clip.points, same.points)
            assert (clip.label, clip.subject) == (same.label, same.subject)


def test_root_may_be_the_file_or_lie_beside_its_labels(tmp_path):
    unpacked(tmp_path, COPIES["florence"] | COPIES["utkinect"])
    assert datasets.load("florence", tmp_path / "Florence_dataset_WorldCoordinates.txt")[0].frames == 7
    assert [clip.frames for clip in datasets.load("utkinect", tmp_path / "joints")] == [4] * 10


@pytest.mark.parametrize("name", COPIES)
@pytest.mark.parametrize("share", [0, 0.31, 0.62, 0.9])
def test_a_cut_off_file_is_named(tmp_path, name, share):
    path, data = next(iter(COPIES[name].items()))
    unpacked(tmp_path, COPIES[name] | {path: data[: int(len(data) * share)]})
    with pytest.raises(ValueError, match="cut off") as caught:
        datasets.load(name, tmp_path)
    assert path in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(("path", "lines"), [("joints/joints_s01_e01.txt", 30), ("actionLabel.txt", 6)])
def test_utkinect_cut_between_lines_is_noticed(tmp_path, path, lines):
    files = COPIES["utkinect"]
    unpacked(tmp_path, files | {path: b"".join(files[path].splitlines(keepends=True)[:lines])})
    with pytest.raises(ValueError, match=f"{path} is cut off"):
        datasets.load("utkinect", tmp_path)


def test_a_damaged_zip_is_named(tmp_path):
    path = zipped(tmp_path / "kard.zip", COPIES["kard"])
    data = path.read_bytes()
    for damaged in (data[:-100], data[:200] + b"#" + data[201:]):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=r"kard\.zip.* is cut off or damaged"):
            datasets.load("kard", tmp_path)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 100)
    with pytest.raises(ValueError, match="larger than the limit"):
        datasets.load("kard", zipped(tmp_path / "kard.zip", COPIES["kard"]))


@pytest.mark.parametrize("name", BENCHMARKS)
def test_a_missing_dataset_says_where_to_get_and_put_it(tmp_path, monkeypatch, name):
    monkeypatch.setenv("SKELETON_ZOO_DATA", str(tmp_path))
    with pytest.raises(FileNotFoundError) as caught:
        datasets.load(name)
    assert str(tmp_path / name) in str(caught.value)
    assert BENCHMARKS[name].where in str(caught.value)
    assert ("download=True" in str(caught.value)) == (name in ("utkinect", "utd_mhad"))


def test_the_cache_folder_is_searched_second(tmp_path, monkeypatch, zoo_home):
    monkeypatch.setenv("SKELETON_ZOO_DATA", str(tmp_path / "data"))
    unpacked(zoo_home / "datasets/kard", COPIES["kard"])
    assert datasets.load("kard")[0].source.startswith(str(zoo_home))
    unpacked(tmp_path / "data/kard", COPIES["kard"])
    assert datasets.load("kard")[0].source.startswith(str(tmp_path / "data"))


def test_a_misspelt_name_suggests_the_nearest():
    with pytest.raises(ValueError, match="did you mean 'florence'"):
        datasets.load("florance")


def test_records_are_well_formed():
    counts = {name: len(record.classes or ()) for name, record in BENCHMARKS.items()}
    assert [counts[name] for name in ("ntu", "ntu120", "lsc", "sysu", "hdm05")] == [60, 120, 88, 12, 0]
    for record in BENCHMARKS.values():
        classes = record.classes or ()
        assert len(set(classes)) == len(classes)
        assert all(name.replace(" ", "").isalpha() and name.islower() for name in classes)


def test_the_registry_is_light():
    heavy = "{'scipy', 'pandas', 'tqdm', 'orjson', 'loky', 'keras', 'tensorflow'}"
    code = f"import sys, skeleton_zoo.datasets, skeleton_zoo.formats.parsers.amc; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
