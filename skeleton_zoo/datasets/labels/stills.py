"""Whether the rows of a class are one clip, separate still poses, or a long movement to cut into windows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from skeleton_zoo.datasets.labels.spans import LabelledRecording, Span
from skeleton_zoo.formats.parsers.cells import spelling_key
from skeleton_zoo.skeletons import Clip

ROWS = ("stills", "windows", "clips")
Run = tuple[LabelledRecording, Span]

_STRETCHES = 5
_WINDOW = 30  # Rows. Twice this where every class has plenty.
_SHORTEST_MOVEMENT = 8
_LONG = 100
_LAG = 4
# Distances are in body lengths.
_PHOTOS_APART = 0.04
_MOVEMENT = 0.015  # How much further the busiest joints get in four rows than in one. Jitter gets no further.
_JUMP = 0.1


def what_rows_are(runs: Sequence[Run]) -> str:
    """One of `ROWS`, for all the runs of a dataset."""
    recordings = list({id(recording): recording for recording, _ in runs}.values())
    typical = np.median([span.end_frame - span.start_frame for _, span in runs])
    per_class = np.median(list(Counter(span.label for _, span in runs).values()))
    said = Counter(recording.poses.sequence for recording in recordings).most_common(1)[0][0]
    if said is False or np.median([recording.clip.frames for recording in recordings]) == 1:
        return "stills"
    # A table of several classes, or a class's images, were gathered; a file of one label was more likely recorded.
    labels = defaultdict(set)
    for recording, span in runs:
        labels[_whole(recording)].add(spelling_key(span.label))
    gathered = 2 * sum(_is_gathered(own, labels[_whole(own)], per_class) for own in recordings) >= len(recordings)
    if gathered or typical >= (_SHORTEST_MOVEMENT if per_class <= 1 else _WINDOW):
        sample = recordings[:: 1 + len(recordings) // 16]
        if 2 * sum(shows_photos(recording.clip) for recording in sample) > len(sample):
            return "stills"
    long = typical >= (_LONG if per_class <= 1 else 6 * _LONG if per_class <= 3 or gathered else np.inf)
    if said or not (gathered or long):
        return "clips"
    if typical < (_WINDOW if per_class <= 1 else _SHORTEST_MOVEMENT) or not _really_move(runs):
        return "stills"
    return "windows" if long or (per_class <= 2 and typical >= 1.5 * _WINDOW) else "clips"


def _whole(recording: LabelledRecording) -> object:
    """Rows that only a counter or the names of images part are still one table."""
    return recording.name if recording.poses.sequence else recording.path


def _is_gathered(recording: LabelledRecording, labels: set[str], per_class: float) -> bool:
    if recording.path.is_dir():
        return len(labels) > 1 or spelling_key(recording.path.name) in labels
    return len(labels) > 1 or bool(recording.poses.images and per_class <= 1)


def shows_photos(clip: Clip) -> bool:
    """Whether each row is far from the one before, and no nearer to it than to those further back."""
    points = _body(clip)[:2000]
    if len(points) < 3:
        return False
    near, far = (np.ma.median(_distances(points, lag)) for lag in (1, min(_LAG, len(points) - 1)))
    return bool(near > _PHOTOS_APART and far < 1.5 * near)


def _really_move(runs: Sequence[Run]) -> bool:
    """Whether a third of the classes do."""
    movements = defaultdict[str, list[float]](list)
    for recording, span in runs:
        if len(movements[span.label]) < 8 and len(points := _body(recording.cut(span))[:2000]) > _LAG:
            points = points - points.mean(axis=1, keepdims=True)
            busiest = (np.sort(_distances(points, lag).filled(0))[:, -3:].mean(axis=1) for lag in (1, _LAG))
            near, far = (np.quantile(each, 0.6) for each in busiest)
            movements[span.label].append(far - near > _MOVEMENT and far > 1.5 * near)
    return 3 * sum(2 * sum(own) >= len(own) > 0 for own in movements.values()) >= len(movements)


def _body(clip: Clip) -> np.ma.MaskedArray:
    """(frames in which they are seen, joints, 2) of whoever is seen most, in lengths of their body."""
    person = clip.seen.sum(axis=(1, 2)).argmax()
    points = np.ma.masked_invalid(clip.points[person, clip.seen[person].any(axis=1)])
    points = points[..., :2] if clip.layout.axes[1] in ("up", "down") else points
    return points / np.ma.median(points.ptp(axis=1).max(axis=1)) if len(points) else points


def _distances(points: np.ma.MaskedArray, lag: int) -> np.ma.MaskedArray:
    return np.ma.sqrt(((points[lag:] - points[:-lag]) ** 2).sum(axis=-1))


def stills_of(runs: Sequence[Run]) -> Iterator[tuple[LabelledRecording, Clip]]:
    """A clip of one frame for each row with somebody in it."""
    for stretch, (recording, span) in _stretches(runs, shortest=1):
        seen = recording.clip.seen[
            slice(None) if span.person is None else [span.person], span.start_frame : span.end_frame
        ]
        for frame in (span.start_frame + np.flatnonzero(seen.any(axis=(0, 2)))).tolist():
            clip = recording.cut(replace(span, start_frame=frame, end_frame=frame + 1))
            if recording.poses.images and (image := recording.poses.images[frame]):
                name = re.sub(r"\[\d+:\d+\]$", "", recording.clip.name)
                clip.source = str(recording.path / image) if recording.path.is_dir() else f"{name}[{image}]"
            clip.fps, clip.recording = None, (clip.recording if recording.clip.frames == 1 else None) or stretch
            yield recording, clip


def windows_of(runs: Sequence[Run]) -> Iterator[tuple[LabelledRecording, Clip]]:
    """Windows that overlap by half, and cross neither a stretch's end nor a jump from one take to the next."""
    rows = Counter[str]()
    for _, span in runs:
        rows[span.label] += span.end_frame - span.start_frame
    length = _WINDOW * (2 if min(rows.values()) >= 4 * _STRETCHES * _WINDOW else 1)
    for stretch, (recording, span) in _stretches([part for run in runs for part in _between_jumps(*run)], length):
        spare = max(span.end_frame - span.start_frame - length, 0)
        for start in (span.start_frame + np.linspace(0, spare, 1 + round(2 * spare / length)).astype(int)).tolist():
            clip = recording.cut(replace(span, start_frame=start, end_frame=min(start + length, span.end_frame)))
            clip.recording = stretch
            if clip.seen.any():
                yield recording, clip


def _between_jumps(recording: LabelledRecording, span: Span) -> Iterator[Run]:
    clip, edges = recording.cut(span), [span.start_frame]
    if len(points := _body(clip)) == clip.frames > 1:
        steps = np.ma.median(_distances(points, 1), axis=1).filled(0)
        for frame in (span.start_frame + 1 + np.flatnonzero(steps > max(_JUMP, 5 * np.median(steps)))).tolist():
            edges += [frame] * (min(frame - edges[-1], span.end_frame - frame) >= _WINDOW // 2)
    for start, end in pairwise([*edges, span.end_frame]):
        yield recording, replace(span, start_frame=start, end_frame=end)


def _stretches(runs: Sequence[Run], shortest: int) -> Iterator[tuple[str, Run]]:
    """The runs in order, each named after its fifth of its class. Neighbouring rows are near copies of each other,
    so an estimate must hold them out together. A class of one or two runs has those divided.
    """
    counts, done = Counter((recording.split, span.label) for recording, span in runs), Counter[object]()
    for recording, span in runs:
        key, length = (recording.split, span.label), span.end_frame - span.start_frame
        parts = 1 if counts[key] > 2 else max(min(_STRETCHES, length // shortest), 1)
        edges = np.linspace(span.start_frame, span.end_frame, parts + 1).astype(int).tolist()
        for part, (start, end) in enumerate(pairwise(edges)):
            number = _STRETCHES * (done[key] * parts + part) // (counts[key] * parts)
            yield f"stretch {number + 1}", (recording, replace(span, start_frame=start, end_frame=end))
        done[key] += 1


def holds_stills(recording: LabelledRecording) -> bool:
    """Whether one file's rows are stills."""
    runs = [(recording, span) for span in recording.spans if span.label]
    if len({span.label for _, span in runs}) > 1:
        return what_rows_are(runs) == "stills"
    poses = recording.poses
    may_be = poses.sequence is None and (poses.images or recording.clip.frames >= _WINDOW)
    return poses.sequence is False or bool(may_be and shows_photos(recording.clip))
