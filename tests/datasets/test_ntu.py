"""NTU in its three formats, and its cache."""

import os
import pickle
import tracemalloc
import zipfile
from pathlib import Path

import generated_ntu as ntu
import numpy as np
import pytest

from skeleton_zoo import datasets
from skeleton_zoo.datasets.benchmarks import ntu as loader
from skeleton_zoo.datasets.storage import cache

CLIPS = ntu.samples(frames=12, actions=(1, 8, 60), performers=(1, 3))
LABELS = {1: "drink water", 8: "sit down", 60: "walk apart from each other"}
FIRST = next(iter(CLIPS))


def assert_holds(dataset, names):
    for clip, name in zip(dataset, names, strict=True):
        assert (clip.label, clip.fps, clip.points.shape) == (LABELS[int(name[-3:])], 30, CLIPS[name].shape)
        np.testing.assert_allclose(clip.points, CLIPS[name], atol=1e-6)


@pytest.mark.parametrize("protocol", ["cs", "cv"])
@pytest.mark.parametrize("kind", ntu.FORMATS)
def test_each_format_gives_the_clips_and_the_split(tmp_path, kind, protocol):
    path = ntu.write(kind, tmp_path / "data/deep", CLIPS, protocol)
    roots = [path, tmp_path / "data"]
    if kind != "skeleton":
        with zipfile.ZipFile(tmp_path / "packed.zip", "w") as archive:
            archive.write(path, f"inner/{path.name}")
        roots.append(tmp_path / "packed.zip")
    for root in roots:
        dataset = datasets.load("ntu", root)
        assert (dataset.name, dataset.complete, len(dataset.classes), dataset.layout.name) == (
            "ntu",
            False,
            60,
            "kinect25",
        )
        ((train, test),) = dataset.splits(protocol)
        tested = [name for name in CLIPS if ("C001" if protocol == "cv" else "P003") in name]
        assert_holds(test, tested)
        assert_holds(train, [name for name in CLIPS if name not in tested])


@pytest.mark.parametrize("kind", ["skeleton", "pickle"])
def test_ntu120_and_the_sixty_classes_within_it(tmp_path, kind):
    clips = ntu.samples(frames=3, actions=(1, 120), performers=(3, 45, 48, 103), cameras=(1,), setups=(18, 19))
    root = ntu.write(kind, tmp_path, clips)
    dataset = datasets.load("ntu120", root)
    assert set(dataset.labels()) == {0, 119}
    assert {clip.subject for clip in dataset.splits("cs")[0][0]} == {45, 103}
    assert [["S018" in clip.source for clip in side] for side in dataset.splits("cset")[0]] == [[True] * 8, [False] * 8]
    assert datasets.load("ntu", root).labels().tolist() == [0] * 8
    assert len(loader._TRAINING_PERFORMERS) == 53


@pytest.mark.parametrize("kind", ["skeleton", "pickle"])
def test_empty_and_officially_listed_samples_are_left_out(tmp_path, kind):
    root = ntu.write(kind, tmp_path, CLIPS | {"S002C001P001R001A001": np.zeros((1, 5, 25, 3))})
    assert_holds(datasets.load("ntu", root), CLIPS)
    (tmp_path / "NTU_RGBD_samples_with_missing_skeletons.txt").write_text(f"One sample.\nIgnore it.\n\n{FIRST}\n")
    assert_holds(datasets.load("ntu", root), list(CLIPS)[1:])


def test_an_npz_never_passes_for_another_split(tmp_path):
    named = ntu.write("npz", tmp_path, CLIPS, "cs")
    with pytest.raises(ValueError, match="holds only the cs split"):
        datasets.load("ntu", named).splits("cv")
    with pytest.raises(ValueError, match="holds the cs split, as its name says, not cv"):
        datasets.load("ntu", named, protocol="cv")
    unnamed = named.rename(tmp_path / "data.npz")
    for protocol in (None, "cs", "cv"):
        with pytest.raises(ValueError, match="state it with protocol="):
            datasets.load("ntu", unnamed).splits(protocol)
    assert [len(side) for side in datasets.load("ntu", unnamed, protocol="cs").splits()[0]] == [9, 9]


def test_official_sizes_outrank_an_npzs_name(tmp_path):
    arrays = {}
    for side, count in (("train", 40_091), ("test", 16_487)):
        arrays |= {f"x_{side}": np.ones((count, 1, 150), np.int8), f"y_{side}": np.eye(60, dtype=bool)[[0] * count]}
    np.savez(tmp_path / "NTU60_CV.npz", **arrays)
    dataset = datasets.load("ntu", tmp_path)
    assert dataset.complete
    assert len(dataset.splits("cs")[0][0]) == 40_091
    with pytest.raises(ValueError, match="holds the cs split, as its sizes show, not cv"):
        datasets.load("ntu", tmp_path, protocol="cv")


def test_the_protocol_picks_among_several_npz_files(tmp_path):
    for protocol in ("cs", "cv"):
        ntu.write("npz", tmp_path, CLIPS, protocol)
    assert "NTU60_CV" in datasets.load("ntu", tmp_path, protocol="cv")[0].source
    with pytest.raises(ValueError, match="give the path of the one to read"):
        datasets.load("ntu", tmp_path)


def test_an_npz_centred_on_the_spine_with_a_copied_person(tmp_path):
    centred = CLIPS[FIRST] - CLIPS[FIRST][0, 0, 1]
    (clip,) = datasets.load("ntu", ntu.write("npz", tmp_path, {FIRST: np.concatenate([centred, centred])}))
    assert clip.people == 1
    np.testing.assert_allclose(clip.points, centred, atol=1e-6)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"y_test": np.eye(120)[:6]}, "labels of 60 classes"),
        ({"y_test": np.eye(60)[:5]}, "6 clips in x_test but 5 labels"),
        ({"x_test": np.ones((6, 10, 75))}, r"\(frames, 150\)"),
        ({"x_test": np.array([{}] * 6)}, "array of numbers called x_test"),
    ],
)
def test_a_wrong_npz_is_explained(tmp_path, changes, cause):
    path = ntu.write("npz", tmp_path, CLIPS)
    with np.load(path) as arrays:
        changed = dict(arrays) | changes
    np.savez(path, **changed)
    with pytest.raises(ValueError, match=cause):
        datasets.load("ntu", path)


@pytest.mark.parametrize("kind", ntu.FORMATS)
def test_a_cut_off_file_is_named(tmp_path, kind):
    path = ntu.write(kind, tmp_path, CLIPS)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ValueError, match=f"{path.name} is cut off"):
        datasets.load("ntu", tmp_path)


def test_files_are_parsed_once_until_they_change(tmp_path, monkeypatch):
    parses, records = [], loader._parsed
    monkeypatch.setattr(loader, "_parsed", lambda files: parses.append(len(files)) or records(files))
    root = ntu.write_skeletons(tmp_path / "data", CLIPS)
    before = datasets.load("ntu", root)
    assert_holds(datasets.load("ntu", root / "nturgb+d_skeletons"), CLIPS)
    assert parses == [18]
    ntu.write_skeletons(root, {FIRST: CLIPS[FIRST] + 1})
    np.testing.assert_allclose(datasets.load("ntu", root)[0].points, CLIPS[FIRST] + 1, atol=1e-6)
    assert_holds(before, CLIPS)
    next(root.rglob(f"{FIRST}*")).unlink()
    assert len(datasets.load("ntu", root)) == 17
    (stored,) = cache.folder().iterdir()
    for length in (stored.stat().st_size - 1, 1000, 0):
        os.truncate(stored, length)
        assert_holds(datasets.load("ntu", root), list(CLIPS)[1:])
    assert parses == [18, 18, 17, 17, 17, 17]


def test_a_stored_cache_of_this_version_opens():
    store = cache.Store(Path(__file__).parents[1] / f"stored/clip_cache_v{cache.VERSION}.clips")
    for opened in (store, pickle.loads(pickle.dumps(store))):
        assert opened.notes == [{"source": "first"}, {"source": "second"}]
        np.testing.assert_array_equal(opened.points(1), np.arange(12).reshape(1, 2, 2, 3))


@pytest.mark.parametrize("kind", ["pickle", "npz"])
def test_points_stay_on_disk(tmp_path, kind):
    clips = dict.fromkeys(ntu.names(actions=range(1, 13)), ntu.sample("S001C001P001R001A050", 200))
    path = ntu.write(kind, tmp_path, clips)
    tracemalloc.start()
    frames = sum(clip.frames for clip in datasets.load("ntu", path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert frames == 144 * 200
    assert peak < frames * 600 / 4


@pytest.mark.parametrize("name", ["ntu_cross_subject", "NTU60-X-Sub", "ntucs", "CrossSubject", "xsub/data"])
def test_other_spellings_of_an_npzs_split(tmp_path, name):
    (tmp_path / "xsub").mkdir()
    path = ntu.write_npz(tmp_path / f"{name}.npz", CLIPS, "cs")
    with pytest.raises(ValueError, match="holds the cs split"):
        datasets.load("ntu", path, protocol="cv")


def test_a_whole_npz_with_a_split_of_its_own_is_refused(tmp_path):
    edition = loader._Edition("ntu", 60, {"cs": (9, 9), "cv": (12, 6)})
    with np.load(ntu.write_npz(tmp_path / "ntu_cv.npz", CLIPS)) as old:
        x, y = (np.concatenate([old[f"{kind}_train"], old[f"{kind}_test"]]) for kind in "xy")
    np.savez(tmp_path / "ntu_cv.npz", x_train=x[:15], y_train=y[:15], x_test=x[15:], y_test=y[15:])
    with pytest.raises(ValueError, match="none of its official splits"):
        edition.read(tmp_path, "cv")
