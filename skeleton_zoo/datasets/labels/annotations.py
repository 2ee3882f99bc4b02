"""annotations.csv: a row for each action in a folder's recordings, with its start and its end."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from skeleton_zoo._util.messages import Tell, listed
from skeleton_zoo.datasets.labels.spans import LabelledRecording, Span
from skeleton_zoo.formats.folders.discovery import ANNOTATIONS
from skeleton_zoo.formats.infer.joint_names import words
from skeleton_zoo.formats.limits import MAX_TITLE_LINES
from skeleton_zoo.formats.parsers.cells import as_name, as_number
from skeleton_zoo.formats.parsers.columns import role_of
from skeleton_zoo.formats.parsers.delimited import separator_of
from skeleton_zoo.formats.parsers.table_files import sheets_of
from skeleton_zoo.formats.parsers.timing import DAY, seconds_of
from skeleton_zoo.formats.registry import naming
from skeleton_zoo.skeletons.people import track

_START, _END, _SECONDS = "(start|begin|onset|from)", "(end|stop|offset|to)", "(time)?(in)?(s|secs?|seconds)?"
_COLUMNS = {
    "start": _START + _SECONDS,
    "end": _END + _SECONDS,
    "start_frame": f"({_START}|first)frame|frame{_START}",
    "end_frame": f"({_END}|last)frame|frame{_END}",
    "file": "(file|video|recording|clip)(name|path|file|id)?|path",
}
_SHORTEST_REST = 15  # Frames, however long the actions are.
_LATE = 0.5  # Seconds past the end of a recording that people's rounding explains.


@dataclass(frozen=True)
class Annotation:
    """One row. A time or a frame that it does not give is NaN."""

    table: Path
    row: int
    file: str
    label: str
    seconds: tuple[float, float]
    frames: tuple[float, float]
    person: str
    subject: str


@contextmanager
def _row_named(table: Path, row: int, skip: Tell | None) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if not skip:
            raise ValueError(f"Row {row} of {table} {error}.") from None
        skip(f"Left out row {row} of {table}, which {error}.")


def annotations_in(folder: Path) -> Path | None:
    """The folder's table, looking through an archive's wrapper."""
    entries = [path for path in folder.iterdir() if not path.name.startswith((".", "__"))]
    if len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink():
        return annotations_in(entries[0])
    tables = sorted(path for path in entries if path.name.lower() in ANNOTATIONS)
    if len(tables) > 1:
        raise ValueError(f"There are both {tables[0]} and {tables[1].name}; keep only the one that is up to date.")
    return tables[0] if tables else None


def read_annotations(table: Path, skip: Tell | None = None) -> list[Annotation]:
    """The rows, numbered as a spreadsheet numbers them. With `skip`, a bad one is only named."""
    with naming(table):
        rows = _rows(table)
        first, header = _header(rows)
    annotations = []
    for number, row in enumerate(rows[first:], first + 1):
        cells = defaultdict(str, reversed([*zip(header, map(_text, row), strict=False)]))
        is_units = number == first + 1 and not cells["file"].strip("-") and not re.search(r"\d", "".join(row))
        if is_units or not any(cells.values()) or row[0].startswith("```"):
            continue
        with _row_named(table, number, skip):
            if any(map(str.strip, row[len(header) :])):
                raise ValueError(f"has {len(row)} cells, but there are {len(header)} columns")
            if not cells["file"] or not cells["label"]:
                raise ValueError("has no label" if cells["file"] else "names no file")
            seconds = _pair(cells["start"], cells["end"], seconds_of)
            frames = _pair(cells["start_frame"], cells["end_frame"], lambda cell: as_number(cell, True))
            about = cells["file"], cells["label"], seconds, frames, cells["person"], cells["subject"]
            annotations.append(Annotation(table, number, *about))
    return annotations


def _rows(table: Path) -> list[list[str]]:
    if table.suffix.lower() == ".xlsx":
        return [list(map(str, row)) for row in next(filter(None, sheets_of(table).values()), [])]
    lines = table.read_text(encoding="utf-8-sig").splitlines(keepends=True)
    try:
        return list(csv.reader(lines, delimiter=separator_of(lines[:MAX_TITLE_LINES]), skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"it is not a table ({error})") from None


def _header(rows: list[list[str]]) -> tuple[int, list[str | None]]:
    for number, row in enumerate(rows[:MAX_TITLE_LINES], 1):
        header = [
            next((name for name, own in _COLUMNS.items() if re.fullmatch(own, "".join(words(cell)))), role_of(cell))
            for cell in row
        ]
        if any(
            {"file", "label", start, start.replace("start", "end")} <= {*header} for start in ("start", "start_frame")
        ):
            return number, header
    raise ValueError("it needs the columns file, label, and either start and end, or start_frame and end_frame")


def _text(cell: str) -> str:
    """Less the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=\s*[-=+@])", "", as_name(cell))


def _pair(start: str, end: str, number: Callable[[str], float]) -> tuple[float, float]:
    try:
        pair = number(start), number(end)
    except ValueError:
        raise ValueError(f"runs from {start!r} to {end!r}, which are not both numbers or times") from None
    if np.isnan(pair).sum() == 1 or np.isinf(pair).any():
        raise ValueError("needs both a start and an end")
    return pair


def rows_by_file(rows: Sequence[Annotation], files: Sequence[Path], skip: Tell | None) -> dict[Path, list[Annotation]]:
    """The rows of each file that has any. A row may name it by any end of its path, or by its video's name."""
    by_stem, found = defaultdict(list), defaultdict(list)
    for file in files:
        by_stem[_stem(file.name)].append(file)
    for row in rows:
        with _row_named(row.table, row.row, skip):
            *folders, name = as_name(row.file).casefold().replace("\\", "/").rstrip("/").split("/")
            name = name if _stem(name) in by_stem and "." not in name else re.sub(r"\[[^\[]*\]$", "", name)
            folders = [folder for folder in folders if folder != "."]
            fits = {}
            for file in by_stem.get(_stem(name), ()):
                own = [as_name(part).casefold() for part in file.relative_to(row.table.parent).parts]
                if all(a == b for a, b in zip(folders[::-1], own[-2::-1], strict=False)):
                    fits[file] = (min(len(folders), len(own) - 1), own[:-1] == folders, own[-1] == name)
            best = [file for file, fit in fits.items() if fit == max(fits.values())]
            if len(best) != 1:
                raise ValueError(f"names {row.file}, which {f'could be {listed(best)}' if best else 'is not there'}")
            found[best[0]].append(row)
    return {file: found[file] for file in files if file in found}


def _stem(name: str) -> str:
    return re.sub(r"(\.[a-z]\w{0,7})*$", "", as_name(name).casefold())


def annotate(
    recordings: Sequence[LabelledRecording], rows: Sequence[Annotation], tell: Tell, skip: Tell | None
) -> None:
    """Give the clips of one file their spans. Where it holds several, a row names one as `file[clip]`."""
    own: dict[int, list[Annotation]] = defaultdict(list)
    for row in rows:
        with _row_named(row.table, row.row, skip):
            takes = [each.name[each.name.rfind("[") :] for each in recordings]
            named = [n for n, take in enumerate(takes) if len(takes) == 1 or row.file.endswith(take)]
            if not named:
                raise ValueError(f"names a file of {len(takes)} clips; name one, as in {recordings[0].name}")
            own[named[0]].append(row)
    for number, recording in enumerate(recordings):
        recording.spans, recording.annotated = list(_spans(recording, own[number], tell, skip)), True
        if len(subjects := {span.subject for span in recording.spans} - {None}) == 1:
            recording.clip.subject = subjects.pop()


def _spans(recording: LabelledRecording, rows: list[Annotation], tell: Tell, skip: Tell | None) -> Iterator[Span]:
    # Rows with both seconds and frames are a timeline's, which counts both from the start and numbers people itself.
    both = [row for row in rows if row.seconds[1] > 0 and row.frames[1] > 0]
    if both and not recording.clip.fps:
        recording.clip.fps = _timelines_rate(both)
    people = _people(recording, {row.person for row in rows} - {""}, own_ids=not both)
    clip, poses = recording.clip, recording.poses
    numbers, times = (None, None) if both else (poses.numbers, poses.times)
    numbers = _own_scale(numbers, [row.frames for row in rows], 1, clip.frames)
    if times is not None and poses.fps == clip.fps:
        clocks = (_own_scale(own, [row.seconds for row in rows], _LATE, np.ptp(times)) for own in (times, times % DAY))
        times = next((own for own in clocks if own is not None), times - times[0])
    else:
        times = np.arange(clip.frames) / clip.fps if clip.fps else None
    if stale := [row.row for row in both if np.abs(np.multiply(row.seconds, clip.fps or 0) - row.frames).max() > 1]:
        tell(f"Seconds and frames disagree in row {listed(stale)} of {both[0].table}; the edited ones count.")
    for row in rows:
        with _row_named(row.table, row.row, skip):
            if row.person and row.person not in people:
                known = f"has {listed(list(people))}; a name goes in a subject column"
                raise ValueError(f"names person {row.person}, but {recording.name} {known}")
            start, end = _frames(row, recording, numbers, times)
            yield Span(row.label, start, end, people.get(row.person), row.subject or None)


def _timelines_rate(rows: list[Annotation]) -> float:
    """The rate that `predict` worked with: that on which most of its numbers still agree."""
    rates = [frame / second for row in rows for frame, second in zip(row.frames, row.seconds, strict=True) if second]
    return round(max([30, *rates], key=lambda rate: np.isclose(rates, rate, rtol=2e-3).sum() + (rate == 30) * 1.5), 2)


def _own_scale(
    own: np.ndarray | None, pairs: list[tuple[float, float]], slack: float, length: float
) -> np.ndarray | None:
    """The file's own frame numbers or times, unless the rows fit better if they count from its start."""
    values = np.ravel(pairs)
    if own is None or (np.diff(own) < 0).any():
        return None
    fitting = np.count_nonzero((values >= own[0] - slack) & (values <= own[-1] + slack))
    return own if fitting and fitting >= np.count_nonzero(values <= length + slack) else None


def _people(recording: LabelledRecording, named: set[str], *, own_ids: bool) -> dict[str, int]:
    """The position of each person: by the file's own ids, or as a timeline numbers them."""
    clip, ids = recording.clip, recording.poses.person_ids or []
    if not named or (own_ids and named <= set(ids)):
        return {name: position for position, name in enumerate(ids)}
    if clip.people == 1:
        return {min(named) if len(named) == 1 else "0": 0}
    points = track(clip.points)
    recording.clip = clip.replace(points=points[~np.isnan(points[..., 0]).all(axis=(1, 2))], scores=None)
    return {str(position): position for position in range(recording.clip.people)}


def _frames(
    row: Annotation, recording: LabelledRecording, numbers: np.ndarray | None, times: np.ndarray | None
) -> list[int]:
    clip, (no_seconds, no_frames) = recording.clip, np.isnan([row.seconds[0], row.frames[0]])
    if no_seconds and no_frames:
        return [0, clip.frames]
    if no_seconds:
        given, unit, slack = row.frames, "frame", 1.0
        scale = np.arange(clip.frames) if numbers is None else numbers
    elif times is None or not clip.fps:
        raise ValueError(f"gives seconds, but {recording.name} has no frame rate; pass fps= (--fps)")
    else:
        # Seconds of four decimals that lie on a frame are as the timeline wrote them, so there the frame counts.
        pairs = zip(row.seconds, row.frames, strict=True)
        start, end = (
            f / clip.fps if f == f and s != round(s, 2) and _on_a_frame(s * clip.fps) else s for s, f in pairs
        )
        given, unit, slack, scale = (start, end), "second", _LATE, times
    step = np.median(np.diff(scale)) if len(scale) > 1 else 1
    if given[0] > given[1] or (given[0] == given[1] and clip.frames > 1):
        raise ValueError(f"ends at {unit} {given[1]:g}, which is not after its start")
    if given[0] < scale[0] - slack * (scale[0] > 0) or given[0] > scale[-1] or given[1] > scale[-1] + step + slack:
        extent = f"{unit}s {scale[0]:g} to {scale[-1] + step:g}"
        raise ValueError(f"runs from {unit} {given[0]:g} to {given[1]:g}, outside {recording.name}, which has {extent}")
    first, last = np.searchsorted(scale, np.subtract(given, step / 2)).tolist()
    return [first, max(last, first + 1)]


def _on_a_frame(position: float) -> bool:
    return abs(position - round(position)) < 0.01


def rests(recording: LabelledRecording, label: str, length: int) -> Iterator[Span]:
    """What no row covers, in pieces of about `length` frames, for each person that has a row."""
    for person in sorted({span.person for span in recording.spans} - {None}, key=str) or [None]:
        own = [span for span in recording.spans if span.person in (person, None)]
        free = np.ones(recording.clip.frames, bool)
        for span in own:
            free[span.start_frame : span.end_frame] = False
        for start, end in np.flatnonzero(np.diff(free, prepend=False, append=False)).reshape(-1, 2).tolist():
            pieces = max(round((end - start) / length), end - start >= _SHORTEST_REST)
            edges = np.linspace(start, end, 1 + pieces).astype(int).tolist()
            yield from (Span(label, a, b, person, own[0].subject) for a, b in pairwise(edges))
