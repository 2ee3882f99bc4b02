"""Writing a copy of a video with something drawn on each frame, in a form that browsers play."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from skeleton_zoo._util.files import atomic, check_writable
from skeleton_zoo._util.messages import progress
from skeleton_zoo.video.frames import Converter, VideoFile, open_file

_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv")
_MARK = "Labelled by skeleton_zoo"
_TICK = Fraction(1, 90_000)
_BT709 = 1
_LEAST_SIDE = 640  # Smaller videos are enlarged, so that captions can be read.

Paint = Callable[[np.ndarray, int, np.ndarray], Image.Image]


def check_output(output: Path) -> None:
    """A labelled copy may replace an earlier one, but no other video."""
    if output.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"Cannot write {output}: a labelled video is one of {', '.join(_SUFFIXES)}.")
    check_writable(output)
    if output.is_file() and output.stat().st_size:
        with suppress(ValueError), open_file(output) as container:
            if _MARK in container.metadata.values():
                return
        raise FileExistsError(f"{output} exists and is not a labelled copy; choose another name.")


def write_copy(source: Path, output: Path, paint: Paint) -> None:
    """H.264, upright, with the source's timing and sound. `paint` gets a picture, its frame's number and its scale."""
    import av

    with ExitStack() as stack:
        video, scratch = stack.enter_context(VideoFile(source)), stack.enter_context(atomic(output))
        options = {} if output.suffix.lower() == ".mkv" else {"movflags": "+faststart"}
        copy = stack.enter_context(av.open(f"file:{scratch}", "w", container_options=options))
        copy.metadata["comment"] = _MARK
        stream = copy.add_stream("libx264", Fraction(video.fps).limit_denominator(1001), {"preset": "veryfast"})
        stream.pix_fmt, stream.codec_context.time_base, stream.thread_type = "yuv420p", _TICK, "AUTO"
        stream.codec_context.colorspace = _BT709
        sound = _Sound(stack.enter_context(open_file(source)), copy)
        convert, last_tick = None, -1
        for time, frame in progress(video.frames(), output.name, total=round(video.seconds * video.fps), unit="frame"):
            if convert is None:
                convert = Converter(frame, video.stream, shortest_long_side=_LEAST_SIDE)
                stream.width, stream.height = convert.size
            image = paint(convert(frame), round(time * video.fps), convert.scale)
            painted = av.VideoFrame.from_ndarray(np.asarray(image), "rgb24")
            painted = painted.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
            last_tick = max(round(time / _TICK), last_tick + 1)
            painted.pts, painted.time_base = last_tick, _TICK
            copy.mux(stream.encode(painted))
            sound.copy_until(time + 1 / video.fps, video.start)
        copy.mux(stream.encode())
        sound.finish()


class _Sound:
    """The source's first sound track, if it has one that can be decoded, as AAC."""

    def __init__(self, source: Any, copy: Any) -> None:
        tracks = [track for track in source.streams.audio if track.codec_context and track.codec_context.sample_rate]
        self._copy, self._time = copy, -np.inf
        self._stream = copy.add_stream("aac", 48_000) if tracks else None
        self._frames = self._decoded(source, tracks[0]) if tracks else iter(())

    @staticmethod
    def _decoded(source: Any, track: Any) -> Iterator[Any]:
        import av

        with suppress(av.FFmpegError):  # Damaged sound ends there, and the pictures go on.
            yield from source.decode(track)

    def copy_until(self, time: float, start: float) -> None:
        while self._time < time and (frame := next(self._frames, None)):
            assert self._stream
            own = time if frame.time is None else frame.time - start
            at = max(own, self._time)
            self._time = at + frame.samples / frame.sample_rate
            if at >= 0:
                frame.pts, frame.time_base = round(at * frame.sample_rate), Fraction(1, frame.sample_rate)
                self._copy.mux(self._stream.encode(frame))

    def finish(self) -> None:
        if self._stream:
            self._copy.mux(self._stream.encode())
