"""The estimator, against MediaPipe's own output on real footage and against the true joints of drawn figures."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from skeleton_zoo.skeletons.builtin import as_layout
from skeleton_zoo.skeletons.convention import Convention
from skeleton_zoo.skeletons.preparation import NobodyError
from skeleton_zoo.skeletons.spec import InputSpec
from skeleton_zoo.video import cache, reading
from skeleton_zoo.video.estimator import Estimator, Settings
from skeleton_zoo.video.files import footage_to_read
from skeleton_zoo.video.frames import Converter, VideoFile
from skeleton_zoo.video.pose_csv import write_pose_csv
from skeleton_zoo.video.puppets import puppet_picture
from skeleton_zoo.video.reading import estimate_ahead, read_footage

pytestmark = pytest.mark.usefixtures("pose_models")
LIMBS = [11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28]  # COCO's joints from the shoulders down.
# From MediaPipe 0.10.21's `solutions`: joints of the squatter in frame 9, and of the signer's hands in frame 30.
BODY_JOINTS, HAND_JOINTS = [0, 11, 12, 15, 16, 23, 24, 25, 26, 27, 28], [0, 4, 8, 12, 16, 20]
BODY = [
    [406, 424, 299, 494, 444, 311, 236, 406, 308, 341, 262],
    [479, 571, 550, 582, 570, 763, 744, 806, 796, 957, 961],
]
LEFT_HAND = [[382, 391, 380, 371, 362, 353], [283, 234, 250, 256, 263, 278]]
RIGHT_HAND = [[274, 311, 334, 336, 336, 324], [290, 242, 246, 252, 263, 270]]


def error(found, expected):
    return np.nanmedian(np.linalg.norm(found[..., :2] - expected, axis=-1))


def estimates(path, frames, settings):
    estimator = Estimator(settings)
    with VideoFile(path) as video:
        numbered = zip(range(frames.stop), video.frames(), strict=False)
        return [estimator(Converter(f, video.stream)(f), time) for number, (time, f) in numbered if number in frames]


@pytest.mark.parametrize("case", ["upright", "rotated"])
def test_a_body_is_within_a_hundredth_of_its_height_of_mediapipes(case, footage):
    found = estimates(footage(f"odd_cases/{case}/tfjs_1.mp4"), range(5, 10), Settings())[-1]
    assert error(found[0, BODY_JOINTS], np.transpose(BODY)) < 7


def test_hands_agree_with_mediapipes_alone_and_on_a_body(footage):
    path = footage("odd_cases/sign_again/intel_1.mkv")
    right, left = sorted(estimates(path, range(22, 31), Settings("hands"))[-1], key=lambda hand: hand[0, 0])
    both = estimates(path, range(22, 31), Settings("both"))[-1][0]
    for found, expected in [(left, LEFT_HAND), (right, RIGHT_HAND), (both[33:], LEFT_HAND), (both[54:], RIGHT_HAND)]:
        assert error(found[HAND_JOINTS], np.transpose(expected)) < 5


def test_a_table_is_not_taken_for_a_person_and_whoever_enters_is_found(footage):
    found = np.array(estimates(footage("odd_cases/come_and_go/intel_1.mp4"), range(20, 80), Settings()))
    assert np.isnan(found[:35]).all() and not np.isnan(found[-10:]).any()


def test_bottles_are_nobody(footage):
    with pytest.raises(NobodyError, match=r"intel_1\.mp4 has nobody in it"):
        read_footage(footage("odd_cases/nobody/intel_1.mp4"), Settings())


def test_a_small_grey_person_is_found(footage):
    assert read_footage(footage("kth_sample/boxing/person04_4.mp4"), Settings()).seen[..., 11:13].mean() > 0.9


def test_a_video_is_a_clip_with_a_frame_for_each_of_its_own(wave, write_video, tmp_path, monkeypatch):
    calls, real = [], Estimator.__call__
    monkeypatch.setattr(Estimator, "__call__", lambda *arguments: calls.append(1) or real(*arguments))
    clip = read_footage(write_video(tmp_path / "a.mp4", wave[1]), Settings())
    assert (clip.layout.name, clip.points.shape, clip.fps, len(calls)) == ("mediapipe33", (1, 31, 33, 2), 30, 11)
    assert clip.convention.estimator == "body" and clip.scores[..., 11].min() > 0.9
    assert error(clip.points[0][:, LIMBS], wave[0][:, 5:]) < 10


@pytest.mark.parametrize("name", ["a.avi", "a.png"])
def test_4k_gives_its_own_pixels(name, wave, write_video, tmp_path):
    picture = puppet_picture(wave[0][:1] * 6.75 + [900, 0], (3840, 2160))
    picture.save(tmp_path / name) if name == "a.png" else write_video(tmp_path / name, [picture], codec="mpeg4")
    clip = read_footage(tmp_path / name, Settings())
    assert clip.frames == 1 and error(clip.points[0, 0, LIMBS], wave[0][0, 5:] * 6.75 + [900, 0]) < 90


def test_each_person_keeps_a_row_while_others_come_and_go(wave, write_video, tmp_path):
    people = np.stack([wave[0], wave[0][::-1] + np.array([260, 0])])
    people[0, 10:16] = people[1, :5] = np.nan
    path = write_video(tmp_path / "a.mp4", [puppet_picture(frame, (580, 320)) for frame in people.swapaxes(0, 1)], 10)
    clip = read_footage(path, Settings(people=3))
    assert clip.people == 2 and not clip.seen[0, 10:16].any() and clip.seen[:, -8:, 11].all()
    assert np.nanmax(np.abs(clip.points[:, :, 11] - people[:, :, 5])) < 40


def test_one_person_does_not_leap_into_another(wave, write_video, tmp_path):
    places = [wave[0][:1] + np.array([0 if frame < 3 else 260, 0]) for frame in range(14)]
    path = write_video(tmp_path / "a.mp4", [puppet_picture(place, (580, 320)) for place in places], 10)
    assert read_footage(path, Settings()).seen[0, :, 11][[2, 3, 8, 13]].tolist() == [True, False, False, True]


def test_whoever_is_left_out_is_mentioned(wave, tmp_path):
    puppet_picture(np.stack([wave[0][0], wave[0][0] + [200, 0]]), (520, 320)).save(tmp_path / "a.png")
    read_footage(tmp_path / "a.png", Settings(), tell=(told := []).append)
    assert len(told) == 1 and "--people" in told[0]


def test_keypoints_are_cached_by_contents_and_settings(wave, write_video, tmp_path, monkeypatch):
    paths = [write_video(tmp_path / f"{start}.mp4", wave[1][start : start + 4]) for start in (0, 20)]
    (bad := tmp_path / "bad.mp4").write_text("no video")
    estimate_ahead([*paths, bad, tmp_path / "absent.mp4", tmp_path / "poses.csv"], Settings())
    cache.entry(paths[1], Settings()).write_text("damaged")
    again = read_footage(paths[1], Settings())
    monkeypatch.setattr(reading, "estimate", None)
    assert error(read_footage(Path(shutil.copy(paths[1], tmp_path / "c.mp4")), Settings()).points, again.points) == 0
    assert error(read_footage(paths[0], Settings()).points[0][:, LIMBS], wave[0][:4, 5:]) < 15
    write_video(paths[0], wave[1][9:13])
    assert not cache.entry(paths[0], Settings()).exists() and not cache.entry(paths[1], Settings("both")).exists()


def test_a_model_picks_what_to_estimate_unless_told():
    spec = InputSpec(as_layout("mediapipe33"), 32, people=2)
    hands = replace(spec, layout=as_layout("hand21"))
    assert Settings.of() == Settings("body", 1, 10) and Settings.of(likely=spec).people == 2
    assert (
        Settings.of(likely=hands) == Settings("hands", 1, 15) and Settings.of("body", likely=hands).estimator == "body"
    )
    assert Settings.of(likely=replace(spec, convention=Convention(estimator="both"))).estimator == "both"
    for bad in [{"estimator": "feet"}, {"people": 0}, {"people": 1.5}, {"pose_rate": 0}, {"pose_rate": np.nan}]:
        with pytest.raises(ValueError, match=next(iter(bad))):
            Settings.of(**bad)


def test_which_of_a_folders_footage_is_read(wave, tmp_path):
    wave[1][0].save(tmp_path / "photo.png")
    ours, theirs = tmp_path / "x/a.csv", tmp_path / "x/a_keypoints.json"
    write_pose_csv(ours, read_footage(tmp_path / "photo.png", Settings()))
    a, b, thumbnail, still = footage = [tmp_path / name for name in ["x/a.mp4", "x/b.MOV", "x/b.jpg", "y/c.jpg"]]
    told = []
    assert footage_to_read(footage, [], told.append) == [a, b, still] and thumbnail.name in told[-1]
    assert footage_to_read(footage, [ours], told.append) == [b, still]
    assert footage_to_read(footage, [theirs], told.append) == [] and b.name in told[-1] and a.name not in told[-1]
