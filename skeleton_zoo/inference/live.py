"""Actions as they happen, from a camera, a stream or a video."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from skeleton_zoo.inference.classify import Prediction
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.inference.recognizer import Recognizer
from skeleton_zoo.models.catalog import DEFAULT_MODEL
from skeleton_zoo.video.estimator import Settings
from skeleton_zoo.video.feed import Source
from skeleton_zoo.video.watching import LIVE_RATE, Watcher


@dataclass(frozen=True)
class Action:
    """The `event` "start" or "repetition" of an action, at `time` seconds from the first frame.

    `repetitions` is the count so far. `person` is a steady id where several are followed. `delay` is the seconds since
    the frame arrived.
    """

    time: float
    event: str
    label: str
    probability: float
    repetitions: int
    person: int | None
    delay: float


def live(
    model: Any = DEFAULT_MODEL,
    source: Source = 0,
    *,
    show: bool = False,
    estimator: str | None = None,
    people: int | None = None,
    pose_rate: float | None = None,
    **recognizer_options: Any,
) -> Iterator[Action]:
    """Yield each action when it begins, and again whenever its count rises. Unknown movement yields nothing.

    `source` is a camera's number, a stream's address, or a video file, which is played in real time. Frames that
    come while the loop is busy are dropped. `show` opens a window. `estimator`, `people` and `pose_rate` are as in
    `read`, and other keywords as in `Recognizer`.
    """
    run = predictor(model)
    settings = Settings.of(estimator, people, LIVE_RATE if pose_rate is None else pose_rate, run.spec)
    with Watcher(source, settings, window=show) as watcher:
        frames: dict[str, Any] = {
            "layout": settings.layout,
            "fps": watcher.fps,
            "channels": "xys",
            "estimator": settings.estimator,
        }
        recognizer = Recognizer(run, **frames, **recognizer_options)
        told: dict[int | None, tuple[str, int]] = {}
        for sight in watcher:
            if settings.people > 1:
                current = recognizer.push_everyone(sight.joints, sight.time)
            else:
                current = [replace(one, person=None)] if (one := recognizer.push(sight.joints, sight.time)) else []
            before, told = told, {found.person: (found.label, found.repetitions or 0) for found in current}
            for found in current:
                (label, count), last = told[found.person], before.get(found.person)
                if (label, count) != last:
                    event = "repetition" if last and last[0] == label else "start"
                    delay = time.monotonic() - sight.shot.due
                    yield Action(sight.time, event, label, found.probability, count, found.person, delay)
            if show:
                watcher.show(sight, _captions(current, recognizer.ids))


def _captions(current: list[Prediction], ids: list[int | None]) -> dict[int | None, str]:
    from skeleton_zoo.video.drawing import caption

    rows = {person: row for row, person in enumerate(ids) if person is not None}
    return {
        None if found.person is None else rows.get(found.person): caption(found.label, found.repetitions)
        for found in current
    }
