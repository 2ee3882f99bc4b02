"""Live sources: files in real time, a stream from this machine, and a stand-in for a camera."""

import io
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import av
import pytest

from skeleton_zoo.video import feed
from skeleton_zoo.video.feed import Feed


@contextmanager
def network_camera(pictures, *, status=200, then_silent=0.0):
    """Serves JPEG pictures at 20 a second, as simple network cameras do. Yields its host and port."""

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(ConnectionError):
                for picture in pictures:
                    picture.save(jpeg := io.BytesIO(), "JPEG")
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {jpeg.tell()}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg.getvalue() + b"\r\n")
                    time.sleep(0.05)
            time.sleep(then_silent)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_a_slow_loop_gets_the_newest_frame_and_not_the_next(wave, write_video, tmp_path):
    with Feed(write_video(tmp_path / "a.mp4", wave[1]), 30) as source:
        shots = iter(source)
        first = next(shots)
        assert time.monotonic() >= first.due  # Never early.
        source._thread.join()
        assert [shot.time for shot in shots] == [pytest.approx(1.0)] and time.monotonic() >= first.due - first.time + 1


def test_a_quick_source_is_thinned_to_the_rate(wave, write_video, tmp_path):
    with Feed(write_video(tmp_path / "a.mp4", wave[1], 120), 30) as source:
        assert source.fps == 30 and all(round(120 * shot.time) % 4 == 0 for shot in source)


def test_a_stream_is_read_and_timed_by_arrival(wave):
    with network_camera(wave[1]) as host, Feed(f"http://{host}/video", 30) as source:
        shots = list(source)
    assert len(shots) > 3 and shots[0].picture.shape == (320, 320, 4)
    assert shots[-1].time - shots[0].time == pytest.approx(shots[-1].due - shots[0].due)


def test_a_refusal_names_the_stream_but_not_its_password():
    with network_camera([], status=401) as host, pytest.raises(ValueError, match="401") as caught:
        Feed(f"http://anna:secret@{host}/video?key=secret", 30)
    assert f"http://{host}/video" in str(caught.value) and "secret" not in str(caught.value)


def test_a_stream_that_falls_silent_is_an_error(wave, monkeypatch):
    monkeypatch.setattr(feed, "_PATIENCE", 1.5)
    with network_camera(wave[1][:20], then_silent=2.5) as host, Feed(f"http://{host}", 30) as source:  # noqa: SIM117
        with pytest.raises(OSError, match=r"Lost .* sent nothing"):
            list(source)


@pytest.mark.skipif(sys.platform != "linux", reason="names a V4L2 device")
def test_a_camera_is_asked_for_less_until_it_agrees(wave, write_video, tmp_path, monkeypatch):
    path, real_open, asked = write_video(tmp_path / "a.mp4", wave[1][:3]), av.open, []

    def camera(device, format, container_options):
        asked.append((device, format, container_options.get("video_size")))
        if "input_format" in container_options:
            raise av.ArgumentError(22, "Invalid argument")
        return real_open(path)

    with pytest.raises(ValueError, match=r"camera 987: there is no /dev/video987"):
        Feed(987, 30)
    monkeypatch.setattr(av, "open", camera)
    monkeypatch.setattr(Path, "exists", lambda _: True)
    with Feed(987, 30) as source:
        assert source.is_camera and list(source)
    assert asked == [("/dev/video987", "v4l2", "1280x720"), ("/dev/video987", "v4l2", "640x480")]
