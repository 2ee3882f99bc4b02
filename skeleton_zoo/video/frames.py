"""Upright pictures, and their times, from video files and photos."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import sleep
from typing import Any, Self

import numpy as np

MAX_PIXELS = 2**28  # Of one picture: an 8K frame has 2**25, and a 200-megapixel photo just fits.
MAX_SECONDS = 24 * 3600
WORKING_SIDE = 1920  # Larger pictures are shrunk to this: the networks look at 256 pixels of a body.
_SMALLEST_SIDE = 16
_STATE_THEIR_LENGTH = ("mov", "matroska", "avi", "flv")  # For other formats FFmpeg may only guess it.
# A file only ever opens itself, so a playlist under a video's name fetches nothing.
_ONLY_THIS_FILE = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,asf,flv,mpeg,mpegts,mpegvideo,ogg,gif,h264,hevc,mjpeg,m4v,mxf",
}


def upright_size(frame: Any, stream: Any) -> tuple[int, int]:
    """The (width, height) at which a player shows a PyAV frame."""
    size = round(frame.width * (stream.sample_aspect_ratio or 1)), frame.height
    return size[::-1] if round(frame.rotation / 90) % 2 else size


class Converter:
    """Turns PyAV frames into upright pictures of one size. `scale` takes x, y and score to the video's pixels."""

    def __init__(self, first: Any, stream: Any, longest_side: int = WORKING_SIDE, shortest_long_side: int = 0) -> None:
        from av.video.reformatter import VideoReformatter

        own = upright_size(first, stream)
        _check_size(own)
        self._turns, self._reformatter = round(first.rotation / 90) % 4, VideoReformatter()
        zoom = max(math.ceil(shortest_long_side / max(own)), 1) / math.ceil(max(own) / longest_side)
        self.size = [2 * max(int(side * zoom / 2), 1) for side in own]  # Even, as video encoders need.
        self.scale = _scale(own, self.size)
        self._width, self._height = self.size[::-1] if self._turns % 2 else self.size

    def __call__(self, frame: Any) -> np.ndarray:
        picture = self._reformatter.reformat(frame, self._width, self._height, "rgba", threads=1).to_ndarray()
        pixels = np.rot90(picture.view(np.uint32)[..., 0], self._turns)
        return np.ascontiguousarray(pixels)[..., None].view(np.uint8)


def _scale(size: Sequence[int], shrunk: Sequence[int]) -> np.ndarray:
    return np.array([*np.divide(size, shrunk), 1], np.float32)


def _check_size(size: tuple[int, int]) -> None:
    if min(size) < _SMALLEST_SIDE or math.prod(size) > MAX_PIXELS:
        raise ValueError(
            f"it is {size[0]}x{size[1]} pixels, and the limits are {_SMALLEST_SIDE} a side and {MAX_PIXELS:,} in all"
        )


def video_stream(container: Any) -> Any:
    """The stream that a player would show. A song's cover is not one."""
    import av

    moving = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
    if not moving:
        raise ValueError("it has no video in it")
    stream = best if (best := container.streams.best("video")) in moving else moving[0]
    if stream.codec_context is None:
        raise ValueError("its video is in a coding that FFmpeg cannot decode")
    return stream


def frame_rate(stream: Any) -> float:
    """The rate that the camera aimed at. Where the rate varies, that is FFmpeg's guess, unless the guess is wild."""
    guessed, average = float(stream.guessed_rate or 0), float(stream.average_rate or 0)
    rate = guessed if guessed and not (average and guessed > max(1.5 * average, 31)) else average
    return rate if 0 < rate <= 1000 else 30.0


class Video:
    """An open PyAV container and its video. Errors give only the cause, for the caller to add the name."""

    def __init__(self, container: Any) -> None:
        self.container, self.stream = container, video_stream(container)
        self.fps = frame_rate(self.stream)
        self.start = 0.0  # The first frame's time on the source's own clock, once that frame has been read.
        self.damaged = 0  # How many frames could not be decoded.
        self._unwanted: set[int] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.container.close()

    def frames(self) -> Iterator[tuple[float, Any]]:
        """Each PyAV frame, after its time in seconds from the first."""
        # AVI keeps no times of display, and those that FFmpeg makes up can be out of order.
        by_index = self.container.format.name == "avi"
        time, shift = -1 / self.fps, None
        for frame in self._decoded():
            own = None if by_index else frame.time
            if own is None:
                time += 1 / self.fps
            else:
                if shift is None:
                    self.start = own
                if shift is None or not -1 < own - shift - time < MAX_SECONDS:  # Joined files start their clocks again.
                    shift = own - time - 1 / self.fps
                time = max(own - shift, time + 1e-4)  # A stamp slightly out of order does not move the clock.
            yield max(time, 0.0), frame
        if time < 0:
            raise ValueError("it is cut off or damaged before its first frame")

    def _decoded(self) -> Iterator[Any]:
        import av

        for packet in self._packets():
            if self._unwanted:
                self.stream.codec_context.skip_frame = "NONREF" if packet.pts in self._unwanted else "DEFAULT"
            try:
                yield from packet.decode()
            except av.FFmpegError:
                self.damaged += 1

    def _packets(self) -> Iterator[Any]:
        import av

        while True:
            try:
                return (yield from self.container.demux(self.stream))
            except av.BlockingIOError:  # A Mac's camera does not wait for its next frame.
                sleep(0.005)


class VideoFile(Video):
    """A file that is known to be whole, and `seconds` long."""

    def __init__(self, path: Path, threads: int = 0) -> None:
        with open_file(path) as container:
            self.seconds, self._stamps = _checked_length(container)
        super().__init__(open_file(path))
        self.stream.thread_type, self.stream.thread_count = "AUTO", threads

    def spaced_frames(self, interval: float) -> Iterator[tuple[float, Any]]:
        """The first and last frames, and those between that leave at least `interval` seconds after the one before."""
        # H.264 says which frames no other depends on, and those need not even be decoded.
        if self.stream.codec_context.name == "h264" and self.container.format.name != "avi":
            ticks, stamp_taken = float(interval / self.stream.time_base), -math.inf
            for stamp in sorted(self._stamps)[:-1]:
                if stamp - stamp_taken >= ticks:
                    stamp_taken = stamp
                else:
                    self._unwanted.add(stamp)
        taken = -math.inf
        for time, frame in self.frames():
            _check_seconds(time)
            if time - taken >= interval:
                yield (taken := time), frame
        if time > taken:
            yield time, frame


def open_file(path: Path) -> Any:
    """A file as a PyAV container."""
    import av

    with path.open("rb") as file:
        if not file.read(1):
            raise ValueError("it is empty")
    try:
        return av.open(f"file:{path}", container_options=_ONLY_THIS_FILE, metadata_errors="replace")
    except av.FFmpegError:
        raise ValueError("it is cut off, damaged or not a video") from None


def _checked_length(container: Any) -> tuple[float, list[int]]:
    """The video's seconds and its frames' time stamps. Nothing is decoded, so a cut-off file is refused at once."""
    import av

    stream, announced = video_stream(container), (container.duration or 0) / av.time_base
    fps = frame_rate(stream)
    if container.format.name == "avi":  # FFmpeg shortens a cut-off file's duration to fit, but not its count of frames.
        announced = max(announced, float(stream.frames * stream.time_base))
    _check_seconds(announced)
    ends, stamps, frames, torn = dict[int, int](), [], 0, False
    try:
        for packet in container.demux():
            if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                ends[packet.stream_index] = max(ends.get(packet.stream_index, 0), stamp + (packet.duration or 0))
            if packet.size and packet.stream_index == stream.index:
                frames, torn = frames + 1, packet.is_corrupt
                if packet.pts is not None and not packet.is_discard:
                    stamps.append(packet.pts)
    except av.FFmpegError:
        raise ValueError(f"it is cut off or damaged after frame {frames}") from None
    end = max((float(end * container.streams[index].time_base) for index, end in ends.items()), default=0.0)
    if not frames:
        raise ValueError("it is cut off before its first frame")
    stated = container.format.name.startswith(_STATE_THEIR_LENGTH) and frames != stream.frames
    if stated and end < announced - (0 if torn else max(3 / fps, 0.25)):
        raise ValueError(f"it is cut off after {end:.1f} of its {announced:.1f} s")
    return announced or frames / fps, stamps


def _check_seconds(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise ValueError(f"it is longer than the limit of {MAX_SECONDS // 3600} hours")


def least_interval(fps: float, pose_rate: float) -> float:
    """The seconds to leave between estimates, so as to take every nth frame of a steady stream."""
    return (max(round(fps / pose_rate - 0.01), 1) - 0.5) / fps if pose_rate < fps else 0.0


def read_photo(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """A photo as an upright picture, and the `scale` from its pixels to the photo's own."""
    from PIL import Image, ImageOps

    with path.open("rb") as file:
        try:
            photo = ImageOps.exif_transpose(Image.open(file, formats=["JPEG", "PNG", "WEBP", "BMP"]))
        except Image.DecompressionBombError:
            raise ValueError(f"it has more pixels than the limit of {2 * (Image.MAX_IMAGE_PIXELS or 0):,}") from None
        except (OSError, SyntaxError):
            raise ValueError("it is cut off, damaged or not a photo") from None
    _check_size(photo.size)
    if photo.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip.
        photo = photo.point(lambda value: value / 256)
    shrunk = photo.convert("RGB").reduce(math.ceil(max(photo.size) / WORKING_SIDE)).convert("RGBA")
    return np.asarray(shrunk), _scale(photo.size, shrunk.size)
