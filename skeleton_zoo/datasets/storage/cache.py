"""Clips that are parsed once, kept in one file, and read back one at a time.

The file is every clip's float32 points, then an index in JSON, then the index's length in eight bytes. Its name holds a
digest of where the source is and another of its state, so a changed source gets a new file, which replaces the old.
"""

import json
import math
import mmap
import os
import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, overload

import numpy as np

from skeleton_zoo._util import files
from skeleton_zoo._util.versioned import digest
from skeleton_zoo.datasets.dataset import Entry
from skeleton_zoo.datasets.storage.archives import File
from skeleton_zoo.skeletons import Clip, Layout

VERSION = 2  # Raise it when the file changes, and also when a parser would give other points.

Record = tuple[np.ndarray, dict[str, Any]]  # A clip's points, and notes on it that JSON can hold.


def folder() -> Path:
    return files.home(cache=True) / "parsed"


class Store:
    """An open cache file. `notes` has each clip's notes, and `empty` those of the clips with nobody in them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Held open, so that it outlives its replacement by a newer one.
        self._stream = stream = path.open("rb")
        weakref.finalize(self, stream.close)
        index_end = stream.seek(-8, os.SEEK_END)
        length = int.from_bytes(stream.read(8), "little")
        points_end = stream.seek(max(index_end - length, 0))
        index = json.loads(stream.read(length)) if length <= index_end else {}
        self.shapes: list[list[int]] = index["shapes"]
        self.notes: list[dict[str, Any]] = index["notes"]
        self.empty: list[dict[str, Any]] = index["empty"]
        self._offsets = np.cumsum([0, *(4 * math.prod(shape) for shape in self.shapes)]).tolist()
        if index["version"] != VERSION or self._offsets[-1] != points_end:
            raise ValueError(f"{path} is damaged, or from another version.")

    def points(self, index: int) -> np.ndarray:
        # A mapping of this clip alone shares no file position between threads or forks, and leaves no pages resident.
        start, end = self._offsets[index : index + 2]
        base = start - start % mmap.ALLOCATIONGRANULARITY
        with mmap.mmap(self._stream.fileno(), end - base, access=mmap.ACCESS_READ, offset=base) as window:
            return np.frombuffer(window[start - base :], "<f4").reshape(self.shapes[index])

    def __reduce__(self) -> tuple[type["Store"], tuple[Path]]:
        return Store, (self.path,)


class StoredClips(Sequence[Clip]):
    """A store's clips, read when they are asked for. Notes give the "source", and "scored" if a score comes last."""

    def __init__(self, store: Store, entries: Sequence[Entry], layout: Layout, fps: float | None) -> None:
        self._store, self._entries, self._layout, self._fps = store, entries, layout, fps

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Clip: ...
    @overload
    def __getitem__(self, index: slice) -> list[Clip]: ...
    def __getitem__(self, index: int | slice) -> Clip | list[Clip]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[position] for position in chosen]
        entry, points, note = self._entries[chosen], self._store.points(chosen), self._store.notes[chosen]
        points, scores = (points[..., :-1], points[..., -1]) if note.get("scored") else (points, None)
        about: dict[str, Any] = {"label": entry.label, "subject": entry.subject, "source": note["source"]}
        return Clip(points, self._layout, fps=self._fps, scores=scores, **about)


def cached(name: str, sources: Sequence[File], parse: Callable[[], Iterable[Record]], settings: object = None) -> Store:
    """What `parse` makes of `sources`. It is called only if they, or its `settings`, changed since the last time."""
    place = digest(
        [os.path.commonpath({os.path.dirname(str(file)) if len(sources) > 1 else str(file) for file in sources})]
    )
    state = digest([VERSION, settings, *((str(file), file.size, file.stamp) for file in sources)])
    path = folder() / f"{name}-{place}-{state}.clips"
    with suppress(OSError, ValueError, KeyError, TypeError):  # Absent or damaged: make it anew.
        return Store(path)
    write(path, parse())
    for outdated in set(path.parent.glob(f"{name}-{place}-*.clips")) - {path}:
        with suppress(OSError):  # Windows keeps a file that is open.
            outdated.unlink()
    return Store(path)


def write(path: Path, records: Iterable[Record]) -> None:
    shapes, notes, empty = [], [], []
    with files.atomic(path) as scratch, scratch.open("wb") as stream:
        for points, note in records:
            if points.size:
                stream.write(np.ascontiguousarray(points, "<f4").data)
                shapes.append(points.shape)
                notes.append(note)
            else:
                empty.append(note)
        index = json.dumps({"version": VERSION, "shapes": shapes, "notes": notes, "empty": empty}).encode()
        stream.write(index + len(index).to_bytes(8, "little"))
