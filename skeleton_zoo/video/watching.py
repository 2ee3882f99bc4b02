"""A live source with the estimator on it, and a window if one is wanted. `live` and `record` both look through this."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from typing import NamedTuple, Self

import numpy as np

from skeleton_zoo._util.messages import say
from skeleton_zoo.skeletons.convention import LOW_SCORE
from skeleton_zoo.video.estimator import Estimator, Settings
from skeleton_zoo.video.feed import Feed, Shot, Source

LIVE_RATE = 30.0  # Frames a second, where the machine can: a window needs more than a model does.


class Sight(NamedTuple):
    """One shot's (rows, joints, 3) of x, y and score in the source's pixels, at `time` seconds from the start."""

    joints: np.ndarray
    time: float
    shot: Shot


class Watcher:
    """Opens the source on entry. Iterating gives the newest frame's `Sight`, until the source ends or is `closed`."""

    def __init__(self, source: Source, settings: Settings, *, window: bool = False) -> None:
        self._source, self.settings, self._wants_window = source, settings, window

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._window = None
            if self._wants_window:
                from skeleton_zoo.video.window import Window

                self._window = stack.enter_context(Window("skeleton-zoo", self.settings.layout))
            # The source comes first, so that a missing camera costs no download.
            self._feed = feed = stack.enter_context(Feed(self._source, self.settings.pose_rate))
            self.name, self.fps = feed.name, feed.fps
            # The other cores decode and draw, and the network's idle threads would spin between frames.
            self._estimator = Estimator(self.settings, threads=1)
            self._shots = iter(feed)
            self._stack = stack.pop_all()
        say(f"Watching {self.name}; Ctrl-C stops.")
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def closed(self) -> bool:
        """Whether the user has closed the window."""
        return bool(self._window and self._window.closed)

    def __iter__(self) -> Iterator[Sight]:
        while not self.closed and (shot := next(self._shots, None)):
            yield Sight(self._estimator(shot.picture, shot.time) * shot.scale, shot.time, shot)

    def show(self, sight: Sight, captions: Mapping[int | None, str]) -> None:
        """Draw a sight in the window, if there is one."""
        if self._window:
            joints = sight.joints / sight.shot.scale
            points = np.where(joints[..., 2:] >= LOW_SCORE, joints[..., :2], np.nan)
            self._window.show(sight.shot.picture, points, captions, mirrored=self._feed.is_camera)
