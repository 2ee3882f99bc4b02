import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from standing_bodies import assert_points, pixels, scored, standing, wide, with_column

from skeleton_zoo.formats import read, read_labelled
from skeleton_zoo.skeletons import LAYOUTS

COCO = LAYOUTS["coco17"].joints
BODY = pixels()
reuses_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def text_of(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def long(points, joints=COCO, person=None):
    rows = [[f, joint, *pose[j]] for f, pose in enumerate(points.tolist()) for j, joint in enumerate(joints)]
    return rows if person is None else [[person, *row] for row in rows]


@pytest.mark.parametrize(
    "name",
    ["{channel}{number}", "L{number}_{channel}", "{joint}.{channel}", "{channel}_{joint}", "{joint} {channel} (px)"],
)
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_column_styles(save, name, case):
    points = standing("mediapipe33")
    header, *rows = wide(scored(points), LAYOUTS["mediapipe33"].joints, name, "xyzv")
    clip = read(save([map(case, header), *rows]))
    assert clip.layout == LAYOUTS["mediapipe33"]
    assert_points(clip, points)


@reuses_files
@given(st.sets(st.integers(0, 16), min_size=1), st.randoms(use_true_random=False))
def test_any_subset_of_joints_in_any_order_of_columns(save, chosen, random):
    rows = with_column(wide(BODY), "left_elbow_angle", range(6))
    columns = [0, *(1 + 2 * joint + axis for joint in chosen for axis in (0, 1))]
    random.shuffle(columns)
    clip = read(save([[row[column] for column in columns] for row in rows]))
    assert clip.seen[0].sum(axis=1).tolist() == [len(chosen)] * 6
    for joint in chosen:
        np.testing.assert_allclose(clip.points[0, :, clip.layout.index(COCO[joint])], BODY[:, joint], rtol=1e-6)


TABLE = with_column(with_column(wide(BODY), "label", ["None"] * 2 + ["wave"] * 4), "frame", range(6))
CLEAN = text_of(TABLE)
HEADER, _, DATA = CLEAN.partition("\n")
SAVED_OTHERWISE = {
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "decimal commas": "sep=;\n" + text_of(TABLE, ";").replace(".", ","),
    "quoted decimal commas": text_of([f'"{cell}"'.replace(".", ",") for cell in row] for row in TABLE),
    "tabs": text_of(TABLE, "\t"),
    "spaces": text_of(TABLE, "  "),
    "padded": text_of(TABLE, " , "),
    "title": f"Session 12, camera 2\n\nExported,2024-01-02\n{CLEAN}",
    "units": f"{HEADER}\n,,px,px\n{DATA}",
    "dashes for units": f"{HEADER}\n-,-,-,-\n{DATA}",
    "empty rows": CLEAN.replace("\n3,", "\n\n  \n" + "," * 35 + "\n3,") + "," * 35 + "\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "no last line end": CLEAN.strip(),
    "code fence": f"```csv\n{CLEAN}```\n",
    "label spelling": CLEAN.replace("3,wave", "3, Wave."),
    "a note of two lines": CLEAN.replace("\n", ",\n").replace(",\n", ",note\n", 1).replace(",\n2,", ',"a\nb"\n2,'),
    "padded quotes": text_of(([f'"{cell}"' for cell in row] for row in TABLE), ", "),
    "shuffled": text_of([TABLE[0], *TABLE[:0:-1]]),
}


@pytest.mark.parametrize("text", SAVED_OTHERWISE.values(), ids=SAVED_OTHERWISE)
def test_files_as_people_save_them(save, text):
    clip, labels = read_labelled(save(text, "CLIP.CSV"))
    assert_points(clip, BODY)
    assert labels == ["None"] * 2 + ["wave"] * 4


@pytest.mark.parametrize(
    ("cell", "value"),
    [("\u22121.5", -1.5), ("(1.5)", -1.5), ("1.5-", -1.5), ('"1,234.5"', 1234.5), ("\uff11\uff12", 12), ("1E+2", 100)]
    + [(blank, np.nan) for blank in ("", "null", "NaN", "n/a", "#DIV/0!", "inf", "1e99")],
)
def test_ways_to_write_a_number(save, cell, value):
    rows, expected = wide(BODY), BODY.copy()
    rows[2][0] = cell
    expected[1, 0] = value, value * 0 + BODY[1, 0, 1]
    assert_points(read(save(rows)), expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace(str(BODY[1, 0, 0]), "about 3", 1), "'about 3' in data row 2, column nose_x"),
        (CLEAN.replace(str(BODY[1, 0, 0]), '"1,234"', 1), "'1,234' in data row 2"),
        (CLEAN[:-40], "cut off"),
        (CLEAN.replace("\n3,", "\n3,7,7,"), "row 4 has 38 cells"),
        (CLEAN.replace("\n5,", "\n999999999999,"), "frame numbers span"),
        (CLEAN.replace("\n5,", "\n4.5,"), "whole numbers"),
        (CLEAN.replace("left_eye_x", "nose_x"), "more than one column"),
        (HEADER, "no frames"),
        ("", "empty"),
        ("name,age\nAda,36\n", "neither x and y"),
        ("1," * 9000, "more than 8192 columns"),
        (text_of(wide(BODY * 0)), "nobody"),
        (text_of(wide(scored(BODY, 0.1), channels="xys")), "nobody"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_tables_name_the_file_and_the_cause(save, text, cause):
    with pytest.raises(ValueError, match=rf"clip\.csv.*{re.escape(cause)}"):
        read(save(text))


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("label", [True, False])
def test_bare_tables(tmp_path, header, index, label):
    points = standing("mediapipe33")
    points[[0, 3]] = np.nan
    table = pd.DataFrame(scored(points, points[..., 0] * 0 + 0.9).reshape(6, -1))
    (table.assign(label="wave") if label else table).to_csv(tmp_path / "a.csv", header=header, index=index)
    clip = read(tmp_path / "a.csv")
    assert_points(clip, points)
    assert clip.label == ("wave" if label else None)


def test_bare_table_with_a_separator_after_each_row(save):
    assert_points(read(save([[*row, ""] for row in wide(BODY)[1:]])), BODY)


def test_header_that_repeats_x_and_y(save):
    assert_points(read(save(wide(BODY, name="{channel}"))), BODY)


def test_absent_frames_stay_and_belong_to_their_run(save):
    clip, labels = read_labelled(
        save(with_column(with_column(wide(BODY), "action", "aaabbb"), "Frame", [7, 8, 10, 12, 13, 14]))
    )
    assert clip.seen[0, :, 0].tolist() == [True, True, False, True, False, True, True, True]
    assert labels == ["a", "a", "a", "a", None, "b", "b", "b"]


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("time", np.arange(6) / 25),
        ("timestamp", 1.7e12 + 40 * np.arange(6)),
        ("Time (ms)", 40 * np.arange(6)),
        ("time", [f"{n / 25} s" for n in range(6)]),
        ("time", [f"{40 * n}ms" for n in range(6)]),
        ("time", [f"2024-01-02 10:00:00.{40 * n:03}" for n in range(6)]),
    ],
)
def test_frame_rate_from_times(save, name, times):
    path = save(with_column(wide(BODY), name, times))
    assert (read(path).fps, read(path).frames, read(path, fps=10).fps) == (25, 6, 10)


def test_a_steady_clock_shows_absent_frames(save):
    clip = read(save(with_column(wide(BODY), "t", np.array([0, 1, 2, 5, 6, 7]) / 30)))
    assert (clip.frames, clip.fps, clip.seen[0, 3:5].any()) == (8, 30, False)


@reuses_files
@given(st.randoms(use_true_random=False), st.sampled_from([COCO, range(17), range(1, 18)]))
def test_long_tables_in_any_order(save, random, joints):
    scores = np.full((6, 17), 0.9)
    scores[4, 2] = 0.05
    rows = [row for row in long(scored(BODY, scores), joints) if row[0] != 2]
    random.shuffle(rows)
    expected = BODY.copy()
    expected[2] = expected[4, 2] = np.nan
    assert_points(read(save([["frame", "landmark", "x", "y", "visibility"], *rows])), expected)


def test_people_by_id(save):
    other = BODY + 500
    rows = long(BODY, person=7) + long(other, person=10**15)[17:]
    other[0] = np.nan
    assert_points(read(save([["track_id", "frame", "joint", "x", "y"], *rows])), [BODY, other])
    rows = with_column(
        with_column(wide(np.r_[BODY, other[1:]]), "person", "aaaaaabbbbb"), "frame", [*range(6), *range(1, 6)]
    )
    assert_points(read(save(rows)), [BODY, other])


def test_ever_new_track_ids_share_a_slot(save):
    rows = with_column(with_column(wide(BODY), "track_id", range(100, 106)), "frame", range(6))
    assert_points(read(save(rows)), BODY)


def test_some_numbered_joints_of_mediapipe(save):
    points = standing("mediapipe33")
    clip = read(save([["frame", "landmark", "x", "y", "z"], *long(points[:, 11:], range(11, 33))]))
    points[:, :11] = np.nan
    assert_points(clip, points)


def test_holistic_parts_numbered_apart(save):
    points = standing("holistic75")
    parts = [(part, n) for part, count in (("pose", 33), ("left_hand", 21), ("right_hand", 21)) for n in range(count)]
    assert_points(read(save(wide(points, [f"{part}_{n}" for part, n in parts], channels="xyz"))), points)
    rows = [[frame, *joint, *xyz] for frame, joint, *xyz in long(points, parts)]
    assert_points(read(save([["frame", "type", "landmark_index", "x", "y", "z"], *rows])), points)


@pytest.mark.parametrize("animals", [1, 2])
def test_deeplabcut(tmp_path, animals):
    points = np.array([BODY[:, :3] + 100 * animal for animal in range(animals)])
    levels = {"scorer": ["DLC"], "individuals": ["m1", "m2"], "bodyparts": ["Snout", "TailBase", "chest"]}
    levels = {name: values for name, values in levels.items() if animals > 1 or name != "individuals"}
    columns = pd.MultiIndex.from_product([*levels.values(), ["x", "y", "likelihood"]], names=[*levels, "coords"])
    pd.DataFrame(scored(points).swapaxes(0, 1).reshape(6, -1), columns=columns).to_csv(tmp_path / "a.csv")
    clip = read(tmp_path / "a.csv")
    assert clip.layout.joints == ("snout", "tail_base", "chest")
    assert_points(clip, points)


@reuses_files
@given(st.integers(0, len(CLEAN)), st.integers(0, 200), st.text(',;\t"\n\0.-x19 ', max_size=6))
def test_damage_is_read_or_named(save, start, length, junk):
    path = save(CLEAN[:start] + junk + CLEAN[start + length :])
    try:
        assert read(path).seen.any()
    except ValueError as error:
        assert str(path) in str(error)


def test_reading_needs_only_numpy(save):
    code = "import sys, skeleton_zoo as zoo; [zoo.read(path) for path in sys.argv[1:]]; print(*sys.modules)"
    files = save(CLEAN), save(str(BODY.tolist()), "a.json")
    modules = subprocess.run([sys.executable, "-c", code, *files], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "keras", "tensorflow", "scipy", "orjson", "tqdm"} & set(modules.split())


def test_tennis_against_pandas(sample):
    path = sample("tennis_movenet")
    clip, table = read(path), pd.read_csv(path)
    assert (clip.layout, clip.label, clip.seen[0, 0].sum()) == (LAYOUTS["coco17"], "backhand", 13)
    np.testing.assert_allclose(clip.points[0, :, 9], table[["left_wrist_x", "left_wrist_y"]], rtol=1e-6)


def test_combat_against_pandas(sample):
    path = sample("combat_kinect")
    (clip, labels), table = read_labelled(path), pd.read_csv(path)
    assert (clip.layout, labels) == (LAYOUTS["kinect20"], table["label"].tolist())
    assert_points(clip, table.iloc[:, 1:-1].to_numpy().reshape(-1, 20, 3))


def test_depth_columns_that_were_never_filled(save):
    assert_points(read(save(wide(scored(BODY, np.nan), channels="xyz"))), BODY)


def test_bare_table_under_a_title_with_a_clock(save):
    rows = [[frame / 25, *row] for frame, row in enumerate(wide(BODY)[1:])]
    clip = read(save([["Squats", *[""] * 34], [""] * 35, *rows]))
    assert_points(clip, BODY)
    assert clip.fps == 25


def test_a_nose_that_moves_a_pixel_a_frame_is_not_a_counter(save):
    points = BODY[:1].round() + np.arange(6)[:, None, None]
    assert_points(read(save(wide(points)[1:])), points)


def test_the_gap_below_a_title_is_not_a_frame(save):
    assert_points(read(save([["Squats", *[""] * 33], [""] * 34, *wide(BODY)[1:]])), BODY)


@pytest.mark.parametrize("form", ["{}", "00:0{}"])
def test_a_word_among_times_is_named(save, form):
    times = [form.format(n / 25) if n != 3 else "paused" for n in range(6)]
    with pytest.raises(ValueError, match=r"clip\.csv: 'paused' in its time column"):
        read(save(with_column(wide(BODY), "time", times)))


@pytest.mark.parametrize("repeats", [1, 7000])
def test_labels_that_look_like_numbers_stay_text_at_any_size(save, repeats):
    labels = ["01", "1", "1.1", "1.10", "1e3", "007"]
    header, _, data = text_of(with_column(wide(BODY), "label", labels)).partition("\n")
    assert read_labelled(save(f"{header}\n{data * repeats}"))[1] == labels * repeats


def test_a_bad_cell_far_down_is_named_by_its_row(save):
    header, _, data = text_of(wide(BODY)).partition("\n")
    with pytest.raises(ValueError, match="'x' in data row 6001, column nose_x"):
        read(save(f"{header}\n{data * 1000}x" + ",1" * 33 + "\n"))
