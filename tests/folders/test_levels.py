"""Splits, people and classes in the names of folders."""

import gzip
import shutil
import zipfile
from itertools import product

import pytest
from own_folders import fill, table, waving

from skeleton_zoo.datasets.folder import from_folder
from skeleton_zoo.datasets.own import clips_in
from skeleton_zoo.formats import pose_files


@pytest.mark.parametrize("form", ["{0}/{1}/1.npy", "all/{1}/{0}/1.npy"])
@pytest.mark.parametrize(
    "sides",
    ["train test", "Train_Data TEST_DATA", "trainset testset", "yoga-training yoga-val", "entrenamiento prueba"],
)
def test_train_and_test_become_a_split(tmp_path, form, sides):
    dataset = from_folder(fill(tmp_path, " ".join(form.format(*each) for each in product(sides.split(), "ab"))))
    assert dataset.classes == ["a", "b"]
    for part, side in zip(dataset.splits("test")[0], sides.split(), strict=True):
        assert [f"/{side}/" in clip.source for clip in part] == [True, True]


def test_validation_clips_are_on_neither_side_of_the_test(tmp_path):
    dataset = from_folder(
        fill(tmp_path, "train/a/1.npy train/b/1.npy test/a/1.npy val/a/1.npy val/b/1.npy val/b/x.npy")
    )
    assert [[len(side) for side in dataset.splits(name)[0]] for name in dataset.protocols] == [[2, 1], [2, 3]]


def test_train_and_test_may_be_signs(tmp_path):
    dataset = from_folder(fill(tmp_path, "train/1.npy test/1.npy bus/1.npy"))
    assert (dataset.classes, dataset.protocols) == (["bus", "test", "train"], {})


@pytest.mark.parametrize("form", ["{person}/{label}", "{label}/{person}", "data/{person}/day1/{label}"])
def test_people_and_classes_in_either_order(tmp_path, capsys, form):
    for (seed, person), (joint, label), take in product(enumerate(["ann", "bob"]), [(9, "left"), (10, "right")], "xy"):
        points = waving(20, seed + ord(take), joint) * (1 + seed / 2)
        fill(tmp_path, form.format(person=person, label=label) + f"/{take}.npy", points)
    dataset = from_folder(tmp_path)
    assert dataset.classes == ["left", "right"]
    assert all(f"/{clip.subject}/" in clip.source and clip.subject in ("ann", "bob") for clip in dataset)
    assert "--folders" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("inner", "options", "classes", "subjects"),
    [
        ("person1 person2", {}, "a b", {"person1", "person2"}),
        ("take1 take2", {}, "a b", {None}),
        ("x y", {}, "x y", {"a", "b"}),
        ("x y", {"folders": "class/subject"}, "a b", {"x", "y"}),
        ("x y", {"folders": "*/class"}, "x y", {None}),
    ],
)
def test_names_or_the_option_decide_where_clips_cannot(tmp_path, inner, options, classes, subjects):
    fill(tmp_path, " ".join(f"{top}/{name}/1.npy" for top in "ab" for name in inner.split()))
    dataset = from_folder(tmp_path, **options)
    assert (dataset.classes, {clip.subject for clip in dataset}) == (classes.split(), subjects)


def test_classes_that_differ_by_case_are_one(tmp_path):
    dataset = from_folder(fill(tmp_path, "train/Bicep/1.npy test/bicep/1.npy test/bicep/x.npy train/raise/1.npy"))
    assert dataset.classes == ["bicep", "raise"]


@pytest.mark.parametrize("labels", ["a a a b b b a a", "0 0 1 1 1 1 0 0"])
def test_folders_overrule_a_stale_label_column(tmp_path, labels):
    for number, (folder, label) in enumerate(zip("aaabbbcc", labels.split(), strict=True)):
        table(tmp_path / f"{folder}/{number}.csv", waving(6), label=[label] * 6)
    assert "".join(clip.label for clip in from_folder(tmp_path)) == "aaabbbcc"


def test_no_class_or_file_vanishes_unnamed(tmp_path):
    fill(tmp_path, "a/x.npy b/x.npy")
    text = table(tmp_path / "a/y.csv", waving(6)).read_text()
    for name, content in {"c/x.csv.gz": gzip.compress(text.encode()), "d/x.dat": b"1", "a/none.csv": b""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "b/header.csv").write_text(text.splitlines()[0])
    (tmp_path / "e").mkdir()
    dataset = from_folder(tmp_path)
    assert dataset.classes == ["a", "b", "c"]
    said = " ".join(dataset.left_out)
    assert all(name in said for name in ("x.dat", "none.csv", "header.csv", f"{tmp_path / 'd'}, {tmp_path / 'e'}"))


def test_bad_files_may_be_skipped(tmp_path):
    fill(fill(tmp_path, "a/take1.npy a/take2.npy"), "a/other.npy", waving(6)[:, :11])
    (tmp_path / "a/cut.npy").write_bytes(b"\x93NUM")
    for path in (tmp_path, tmp_path / "a"):
        dataset = from_folder(path, skip_bad=True)
        assert [clip.label for clip in dataset] == ["a", "a"]
        assert all(name in " ".join(dataset.left_out) for name in ("cut.npy", "other.npy"))


def test_a_zip_of_class_folders(tmp_path):
    path = shutil.make_archive(tmp_path / "moves", "zip", fill(tmp_path / "in", "top/a/x.npy top/b/x.npy"))
    dataset = from_folder(path)
    assert (dataset.name, dataset.classes) == ("moves", ["a", "b"])
    assert [clip.source for clip in dataset] == [clip.source for clip in clips_in(path)]
    assert dataset[0].source == f"{path}/top/a/x.npy"
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("top\\b\\cut.json", "[[")
    with pytest.raises(ValueError, match=r"moves\.zip/top/b/cut\.json"):
        from_folder(path)
    (tmp_path / "moves.zip").write_bytes(b"PK")
    with pytest.raises(ValueError, match=r"moves\.zip is cut off"):
        from_folder(path)


def test_videos_count_unless_they_lie_beside_pose_files(tmp_path):
    for name in ("a/1.mp4", "b/1.MOV", "c/1.jpg", "results.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("file,label,probability\na/1.mp4,wave,0.9\n")
    assert [path.name for path in pose_files(tmp_path)] == ["1.mp4", "1.MOV", "1.jpg", "results.csv"]
    assert from_folder(fill(tmp_path, "a/1.npy b/1.npy")).classes == ["a", "b"]
