"""Fixtures for videos: the pose models, fetched once a run; real footage; and videos made to order."""

import os
import zipfile
from fractions import Fraction

import numpy as np
import pytest

from skeleton_zoo.video.model_files import FOLDER_VARIABLE, model_bytes


@pytest.fixture(scope="session")
def pose_model_folder(tmp_path_factory):
    """Fetched as on a user's first video, into a folder that all workers share, unless the variable names one."""
    if named := os.environ.get(FOLDER_VARIABLE):
        return named
    base = tmp_path_factory.getbasetemp()
    home = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "first_use"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKELETON_ZOO_HOME", str(home))
        model_bytes("pose_detection.tflite")
    return str(home / "pose_models")


@pytest.fixture
def pose_models(pose_model_folder, monkeypatch):
    """Ask for this in any test that estimates poses."""
    monkeypatch.setenv(FOLDER_VARIABLE, pose_model_folder)


@pytest.fixture(scope="session")
def footage(beside_data, tmp_path_factory):
    """Gives a real video, or a folder of them, such as "odd_cases/upright/tfjs_1.mp4" or "arm_gestures"."""
    folder = tmp_path_factory.mktemp("footage")

    def unpacked(name):
        if not (archive := folder / name.split("/")[0]).exists():
            with zipfile.ZipFile(beside_data(f"videos/{archive.name}.zip")) as opened:
                opened.extractall(archive)
        return folder / name

    return unpacked


@pytest.fixture(scope="session")
def write_video():
    """Encodes Pillow images, at a steady rate or at `times`. `prepare` may change the stream; `sound` adds a tone."""
    import av

    def write(path, images, fps=30, *, codec="libx264", times=None, prepare=None, sound=0, **options):
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(f"file:{path}", "w", container_options=options) as video:
            stream = video.add_stream(codec, fps, {} if codec.startswith("lib") else {"qmax": "5"})
            stream.width, stream.height = images[0].size
            if times is not None:
                stream.codec_context.time_base = Fraction(1, 600)
            if prepare:
                prepare(stream)
            track = video.add_stream("aac", 44100, layout="mono") if sound else None
            for number, image in enumerate(images):
                frame = av.VideoFrame.from_image(image)
                if times is not None:
                    frame.pts, frame.time_base = round(600 * times[number]), Fraction(1, 600)
                video.mux(stream.encode(frame))
            video.mux(stream.encode())
            if track:
                tone = av.AudioFrame.from_ndarray(np.sin(np.arange(sound * 44100, dtype="f") / 9)[None], "flt", "mono")
                tone.sample_rate, tone.pts = 44100, 0
                video.mux([*track.encode(tone), *track.encode()])
        return path

    return write


@pytest.fixture(scope="session")
def wave():
    """A drawn figure that waves for a second: its true (frames, 17, 2) pixels, and its pictures at 30 a second."""
    from skeleton_zoo.datasets import synthetic
    from skeleton_zoo.video.puppets import puppet_picture, staged

    points = staged(synthetic.clip("wave", layout="coco17"))[12:43]
    return points, [puppet_picture(joints[None]) for joints in points]
