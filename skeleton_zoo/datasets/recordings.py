"""A user's folder as whole recordings, each with its labelled spans."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import Tell, listed, say
from skeleton_zoo.datasets.labels import annotations, levels
from skeleton_zoo.datasets.labels.classes import classed_recordings
from skeleton_zoo.datasets.labels.spans import LabelledRecording, Span, read_recordings, takes_of
from skeleton_zoo.datasets.labels.stills import holds_stills
from skeleton_zoo.datasets.pyskl import is_pickle
from skeleton_zoo.datasets.storage.zipped import Renaming, unzipped
from skeleton_zoo.formats.folders.collection import parse_all, parse_file
from skeleton_zoo.formats.folders.discovery import ANNOTATIONS, pose_files
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.parsers.cells import spelling_key
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.reading import interpret
from skeleton_zoo.formats.registry import PARSERS
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.preparation import NobodyError

__all__ = ["LabelledRecording", "Span", "labelled_recording", "labelled_recordings", "recordings_in"]


def labelled_recordings(
    path: PathLike,
    *,
    subject: str | None = None,
    folders: str | None = None,
    skip_bad: bool = False,
    tell: Tell = say,
    **reading: Any,
) -> list[LabelledRecording]:
    """The recordings of a folder, a zip or one table, uncut. The options are those of `from_folder`.

    Their spans come from annotations.csv, or else from class folders or from labels in the files.
    """
    options, pattern, skip = Options.of(**reading), _compiled(subject), tell if skip_bad else None
    with unzipped(Path(path)) as (top, shown):
        tell, skip = shown.telling(tell), skip and shown.telling(skip)
        root, files = (top.parent, [top]) if top.is_file() else (top, pose_files(top, tell))
        if top.is_dir() and (table := annotations.annotations_in(top)):
            recordings = _annotated(table, files, options, tell, skip)
        elif files:
            recordings = classed_recordings(root, files, folders, options, tell, skip)
        else:
            raise ValueError(f"{top} has no pose files ({', '.join(PARSERS)}) and no videos.")
        for recording in recordings:
            if pattern:
                recording.clip.subject = _subject_of(recording, pattern)
            _rename(recording, shown)
    _unify_spelling(recordings)
    return recordings


def labelled_recording(path: PathLike, **reading: Any) -> LabelledRecording | None:
    """One file, with the spans of its label column or of the annotations.csv beside it or in a folder above.

    None where the file is a dataset: a zip, a pickle, many clips or stills.
    """
    file = Path(path)
    if is_pickle(file) or file.suffix.lower() == ".zip":
        return None
    recording, *others = recordings_in(file, **reading)
    if others or (recording.clip.frames > 1 and holds_stills(recording)):
        return None
    recording.spans = [span for span in recording.spans if span.label]
    for folder in list((full := file.resolve()).parents)[:4]:
        if table := next((own for name in ANNOTATIONS if (own := folder / name).is_file()), None):
            rows = annotations.read_annotations(table, say)
            rows = [row for row in rows if not (own := folder / row.file).exists() or own.parent.samefile(full.parent)]
            if own_rows := annotations.rows_by_file(rows, [full], lambda _: None).get(full):
                annotations.annotate([recording], own_rows, say, say)
            break
    return recording


def recordings_in(path: PathLike, **reading: Any) -> list[LabelledRecording]:
    """The clips of a file, or of the files of a zip, whether they have labels or not."""
    options = Options.of(**reading)
    with unzipped(Path(path)) as (top, shown):
        if top == Path(path):
            return _one_file(top, parse_file(top, options, say), options)
        tell = shown.telling(say)
        if not (files := pose_files(top, tell)):
            raise ValueError(f"{top} has no pose files in it.")
        recordings = read_recordings(top, parse_all(files, set(), options, tell), options, tell, None)
        return [_rename(recording, shown) for recording in recordings]


def _one_file(file: Path, found: Poses | Clip, options: Options) -> list[LabelledRecording]:
    notices = list[str]()
    if not (clips := interpret({file: found}, options, notices.append)):
        raise NobodyError(f"{file} has nobody in it: every joint is zero, blank or of low score.")
    for notice in notices:
        say(notice)
    return takes_of(file.parent, file, found, clips[file], say)


def _rename(recording: LabelledRecording, shown: Renaming) -> LabelledRecording:
    recording.clip.source = shown(recording.clip.name)
    return recording


def _annotated(
    table: Path, files: list[Path], options: Options, tell: Tell, skip: Tell | None
) -> list[LabelledRecording]:
    root, rows = table.parent, annotations.read_annotations(table, skip)
    stems = {file.with_suffix("") for file in files}
    named = (root / name for name in dict.fromkeys(row.file for row in rows) if ".." not in name and name[0] != "/")
    files = files + [file for file in named if file.with_suffix("") not in stems and file.is_file()]
    if not (by_file := annotations.rows_by_file(rows, files, skip)):
        raise ValueError(f"{table} has no rows below its header.")
    if unused := [file for file in files if file not in by_file]:
        tell(f"Left out, having no row in {table.name}: {listed(unused, len(unused))}.")
    found = parse_all(list(by_file), set(by_file) if skip else set(), options, tell)
    above, splits = levels.levels_of(root, list(by_file))
    person, of_file = levels.person_level(above), defaultdict(list)
    for recording in (recordings := read_recordings(root, found, options, tell, skip)):
        recording.split, recording.clip.recording = splits.get(recording.path), recording.name
        recording.clip.subject = recording.clip.subject if person is None else above[recording.path][person]
        of_file[recording.path].append(recording)
    for file, own in of_file.items():
        annotations.annotate(own, by_file[file], tell, skip)
    return [recording for recording in recordings if recording.spans]


def _compiled(subject: str | None) -> re.Pattern[str] | None:
    try:
        return None if subject is None else re.compile(subject)
    except re.error as error:
        raise ValueError(f"subject={subject!r} is not a regular expression such as 'person(\\d+)': {error}.") from None


def _subject_of(recording: LabelledRecording, pattern: re.Pattern[str]) -> str:
    for name in (recording.path.name, recording.path.stem, recording.name):
        if (match := pattern.search(name)) and (subject := match[1 if pattern.groups else 0]):
            return subject
    raise ValueError(f"The subject pattern {pattern.pattern!r} matches nothing in the name of {recording.clip.name}.")


def _unify_spelling(recordings: Sequence[LabelledRecording]) -> None:
    """Labels that differ only in letter case are one class, under its commonest spelling. Likewise subjects."""
    spans = [span for recording in recordings for span in recording.spans]
    labels = _commonest(span.label for span in spans)
    people = _commonest([*(span.subject for span in spans), *(recording.clip.subject for recording in recordings)])
    for recording in recordings:
        recording.clip.subject = people.get(recording.clip.subject)
        recording.spans = [
            replace(span, label=labels.get(span.label, ""), subject=people.get(span.subject))
            for span in recording.spans
        ]


def _commonest(names: Iterable[object]) -> dict[object, str]:
    counts = Counter(str(name) for name in names if name)
    usual = {spelling_key(name): name for name, _ in counts.most_common()[::-1]}
    return {name: usual[spelling_key(name)] for name in counts}
