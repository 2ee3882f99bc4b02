"""Pictures as they happen, from a camera, a stream, or a file played in real time. Only the newest one is kept."""

import errno
import math
import re
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import say
from skeleton_zoo.video.frames import Converter, Video, VideoFile, least_interval

Source = int | PathLike
_PATIENCE = 10.0  # Seconds that a camera or a stream may take to answer.
_LONGEST_SIDE = 1280
_TOO_LATE = 0.5  # Seconds by which decoding may lag before only key frames are decoded.
_UNTIMED = {"mpjpeg", "mjpeg", "h264", "hevc"}  # Streams that carry no times.
_STREAM_OPTIONS = {
    "protocol_whitelist": "http,https,tls,tcp,udp,rtp,srtp,srt,rtmp,rtmps,crypto,httpproxy",
    "analyzeduration": "500000",  # Microseconds. FFmpeg's own five seconds would all be a wait at the start.
    "rtsp_flags": "prefer_tcp",
}
# Many webcams give 30 frames a second at 720p only as JPEG. What a camera refuses is asked for again more modestly.
_CAMERA_MODES: tuple[dict[str, str], ...] = (
    {"video_size": "1280x720", "framerate": "30", "input_format": "mjpeg"},
    {"video_size": "640x480", "framerate": "30"},
    {},
)


class Shot(NamedTuple):
    """A picture, its seconds from the start, when it was due on `time.monotonic`, and its `Converter.scale`."""

    picture: np.ndarray
    time: float
    due: float
    scale: np.ndarray


def is_source(word: str) -> bool:
    """Whether a word names a camera or a stream."""
    return _is_camera(word) or _is_address(word)


def _is_camera(word: str) -> bool:
    return word.isdecimal() or word.startswith(("/dev/video", "/dev/v4l/"))


def _is_address(word: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+]+://", word, re.I))


class Feed:
    """Iterate over it for up to `rate` shots a second. A thread reads the source, so a slow loop skips frames."""

    def __init__(self, source: Source, rate: float) -> None:
        word = str(source)
        self.is_camera = _is_camera(word)
        # An address may hold a password or a key, which messages leave out.
        self.name = f"camera {word}" if self.is_camera else word
        if _is_address(word):
            self.name = re.sub(r"(?<=://).*@|\?.*", "", word)
        try:
            self._video = _camera(word) if self.is_camera else _stream(word) if _is_address(word) else _file(word)
        except ValueError as error:
            raise ValueError(f"Cannot read {self.name}: {error}.") from None
        self._interval = least_interval(self._video.fps, rate)
        self.fps = (
            self._video.fps / round(self._interval * self._video.fps + 0.5) if self._interval else self._video.fps
        )
        self._changed, self._stopped = threading.Condition(), threading.Event()
        self._newest: tuple[float, float, Any] | None = None
        self._ended, self._failure = False, list[Exception]()
        self._thread = threading.Thread(target=self._read, daemon=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        if self._thread.ident is None:
            self._video.container.close()
        else:
            self._thread.join(1)  # A silent stream is left to time out.

    def __iter__(self) -> Iterator[Shot]:
        self._thread.start()
        while True:
            with self._changed:
                while not self._changed.wait_for(lambda: self._newest or self._ended, timeout=0.2):
                    pass  # Windows takes Ctrl-C only between waits.
                newest, self._newest = self._newest, None
            if not newest:
                break
            yield Shot(self._convert(newest[2]), newest[0], newest[1], self._convert.scale)
        for error in self._failure:
            if _is_address(self.name) and getattr(error, "errno", None) == errno.EIO:  # The sender hung up.
                say(f"{self.name} has ended.")
                return
            raise OSError(f"Lost {self.name}: {_cause(error)}.") from error

    def _read(self) -> None:
        try:
            with self._video:
                self._follow(self._video)
        except Exception as error:  # Raised again on the thread that iterates.
            self._failure.append(error)
        with self._changed:
            self._ended = True
            self._changed.notify()

    def _follow(self, video: Video) -> None:
        kind = video.container.format.name
        # What is stored, or comes in segments, arrives too fast. A true stream sets its own pace.
        paced = isinstance(video, VideoFile) or kind == "hls" or (not self.is_camera and video.container.duration)
        began, taken = None, -math.inf
        for seconds, frame in video.frames():
            due = time.monotonic()
            if began is None:
                began, self._convert = due, Converter(frame, video.stream, _LONGEST_SIDE)
            if paced:
                now, due = due, began + seconds
                _catch_up(video.stream.codec_context, now - due, frame)
                self._stopped.wait(max(due - now, 0))
            elif self.is_camera or kind in _UNTIMED:
                seconds = due - began
            if self._stopped.is_set():
                return
            if seconds - taken >= self._interval:
                with self._changed:
                    self._newest, taken = (seconds, due, frame), seconds
                    self._changed.notify()


def _catch_up(decoder: Any, late: float, frame: Any) -> None:
    """Where even decoding cannot keep up, decode less. Frames that others depend on are dropped only as a run."""
    if late > _TOO_LATE:
        decoder.skip_frame = "NONKEY"
    elif frame.key_frame:
        decoder.skip_frame = "DEFAULT"


def _cause(error: Exception) -> str:
    """FFmpeg's own message, without the address that PyAV adds to it."""
    import av

    if isinstance(error, av.ExitError):
        return f"it sent nothing for {_PATIENCE:.0f} s"
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def _file(word: str) -> Video:
    if not Path(word).is_file():
        raise FileNotFoundError(f"There is no video {word}; name a file, a camera's number or a stream's address.")
    return VideoFile(Path(word))


def _stream(address: str) -> Video:
    import av

    try:
        return Video(av.open(address, container_options=_STREAM_OPTIONS, timeout=_PATIENCE, metadata_errors="replace"))
    except av.FFmpegError as error:
        raise ValueError(_cause(error)) from None


def _camera(word: str) -> Video:
    import av

    if sys.platform == "darwin":
        driver, device = "avfoundation", f"{word}:none"
    elif sys.platform == "win32":
        cameras = [found for found in av.enumerate_input_devices("dshow") if "video" in found.media_types]
        if not word.isdecimal() or int(word) >= len(cameras):
            raise ValueError(f"this computer has {len(cameras)}, numbered from 0")
        driver, device = "dshow", f"video={cameras[int(word)].name}"
    else:
        driver, device = "v4l2", f"/dev/video{word}" if word.isdecimal() else word
        if not Path(device).exists():
            raise ValueError(f"there is no {device}; plug one in, or name another camera, a video or a stream")
    for mode in _CAMERA_MODES:
        try:
            return Video(av.open(device, format=driver, container_options=mode))
        except av.FFmpegError as error:
            cause = _cause(error)
    raise ValueError(f"{cause}; check that no other program has it, and that this one may use it")
