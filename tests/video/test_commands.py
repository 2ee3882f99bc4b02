"""`predict`, `poses`, `record` and `live` on videos, as users run them."""

import json
import os
import shutil
import subprocess
import sys
import time

import av
import numpy as np
import pytest
from PIL import ImageGrab

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.inference import labelled
from skeleton_zoo.video import watching
from skeleton_zoo.video.feed import Feed, Shot
from skeleton_zoo.video.frames import Converter
from skeleton_zoo.video.puppets import puppet_picture, staged

pytestmark = pytest.mark.usefixtures("pose_models")
ORANGE = (0xFF, 0xA6, 0x30)  # The left side of a drawn skeleton.


def run(*words):
    return main(list(map(str, words)))


def needed(program):
    if not (path := shutil.which(program)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}")
    return path


def orange_pixels(picture):
    return int((np.abs(np.asarray(picture, int)[..., :3] - ORANGE).max(axis=-1) < 40).sum())


@pytest.fixture(scope="module")
def squats():
    """Four squats, as (frames, 17, 2) pixels at 10 frames a second."""
    return np.tile(staged(synthetic.clip("squat", layout="coco17"))[::3], (4, 1, 1))


@pytest.fixture(scope="module")
def squatting(squats, write_video, tmp_path_factory):
    pictures = [puppet_picture(joints[None]) for joints in squats]
    return write_video(tmp_path_factory.mktemp("squats") / "squats.mp4", pictures, 10, sound=3)


@pytest.fixture
def unhurried(monkeypatch):
    """A source that waits for the loop, so that results do not depend on how busy this machine is."""

    class EveryFrame(Feed):
        def __iter__(self):
            for seconds, frame in self._video.frames():
                convert = Converter(frame, self._video.stream)
                yield Shot(convert(frame), seconds, time.monotonic(), convert.scale)

    monkeypatch.setattr(watching, "Feed", EveryFrame)


def test_predict_names_a_video_without_tensorflow(squats, write_video, stored, python_without, tmp_path):
    path = write_video(tmp_path / "a.mp4", [puppet_picture(joints[None]) for joints in squats[:25]], 10)
    code = f"from skeleton_zoo.cli import main; sys.exit(main(['predict', {str(stored)!r}, {str(path)!r}]))"
    assert "a.mp4: squat" in subprocess.check_output(python_without(["tensorflow", "keras"], code), text=True)


def test_a_labelled_copy_counts_up_keeps_the_sound_and_plays_in_a_browser(squatting, stored, tmp_path, monkeypatch):
    captions, draw = [], labelled.draw
    monkeypatch.setattr(labelled, "draw", lambda *given: captions.extend(given[-1].values()) or draw(*given))
    copy = tmp_path / "copy.mp4"
    assert run("predict", stored, squatting, "-o", copy) == 0
    assert list(dict.fromkeys(captions)) == ["squat", "squat x 2", "squat x 3", "squat x 4"]
    with av.open(copy) as video, av.open(squatting) as original:
        assert video.streams.video[0].frames == original.streams.video[0].frames
        assert float(video.streams.audio[0].duration * video.streams.audio[0].time_base) == pytest.approx(3, abs=0.1)
        assert orange_pixels(next(video.decode(video=0)).to_image()) > 200

    from playwright.sync_api import sync_playwright

    (page_file := tmp_path / "page.html").write_text('<video src="copy.mp4" muted autoplay></video>')
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=needed("chromium")).new_page(offline=True)
        page.goto(page_file.as_uri())
        page.wait_for_function("document.querySelector('video').currentTime > 0.2", timeout=120_000)
        assert page.evaluate("document.querySelector('video').videoWidth") == 640


def test_a_labelled_copy_replaces_only_an_earlier_one(wave, write_video, stored, tmp_path, capsys):
    source, other = (write_video(tmp_path / name, wave[1][:4]) for name in ("a.mp4", "holiday.mp4"))
    before = other.read_bytes()
    assert [run("predict", stored, source, "-o", tmp_path / "copy.mp4") for _ in range(2)] == [0, 0]
    for output, cause in [(source, "is the input"), (other, "not a labelled copy"), (tmp_path / "b.avi", ".mp4")]:
        assert run("predict", stored, source, "-o", output) == 2 and cause in capsys.readouterr().err
    assert source.read_bytes() == other.read_bytes() == before


@pytest.mark.parametrize("people", [1, 2])
def test_poses_writes_what_read_gives_and_keeps_what_is_there(people, wave, write_video, tmp_path):
    pairs = np.stack([wave[0], wave[0] + [260, 0]], axis=1)[:10, :people]
    pairs[:2] = np.nan
    video = write_video(tmp_path / "clips/wave/a.mp4", [puppet_picture(pair, (580, 320)) for pair in pairs], 10)
    assert run("poses", tmp_path / "clips", "--people", people, "-o", tmp_path / "poses") == 0
    written, direct = zoo.read(file := tmp_path / "poses/wave/a.csv"), zoo.read(video, people=people)
    assert (written.layout, written.people, written.fps) == (direct.layout, people, pytest.approx(10))
    np.testing.assert_allclose(written.points, direct.points, atol=0.01)
    file.write_text("corrected")
    assert run("poses", video, "-o", file) == 0 and file.read_text() == "corrected"


def test_a_folder_mixes_videos_and_their_pose_files(wave, write_video, tmp_path):
    for number, name in enumerate(["up/a.mp4", "up/b.mov", "down/c.mkv"]):
        write_video(tmp_path / "clips" / name, wave[1][number : number + 7])
    assert run("poses", tmp_path / "clips/up/a.mp4") == 0
    clips = zoo.datasets.from_folder(tmp_path / "clips")
    assert sorted(os.path.basename(clip.source) for clip in clips) == ["a.csv", "b.mov", "c.mkv"]


def test_record_adds_takes_and_repeats_an_empty_one(squats, write_video, unhurried, tmp_path, capsys):
    people = squats[:40, None].copy()
    people[:12] = np.nan
    source = write_video(tmp_path / "camera.mp4", list(map(puppet_picture, people)), 10)
    (folder := tmp_path / "moves/squat").mkdir(parents=True)
    (folder / "take_7.csv").write_text("mine")
    assert run("record", folder, "-n", 3, "--seconds", 1, "--countdown", 0.25, "--source", source) == 2
    said = capsys.readouterr().err
    assert "Take 1 of 3 in 1" in said and "done again" in said and "ended after 2 of 3 takes" in said
    assert sorted(os.listdir(folder)) == ["take_7.csv", "take_8.csv", "take_9.csv"]
    take = zoo.read(folder / "take_9.csv")
    assert (folder / "take_7.csv").read_text() == "mine"
    assert (take.layout.name, take.frames, take.fps) == ("mediapipe33", 10, pytest.approx(10))


def test_live_names_and_counts_the_one_who_acts(squats, write_video, stored, unhurried, tmp_path, capsys):
    pairs = np.stack([squats, np.broadcast_to(squats[0], squats.shape) + np.array([260, 0])], axis=1)
    path = write_video(tmp_path / "a.mp4", [puppet_picture(pair, (580, 320)) for pair in pairs], 10)
    assert run("live", stored, path, "--people", 2, "--json") == 0
    actions = list(map(json.loads, capsys.readouterr().out.splitlines()))
    squatting = [action for action in actions if action["label"] == "squat"]
    assert squatting[0]["event"] == "start" and squatting[0]["time"] < 3
    assert {action["person"] for action in actions if action["time"] > 3} == {squatting[0]["person"]}
    counts = [action["repetitions"] for action in squatting]
    assert counts == sorted(counts) and counts[-1] in (3, 4)


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["absent.mp4"], "no video absent.mp4"), (["987"], "camera 987"), (["a.mp4", "b.mp4"], "one source")],
)
def test_live_says_what_is_wrong_with_its_source(words, cause, stored, capsys):
    assert run("live", stored, *words) == 2 and cause in capsys.readouterr().err


def test_the_window_shows_the_skeleton_and_q_closes_it(wave, write_video, stored, tmp_path):
    path, xdotool = write_video(tmp_path / "a.mp4", wave[1][:1] * 120, 1), needed("xdotool")
    command = [sys.executable, "-m", "skeleton_zoo", "live", stored, path, "--show"]
    without = subprocess.run(command, env=os.environ | {"DISPLAY": ""}, capture_output=True, text=True)
    assert without.returncode == 2 and "Cannot open a window" in without.stderr
    with subprocess.Popen(
        [needed("Xvfb"), "-displayfd", "1", "-noreset", "-screen", "0", "640x480x24"], stdout=-1
    ) as server:
        environment = os.environ | {"DISPLAY": f":{int(server.stdout.readline())}"}
        with subprocess.Popen(command, env=environment) as live:
            try:
                while orange_pixels(ImageGrab.grab(xdisplay=environment["DISPLAY"])) < 100:
                    assert live.poll() is None
                    time.sleep(0.3)
                subprocess.run([xdotool, "mousemove", "50", "50", "key", "q"], env=environment, check=True)
                assert live.wait(60) == 0
            finally:
                live.kill()
                server.terminate()
