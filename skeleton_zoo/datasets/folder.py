"""A user's own folder of recordings as a dataset."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import Notes, Tell, listed
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.formats.folders.collection import LabelledFile, parse_all, read_all
from skeleton_zoo.formats.folders.discovery import pose_files
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.parsers.cells import spelling_key
from skeleton_zoo.formats.registry import PARSERS
from skeleton_zoo.skeletons import Clip, Layout

SHORTEST_RUN = 3
_RUNS_NAMED = 5  # Files are all named, however many.
_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}
_GENERIC_WORDS = {"clip", "data", "example", "file", "keypoints", "landmarks", "pose", "rec", "recording", "rep", "run"}
_GENERIC_WORDS |= {"sample", "seq", "sequence", "skeleton", "take", "trial", "vid", "video"}


def from_folder(
    path: PathLike,
    *,
    subject: str | None = None,
    layout: Layout | str | None = None,
    fps: float | None = None,
    channels: str | None = None,
    axes: str | None = None,
    min_score: float | None = None,
    likely: Layout | None = None,
) -> Dataset:
    """The clips in `path/<class>/`, or one clip for each run of recordings that are labelled per frame.

    `subject` is a regular expression on file names, whose first group or whole match is the person. The other options
    are those of `read`; what the files hold is decided once for the folder.
    """
    root, options, pattern = Path(path), Options.of(layout, channels, likely, axes, min_score), _compiled(subject)
    left_out = Notes()
    files = pose_files(root, left_out.tell)
    if not files:
        raise ValueError(f"{root} has no pose files ({', '.join(PARSERS)}).")
    folders = _class_folders(root, files)
    found = parse_all(files, set(files) - folders.keys() if folders else set(), left_out.tell)
    labels = {file: set(getattr(poses, "labels", None) or ()) - {None} for file, poses in found.items()}
    by_frame = _is_labelled_by_frame(labels, folders)
    if by_frame and (unlabelled := [file for file in found if not labels[file]]):
        raise ValueError(
            f"There is no label for {listed(unlabelled, 5)}: put each recording in a folder named after its class, "
            "or give it a label column."
        )
    if not by_frame and (loose := [file for file in found if file not in folders]):
        left_out.tell(f"Left out, being in no class folder: {listed(loose, len(loose))}.")
    wanted = {file: found[file] for file in found if by_frame or file in folders}
    recordings = read_all(wanted, options, fps, left_out.tell)
    if pattern:
        for recording in recordings:
            recording.clip.subject = _subject_of(recording.path, root, pattern)
    clips = _runs(recordings, root, left_out.tell) if by_frame else _whole_clips(recordings, folders)
    if not clips:
        raise ValueError(f"{root} has no labelled clip with anybody in it.")
    return Dataset(clips, name=root.resolve().name, left_out=left_out)


def _compiled(subject: str | None) -> re.Pattern[str] | None:
    try:
        return None if subject is None else re.compile(subject)
    except re.error as error:
        raise ValueError(f"subject={subject!r} is not a regular expression such as 'person(\\d+)': {error}.") from None


def _subject_of(file: Path, root: Path, pattern: re.Pattern[str]) -> str:
    for name in (file.name, file.stem, file.relative_to(root).as_posix()):
        if (match := pattern.search(name)) and (subject := match[1 if pattern.groups else 0]):
            return subject
    raise ValueError(f"The subject pattern {pattern.pattern!r} matches nothing in the name of {file}.")


def _class_folders(root: Path, files: list[Path]) -> dict[Path, str]:
    """The class of each file that is in a folder, looking through an archive's wrapper and train/test folders."""
    parts = {file: file.relative_to(root).parts for file in files}
    parts = {file: own for file, own in parts.items() if len(own) > 1 or (own and file.is_dir())}
    while parts:
        tops = {own[0].lower() for own in parts.values()}
        if (len(tops) > 1 and not tops <= _SPLITS) or min(map(len, parts.values())) < 3:
            break
        parts = {file: own[1:] for file, own in parts.items()}
    return {file: unicodedata.normalize("NFC", own[0]).strip() for file, own in parts.items()}


def _is_labelled_by_frame(labels: dict[Path, set[str]], folders: dict[Path, str]) -> bool:
    """Whether the files' own labels count. They do not where they merely repeat, or encode, the folders' names."""
    if not folders:
        return True
    within: dict[str, set[str]] = defaultdict(set)
    for file, folder in folders.items():
        within[folder] |= labels[file]
    if 2 * sum(bool(labels[file]) for file in folders) <= len(folders):
        return False
    if any(len(labels[file]) > 1 for file in folders) or len(folders) < sum(map(bool, labels.values())) / 2:
        return True
    named = all(folder.casefold() in map(str.casefold, own) for folder, own in within.items())
    return not named and any(len(own) > 1 for own in within.values())


def _runs(recordings: list[LabelledFile], root: Path, tell: Tell) -> list[Clip]:
    clips = []
    left_out: dict[str, list[str]] = defaultdict(list)
    for recording in recordings:
        whole, name = recording.clip, recording.path.relative_to(root).as_posix()
        for label, start, end in _stretches(recording):
            source = f"{whole.source}[{start}:{end}]"
            run = whole.replace(points=whole.points[:, start:end], label=label, source=source, recording=name)
            if label is None or run.frames < SHORTEST_RUN or not run.seen.any():
                short = f"under {SHORTEST_RUN} frames"
                cause = "no label" if label is None else short if run.frames < SHORTEST_RUN else "nobody in them"
                left_out[cause].append(f"{name}[{start}:{end}]")
            else:
                clips.append(run)
    for cause, runs in left_out.items():
        tell(f"Left out runs with {cause}: {listed(runs, _RUNS_NAMED)}.")
    used = {clip.recording for clip in clips}
    if unused := [each.path for each in recordings if each.path.relative_to(root).as_posix() not in used]:
        tell(f"Left out, with no usable run: {listed(unused, len(unused))}.")
    _unify_spelling(clips)
    return clips


def _stretches(recording: LabelledFile) -> Iterator[tuple[str | None, int, int]]:
    labels = recording.labels or []
    changes = (frame for frame, (before, label) in enumerate(pairwise(labels), 1) if label != before)
    for start, end in pairwise(sorted({0, *changes, *recording.cuts, len(labels)})):
        yield labels[start], start, end


def _whole_clips(recordings: list[LabelledFile], folders: dict[Path, str]) -> list[Clip]:
    """Clips labelled by folder. Names such as `nadal_001` give the recording, if they do so across the folder."""
    stems = [_before_counter(recording.path) for recording in recordings]
    classes: dict[str | None, set[str]] = defaultdict(set)
    for recording, stem in zip(recordings, stems, strict=True):
        recording.clip.label = folders[recording.path]
        classes[stem].add(folders[recording.path])
    not_sources = _GENERIC_WORDS | {name.casefold() for name in folders.values()}
    shared = {stem for stem, own in classes.items() if stem and len(own) > 1 and stem.casefold() not in not_sources}
    if len(shared) > 1 and 2 * sum(stem in shared for stem in stems) > len(stems):
        for recording, stem in zip(recordings, stems, strict=True):
            recording.clip.recording = stem or f"{recording.clip.label}/{recording.path.name}"
    return [recording.clip for recording in recordings]


def _before_counter(file: Path) -> str | None:
    match = re.fullmatch(r"(.*[^\W_])[\W_]+\d+\)?", file.name if file.is_dir() else file.stem)
    return match[1] if match else None


def _unify_spelling(clips: list[Clip]) -> None:
    """Labels that differ only in letter case are one class, under its commonest spelling."""
    spelling: dict[str, str] = {}
    for label, _ in Counter(str(clip.label) for clip in clips).most_common():
        spelling.setdefault(spelling_key(label), label)
    for clip in clips:
        clip.label = spelling[spelling_key(str(clip.label))]
