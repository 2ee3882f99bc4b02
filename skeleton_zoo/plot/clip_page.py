"""One recording as a page: the player, with a model's timeline and the file's own labels under it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo.datasets.checks import recorded_joints
from skeleton_zoo.inference.classify import UNKNOWN, classify
from skeleton_zoo.inference.counting import count
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.inference.timeline import timeline
from skeleton_zoo.plot import html, lanes
from skeleton_zoo.plot.clips import chosen_frames
from skeleton_zoo.plot.packing import MOST_VALUES, frame_step
from skeleton_zoo.plot.playback import clock
from skeleton_zoo.plot.player import Playlist, followed, playable, player
from skeleton_zoo.plot.style import counted, described_layout
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.frames import USUAL_FPS
from skeleton_zoo.skeletons.preparation import NobodyError

_LONGEST_WHOLE = 3  # In typical actions. A longer recording is more than one thing.


def clip_page(
    clip: Clip,
    model: Any = None,
    *,
    labels: Iterable[lanes.Stretch] = (),
    start: int | None = None,
    stop: int | None = None,
    **timeline_options: Any,
) -> html.Page:
    """The frames from `start` to `stop`, which are all that the model sees and that the heading describes."""
    frames, recorded = chosen_frames(clip, start, stop), recorded_joints(clip)
    part = followed(clip)[frames.start : frames.stop]  # People are numbered over the whole file.
    in_view = np.flatnonzero(part.seen.any(axis=(1, 2))).tolist()
    own = lanes.file_lanes(labels, frames, part.people)
    step = frame_step(part.points, MOST_VALUES)
    notes = [f"One frame in {step} is held, to keep the page small. --start and --stop show a stretch in full."]
    notes *= step > 1

    said: list[lanes.Lane] = []
    quiet = [UNKNOWN]
    if model is not None and in_view:
        run = predictor(model)
        segments = timeline(run, part, **timeline_options)
        said = lanes.model_lanes(segments, frames.start, in_view, part.people)
        quiet += filter(None, [timeline_options.get("idle_class") or run.spec.idle_class])
        if part.frames / (part.fps or USUAL_FPS) <= _LONGEST_WHOLE * run.spec.duration:
            with suppress(NobodyError):  # Only joints that the model does not read may be in view.
                whole = classify(run, part)
                notes.insert(0, f"Taken as one action, the model says {whole.label} ({lanes.certainty(whole)}).")
    elif in_view and not own:
        said = lanes.count_lanes(count(part).spans, frames)

    shown = playable(part, recorded, step=step, first=frames.start, lanes=said + own) | {"about": " ".join(notes)}
    facts = [
        clip.label if len(own) != 1 else "",
        _length(clip, frames),
        counted(len(in_view), "person", "people") if in_view else "nobody in view",
        described_layout(clip.layout, recorded),
        _completeness(part, recorded) if in_view else "",
    ]
    section = player(clip.layout, [shown], [Playlist("", [0])], quiet)
    return html.Page(Path(clip.source or "Clip").name, " · ".join(map(str, filter(None, facts))), [section])


def _length(clip: Clip, frames: range) -> str:
    if clip.frames == 1:
        return "a still pose"
    rate = clip.fps or USUAL_FPS
    pace = f"{rate:.3g} fps" if clip.fps else f"no frame rate, so played at {rate:g} fps"
    if len(frames) == clip.frames:
        return f"{clock(clip.frames / rate)} · {counted(clip.frames, 'frame')} · {pace}"
    times = f"{clock(frames.start / rate)} to {clock(frames.stop / rate)}"
    return f"{times} · {counted(len(frames), 'frame')} from frame {frames.start:,} · {pace}"


def _completeness(clip: Clip, recorded: np.ndarray) -> str:
    seen = clip.seen[..., recorded]
    present = seen.any(axis=2)
    missing, empty = 1 - seen[present].mean(), int((~present.any(axis=0)).sum())
    joints = f"{max(missing, 0.001):.1%} of joints are missing" if missing else "no joint is missing"
    return joints + (f" · nobody in view in {counted(empty, 'frame')}" if empty else "")
