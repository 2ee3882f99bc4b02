import json
import pickle
import re
import zipfile

import numpy as np
import pytest

from skeleton_zoo.cli import main
from skeleton_zoo.datasets import Dataset, synthetic
from skeleton_zoo.datasets.checks import check
from skeleton_zoo.plot import dataset_page


def save(path, action="wave", seed=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.save(path, synthetic.clip(action, layout="coco17", seed=seed).points[0, :12])


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "wave.npy")


def test_a_clip_gets_a_page_named_after_it_which_can_be_made_again(tmp_path, capsys):
    assert main(["show", "wave.npy"]) == main(["show", "wave.npy", "--start", "3", "--stop", "5"]) == 0
    assert capsys.readouterr().out == "wave.html\n" * 2
    page = (tmp_path / "wave.html").read_text(encoding="utf-8")
    assert "2 frames from frame 3" in page and len(page) < 50_000


def test_clips_of_one_name_keep_their_own_pages(tmp_path, capsys):
    paths = ["train/wave/1.npy", "train/clap/1.npy", "test/clap/1.npy"]
    for path in paths:
        save(tmp_path / path)
    assert [main(["show", path]) for path in paths + paths[::-1]] == [0] * 6
    names = ["1.html", "clap_1.html", "clap_1_2.html"]
    assert capsys.readouterr().out.split() == names + names[::-1]


def test_a_file_that_is_no_page_keeps_its_name(tmp_path, capsys):
    (tmp_path / "wave.html").write_text("<p>Mine</p>")
    assert main(["show", "wave.npy"]) == 0
    assert (tmp_path / "wave.html").read_text() == "<p>Mine</p>" and capsys.readouterr().out != "wave.html\n"


def test_unreadable_files_and_empty_classes_are_named_on_the_page(tmp_path):
    for seed in range(5):
        save(tmp_path / f"mine/wave/{seed}.npy", seed=seed)
    (tmp_path / "mine/jumps").mkdir()
    (tmp_path / "mine/wave/torn.npy").write_bytes((tmp_path / "wave.npy").read_bytes()[:200])
    assert main(["show", "mine"]) == main(["show", "mine/wave"]) == 0
    whole, one_class = ((tmp_path / name).read_text(encoding="utf-8") for name in ("mine.html", "wave.html"))
    assert "wave/torn.npy" in whole and "jumps" in whole and "One class" in whole
    assert "torn.npy" in one_class and "5 clips" in one_class and "One class" not in one_class


def test_a_folder_without_labels_is_sorted_by_what_the_model_says(tmp_path, stored, capsys):
    (tmp_path / "today").mkdir()
    for seed, action in enumerate(["wave", "squat", "wave"]):
        np.save(f"today/{'abc'[seed]}.npy", synthetic.clip(action, layout="coco17", seed=seed).points[0])
    assert main(["show", "today", "-m", str(stored)]) == 0
    page = (tmp_path / "today.html").read_text(encoding="utf-8")
    assert ">wave: 2<" in page and ">squat: 1<" in page and "neither right nor wrong" in capsys.readouterr().err


def test_a_recording_shows_the_annotations_beside_it(tmp_path):
    (tmp_path / "annotations.csv").write_text("file,label,start_frame,end_frame\nwave.npy,hello,2,9\n")
    assert main(["show", "wave.npy"]) == 0
    assert '"start":2,"end":9,"label":"hello"' in (tmp_path / "wave.html").read_text(encoding="utf-8")


def test_a_large_dataset_keeps_the_most_and_the_least_typical_clips(monkeypatch):
    monkeypatch.setattr(dataset_page, "MOST_CLIPS", 8)
    clips = [clip.replace(source=f"take {index}") for index, clip in enumerate(synthetic.clips(["wave", "bow"], 12))]
    clips[0].points[:, :, 4:12] = np.nan
    clips[1] = synthetic.clip("squat").replace(label="wave", source="take 1")
    dataset = Dataset(clips)
    page = dataset_page.dataset_page(dataset, check(dataset)).html()
    data = json.loads(re.search('type="application/json">(.*?)</script>', page)[1])
    waves = [data["clips"][member]["name"] for member in data["groups"][1]["members"]]
    assert len(data["clips"]) == 8 and data["groups"][1]["title"] == "wave, typical first (4 of 12)"
    assert set(waves[2:]) == {"take 0", "take 1"}


def test_tennis_gets_no_warning_about_joints_that_its_files_lack(tmp_path, recordings, capsys):
    with zipfile.ZipFile(recordings / "tennis_movenet.zip") as archive:
        archive.extractall("tennis", [name for name in archive.namelist() if name.startswith("serve/")][:6])
    assert main(["show", "tennis"]) == main(["show", str(next(tmp_path.glob("tennis/*/*"))), "-o", "one.html"]) == 0
    assert "eye" not in capsys.readouterr().err
    assert "Missing joints</h2>" not in (tmp_path / "tennis.html").read_text(encoding="utf-8")
    assert "no joint is missing" in (tmp_path / "one.html").read_text(encoding="utf-8")


def test_a_folder_of_frames_is_one_clip(tmp_path):
    (tmp_path / "take").mkdir()
    for index, pose in enumerate(np.load("wave.npy")):
        np.save(f"take/{index}.npy", pose)
    assert main(["show", "take"]) == 0
    assert "12 frames" in (tmp_path / "take.html").read_text(encoding="utf-8")


def test_a_folder_reports_empty_files_and_copies(tmp_path, capsys):
    for action in ("wave", "clap"):
        for seed in range(5):
            save(tmp_path / "mine" / action / f"{seed}.npy", action, seed)
    save(tmp_path / "mine/wave/again.npy")
    np.save("mine/clap/blank.npy", np.zeros((12, 17, 2)))
    assert main(["show", str(tmp_path / "mine"), "--json"]) == 0
    printed = capsys.readouterr()
    findings = {finding["kind"]: finding["items"] for finding in json.loads(printed.out)["findings"]}
    assert findings.keys() == {"left out", "duplicates"}
    assert findings["duplicates"] == ["wave/0.npy = wave/again.npy"]
    page = (tmp_path / "mine.html").read_text(encoding="utf-8")
    assert all("clap/blank.npy" in where for where in (findings["left out"][0], printed.err, page))
    assert str(tmp_path) not in page


def test_a_pyskl_pickle(tmp_path):
    clips = [{"frame_dir": str(label), "label": label, "keypoint": np.load("wave.npy")[None]} for label in (0, 1)]
    (tmp_path / "own.pkl").write_bytes(pickle.dumps({"split": {}, "annotations": clips}))
    assert main(["show", "own.pkl"]) == 0
    assert "Conflicting labels" in (tmp_path / "own.html").read_text(encoding="utf-8")


def test_a_benchmark_by_name(tmp_path, data_root):
    assert main(["show", "florence", "--data", str(data_root / "florence")]) == 0
    assert "215 clips · 9 classes · 10 subjects" in (tmp_path / "florence.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nothing.csv"], "no file or folder nothing.csv"),
        (["wave.npy", "-o", "wave.npy"], "is not a page"),
        (["wave.npy", "-o", "started.csv"], "is not a page"),
        (["wave.npy", "--model", "gone.tflite"], "gone.tflite does not exist"),
        (["wave.npy", "--window", "2"], "go with --model"),
        (["wave.npy", "-o", "."], "is a folder"),
        (["wave.npy", "--start", "99"], "12 frames"),
        (["wave.npy", "--data", "."], "not the name of one"),
        ([".", "--stop", "3"], "one clip"),
    ],
)
def test_a_mistake_gets_one_sentence_and_writes_nothing(tmp_path, capsys, words, cause):
    (tmp_path / "started.csv").touch()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["show", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
