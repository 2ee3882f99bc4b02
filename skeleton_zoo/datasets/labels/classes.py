"""Classes from the names of folders or files, or from the labels in the files."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from skeleton_zoo._util.messages import Tell, listed
from skeleton_zoo.datasets.labels import levels
from skeleton_zoo.datasets.labels.label_tables import apply_tables, label_tables
from skeleton_zoo.datasets.labels.spans import LabelledRecording, Span, read_recordings
from skeleton_zoo.formats.folders.collection import parse_all
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.parsers.cells import spelling_key
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.skeletons import Clip

_NO_POSES = re.compile(r"(\w+_)?(class(es)?|labels?|actions|meta|metadata|config|settings|info)(?![a-z])", re.I)
_GENERIC_WORDS = {"clip", "data", "example", "file", "keypoints", "landmarks", "pose", "rec", "recording", "rep", "run"}
_GENERIC_WORDS |= {"sample", "seq", "sequence", "skeleton", "take", "trial", "vid", "video", "img", "image", "frame"}


def classed_recordings(
    root: Path, files: list[Path], folders: str | None, options: Options, tell: Tell, skip: Tell | None
) -> list[LabelledRecording]:
    """Recordings whose classes are the names of their folders, or are written in them."""
    tables = label_tables(files)
    files = [file for file in files if file not in tables] or files
    above, splits = levels.levels_of(root, files)
    stated = None if folders is None else levels.stated_levels(folders, above)
    depth = 1 + max(level or 0 for level in stated or [0])
    above = {file: own for file, own in above.items() if len(own) >= depth}

    optional = {file for file in files if skip or (file not in above if above else _NO_POSES.match(file.name))}
    found = parse_all(files, optional, options, tell)
    apply_tables(list(tables.values()), found, tell)
    occupied = [file for file, poses in found.items() if not isinstance(poses, Poses) or poses.has_numbers()]
    labels = {file: _labels_in(found[file]) for file in occupied}
    above = {file: above[file] for file in occupied if file in above}

    known = stated[0] if stated else None
    in_files = not stated and _files_say_the_class(labels, above)
    if in_files and above and all(len(own) <= 1 for own in labels.values()):
        in_files = (known := levels.level_of_labels(above, labels)) is None
    if in_files and (unlabelled := [file for file in occupied if not labels[file]]):
        above = _named_after_their_class(root, occupied, unlabelled, tell, skip)
        in_files = not above
        found = {file: poses for file, poses in found.items() if not in_files or file not in unlabelled}
    if not in_files and (loose := [file for file in occupied if file not in above]):
        tell(f"Left out, being in no class folder: {listed(loose, len(loose))}.")
        found = {file: found[file] for file in found if file in above or file not in labels}

    if not (recordings := read_recordings(root, found, options, tell, skip)):
        return []
    clips = {recording.path: recording.clip for recording in recordings}
    above = {file: above[file] for file in clips if file in above}
    if in_files:
        person = levels.person_level(above)
        _label_by_frame(root, recordings, above, tell)
    else:
        level, person = stated or levels.class_and_subject(above, clips, known)
        classes = {file: own[level] for file, own in above.items()}
        _label_by_folder(recordings, classes, labels, tell)
        _name_empty_classes(root, classes, tell)
        if not stated and (level or person is not None):
            tell(levels.described(above, level, person))
    for recording in recordings:
        recording.split = splits.get(recording.path, recording.split)
        if person is not None and recording.path in above:
            recording.clip.subject = above[recording.path][person]
    return recordings


def _labels_in(found: Poses | Clip) -> set[str]:
    rows = found.person_labels or [found.labels or []] if isinstance(found, Poses) else [[found.label]]
    return {label for labels in rows for label in set(labels) if label}


def _files_say_the_class(labels: Mapping[Path, set[str]], above: levels.Levels) -> bool:
    """Whether most of the files in folders have labels, or most that have labels are in no folder."""
    labelled = [file for file, own in labels.items() if own]
    return not above or 2 * sum(file in above for file in labelled) > len(above) or len(labelled) > 2 * len(above)


def _named_after_their_class(
    root: Path, files: list[Path], unlabelled: list[Path], tell: Tell, skip: Tell | None
) -> levels.Levels:
    """The classes of files that have no label and lie in no folder, if there is a file for each class."""
    names = [file.name.partition(".")[0] for file in files]
    if len(unlabelled) == len(files) == len(set(names)) > 1 and not any(re.search(r"\d", name) for name in names):
        tell(f"Took each file's name for its class: {listed(names)}.")
        return {file: (name,) for file, name in zip(files, names, strict=True)}
    if skip and 2 * len(unlabelled) > len(files):
        return dict.fromkeys(files, (root.resolve().name,))
    message = (
        f"There is no label for {listed(unlabelled, 5)}: put each recording in a folder named after its class, "
        "give it a column named label, or list its actions in annotations.csv."
    )
    if not skip:
        raise ValueError(message)
    skip(message)
    return {}


def _label_by_frame(root: Path, recordings: list[LabelledRecording], above: levels.Levels, tell: Tell) -> None:
    """Runs of one file are held out together; in a lone file, those of one of its clips."""
    several = len({recording.path for recording in recordings}) > 1
    if several or len(recordings) == 1 or any(len(recording.spans) > 1 for recording in recordings):
        for recording in recordings:
            recording.clip.recording = recording.path.relative_to(root).as_posix() if several else recording.name
    classes = {spelling_key(span.label) for recording in recordings for span in recording.spans}
    if unused := sorted({own[0] for own in above.values() if not classes & set(map(spelling_key, own))}):
        tell(f"The classes are the files' labels, not the folders {listed(unused)}; --folders class changes that.")


def _label_by_folder(
    recordings: list[LabelledRecording], classes: Mapping[Path, str], labels: Mapping[Path, set[str]], tell: Tell
) -> None:
    """Names such as `nadal_001` give the recording, if they do so across the folder."""
    stems = [_before_counter(recording.path) for recording in recordings]
    classes_of: dict[str | None, set[str]] = defaultdict(set)
    for recording, stem in zip(recordings, stems, strict=True):
        recording.spans = [Span(classes[recording.path], 0, recording.clip.frames)]
        classes_of[stem].add(spelling_key(classes[recording.path]))
    names = set(map(spelling_key, classes.values()))
    not_sources = _GENERIC_WORDS | names
    shared = {stem for stem, own in classes_of.items() if stem and len(own) > 1 and stem.casefold() not in not_sources}
    if len(shared) > 1 and 2 * sum(stem in shared for stem in stems) > len(stems):
        for recording, stem in zip(recordings, stems, strict=True):
            recording.clip.recording = stem or recording.name
    keys = {file: set(map(spelling_key, labels[file])) for file in classes}
    if stale := [file for file, name in classes.items() if keys[file] & names and spelling_key(name) not in keys[file]]:
        tell(f"Their folders overrule the labels in {listed(stale, 5)}.")


def _name_empty_classes(root: Path, classes: Mapping[Path, str], tell: Tell) -> None:
    """Folders that stand beside the classes, yet gave no clip."""
    used = {folder for file in classes for folder in (file, *file.parents)}
    names = set(classes.values())
    homes = {folder.parent for folder in used if folder.name in names and root in folder.parents}
    beside = (folder for home in homes for folder in home.iterdir() if not folder.name.startswith((".", "__")))
    if empty := sorted(folder for folder in beside if folder not in used and folder.is_dir()):
        tell(f"Found no clip in {listed(empty, len(empty))}.")


def _before_counter(file: Path) -> str | None:
    match = re.fullmatch(
        r"(.*[^\W_])[\W_]+\d+\)?", file.name if file.is_dir() else Path(file.name.removesuffix(".gz")).stem
    )
    return match[1] if match else None
