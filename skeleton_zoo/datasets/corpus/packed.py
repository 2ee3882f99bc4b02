"""A set of the corpus as one .npz: every frame in `points`, and clip i at `starts[i]:starts[i + 1]`."""

import os
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo._util import files
from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.datasets.corpus.sources import CORPUS
from skeleton_zoo.datasets.dataset import Dataset, Entry
from skeleton_zoo.skeletons import Clip, Layout
from skeleton_zoo.skeletons.builtin import BODY

_MIN_SCORE = 0.3
# Optional arrays with an entry for each clip, and the tags that they become.
_TAGS = {
    "groups": "group",
    "views": "view",
    "official_train": "official_train",
    "descriptions": "description",
    "trials": "trial",
    "correct": "correct",
    "counts": "count",
    "loops": "loops",
}


def default_places() -> list[Path]:
    """The folders that are looked in: `corpus` beside `$SKELETON_ZOO_DATA`, then in the user's cache."""
    chosen = os.environ.get("SKELETON_ZOO_DATA")
    return [*([beside(Path(chosen))] if chosen else []), files.home(cache=True) / "corpus"]


def beside(datasets: Path) -> Path:
    """The corpus that goes with a folder of benchmarks."""
    return datasets.expanduser().resolve().parent / "corpus"


def load(name: str, folder: files.PathLike | None = None) -> Dataset:
    """One of `CORPUS`, from `<folder>/<name>.npz`.

    Each entry's `tags` have what the set says of the clip, such as its "group". Labelled stretches are "segments",
    a list of (start, end, label), and RepCount's "repetitions" a list of (start, end).
    """
    if name not in CORPUS:
        raise unknown_name("set of the corpus", name, CORPUS)
    source = CORPUS[name]
    paths = [place / f"{name}.npz" for place in (default_places() if folder is None else [Path(folder).expanduser()])]
    if not (path := next(filter(Path.is_file, paths), None)):
        raise FileNotFoundError(
            f"{source.title} is not at {paths[0]}; get {source.where} and pack it as docs/datasets.md describes."
        )
    try:
        with np.load(path) as stored:
            arrays = dict(stored)
        clips = _clips(arrays, name, source.axes)
        tagged = zip(clips, _tags(arrays), strict=True)
        entries = [Entry(str(clip.label), clip.subject, None, tags) for clip, tags in tagged]
    except (KeyError, IndexError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path} is not a packed set of clips: {error}") from error
    return Dataset(clips, name=name, entries=entries, protocols=source.splitters)


def pack(clips: Iterable[Clip], path: files.PathLike, **extras: Any) -> None:
    """Store labelled clips of one person and one layout for `load`. `extras`, such as `groups`, have a value each."""
    held = list(clips)
    arrays: dict[str, Any] = {
        "points": np.concatenate([clip.points[0] for clip in held]),
        "starts": np.cumsum([0, *(clip.frames for clip in held)]),
        "joints": held[0].layout.joints,
        "labels": [str(clip.label) for clip in held],
        "subjects": ["unknown" if clip.subject is None else str(clip.subject) for clip in held],
        "sources": [clip.name for clip in held],
        "fps": [clip.fps or 30.0 for clip in held],
    }
    with files.atomic(Path(path)) as scratch, open(scratch, "wb") as file:
        np.savez_compressed(file, **arrays, **extras)


def _clips(arrays: Mapping[str, np.ndarray], name: str, axes: Sequence[str]) -> list[Clip]:
    points, joints = arrays["points"].astype(np.float32), arrays["joints"].tolist()
    if "scores" in arrays:
        points[arrays["scores"] < _MIN_SCORE] = np.nan
    layout = Layout(name, joints, _bones(joints), axes, points.shape[-1])
    facts = (arrays[key].tolist() for key in ("fps", "labels", "subjects", "sources"))
    return [
        Clip(points[start:end], layout, fps=fps, label=label, subject=None if who == "unknown" else who, source=file)
        for (start, end), fps, label, who, file in zip(pairwise(arrays["starts"]), *facts, strict=True)
    ]


def _bones(joints: Sequence[str]) -> list[tuple[str, str]]:
    """The bones of a hand, whose fingers are listed from the palm outward, or of a body."""
    if joints[0] == "palm":
        return [(a if a.split("_")[0] == b.split("_")[0] else "palm", b) for a, b in pairwise(joints)]
    bones = [(BODY.joints[a], BODY.joints[b]) for a, b in BODY.bones]
    for side in ("left", "right"):
        bones += [(f"{side}_shoulder", "nose"), (f"{side}_shoulder", "neck"), (f"{side}_ankle", f"{side}_foot")]
        bones += [(f"{side}_hip", "pelvis"), (f"{side}_hip", "spine"), ("nose", f"{side}_ear")]
    return [bone for bone in bones if set(bone) <= set(joints)]


def _tags(arrays: Mapping[str, np.ndarray]) -> list[dict[str, Any]]:
    columns = {tag: arrays[key].tolist() for key, tag in _TAGS.items() if key in arrays}
    tags = [{tag: values[clip] for tag, values in columns.items()} for clip in range(len(arrays["labels"]))]
    for prefix, tag in (("segment", "segments"), ("rep", "repetitions")):
        keys = [key for part in ("clip", "start", "end", "label") if (key := f"{prefix}_{part}") in arrays]
        for clip, *stretch in zip(*(arrays[key].tolist() for key in keys), strict=True):
            tags[clip].setdefault(tag, []).append(tuple(stretch))
    return tags
