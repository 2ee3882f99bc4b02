import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.models.catalog import DEFAULT_MODEL, user_weights
from skeleton_zoo.skeletons import LAYOUTS


def save(path, points):
    header = ",".join(f"{joint}_{axis}" for joint in LAYOUTS["coco17"].joints for axis in "xy")
    np.savetxt(path, points.reshape(len(points), -1), delimiter=",", header=header, comments="")


@pytest.fixture(autouse=True)
def workplace(stored, performance, tmp_path, monkeypatch, zoo_home):
    monkeypatch.chdir(tmp_path)
    Path("clips").mkdir()
    for action in ("clap", "wave"):
        save(f"clips/{action}.csv", performance(action)[0])
    shutil.copy(stored, "mine.tflite")
    user_weights().mkdir(parents=True)
    for name in (DEFAULT_MODEL, "stgc_florence"):
        (user_weights() / f"{name}.npz").touch()
        shutil.copy(stored, user_weights() / f"{name}.tflite")


@pytest.mark.parametrize(
    "words",
    [
        "clips/wave.csv",
        "mine.tflite clips/wave.csv",
        "stgc_florence clips/wave.csv",
        "clips/wave.csv --model mine.tflite",
        "mine.tflite --fps 30 clips/wave.csv",
    ],
)
def test_every_way_to_name_the_model(words, capsys):
    assert main(["predict", *words.split()]) == 0
    assert capsys.readouterr().out.startswith(f"{Path('clips/wave.csv')}: wave (")


def test_a_keras_file_and_a_folder_give_what_classify_gives(with_random_head, capsys):
    model = with_random_head("stgc_no_l", "coco17")
    model.save("mine.keras")
    assert main(["predict", "mine.keras", "clips", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert [Path(row["file"]).name for row in rows] == ["clap.csv", "wave.csv"]
    for row in rows:
        assert row["scores"] == pytest.approx(zoo.classify(model, zoo.read(row["file"])).scores, abs=1e-6)


def test_bad_files_are_named_and_the_others_kept(capsys):
    Path("clips/broken.csv").write_text("no,poses\nin,here\n")
    assert main(["predict", "clips", "missing.csv", "--output", "labels.csv"]) == 2
    assert [row["label"] for row in csv.DictReader(Path("labels.csv").read_text().splitlines())] == ["clap", "wave"]
    errors = capsys.readouterr().err
    assert "broken.csv" in errors and "missing.csv does not exist" in errors


def test_a_timeline_as_csv_and_json(performance, capsys):
    save("long.csv", performance("none", "squat", "none", "wave", "none")[0])
    expected = zoo.timeline("mine.tflite", zoo.read("long.csv"))
    assert [segment.label for segment in expected] == ["squat", "wave"]
    assert main(["predict", "long.csv", "--timeline", "--csv"]) == 0
    printed = capsys.readouterr()
    rows = list(csv.DictReader(printed.out.splitlines()))
    assert [(row["label"], int(row["end_frame"])) for row in rows] == [(s.label, s.end_frame) for s in expected]
    assert "30 a second was assumed" in printed.err
    assert main(["predict", "long.csv", "--timeline", "-o", "long.json"]) == 0
    assert json.loads(Path("long.json").read_text()) == json.loads(
        json.dumps([{"file": "long.csv"} | vars(s) for s in expected])
    )


def test_counting_needs_no_model_and_labels_with_one(performance, capsys):
    save("set.csv", performance("none", *["squat"] * 4, "none")[0])
    assert main(["predict", "set.csv", "--count"]) == 0
    assert capsys.readouterr().out == "set.csv: 4 repetitions\n"
    assert [main(["predict", "mine.tflite", "set.csv", "--count", "-o", "counts.csv"]) for _ in range(2)] == [0, 0]
    (row,) = csv.DictReader(Path("counts.csv").read_text().splitlines())
    assert (row["count"], row["label"]) == ("4", zoo.classify("mine.tflite", zoo.read("set.csv")).label)


def test_poses_in_npz_files_are_not_taken_for_a_model(performance, capsys):
    for action in ("clap", "wave"):
        np.savez(f"{action}.npz", keypoints=performance(action)[0])
    assert main(["predict", "clap.npz", "wave.npz"]) == 0
    assert [line.split()[1] for line in capsys.readouterr().out.splitlines()] == ["clap", "wave"]


def test_a_class_name_is_never_a_formula(respecified, capsys):
    assert main(["predict", str(respecified(classes=("a", "b", "c", "=1+1"))), "clips/wave.csv", "--csv"]) == 0
    assert ",'=1+1," in capsys.readouterr().out


@pytest.mark.parametrize("name", ["results.csv", "results.json", "results.txt"])
def test_results_replace_earlier_results_but_never_a_recording(name):
    assert [main(["predict", "clips", "-o", f"clips/{name}"]) for _ in range(2)] == [0, 0]
    recording = Path("clips/wave.csv").read_bytes()
    assert main(["predict", "clips", "-o", "clips/wave.csv"]) == 2
    assert Path("clips/wave.csv").read_bytes() == recording


def test_no_other_recording_frame_or_corrected_timeline_is_replaced():
    Path("frames").mkdir()
    for number, pose in enumerate(zoo.read("clips/wave.csv").points[0]):
        Path(f"frames/{number}.json").write_text(json.dumps(pose.tolist() if number != 3 else []) + "\n")
    assert main(["predict", "clips", "--timeline", "-o", "annotations.csv"]) == 0
    for source, output in [
        ("clips/wave.csv", "clips/clap.csv"),
        ("frames", "frames/3.json"),
        ("clips", "annotations.csv"),
    ]:
        before = Path(output).read_bytes()
        assert main(["predict", source, "-o", output]) == 2
        assert Path(output).read_bytes() == before
    assert main(["predict", "clips", "-o", "annotations.csv", "--overwrite"]) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("output", ["results.csv", "results.json", "results.txt", None])
def test_a_name_that_is_not_utf_8_loses_no_result(output, capsys):
    shutil.copy("clips/wave.csv", os.fsdecode(b"clips/caf\xe9.csv"))
    assert main(["predict", "clips", *(["-o", output] if output else [])]) == 0
    text = Path(output).read_text(encoding="utf-8") if output else capsys.readouterr().out
    assert "caf\\udce9.csv" in text and "clap.csv" in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("stgc_florance clips", "did you mean 'stgc_florence'"),
        ("mine.tflite", "Give the files"),
        ("stgc_florence", "Give the files"),
        ("gone.keras clips", "gone.keras does not exist"),
        ("clips -o x.html", "must end in .csv, .json or .txt"),
        ("clips --json -o x.csv", "does not go with"),
        ("clips -o mine.tflite/x.csv", "Cannot write"),
        ("clipz", "clipz does not exist"),
        ("clips --window 2", "go with --timeline"),
        ("clips --timeline --idle-class non", "did you mean 'none'"),
    ],
)
def test_a_mistake_gets_one_sentence(words, message, capsys):
    assert main(["predict", *words.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert message in printed.err


def test_the_default_model_needs_no_tensorflow_and_says_only_how_it_read(python_without):
    code = "from skeleton_zoo.cli import main; sys.exit(main(['predict', 'clips/wave.csv']))"
    done = subprocess.run(python_without(["tensorflow", "keras"], code), capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[1]) == (0, "wave")
    assert re.fullmatch(r"Read as 2-D coco17 .*\n", done.stderr)
