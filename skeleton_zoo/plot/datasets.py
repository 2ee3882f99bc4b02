"""Many clips: examples side by side, and what a dataset is made of."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import plotly.graph_objects as go

from skeleton_zoo.datasets.dataset import Dataset, as_dataset
from skeleton_zoo.plot import bodies, playback
from skeleton_zoo.plot.bodies import RIGHT, UP
from skeleton_zoo.plot.clips import require_clip
from skeleton_zoo.plot.style import bars, counted, figure, text
from skeleton_zoo.plot.typical import by_typicality
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.people import most_active

MOST_EXAMPLES, _COMPARED = 24, 30
_COLUMNS, _STEPS, _SECONDS = 6, 40, 2.5
_CELL = np.array([1.1, 1.35], np.float32)


def gallery(clips: Dataset | Iterable[Clip]) -> go.Figure:
    """Up to 24 clips side by side as the camera saw them, each scaled to fit. Of a dataset, a typical one a class."""
    if isinstance(clips, Dataset):
        of_clip = clips.labels()
        classes, sizes = np.unique(of_clip, return_counts=True)
        members = (np.flatnonzero(of_clip == label) for label in classes[:MOST_EXAMPLES])
        shown = [clips[by_typicality(clips, own, _COMPARED)[0]] for own in members]
        captions = [f"{_caption(clip)}<br>{counted(size, 'clip')}" for clip, size in zip(shown, sizes, strict=False)]
        which = "each class" if len(shown) == len(classes) else f"the first {len(shown)} classes"
        title, subtitle = text(clips.name, 60), f"{summary(clips)} · a typical clip of {which}"
    else:
        shown = list(map(require_clip, islice(clips, MOST_EXAMPLES)))
        captions, title, subtitle = list(map(_caption, shown)), counted(len(shown), "clip"), ""
    if not shown or len({clip.layout.joints for clip in shown}) > 1:
        raise ValueError("A gallery needs at least one clip, and the same joints in all of them.")
    rows = -(-len(shown) // _COLUMNS)
    columns = -(-len(shown) // rows)
    centres = _CELL * np.array([(index % columns, -(index // columns)) for index in range(len(shown))], np.float32)
    poses = np.concatenate([_fitted(clip) + centre for clip, centre in zip(shown, centres, strict=True)])
    layout, middle = shown[0].layout, _STEPS // 2
    names = bodies.placed((centres - (0, 0.5)).T) | bodies.caption_look("bottom center") | {"text": captions}
    box = np.array([centres.min(axis=0) - (0.55, 0.8), centres.max(axis=0) + 0.52])
    traces = [*bodies.body_traces(poses[:, middle], layout, weight=0.7), names]
    result = figure(traces, title, subtitle, height=150 + 210 * rows + 100 * (len(shown) < 5), **bodies.true_scale(box))
    frames = [bodies.body_positions(poses[:, step], layout) for step in range(_STEPS)]
    labels = [f"{step / (_STEPS - 1):.0%} of each clip" for step in range(_STEPS)]
    playback.animate(result, frames, labels, _SECONDS / _STEPS)
    return result.update_layout(sliders=[{"active": middle}])


def class_sizes(clips: Iterable[Clip]) -> go.Figure:
    """How many clips each class has."""
    dataset = as_dataset(clips)
    sizes = np.bincount(dataset.labels(), minlength=len(dataset.classes))
    return bars(dataset.classes, sizes, ",d", "Clips in each class", summary(dataset))


def summary(dataset: Dataset) -> str:
    sizes = f"{counted(len(dataset), 'clip')}, {counted(len(dataset.classes), 'class', 'classes')}"
    return f"{sizes} · {text(dataset.layout.name, 24)}, {dataset.layout.dims}-D"


def _caption(clip: Clip) -> str:
    return text(clip.label or clip.source or "", 20)


def _fitted(clip: Clip) -> np.ndarray:
    """The two most active people, as (people, steps, joints, 2) within a unit square about the origin."""
    steps = clip.points[:, np.linspace(0, clip.frames - 1, _STEPS).round().astype(int)]
    points = bodies.upright(most_active(steps, 2), clip.layout)[..., [RIGHT, UP]]
    box = bodies.bounds(points)
    return ((points - box.mean(axis=0)) / np.ptp(box, axis=0).max()).astype(np.float32)
