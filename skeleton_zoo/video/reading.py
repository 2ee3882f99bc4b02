"""Videos and photos as clips."""

import math
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

import numpy as np

from skeleton_zoo._util.messages import Tell, progress, say
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.skeletons.convention import LOW_SCORE
from skeleton_zoo.skeletons.preparation import NobodyError
from skeleton_zoo.video import cache
from skeleton_zoo.video.estimator import Estimator, Settings, usable_cores
from skeleton_zoo.video.files import is_footage, is_video
from skeleton_zoo.video.frames import Converter, VideoFile, least_interval, read_photo
from skeleton_zoo.video.keypoints import Keypoints

_MOST_WORKERS = 8
_Item = TypeVar("_Item")


def read_footage(path: Path, settings: Settings, min_score: float | None = None, tell: Tell = say) -> Clip:
    """A video or a photo as a 2-D clip in upright pixels. A joint that scores below `min_score` is missing."""
    entry = cache.entry(path, settings)
    if not (found := cache.load(entry)):
        try:
            with progress(None, path.name, unit="frame") as bar:

                def show(done: int, total: int) -> None:
                    bar.total = max(done, total)
                    bar.update(done - bar.n)

                found = estimate(path, lambda: Estimator(settings), show)
        except ValueError as error:
            raise ValueError(f"Cannot read {path}: {error}.") from None
        cache.store(entry, found)
    clip = found.clip(settings, LOW_SCORE if min_score is None else min_score, str(path))
    if not clip.seen.any():
        part = "hand" if settings.estimator == "hands" else "body"
        raise NobodyError(f"{path} has nobody in it: the pose estimator found no {part}.")
    if found.left_out:
        tell(f"{path} shows more people than the {settings.people} followed; --people follows more.")
    if found.damaged:
        tell(f"{path} is damaged in {found.damaged} of its frames, which were passed over.")
    return clip


def estimate_ahead(paths: Iterable[Path], settings: Settings) -> None:
    """Fill the cache for the videos and photos among `paths`, one to a core. Errors wait for `read_footage`."""
    missing: dict[Path, Path] = {}
    for path in filter(is_footage, paths):
        with suppress(OSError):
            if not (entry := cache.entry(path, settings)).exists():
                missing[entry] = path
    if len(missing) < 2:
        return
    workers = min(usable_cores(), len(missing), _MOST_WORKERS)
    idle, stopped = SimpleQueue[Estimator](), threading.Event()
    for _ in range(workers):
        idle.put(Estimator(settings, threads=max(min(usable_cores() // workers, 4), 1)))
    sizes = {entry: path.stat().st_size for entry, path in missing.items()}
    shares = dict.fromkeys(missing, 0.0)

    def work(entry: Path) -> None:
        def show(done: int, total: int) -> None:
            if stopped.is_set():
                raise InterruptedError
            shares[entry], before = min(done / total, 1), shares[entry]
            bar.update(shares[entry] - before)

        estimator = idle.get()
        with suppress(ValueError, OSError):
            cache.store(entry, estimate(missing[entry], lambda: estimator, show, decoders=1))
        idle.put(estimator)

    with (
        progress(None, "Estimating poses", total=len(missing), unit="file") as bar,
        ThreadPoolExecutor(workers) as pool,
    ):
        bar.bar_format = "{l_bar}{bar}| {n:.0f}/{total} files [{elapsed}<{remaining}]"
        try:
            # The largest go first, so that no core is left with one of them at the end.
            list(pool.map(work, sorted(missing, key=lambda entry: -sizes[entry])))
        finally:
            stopped.set()


def estimate(
    path: Path, get_estimator: Callable[[], Estimator], show: Callable[[int, int], None], decoders: int = 0
) -> Keypoints:
    """Estimate a file. No model is fetched for one that cannot be read. `show` gets the frames done, and in all."""
    if not is_video(path):
        picture, scale = read_photo(path)
        (estimator := get_estimator()).reset()
        values = estimator(picture, 0.0) * scale
        show(1, 1)
        return Keypoints(np.zeros(1), values[None], None, estimator.left_out)
    with VideoFile(path, decoders) as video:
        (estimator := get_estimator()).reset()
        times, numbers = [], bytearray()
        with closing(_one_ahead(_chosen_pictures(video, estimator.settings.pose_rate))) as pictures:
            for time, picture, scale in pictures:
                values = estimator(picture, time) * scale
                times.append(time)
                numbers += values.tobytes()
                show(round(time * video.fps) + 1, math.ceil(video.seconds * video.fps) or 1)
    stacked = np.frombuffer(numbers, np.float32).reshape(len(times), *values.shape)
    return Keypoints(np.array(times), stacked, video.fps, estimator.left_out, video.damaged)


def _chosen_pictures(video: VideoFile, pose_rate: float) -> Iterator[tuple[float, np.ndarray, np.ndarray]]:
    """About `pose_rate` pictures a second, each between its time and its scale."""
    convert = None
    for time, frame in video.spaced_frames(least_interval(video.fps, pose_rate)):
        convert = convert or Converter(frame, video.stream)
        yield time, convert(frame), convert.scale


def _one_ahead(items: Iterator[_Item]) -> Generator[_Item, None, None]:
    """The items, each made on another thread while the one before is in use."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
