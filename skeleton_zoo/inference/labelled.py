"""A copy of a video with the skeletons, labels and counts drawn on it."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo.inference.classify import UNKNOWN, Prediction
from skeleton_zoo.inference.counting import count
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.inference.timeline import Segment, timeline
from skeleton_zoo.inference.tracks import followed_people
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.video.drawing import caption, draw
from skeleton_zoo.video.encoding import check_output, write_copy
from skeleton_zoo.video.files import is_video

_LONGEST_SINGLE_ACTION = 10.0  # Seconds.


def check_labelling(video: Path, output: Path) -> None:
    """Refuse now what `label_video` would, before any time goes into estimating."""
    if not is_video(video):
        raise ValueError(f"{video} is not a video, so there is nothing to draw on for {output}.")
    if output.exists() and output.samefile(video):
        raise ValueError(f"{output} is the input; write the labelled copy to another file.")
    check_output(output)


def label_video(model: Any, video: Path, output: Path, clip: Clip, found: Prediction | Sequence[Segment]) -> None:
    """Draw what was `found` in the video's `clip`. One label says little of a long video, which gets a timeline."""
    check_labelling(video, output)
    fps = clip.fps or 1.0
    if not isinstance(found, Prediction):
        segments = found
    elif clip.frames > fps * max(_LONGEST_SINGLE_ACTION, 2.5 * predictor(model).spec.duration):
        segments = timeline(model, clip)
    else:
        segments = [] if found.label == UNKNOWN else [_whole(clip, found, fps)]
    people = followed_people(clip)
    waiting, current = sorted(segments, key=lambda segment: -segment.start_frame), list[Segment]()

    def paint(picture: np.ndarray, frame: int, scale: np.ndarray) -> Any:
        frame = min(frame, clip.frames - 1)
        while waiting and waiting[-1].start_frame <= frame:
            current.append(waiting.pop())
        current[:] = [segment for segment in current if frame < segment.end_frame]
        captions = {segment.person: caption(segment.label, _count_at(frame, segment)) for segment in current}
        return draw(picture, people[:, frame] / scale[:2], clip.layout, captions)

    write_copy(video, output, paint)


def _whole(clip: Clip, found: Prediction, fps: float) -> Segment:
    counted, person = count(clip), 0 if clip.people == 1 else None
    return Segment(
        0, clip.frames / fps, found.label, found.probability, person, 0, clip.frames, counted.count, counted.spans
    )


def _count_at(frame: int, segment: Segment) -> int:
    return bisect_right(segment.spans, frame + 1, key=lambda span: span[1])
