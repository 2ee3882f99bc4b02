"""A folder with annotations.csv."""

import numpy as np
import pandas as pd
import pytest
from own_folders import fill, table, waving
from standing_bodies import assert_points

from skeleton_zoo.datasets.folder import from_folder
from skeleton_zoo.datasets.recordings import Span, labelled_recording, labelled_recordings

POINTS = waving(100)
TIMELINE = "file,person,start,end,label,probability,start_frame,end_frame,repetitions\n"


@pytest.fixture
def annotate(tmp_path):
    """A folder with 4 s at 25 frames a second. Its own frames count from 500, and its clock from 09:00."""
    clock = [f"2024-01-02T09:00:{frame / 25:05.2f}" for frame in range(100)]
    table(tmp_path / "day1/a.csv", POINTS, frame=range(500, 600), time=clock)

    def write(text):
        (tmp_path / "annotations.csv").write_text(text)
        return tmp_path

    return write


@pytest.mark.parametrize(
    "text",
    [
        "file,label,start,end\nday1/a.csv,fall,0.8,1.6\n",
        "\ufeffFalls, day 1\n\nFile;Start (s);End (s);Class\n;s;s;\n;;;\nDAY1\\A.CSV;0,8;1,6;fall\n",
        "video\tlabel\tstart_time\tend_time\na.mp4\tfall\t0:00.8\t00:00:01.6\n",
        "file,label,start,end\na,fall,09:00:00.8,09:00:01.6\n",
        "file,label,start,end\na,fall,2024-01-02 09:00:00.8,2024-01-02 09:00:01.6\n",
        "file,label,start_frame,end_frame\n/home/ann/falls/day1/a.csv,fall,20,40\n",
        "file,label,start_frame,end_frame\n./day1/a.csv,fall,520,540\n",
        TIMELINE + "falls/day1/a.csv,,0.8,1.6,fall,0.9,20,40,1\n",
        TIMELINE + "falls/day1/a.csv,,0.8,1.6,fall,0.9,3,70,1\n",
    ],
    ids=range(9),
)
def test_ways_to_write_one_row(annotate, text):
    (recording,) = labelled_recordings(folder := annotate(text))
    assert recording.spans == labelled_recording(folder / "day1/a.csv").spans == [Span("fall", 20, 40)]


def test_the_rest_is_idle_and_a_file_without_rows_is_named(annotate):
    dataset = from_folder(fill(annotate("file,label,start,end,subject\na.csv,fall,0.8,1.6,ann\n"), "b.npy"))
    assert [(clip.label, clip.subject, clip.recording) for clip in dataset] == [
        (label, "ann", "day1/a.csv") for label in ["fall"] + ["none"] * 4
    ]
    for clip, start in zip(dataset, [20, 0, 40, 60, 80], strict=True):
        assert_points(clip, POINTS[start : start + 20])
    assert "b.npy" in dataset.left_out[0]


def test_a_corrected_timeline_of_a_file_without_a_frame_rate(tmp_path):
    fill(tmp_path, "-a.npy", POINTS)
    rows = [
        "0.3333,0.6667,'=up,0.9,10,20,1",
        "1.0333,1.3333,up,0.9,31,45,1",
        "2.0333,2.5,up,0.9,61,70,1",
        "3,3.2,new,,,,",
    ]
    (tmp_path / "annotations.csv").write_text(TIMELINE + "".join(f"'-a.npy,0,{row}\n" for row in rows))
    spans = labelled_recordings(tmp_path)[0].spans
    assert spans == [Span(*span, 0) for span in [("=up", 10, 20), ("up", 31, 45), ("up", 61, 75), ("new", 90, 96)]]


@pytest.mark.parametrize("person", ["9", "1"])
def test_a_person_is_a_track(tmp_path, person):
    both = np.stack([POINTS, POINTS + 400], axis=1).reshape(-1, 17, 2)
    table(tmp_path / "a.csv", both, frame=np.arange(200) // 2, track_id=[7, 9] * 100)
    (tmp_path / "annotations.csv").write_text(f"file,label,start_frame,end_frame,person\na.csv,fall,0,50,{person}\n")
    fall, rest = from_folder(tmp_path)
    assert_points(fall, POINTS[:50] + 400)
    assert_points(rest, POINTS[50:] + 400)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("c.csv,fall,1,2,", "names c.csv, which is not there"),
        ("day2/a.csv,fall,1,2,", "not there"),
        (",fall,1,2,", "names no file"),
        ("a.csv,,1,2,", "has no label"),
        ("a.csv,fall,3,9,", "outside day1/a.csv, which has seconds 0 to 4"),
        ("a.csv,fall,-1,2,", "outside"),
        ("a.csv,fall,2,1,", "not after its start"),
        ("a.csv,fall,1,,", "needs both"),
        ("a.csv,fall,soon,2,", "'soon'"),
        ("a.csv,fall,1,5,2,5,", "has 7 cells"),
        ("b.npy,fall,0,0.1,", "no frame rate"),
    ],
)
def test_a_bad_row_is_named(annotate, row, cause):
    folder = fill(annotate(f"file,label,start,end,person\na.csv,fall,0,1,\n\n{row}\n"), "b.npy")
    with pytest.raises(ValueError, match=rf"Row 4 of .*annotations\.csv .*{cause}"):
        from_folder(folder)
    assert "row 4" in " ".join(from_folder(folder, skip_bad=True).left_out)


def test_a_name_that_fits_two_files_is_refused(annotate):
    with pytest.raises(ValueError, match=r"Row 2 .* could be .*day1/a\.csv, .*day2/a\.npy"):
        from_folder(fill(annotate("file,label,start,end\na,fall,0,1\n"), "day2/a.npy"))


def test_labels_for_each_frame_are_spans_too(tmp_path):
    table(tmp_path / "a.csv", POINTS, frame=range(100), label=["none"] * 30 + ["fall"] * 70)
    assert labelled_recordings(tmp_path)[0].spans == [Span("none", 0, 30), Span("fall", 30, 100)]


def test_a_workbook_and_a_stale_copy_beside_it(annotate):
    folder = annotate("file,label,start,end\na.csv,fall,0.8,1.6\n")
    pd.read_csv(folder / "annotations.csv").to_excel(folder / "annotations.xlsx", index=False)
    with pytest.raises(ValueError, match=r"both .*annotations\.csv and annotations\.xlsx"):
        from_folder(folder)
    (folder / "annotations.csv").unlink()
    assert labelled_recordings(folder)[0].spans == [Span("fall", 20, 40)]


def test_a_short_rest_beside_a_long_action_is_idle(annotate):
    dataset = from_folder(annotate("file,label,start_frame,end_frame\na.csv,squats,16,96\n"))
    assert [(clip.label, clip.frames) for clip in dataset] == [("squats", 80), ("none", 16)]
