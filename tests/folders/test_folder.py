import zipfile
from pathlib import Path

import numpy as np
import pytest
from own_folders import fill
from standing_bodies import assert_points, pixels, scored, wide, with_column

from skeleton_zoo._util.files import csv_text, write_text
from skeleton_zoo.datasets.folder import from_folder
from skeleton_zoo.formats import pose_files, read
from skeleton_zoo.skeletons import LAYOUTS


def labelled(path, labels, points=None, frames=None):
    rows = with_column(wide(pixels(frames=len(labels)) if points is None else points), "label", labels)
    write_text(path, csv_text(with_column(rows, "frame", frames or range(len(labels)))))


def test_class_folders_in_natural_order_without_strays(tmp_path, capsys):
    fill(tmp_path, "wave/10.npy wave/9.npy clap/deep/1.npy __MACOSX/wave/1.npy wave/._9.npy .git/a/1.npy")
    for stray in (".DS_Store", "README.md", "LICENCE.txt", "wave/notes.txt", "wave/9.mp4", "clap/a.JPG"):
        (tmp_path / stray).write_text("Recorded on day 1.")
    dataset = from_folder(tmp_path, fps=25)
    assert [clip.source for clip in dataset] == [
        str(tmp_path / n) for n in ("clap/deep/1.npy", "wave/9.npy", "wave/10.npy")
    ]
    assert [(clip.label, clip.fps) for clip in dataset] == [("clap", 25), ("wave", 25), ("wave", 25)]
    assert not capsys.readouterr().err


@pytest.mark.parametrize("names", ["zip/a/1.npy zip/b/1.npy", "train/a/1.npy test/b/1.npy"])
def test_wrapping_folders_are_not_classes(tmp_path, names):
    assert from_folder(fill(tmp_path, names)).classes == ["a", "b"]


def test_a_folder_of_frames_is_one_clip(tmp_path):
    for take in ("a/0", "a/1", "b/0"):
        for number, pose in enumerate(pixels()):
            fill(tmp_path, f"{take}/{number}.npy", pose.ravel())
    assert pose_files(tmp_path) == [tmp_path / take for take in ("a/0", "a/1", "b/0")]
    assert_points(from_folder(tmp_path)[2], pixels())


def test_nothing_is_dropped_silently(tmp_path, capsys):
    fill(fill(tmp_path, "a/1.npy b/1.npy loose.npy"), "a/empty.npy", np.zeros((6, 17, 2)))
    (tmp_path / "settings.json").write_text('{"camera": 1}')
    (tmp_path / "b/sheet.mat").write_text("?")
    assert len(from_folder(tmp_path)) == 2
    said = capsys.readouterr().err
    assert all(name in said for name in ("empty.npy", "loose.npy", "settings.json", "sheet.mat"))
    (tmp_path / "a/cut.npy").write_bytes(b"\x93NUM")
    (tmp_path / "b/cut.json").write_text("[[")
    with pytest.raises(ValueError, match=r"cut\.npy.*cut\.json"):
        from_folder(tmp_path)


def test_runs(tmp_path, capsys):
    points = pixels(frames=15)
    points[9:12] = 0
    labelled(tmp_path / "p01_a.csv", ["none"] * 3 + ["kick"] * 4 + ["none"] * 2 + ["kick"] * 3 + ["none"] * 3, points)
    labelled(tmp_path / "p02_a.csv", ["Kick"] * 3 + ["None"] * 6, frames=[0, 1, 2, 3, 4, 5, 0, 1, 2])
    labelled(tmp_path / "p03_a.csv", ["kick"] * 3)
    dataset = from_folder(tmp_path, subject=r"p(\d+)")
    assert [(clip.label.lower(), clip.frames) for clip in dataset[:3]] == [("none", 3), ("kick", 4), ("none", 3)]
    assert [clip.subject for clip in dataset] == ["01"] * 3 + ["02"] * 3 + ["03"]
    assert (len(dataset.classes), len({clip.recording for clip in dataset})) == (2, 3)
    assert_points(dataset[1], points[3:7])
    said = capsys.readouterr().err
    assert "under 3 frames: p01_a.csv[7:9]" in said
    assert "nobody in them: p01_a.csv[9:12]" in said


@pytest.mark.parametrize(
    ("files", "classes"),
    [
        ({"wave/1.csv": "000", "clap/1.csv": "111"}, ["clap", "wave"]),
        ({"ann/1.csv": "aaabbb", "bob/1.csv": "aaa"}, ["a", "b"]),
        ({"ann/1.csv": "aaa", "ann/2.csv": "bbb", "bob/1.csv": "aaa"}, ["a", "b"]),
    ],
)
def test_labels_or_folders(tmp_path, files, classes):
    for name, labels in files.items():
        labelled(tmp_path / name, labels)
    assert from_folder(tmp_path).classes == classes


@pytest.mark.parametrize(
    ("names", "sources"),
    [
        ("a/ann_01.npy a/bob_01.npy b/ann_02.npy b/bob_07.npy b/cy_01.npy", ["ann", "bob", "ann", "bob", "cy"]),
        ("a/a_1.npy a/a_2.npy b/b_1.npy", [None] * 3),
        ("a/clip_1.npy a/take_1.npy b/clip_1.npy b/take_1.npy", [None] * 4),
        ("a/a_good_1.npy a/a_bad_1.npy b/b_good_1.npy", [None] * 3),
    ],
)
def test_recordings_from_names(tmp_path, names, sources):
    assert [clip.recording for clip in from_folder(fill(tmp_path, names))] == sources


def test_what_files_hold_is_decided_once(tmp_path):
    fill(tmp_path, "a/1.npy a/2.npy a/3.npy", scored(pixels() / 640, np.linspace(-0.2, 0.2, 17)))
    fill(tmp_path, "b/1.npy", scored(pixels() / 640, 0.9))
    dataset = from_folder(tmp_path)
    assert {clip.layout for clip in dataset} == {dataset.layout}
    assert dataset.layout.dims == 3
    assert read(tmp_path / "b/1.npy", likely=dataset.layout).layout.dims == 3


def test_formats_may_mix_but_layouts_may_not(tmp_path):
    write_text(fill(tmp_path, "a/1.npy") / "b/1.csv", csv_text(wide(pixels())))
    assert from_folder(tmp_path).layout == LAYOUTS["coco17"]
    with pytest.raises(ValueError, match=r"2\.npy is 2-D openpose18, but .*1\.npy is 2-D coco17"):
        from_folder(fill(tmp_path, "b/2.npy", pixels("openpose18")))


@pytest.mark.parametrize(
    ("names", "options", "cause"),
    [
        ("", {}, "no pose files"),
        ("1.npy 2.npy", {}, "no label for"),
        ("a/x.npy", {"subject": r"p(\d+)"}, r"matches nothing.*x\.npy"),
        ("a/x.npy", {"subject": "("}, "not a regular expression"),
    ],
)
def test_refusals(tmp_path, names, options, cause):
    with pytest.raises(ValueError, match=cause):
        from_folder(fill(tmp_path, names), **options)


@pytest.mark.parametrize(
    ("name", "clips", "classes", "sources", "layout"),
    [
        ("tennis_movenet", 1350, 4, 6, "coco17"),
        ("combat_kinect", 663, 9, 70, "kinect20"),
        ("exercises_openpose", 112, 4, 0, "openpose18"),
        ("signs_holistic", 90, 3, 0, "holistic75"),
    ],
)
def test_sample_sets(recordings, tmp_path, name, clips, classes, sources, layout):
    with zipfile.ZipFile(recordings / f"{name}.zip") as archive:
        archive.extractall(tmp_path)
    dataset = from_folder(tmp_path)
    assert (len(dataset), len(dataset.classes), dataset.layout) == (clips, classes, LAYOUTS[layout])
    assert len({clip.recording for clip in dataset} - {None}) == sources


def test_short_runs_are_counted_but_every_file_is_named(tmp_path, capsys):
    labelled(tmp_path / "a.csv", list("aaab" * 9))
    for number in range(25):
        labelled(tmp_path / f"brief{number}.csv", list("abab"))
    (tmp_path / "sheet.mat").write_text("?")
    passed_over, runs, files, lost = said = from_folder(tmp_path).left_out
    assert capsys.readouterr().err.splitlines() == said
    assert "sheet.mat" in passed_over and runs.endswith("a.csv[19:20] and 104 more.")
    assert all(f"brief{number}.csv" in files for number in range(25))
    assert lost == "Found no usable clip of b."


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize(("people", "empty_slots"), [(3, 0), (5, 1), (1, 5)])
def test_frames_of_several_people_are_not_tiny_clips(tmp_path, people, empty_slots, flat):
    crowd = np.stack([scored(pixels(seed=n) + np.array([150 * n, 0])) for n in range(people)])
    slots = np.concatenate([crowd, np.zeros((empty_slots, *crowd.shape[1:]))])
    for take in ("a/take", "b/take"):
        for number, frame in enumerate(slots.swapaxes(0, 1)):
            fill(tmp_path, f"{take}/{number}.npy", frame.reshape(len(frame), -1) if flat else frame)
    first, _ = from_folder(tmp_path)
    assert_points(first.replace(points=first.points[:people]), crowd[..., :2])


def test_tiny_clips_of_fast_movement_are_not_frames(tmp_path):
    random = np.random.default_rng(0)
    for name in ("a/1", "a/2", "a/3", "b/1", "b/2"):
        fill(tmp_path, f"{name}.npy", pixels(frames=4) + random.uniform(0, 900, (4, 1, 2)))
    assert [clip.frames for clip in from_folder(tmp_path)] == [4] * 5


def test_finding_recordings_does_not_compare_every_folder_with_every_other(tmp_path, monkeypatch):
    for number in range(300):
        (tmp_path / str(number)).mkdir()
        (tmp_path / f"{number}/take.csv").touch()
    compared, equal = [], Path.__eq__
    monkeypatch.setattr(Path, "__eq__", lambda a, b: compared.append(1) or equal(a, b))
    assert len(pose_files(tmp_path)) == 300
    assert len(compared) < 3000
