"""Decoding: times, turns and bad files. No pose model is needed."""

from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.ndimage import map_coordinates

from skeleton_zoo.video.crops import Crop, direction
from skeleton_zoo.video.estimator import Settings
from skeleton_zoo.video.frames import Converter, VideoFile, least_interval, read_photo
from skeleton_zoo.video.keypoints import Keypoints
from skeleton_zoo.video.reading import read_footage

NOISE = np.random.default_rng(0).integers(0, 256, (48, 64, 4), np.uint8)


def numbered(count):
    """Pictures whose top half's brightness is four times their number."""
    pixels = np.random.default_rng(0).integers(0, 256, (count, 48, 64, 3), np.uint8)
    pixels[:, :24] = 4 * np.arange(count)[:, None, None, None]
    return [Image.fromarray(picture) for picture in pixels]


def number_of(frame):
    return round(frame.to_ndarray(format="rgb24")[:12].mean() / 4 + 0.2)


@given(st.floats(-20, 80), st.floats(-20, 60), st.floats(8, 200), st.floats(0, 6.3))
def test_a_crop_is_scipys_bilinear_sample(x, y, side, angle):
    crop = Crop(np.array([x, y]), side, direction(np.array([np.cos(angle), np.sin(angle)])))
    places = crop.to_picture(np.stack(np.meshgrid(*[np.arange(16) / 16] * 2), axis=-1)).transpose(2, 0, 1)[::-1]
    expected = [map_coordinates(NOISE[..., colour] / 1, places, order=1, mode="nearest") for colour in range(3)]
    assert np.abs(crop.cut(NOISE, 16) - np.dstack(expected)).max() < 5


@pytest.mark.parametrize(("fps", "step"), [(5, 1), (15, 1), (24, 2), (25, 2), (29.97, 3), (30, 3), (60, 6), (240, 24)])
def test_about_ten_frames_a_second_are_taken(fps, step):
    assert (step - 1) / fps < least_interval(fps, 10) + 1e-9 < step / fps


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp4", "libx264"), ("a.avi", "libx264"), ("b.avi", "mpeg4"), ("a.ts", "libx264"), ("12:30 é.mkv", "libx264")],
)
def test_spaced_frames_are_the_right_ones_at_the_right_times(name, codec, write_video, tmp_path):
    with VideoFile(write_video(tmp_path / name, numbered(41), codec=codec)) as video:
        found = [(round(30 * time), number_of(frame)) for time, frame in video.spaced_frames(least_interval(30, 10))]
    assert found == [(number, number) for number in [*range(0, 41, 3), 40]]


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [
        *[(suffix, "libx264") for suffix in (".m4v", ".mov", ".flv", ".h264", ".mts")],
        *[(".webm", "libvpx"), (".wmv", "wmv2"), (".mpg", "mpeg2video"), (".3gp", "mpeg4"), (".ogv", "libvpx")],
    ],
)
def test_a_whole_file_of_any_kind_is_not_taken_for_cut_off(suffix, codec, write_video, tmp_path):
    with VideoFile(write_video(tmp_path / f"a{suffix}", numbered(25), 25, codec=codec)) as video:
        frames = np.array([25 * time for time, _ in video.frames()])
    assert (np.diff(frames) > 0).all() and np.abs(frames - np.arange(25)).max() < 1.1 and round(frames[-1]) == 24


def test_uneven_frames_keep_their_times(write_video, tmp_path):
    times = np.r_[0:20, 20:60:4] / 30
    with VideoFile(write_video(tmp_path / "a.mp4", numbered(30), times=times)) as video:
        assert [time for time, _ in video.frames()] == pytest.approx(times, abs=1e-3)
        assert video.fps == 30


@pytest.mark.parametrize("degrees", [90, -90, 180])
def test_a_phones_turn_is_undone(degrees, wave, write_video, tmp_path):
    upright = wave[1][0].crop((40, 0, 280, 320))
    stored = [upright.rotate(-degrees, expand=True)]
    path = write_video(tmp_path / "a.mp4", stored, prepare=lambda stream: stream.set_display_rotation(degrees))
    with VideoFile(path) as video:
        (_, frame), *_ = video.frames()
        assert np.abs(Converter(frame, video.stream)(frame)[..., :3] - np.asarray(upright, int)).mean() < 4


def test_wide_pixels_are_made_square(write_video, tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    with VideoFile(write_video(tmp_path / "a.mp4", numbered(1), prepare=widen)) as video:
        (_, frame), *_ = video.frames()
        assert Converter(frame, video.stream)(frame).shape == (48, 96, 4)


def test_a_photo_is_turned_by_its_exif(wave, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    wave[1][0].rotate(90).save(tmp_path / "a.jpg", exif=exif)
    assert np.abs(read_photo(tmp_path / "a.jpg")[0][..., :3] - np.asarray(wave[1][0], int)).mean() < 4


@pytest.mark.parametrize("share", [0.02, 0.6])
@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", {}), ("b.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {"codec": "mpeg4"})],
)
def test_a_cut_off_file_gets_one_sentence_and_no_download(name, options, share, write_video, tmp_path, zoo_home):
    whole = write_video(tmp_path / name, numbered(60), **options).read_bytes()
    (tmp_path / name).write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(ValueError, match=rf"^Cannot read \S+{name}: it is cut off[^\n]*\.$"):
        read_footage(tmp_path / name, Settings())
    assert not zoo_home.exists()


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_sound_that_outlasts_the_picture_is_no_cut(name, write_video, tmp_path):
    with VideoFile(write_video(tmp_path / name, numbered(10), sound=2)) as video:
        assert len(list(video.frames())) == 10


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.mp4", b"", "it is empty"),
        ("a.mov", b"x,y\n1,2\n" * 99, "not a video"),
        ("a.jpg", b"\xff\xd8\xff\xe0 and no more", "not a photo"),
    ],
)
def test_what_is_no_footage_is_named(name, contents, cause, tmp_path):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        read_footage(tmp_path / name, Settings())


def test_a_list_of_other_files_is_not_followed(write_video, tmp_path):
    write_video(tmp_path / "other.mkv", numbered(3))
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile other.mkv\n")
    with pytest.raises(ValueError, match="not a video"):
        VideoFile(tmp_path / "a.mp4")


def test_sound_alone_is_no_video(tmp_path):
    with av.open(tmp_path / "a.mp4", "w") as song:
        track, silence = (
            song.add_stream("aac", 8000),
            av.AudioFrame.from_ndarray(np.zeros((1, 8000), "f"), "flt", "mono"),
        )
        silence.sample_rate = 8000
        song.mux([*track.encode(silence), *track.encode()])
    with pytest.raises(ValueError, match=r"a\.mp4: it has no video in it\.$"):
        read_footage(tmp_path / "a.mp4", Settings())


def test_frames_between_estimates_are_interpolated_but_absences_are_not():
    values = np.ones((4, 2, 33, 3), np.float32) * np.float32([10, 40, np.nan, 70])[:, None, None, None]
    values[:, 1], values[:, 0, :, 2], values[:, 0, 5, 2] = np.nan, 0.9, 0.1
    clip = Keypoints(np.arange(4) / 10, values, 30).clip(Settings(people=2), 0.3)
    np.testing.assert_allclose(clip.points[0, :, 0, 0], [10, 20, 30, 40, 40, *[np.nan] * 3, 70, 70], rtol=1e-5)
    assert clip.people == 1 and not clip.seen[0, :, 5].any() and clip.scores[0, 0, 5] == pytest.approx(0.1)
