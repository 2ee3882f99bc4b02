"""Tables without the usual header, and tables that are not text."""

import pickle
import sys
import tracemalloc

import h5py
import numpy as np
import pandas as pd
import pytest
from standing_bodies import assert_points, pixels, scored, standing, wide, with_column

from skeleton_zoo.formats import read, read_labelled
from skeleton_zoo.skeletons import LAYOUTS

BODY = pixels()
COCO, KINECT = LAYOUTS["coco17"].joints, LAYOUTS["kinect20"].joints


@pytest.mark.parametrize("classes", ["000111", "010101", "333333"])
@pytest.mark.parametrize("last", [False, True])
@pytest.mark.parametrize("score", [False, True])
def test_a_class_number_without_a_header(save, classes, last, score):
    rows = (scored(BODY) if score else BODY).reshape(6, -1).tolist()
    clip, labels = read_labelled(save([[*r, c] if last else [c, *r] for c, r in zip(classes, rows, strict=True)]))
    assert_points(clip, BODY)
    assert labels == list(classes)


def test_an_origin_or_a_visibility_is_not_a_class(save):
    for points in (scored(BODY - BODY[:, :1]), scored(BODY, 2)):
        clip, labels = read_labelled(save(points.reshape(6, -1).tolist()), layout="coco17")
        assert labels is None
        np.testing.assert_allclose(clip.points[0, :, 1:], points[:, 1:, :2], atol=1e-4)


def test_a_photo_and_a_class_before_the_numbers(save):
    clip, labels = read_labelled(save([[f"{n * n}00.jpg", "up", *row] for n, row in enumerate(wide(BODY)[1:])]))
    assert_points(clip, BODY)
    assert labels == ["up"] * 6


def test_each_joint_after_its_number(save):
    points = standing("kinect20")
    rows = [[10 + f / 25, *(n for j, xyz in enumerate(pose) for n in (j, *xyz))] for f, pose in enumerate(points)]
    clip = read(save(rows, separator="\t"))
    assert_points(clip, points)
    assert clip.fps == 25


@pytest.mark.parametrize("numbered", [False, True])
def test_a_row_for_each_named_joint_without_a_header(save, numbered):
    points = standing("kinect20")
    rows = [[f, j, *xyz, "Tracked"] for f, pose in enumerate(points) for j, xyz in zip(KINECT, pose, strict=True)]
    clip, labels = read_labelled(save([row[not numbered :] for row in rows]))
    assert_points(clip, points)
    assert labels is None


@pytest.mark.parametrize("form", ["{} {} {}", '"({}, {}, {})"', '"[{}; {}; {}]"', '"x: {} y: {} z: {}"'])
def test_a_joint_in_each_cell(save, form):
    points = standing("kinect20")
    assert_points(read(save([KINECT, *([form.format(*xyz) for xyz in pose] for pose in points)])), points)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_whole_pose_in_one_cell(tmp_path, suffix):
    table = pd.DataFrame({"frame": range(6), "bbox": [[1, 2, 3, 4]] * 6, "keypoints": BODY.tolist(), "label": "up"})
    getattr(table, f"to_{suffix}")(tmp_path / f"a.{suffix}", index=False)
    clip = read(tmp_path / f"a.{suffix}")
    assert_points(clip, BODY)
    assert clip.label == "up"


def test_a_header_that_is_written_again(save):
    rows = wide(BODY)
    assert_points(read(save([*rows[:4], rows[0], *rows[4:]])), BODY)


def test_a_frame_that_is_written_twice_is_not_a_second_person(save):
    twice = np.r_[BODY[:3], BODY[2:3] + 0.1, BODY[3:]]
    assert_points(read(save(with_column(wide(twice), "frame", [0, 1, 2, 2, 3, 4, 5]))), BODY)
    twice[3] += 200
    assert read(save(with_column(wide(twice), "frame", [0, 1, 2, 2, 3, 4, 5]))).people == 2


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d %H:%M:%S.%f", "%Y-%m-%dT%H:%M:%S.%fZ", "%H:%M:%S.%f", "%d/%m/%Y %H:%M:%S.%f"]
)
def test_times_across_midnight(save, form):
    times = pd.date_range("2024-12-31 23:59:59.9", periods=6, freq="40ms").strftime(form)
    clip = read(save(with_column(wide(BODY), "timestamp", times)))
    assert_points(clip, BODY)
    assert clip.fps == 25


@pytest.mark.parametrize("names", ["10_00_20.851000 10_00_20.899000 10_00_20.998000 10_00_21.000100", "50 9115 3 900"])
def test_numbers_in_names_that_count_no_frames(save, names):
    assert_points(read(save(with_column(wide(BODY[:4]), "image", [f"{n}.png" for n in names.split()]))), BODY[:4])


def test_memory_follows_what_a_file_holds(save):
    tracemalloc.start()
    assert read(save(with_column(wide(BODY), "frame", [*range(5), 5000]))).frames == 5001
    with pytest.raises(ValueError, match="frame numbers span 1,400,001"):
        read(save(with_column(wide(BODY), "frame", [*range(5), 1_400_000])))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


@pytest.mark.parametrize(("separator", "point"), [("\t", "."), ("\t", ","), (";", ",")])
def test_trc(save, separator, point):
    points = standing("kinect20") * [-1, 1, -1]
    rows = [
        ["PathFileType", 4, "(X/Y/Z)", "a.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [50, 50, 6, 20, "m"],
        ["Frame#", "Time", *(cell for joint in KINECT for cell in (joint, "", ""))],
        ["", "", *(f"{axis}{n}" for n in range(1, 21) for axis in "XYZ")],
        [],
        *([f + 1, f / 50, *pose.ravel()] for f, pose in enumerate(points)),
    ]
    clip = read(save([[str(cell).replace(".", point) for cell in row] for row in rows], "a.trc", separator))
    assert_points(clip, points)
    assert (clip.fps, clip.layout.axes[1]) == (50, "up")


def test_kaggles_signs(tmp_path):
    points = standing("holistic75")
    parts = {"face": np.ones((6, 468, 3)), "left_hand": points[:, 33:54], "pose": points[:, :33]}
    parts["right_hand"] = points[:, 54:]
    rows = [
        (f + 20, f"{f}-{part}-{n}", part, n, *xyz)
        for f in range(6)
        for part, own in parts.items()
        for n, xyz in enumerate(own[f])
    ]
    pd.DataFrame(rows, columns=["frame", "row_id", "type", "landmark_index", *"xyz"]).to_parquet(tmp_path / "a.parquet")
    assert_points(read(tmp_path / "a.parquet"), points)


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as writer:
        for name, rows in sheets.items():
            pd.DataFrame(map(pd.Series, rows)).to_excel(writer, sheet_name=name, header=False, index=False)
    return path


@pytest.mark.parametrize("as_text", [False, True])
def test_a_workbook_with_a_title_empty_rows_and_other_sheets(tmp_path, as_text):
    header, *rows = with_column(with_column(wide(BODY), "class", [1] * 3 + ["01"] * 3), "frame", range(6))
    rows = [[str(cell).replace(".", ",") if as_text else cell for cell in row] for row in rows]
    poses = [["Session 1"], [], header, *rows[:2], [], *rows[2:]]
    clip, labels = read_labelled(workbook(tmp_path / "a.xlsx", notes=[["hello"]], empty=[], poses=poses))
    assert_points(clip, BODY)
    assert labels == ["1"] * 3 + ["01"] * 3


def test_no_sheet_of_poses_is_dropped(tmp_path):
    with pytest.raises(ValueError, match=r"several sheets \(ann, bob\)"):
        read(workbook(tmp_path / "a.xlsx", ann=wide(BODY), bob=wide(BODY)))


def test_a_stray_cell_far_out_is_refused(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZZ900000"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match="900,000 rows"):
        read(tmp_path / "a.xlsx")


@pytest.mark.parametrize(("name", "library"), [("a.parquet", "pyarrow.parquet"), ("a.xlsx", "python_calamine")])
def test_damage_and_missing_extras_are_named(save, monkeypatch, name, library):
    with pytest.raises(ValueError, match=rf"{name}: it is cut off"):
        read(save("PAR1 and no more of it", name))
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ValueError, match=r"skeleton_zoo\[tables\]"):
        read(save("?", name))


ANIMALS = np.array([BODY[:, :3], BODY[:, :3] + 100])
HEADER = [("DLC", who, part, c) for who in "ab" for part in ("snout", "back", "tail") for c in ("x", "y", "likelihood")]
HEADER += [("DLC", "single", "feeder", c) for c in ("x", "y", "likelihood")]
CELLS = np.c_[scored(ANIMALS).swapaxes(0, 1).reshape(6, -1), np.ones((6, 3))]


def deeplabcut_h5(path, header):
    """As `DataFrame.to_hdf(format="table")` lays it out."""
    rows = np.array(list(enumerate(CELLS)), [("index", int), ("values_block_0", float, CELLS.shape[1:])])
    with h5py.File(path, "w") as file:
        file.create_group("df_with_missing").attrs["pandas_type"] = np.bytes_("frame_table")
        file["df_with_missing"].create_dataset("table", data=rows).attrs["values_block_0_kind"] = np.bytes_(header)
    return path


def test_deeplabcut_without_the_points_of_the_scene(tmp_path):
    columns = pd.MultiIndex.from_tuples(HEADER, names=["scorer", "individuals", "bodyparts", "coords"])
    pd.DataFrame(CELLS, columns=columns).to_csv(tmp_path / "a.csv")
    for path in (tmp_path / "a.csv", deeplabcut_h5(tmp_path / "a.h5", pickle.dumps(HEADER, 0))):
        assert read(path).layout.joints == ("snout", "back", "tail")
        assert_points(read(path), ANIMALS)


def test_a_pickle_in_a_header_is_never_run(tmp_path):
    path = deeplabcut_h5(tmp_path / "a.h5", f"cos\nmkdir\n(V{tmp_path / 'ran'}\ntR.".encode())
    with pytest.raises(ValueError, match=r"a\.h5"):
        read(path)
    assert not (tmp_path / "ran").exists()
