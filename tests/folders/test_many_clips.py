"""Many clips, or many still poses, in one file."""

import numpy as np
import pandas as pd
import pytest
from own_folders import fill, photos, table, waving
from standing_bodies import assert_points

from skeleton_zoo.datasets.folder import from_folder
from skeleton_zoo.datasets.own import clips_in
from skeleton_zoo.datasets.recordings import labelled_recording
from skeleton_zoo.skeletons import LAYOUTS

CLIPS = np.array([waving(10, seed) for seed in range(4)])
ROWS, LABELS = CLIPS.reshape(-1, 17, 2), np.repeat(list("aabb"), 10)
IDS, FRAMES = np.repeat(range(4), 10), np.tile(range(10), 4)


def assert_clips(dataset):
    clips = sorted(dataset, key=lambda clip: np.abs(CLIPS - clip.points).sum(axis=(1, 2, 3)).argmin())
    assert [clip.label for clip in clips] == list("aabb")
    for clip, points in zip(clips, CLIPS, strict=True):
        assert_points(clip, points)


@pytest.mark.parametrize(
    "columns",
    [
        {"frame": FRAMES},
        {"": FRAMES, "Video Name": IDS},
        {"id": IDS, "frame": FRAMES},
        {"id": IDS},
        {"player": IDS, "frame": FRAMES + 1},
        {"video": IDS % 2, "frame": FRAMES},
        {"video": IDS, "time": FRAMES / 30},
        {"time": FRAMES / 30 + np.random.default_rng(0).uniform(0, 0.005, 40)},
        {"video": IDS, "t": FRAMES / 30 + np.random.default_rng(0).uniform(0, 0.005, 40)},
        {"sequence_id": IDS, "frame": FRAMES + 10**7 * IDS},
        {"subject": IDS % 2, "trial": IDS // 2},
        {"file": [f"v{video}_{frame}.jpg" for video, frame in zip(IDS, FRAMES, strict=True)], "clip": IDS},
    ],
    ids=lambda columns: " ".join(columns),
)
def test_clips_of_a_table(tmp_path, columns):
    path = table(tmp_path / "all.csv", ROWS, **columns, label=LABELS)
    assert_clips(from_folder(tmp_path))
    assert_clips(clips_in(path))


def test_rows_in_any_order(tmp_path):
    path = table(tmp_path / "all.csv", ROWS, video=IDS, frame=FRAMES, label=LABELS)
    pd.read_csv(path).sample(frac=1, random_state=0).to_csv(path)
    assert_clips(from_folder(path))
    assert sorted(clip.source for clip in clips_in(path)) == [f"{path}[{video}]" for video in range(4)]


@pytest.mark.parametrize("named", [False, True])
def test_clips_of_a_long_table(tmp_path, named):
    long = pd.DataFrame(ROWS.reshape(-1, 2), columns=["x", "y"]).assign(joint=LAYOUTS["coco17"].joints * 40)
    long = long.assign(frame=FRAMES.repeat(17), label=LABELS.repeat(17), **{"clip": IDS.repeat(17)} if named else {})
    long.to_csv(tmp_path / "all.csv", index=False)
    assert_clips(from_folder(tmp_path))


def test_subjects_and_splits_in_columns(tmp_path):
    split = np.where(IDS % 2, "Test", "train")
    dataset = from_folder(table(tmp_path / "a.csv", ROWS, participant=IDS % 2, frame=FRAMES, split=split, label=LABELS))
    ((train, test),) = dataset.splits()
    assert ([clip.subject for clip in train], [clip.subject for clip in test]) == (["0", "0"], ["1", "1"])


@pytest.mark.parametrize("by_frame", [False, True])
def test_each_tracked_person_has_their_own_label(tmp_path, by_frame):
    order = np.argsort(FRAMES[:20], kind="stable") if by_frame else np.arange(20)
    points, labels = np.r_[CLIPS[0], CLIPS[2] + 300], LABELS[10:30]
    path = table(tmp_path / "a.csv", points[order], frame=FRAMES[order], track_id=IDS[order], label=labels[order])
    first, second = from_folder(path)
    assert (first.label, second.label, labelled_recording(path).clip.people) == ("a", "b", 2)
    assert_points(second, CLIPS[2] + 300)


@pytest.mark.parametrize("shape", [(4, 10, 34), (4, 10, 17, 2)])
@pytest.mark.parametrize("labels", [np.array(list("aabb")), np.array([0.0, 0, 1, 1]), np.eye(2)[[0, 0, 1, 1]]])
def test_an_array_with_its_labels(tmp_path, shape, labels):
    dataset = from_folder(fill(fill(tmp_path, "X.npy", CLIPS.reshape(shape)), "y.npy", labels))
    assert [clip.label for clip in dataset] == list("aabb" if labels.dtype.kind == "U" else "0011")
    assert_points(dataset[3], CLIPS[3])
    assert labelled_recording(tmp_path / "X.npy") is None


def test_arrays_of_a_split(tmp_path):
    fill(fill(tmp_path, "X_train.npy X_test.npy", CLIPS), "y_train.npy y_test.npy classes.npy", np.array(list("aabb")))
    assert [len(side) for side in from_folder(tmp_path).splits()[0]] == [4, 4]
    with pytest.raises(ValueError, match=r"X_test\.npy.*the 3 labels of y_test\.npy"):
        from_folder(fill(tmp_path, "y_test.npy", np.arange(3)))


@pytest.mark.parametrize("labels", ["a" * 20 + "b" * 20, "ab" * 20])
@pytest.mark.parametrize("named", [None, "image_name", "frame"])
def test_a_row_for_each_photo(tmp_path, capsys, labels, named):
    names = {"image_name": [f"{n * 7919 % 1000}.jpg" for n in range(40)], "frame": range(40)}
    path = table(tmp_path / "a.csv", photos(40), label=labels, **{named: names[named]} if named else {})
    dataset = from_folder(tmp_path)
    assert [clip.label for clip in dataset] == [clip.label for clip in clips_in(path)] == list(labels)
    assert_points(dataset[7], photos(40)[7:8])
    assert "40 still poses" in capsys.readouterr().err


def test_a_file_for_each_photo(tmp_path):
    for number, pose in enumerate(photos(12)):
        fill(tmp_path, f"{'ab'[number % 2]}/IMG_{number**5}.npy", pose)
    dataset = from_folder(tmp_path)
    assert [(clip.label, clip.frames) for clip in dataset] == [("a", 1)] * 6 + [("b", 1)] * 6
    assert dataset[1].source == str(tmp_path / "a/IMG_32.npy")


@pytest.mark.parametrize("form", ["one table", "a file for each class", "a folder for each class"])
@pytest.mark.parametrize(("reach", "frames", "said"), [(0, 1, "still poses"), (60, 30, "windows")])
def test_a_long_run_for_each_class_is_never_one_clip(tmp_path, capsys, form, reach, frames, said):
    runs = {"left": waving(200, 0, 9, reach), "right": waving(200, 1, 10, reach)}
    if form == "one table":
        table(tmp_path / "a.csv", np.concatenate([*runs.values()]), label=np.repeat(list(runs), 200))
    for name, points in runs.items() if form != "one table" else ():
        table(tmp_path / (f"{name}.csv" if "file" in form else f"{name}/poses.csv"), points)
    dataset = from_folder(tmp_path)
    assert {clip.frames for clip in dataset} == {frames} and said in capsys.readouterr().err
    # Each class has five stretches, which share no row.
    for clip in dataset:
        start = np.abs(runs[clip.label] - clip.points[0, 0]).sum(axis=(1, 2)).argmin()
        assert clip.recording == f"stretch {1 + start // 40}" == f"stretch {1 + (start + frames - 1) // 40}"
    assert len({(clip.label, clip.recording) for clip in dataset}) == 10
    assert [len(from_folder(tmp_path, rows=rows)) for rows in ("stills", "clips")] == [400, 2]


def test_windows_do_not_cross_from_one_take_to_the_next(tmp_path):
    takes = [waving(30, seed) + 80 * seed for seed in range(8)]
    dataset = from_folder(table(tmp_path / "a.csv", np.concatenate(takes), label="a" * 120 + "b" * 120))
    for clip, take in zip(dataset, takes, strict=True):
        assert_points(clip, take)


def test_a_recording_that_is_labelled_per_frame_stays_whole(tmp_path):
    path = table(tmp_path / "a.csv", waving(160), label=np.repeat(list("abababab"), 20))
    assert [clip.frames for clip in from_folder(path)] == [20] * 8
    assert len(labelled_recording(path).spans) == 8


def test_photos_that_are_numbered_within_each_class(tmp_path):
    names = [f"{label}/girl_{3 * number:03}.jpg" for label in "ab" for number in range(10)]
    assert [
        clip.frames for clip in from_folder(table(tmp_path / "a.csv", photos(20), file=names, label=LABELS[10:30]))
    ] == [1] * 20


def test_labels_in_a_table_of_their_own(tmp_path):
    for number, points in enumerate(CLIPS):
        fill(tmp_path, f"files/landmarks/{number % 2}/{7**number}.npy", points)
    rows = {"path": [f"landmarks/{n % 2}/{7**n}.npy" for n in range(5)], "participant_id": list("01010")}
    pd.DataFrame(rows | {"sign": list("aabbc")}).to_csv(tmp_path / "files/train.csv", index=False)
    assert_clips(dataset := from_folder(tmp_path / "files"))
    assert [clip.subject for clip in dataset] == list("0011")

    table(tmp_path / "clips/landmarks.csv", ROWS, vid_id=IDS, frame=FRAMES)
    (tmp_path / "clips/labels.csv").write_text("vid_id;class\n3;b\n2;b\n1;a\n0;a\n")
    assert_clips(from_folder(tmp_path / "clips"))

    table(tmp_path / "rows/landmarks.csv", photos(40))
    pd.DataFrame({"pose_id": range(40), "pose": LABELS}).to_csv(tmp_path / "rows/labels.csv", index=False)
    assert [clip.label for clip in from_folder(tmp_path / "rows")] == list(LABELS)


def test_a_few_frames_picked_from_a_movement_are_stills(tmp_path):
    for label, joint in (("left", 9), ("right", 10)):
        for number, pose in enumerate(waving(12, joint=joint)):
            fill(tmp_path, f"{label}/img_{number}.npy", pose)
    assert [clip.frames for clip in from_folder(tmp_path)] == [1] * 24
