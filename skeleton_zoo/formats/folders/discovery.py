"""Finding the recordings in a folder."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from pathlib import Path

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import Tell, listed, say
from skeleton_zoo.formats.folders.people_or_frames import could_be_one_frame
from skeleton_zoo.formats.parsers.arrays import load_array
from skeleton_zoo.formats.parsers.placing import last_number
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.registry import PARSERS, parse
from skeleton_zoo.video.files import footage_to_read, is_footage

_PAPERWORK = re.compile(r"(read_?me|licen[cs]e|copying|notice|changelog|requirements|citation)(?![a-z])", re.I)
# Files of any other kind might hold poses, so they are named when they are passed over.
_HARMLESS = re.compile(r"\.(md|rst|pdf|html|py|ipynb|sh|bat|ya?ml|toml|ini|cfg|log|db|asf|keras|tflite)$", re.I)
_POINTS = re.compile(r"(?<![a-z])(x|data|features|keypoints|landmarks|poses|sequences)(?![a-z])", re.I)
ANNOTATIONS = ("annotations.csv", "annotations.tsv", "annotations.xlsx")
_LARGEST_FRAME_BYTES = 2**18


def pose_files(folder: PathLike, tell: Tell = say) -> list[Path]:
    """The recordings under a folder, videos and photos too, in natural order. A folder of per-frame files is one."""
    root = Path(folder)
    if not root.is_dir():
        raise (NotADirectoryError if root.exists() else FileNotFoundError)(f"There is no folder {root}.")
    found = list(_recordings(root, set()))
    poses = {path for path in found if path.suffix.lower() in PARSERS or path.is_dir()}
    stems = {path.with_suffix("") for path in poses}
    footage = [path for path in found if path not in poses and is_footage(path)]
    unknown = [path for path in found if path not in poses and not is_footage(path)]
    if alone := [path for path in unknown if path.with_suffix("") not in stems]:
        tell(f"Passed over {listed(alone, len(alone))}: save poses as CSV, JSON, .npy or BVH, and unpack archives.")
    if footage:  # A list of labels or of results at the top is not another tool's poses.
        lists = {path for path in poses if len(poses) <= 5 and path.parent == root and path.is_file()}
        footage = footage_to_read(footage, [path for path in poses if path not in lists or _parsed(path)], tell)
    kept = (poses - set(map(labels_beside, poses))).union(footage)
    return [path for path in found if path in kept]


def labels_beside(path: Path) -> Path | None:
    """The y.npy or labels.npy of an X.npy, y_train.npy of X_train.npy and so on."""
    if path.suffix.lower() != ".npy" or not _POINTS.search(path.stem):
        return None
    names = (_POINTS.sub(word, path.name, count=1) for word in ("y", "Y", "labels", "label", "Labels", "targets"))
    beside = next((own for name in names if (own := path.with_name(name)).is_file()), None)
    with suppress(ValueError):  # It is named when it is read.
        if beside and (labels := load_array(beside)).dtype.kind == "f" and (labels % 1).any():
            return None  # Two letters of a hand alphabet.
    return beside


def frame_files(folder: Path, tell: Tell = say) -> list[Path]:
    """A folder's files if they hold a frame each, or else none."""
    files = _contents(folder)[0]
    frames = _frames_among(files)
    if frames and (others := sorted(set(filterfalse(is_footage, files)) - set(frames))):
        tell(f"Passed over, among files of one frame each: {listed(others, len(others))}.")
    return frames


def _recordings(folder: Path, visited: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in visited:  # A link back to a folder above.
        return
    files, folders = _contents(folder)
    if frames := _frames_among(files):
        yield folder
    for path in sorted(folders if frames else [*files, *folders], key=_natural):
        yield from _recordings(path, visited | {real}) if path in folders else [path]


def _natural(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", path.name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _contents(folder: Path) -> tuple[list[Path], set[Path]]:
    """A folder's files and folders, less the stray ones."""
    paths = [path for path in folder.iterdir() if not path.name.startswith((".", "~$", "__MACOSX", "__pycache__"))]
    folders = set(filter(Path.is_dir, paths))
    return [path for path in paths if path not in folders and _may_hold_poses(path)], folders


def _may_hold_poses(path: Path) -> bool:
    if _HARMLESS.search(path.name) or path.name.lower() in ANNOTATIONS:
        return False
    if path.suffix.lower() not in (".txt", ""):
        return True
    if _PAPERWORK.match(path.name) or not path.is_file():
        return False
    with path.open("rb") as file:
        text = file.read(2**16)
    return sum(text.count(digit) for digit in b"0123456789") >= len(text) / 4


def _frames_among(files: list[Path]) -> list[Path]:
    readable = [path for path in files if path.suffix.lower() in PARSERS]
    numbered = sorted((path for path in readable if last_number(path.name) is not None), key=_natural)
    if len(numbered) < 2 or len(numbered) < 0.75 * len(readable):
        return []
    shown = False
    for path in numbered[:: 1 + len(numbered) // 5]:
        try:
            found = parse(path) if path.stat().st_size <= _LARGEST_FRAME_BYTES else None
        except (ValueError, OSError):
            continue  # It is named when it is read.
        neighbour = numbered[abs(numbered.index(path) - 1)]
        if not isinstance(found, Poses) or not could_be_one_frame(found, partial(_parsed, neighbour)):
            return []
        shown |= found.values.shape[1] <= 2 or found.has_numbers()
    return numbered if shown else []


def _parsed(path: Path) -> Poses | None:
    with suppress(ValueError, OSError):
        return found if isinstance(found := parse(path), Poses) else Poses.of_nobody()
    return None
