"""A user's own data, whichever form it has. The readers are imported late, as they bring in every file format."""

from collections.abc import Mapping
from typing import Any

from skeleton_zoo._util.files import PathLike
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.datasets.pyskl import from_pyskl, is_pickle
from skeleton_zoo.skeletons import Clip


def own_dataset(path: PathLike, reading: Mapping[str, Any]) -> Dataset:
    """A PYSKL pickle, or a folder of labelled clips. `reading` holds the options of `from_folder`."""
    if is_pickle(path):
        return from_pyskl(path, layout=reading.get("layout"), fps=reading.get("fps"))
    from skeleton_zoo.datasets.folder import from_folder

    return from_folder(path, **reading)


def clips_in(path: PathLike, *, stills: bool = True, **reading: Any) -> list[Clip]:
    """The clips of a recording, a table or array of many, or a zip. With `stills`, each photo is one."""
    from skeleton_zoo.datasets.labels.spans import Span
    from skeleton_zoo.datasets.labels.stills import holds_stills, stills_of
    from skeleton_zoo.datasets.recordings import recordings_in

    clips = []
    for recording in recordings_in(path, **reading):
        if stills and holds_stills(recording):
            spans = recording.spans or [Span("", 0, recording.clip.frames)]
            for _, clip in stills_of([(recording, span) for span in spans]):
                clip.label = clip.label or None
                clips.append(clip)
        else:
            clips.append(recording.clip)
    return clips
