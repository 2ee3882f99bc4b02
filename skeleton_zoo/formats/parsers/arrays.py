"""NumPy's .npy and .npz files, and bare arrays from anywhere."""

import re
import zipfile
import zlib
from itertools import combinations, permutations
from pathlib import Path
from tokenize import TokenError

import numpy as np

from skeleton_zoo.formats.infer.meaning import sample_of
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.infer.readings import readings_of
from skeleton_zoo.formats.limits import MAX_BYTES, MAX_NESTING, MAX_PEOPLE
from skeleton_zoo.formats.poses import Poses, Take
from skeleton_zoo.skeletons.builtin import LAYOUTS

_JOINT_COUNTS = {len(layout.joints) for layout in LAYOUTS.values()}
_KEYS = {
    "points": r"x|data|points|(pred_?)?(key_?points?|kpt?s|joints|poses?|landmarks|skeletons?|positions)(_?[23]d)?",
    "scores": r"(\w+_)?(scores?|conf|confs|confidences?|visibility)",
    "labels": r"y|labels?",
    "names": r"joints|(\w+_)?names",
    "fps": r"fps|frame_?rate",
}


def read_arrays(path: Path) -> Poses:
    arrays = load_arrays(path)
    found = {role: [key for key in arrays if re.fullmatch(keys, key.lower())] for role, keys in _KEYS.items()}
    numeric = [key for key, array in arrays.items() if array.dtype.kind in "fiu" and array.ndim > 1]
    keys = [key for key in found["points"] if key in numeric] or [key for key in numeric if key not in found["scores"]]
    if len(keys) != 1 and len(arrays) != 1:
        raise ValueError(
            f"it is not clear which of its arrays ({', '.join(arrays)}) holds the poses; "
            "save that one alone, with np.save('poses.npy', np.load(file)[name])"
        )
    array = arrays[(keys or list(arrays))[0]]

    def beside(role: str, shape: tuple[int, ...], kinds: str) -> np.ndarray | None:
        fitting = (arrays[key] for key in found[role] if arrays[key].dtype.kind in kinds)
        return next((each for each in fitting if each.shape == shape), None)

    scores, labels = beside("scores", array.shape[:-1], "fiu"), beside("labels", array.shape[:1], "iuUS")
    scores = scores if array.shape[-1:] in ((2,), (3,)) else None
    stack = len(array) if labels is not None and array.ndim > 2 + (array.shape[-1] <= 5) else None
    poses = poses_of_array(array if scores is None else np.concatenate([array, scores[..., None]], -1), stack)
    if labels is not None and poses.values.shape[1] % len(labels) == 0:
        poses.labels = np.repeat(labels.astype(str), poses.values.shape[1] // len(labels)).tolist()
    if poses.values.ndim == 4 and (names := beside("names", poses.values.shape[2:3], "US")) is not None:
        poses.names = tuple(names.astype(str).tolist())
    if (fps := beside("fps", (), "fiu")) is not None and 0 < fps < np.inf:
        poses.fps = float(fps)
    return poses


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    """The arrays of a .npz file, or the one of a .npy file."""
    try:
        loaded = np.load(path, mmap_mode="r")  # Mapping checks a header against the file's size.
        if isinstance(loaded, np.ndarray):
            return {path.stem: np.array(loaded)}
        with loaded:
            if sum(member.file_size for member in loaded.zip.infolist()) <= MAX_BYTES:
                return {key: np.asarray(array) for key, array in loaded.items()}
    except (ValueError, TokenError, OverflowError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        if "bject" in str(error) and "contains pickled" not in str(error):
            raise ValueError("it holds pickled Python objects, which are never loaded; save plain numbers") from None
        raise ValueError("it is cut off, or is not a NumPy array") from None
    raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES >> 30} GiB")


def load_array(path: Path) -> np.ndarray:
    return next(iter(load_arrays(path).values()), np.empty(0))


def poses_of_array(array: np.ndarray, clips: int | None = None) -> Poses:
    """Bare numbers as poses. A stack of clips, which the caller may know to be so many `clips`, gives takes."""
    if array.dtype.kind not in "fiu" or not 0 < array.ndim <= MAX_NESTING:
        raise ValueError(f"it holds {array.dtype} of shape {array.shape}, not an array of coordinates")
    if not array.size:
        return Poses.of_nobody()
    if array.shape[-2:] == (6, 56):  # MoveNet MultiPose: six slots of y, x and score, then a box with its own score.
        slots = array.reshape(-1, 6, 56)
        slots = np.where(slots[..., -1:] > 0.2, slots, np.nan)[:, (slots[..., -1] > 0.2).any(axis=0), :51]
        joints = slots.reshape(*slots.shape[:2], 17, 3)
        return Poses(joints if array.size == 6 * 56 else joints.swapaxes(0, 1), channels="yxs", tool="movenet")
    values, frame = _joints_last(array[None] if array.ndim == 1 else array, keep_first=clips is not None)
    leading = [size for size in values.shape[clips is not None : -len(frame)] if size > 1]
    if clips is None and len(leading) <= 2:
        pair = values.reshape(*[1, 1, *leading][-2:], *frame)
        people = pair.swapaxes(0, 1) if len(pair) > pair.shape[1] else pair
        if len(people) <= MAX_PEOPLE and _stand_apart(people):
            return Poses(people)
    count, leading = (clips, leading) if clips else (leading[0], leading[1:])
    if len(leading) > 2 or (len(leading) == 2 and min(leading) > MAX_PEOPLE):
        raise ValueError(f"its shape {array.shape} is not (clips, people, frames, joints, 2 to 5), or part of that")
    stack = values.reshape(count, *[1, 1, *leading][-2:], *frame)
    stack = np.moveaxis(stack, 2 if stack.shape[1] > stack.shape[2] else 1, 0)
    takes = tuple(Take(start, start + stack.shape[2]) for start in range(0, count * stack.shape[2], stack.shape[2]))
    return Poses(stack.reshape(len(stack), -1, *frame), takes=takes, tool=None if clips else "stack")


def _joints_last(array: np.ndarray, keep_first: bool) -> tuple[np.ndarray, tuple[int, ...]]:
    """The array with a frame's axes last, and their shape. Networks often take (channels, frames, joints, people)."""
    options = [(array, array.shape[-2:] if array.shape[-1] <= 5 else array.shape[-1:])]
    for axes in permutations(range(keep_first, array.ndim), 2):
        joints, channels = (array.shape[axis] for axis in axes)
        if joints in _JOINT_COUNTS and 2 <= channels <= 4 and axes != (array.ndim - 2, array.ndim - 1):
            options.append((np.moveaxis(array, axes, (-2, -1)), (joints, channels)))
    if len(options) == 1 or array.size <= 4 * np.prod(options[-1][1]):
        return options[0]

    def misfit(index: int) -> float:
        poses = Poses(options[index][0].reshape(1, -1, *options[index][1]))
        readings = readings_of(poses, sample_of([poses]), Options()) if poses.has_numbers() else []
        return np.nan_to_num(readings[0].misfit if readings else 1, nan=1) + 0.05 * (index > 0)

    return options[min(range(len(options)), key=misfit)]


def _stand_apart(people: np.ndarray) -> bool:
    """Whether these are people in one scene. Clips of a stack keep standing in one another's place."""
    if len(people) == 1:
        return True
    people = people[:, :: 1 + people.shape[1] // 16].astype(float)
    rows = np.ma.masked_where(~np.isfinite(people) | np.isin(people, (0, -1)), people)
    sizes = people.shape[3:] or [size for size in (2, 3, 4) if people.shape[2] % size == 0] or [1]
    bodies = [rows.reshape(*rows.shape[:2], -1, size)[..., : 3 - (people.ndim == 3)] for size in sizes]
    rows = min(bodies, key=lambda each: np.ma.filled(each.ptp(axis=2).mean(), 0))  # A wrong size mixes x with y.
    if len(people) > 4 and not np.ma.getmaskarray(rows).all(axis=(2, 3)).any():
        return False  # A crowd leaves some slot empty at some time.
    near = (0.08 if len(people) == 2 else 0.2) * np.ma.filled(rows.ptp(axis=2).max(axis=-1).mean(), 0)
    gaps = (np.ma.abs(one - other).max(axis=-1).mean(axis=-1).compressed() for one, other in combinations(rows, 2))
    return not any(len(gap) and np.median(gap) < near for gap in gaps)
