"""The pickle of PYSKL and MMAction2, in which NTU and many users' own datasets come.

It holds {"split": {name: [frame_dir]}, "annotations": [{"frame_dir", "label", "keypoint", "keypoint_score"}]}, or only
that list. Keypoints are (people, frames, joints, 2 or 3).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import Notes, progress
from skeleton_zoo.datasets.dataset import Dataset, Entry, Protocol
from skeleton_zoo.datasets.storage import archives, cache, plain_pickle
from skeleton_zoo.skeletons import LAYOUTS, Layout, as_layout
from skeleton_zoo.skeletons.convention import LOW_SCORE

# By (joints, coordinates). Seventeen joints in 3-D could be COCO's or Human3.6M's, so the user has to say.
_USUAL_LAYOUTS = {
    (17, 2): "coco17",
    (18, 2): "openpose18",
    (25, 2): "openpose25",
    (25, 3): "kinect25",
    (20, 3): "kinect20",
    (15, 3): "openni15",
    **{(len(LAYOUTS[name].joints), dims): name for name in ("hand21", "mediapipe33", "holistic75") for dims in (2, 3)},
}


def from_pyskl(
    path: PathLike,
    *,
    layout: Layout | str | None = None,
    classes: Sequence[str] | None = None,
    fps: float | None = None,
) -> Dataset:
    """A dataset in PYSKL's pickle. `classes` names its labels 0, 1, ...; its splits become protocols."""
    try:
        file, *others = archives.find(Path(path).expanduser(), r"([^/]+)\.(?:pkl|pickle)")
    except archives.NotFoundError:
        raise FileNotFoundError(f"There is no .pkl or .pickle file at {path}.") from None
    if others:
        raise ValueError(f"{path} holds both {file} and {others[-1]}; give the path of the one to read.")
    left_out = Notes()
    store = cache.cached("pyskl", [file], lambda: records(file))
    if empty := [note["name"] for note in store.empty]:
        left_out.tell(f"Left out {len(empty)} clips of {file} with nobody in them, such as {', '.join(empty[:5])}.")
    if not store.notes:
        raise ValueError(f"{file} has no clip with anybody in it.")
    labels = sorted({note["label"] for note in store.notes}, key=lambda label: (isinstance(label, str), label))
    names = {label: str(label) for label in labels} if classes is None else dict(enumerate(classes))
    if unnamed := [label for label in labels if label not in names]:
        raise ValueError(f"{file} has the label {unnamed[0]!r}, but classes names only 0 to {len(names) - 1}.")
    entries = [Entry(names[note["label"]], tags={"splits": note["splits"]}) for note in store.notes]
    clips = cache.StoredClips(store, entries, layout_of(store, file) if layout is None else as_layout(layout), fps)
    protocols = _protocols({split for note in store.notes for split in note["splits"]})
    name, classes = Path(str(file)).stem, list(names.values())
    return Dataset(clips, name=name, classes=classes, entries=entries, protocols=protocols, left_out=left_out)


def is_pickle(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".pkl", ".pickle")


def layout_of(store: cache.Store, source: object) -> Layout:
    """The layout that these tools mean by a number of joints."""
    _, _, joints, dims = store.shapes[0]
    dims -= store.notes[0].get("scored", False)
    if (joints, dims) not in _USUAL_LAYOUTS:
        raise ValueError(
            f"{source} has {joints} joints in {dims}-D; say which with datasets.from_pyskl(path, layout=...)."
        )
    return LAYOUTS[_USUAL_LAYOUTS[joints, dims]]


def records(file: archives.File) -> Iterator[cache.Record]:
    """Each annotation's people, less empty slots, with its "name", "label" and the "splits" that list it."""
    with archives.opened(file, cache.folder()) as stream:
        content = plain_pickle.load(stream, file)
        try:
            annotations = content if isinstance(content, list) else content["annotations"]
            splits_of = defaultdict(list)
            for split, members in ({} if isinstance(content, list) else content.get("split", {})).items():
                for member in members.read().tolist() if isinstance(members, plain_pickle.StoredArray) else members:
                    splits_of[_name(member)].append(_name(split))
            annotations = list(annotations)
        except (KeyError, TypeError, AttributeError, ValueError):
            raise ValueError(f"{file} is not in PYSKL's form: it should hold 'split' and 'annotations'.") from None
        first_shape = None
        for index, annotation in enumerate(progress(annotations, "Reading the pickle, once", unit="clip")):
            try:
                name, label = _name(annotation.get("frame_dir", annotation.get("filename", index))), annotation["label"]
                points = _points(annotation)
                if not isinstance(label, int | str):
                    raise TypeError
            except (KeyError, TypeError, AttributeError, ValueError):
                raise ValueError(
                    f"{file}: annotation {index} needs one 'label', a 'keypoint' array (people, frames, joints, 2 or 3)"
                    " and, if it has scores, one for each joint."
                ) from None
            scored = annotation.get("keypoint_score") is not None
            shape = points.shape[2], points.shape[3] - scored
            if shape != (first_shape := first_shape or shape):
                raise ValueError(f"{file}: {name} has (joints, coordinates) of {shape}, the first clip {first_shape}.")
            note = {"source": f"{file} ({name})", "name": name, "label": label, "splits": splits_of[name]}
            yield points, note | {"scored": scored}


def _name(value: Any) -> str:
    if not isinstance(value, str | int):
        raise TypeError
    return str(value)


def _points(annotation: dict[str, Any]) -> np.ndarray:
    points = annotation["keypoint"].read().astype(np.float32)
    if points.ndim != 4 or points.shape[-1] not in (2, 3):
        raise ValueError
    scores = annotation.get("keypoint_score")
    if scores is not None:
        scores = scores.read().reshape(points.shape[:-1]).astype(np.float32)
        points[scores < LOW_SCORE] = np.nan
    present = (np.abs(points) > 0).any(axis=(1, 2, 3))
    return (points if scores is None else np.concatenate([points, scores[..., None]], axis=-1))[present]


def _protocols(splits: set[str]) -> dict[str, Protocol]:
    """xsub_train and xsub_val give "xsub"; train and val give "val"; train1 and test1 give "test1"."""
    found: dict[str, Protocol] = {}
    for word in ("val", "test"):
        for train in sorted(split for split in splits if "train" in split):
            if (test := train.replace("train", word)) in splits:
                short = test.removesuffix(f"_{word}")
                found[test if short in found else short] = _between(train, test)
    return found


def _between(train: str, test: str) -> Protocol:
    def members(entries: Sequence[Entry], split: str) -> list[int]:
        return [index for index, entry in enumerate(entries) if split in entry.tags["splits"]]

    def folds(entries: Sequence[Entry]) -> list[tuple[list[int], list[int]]]:
        sides = members(entries, train), members(entries, test)
        if shared := set(sides[0]) & set(sides[1]):
            raise ValueError(
                f"The splits {train!r} and {test!r} share {len(shared)} clips, so a score on them would mislead."
            )
        return [sides]

    return folds
