"""One frame as programs hold it: nested lists, dictionaries of joints, or MediaPipe's objects."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from skeleton_zoo.formats.limits import MAX_JOINTS, MAX_NESTING
from skeleton_zoo.formats.parsers.cells import as_name, spelling_key
from skeleton_zoo.formats.parsers.columns import SCORE_WORDS, columns_of, role_of
from skeleton_zoo.formats.parsers.placing import empty_grid
from skeleton_zoo.formats.poses import Poses

# Where the joints, or the people who have them, are kept; best first.
_HOLDERS = (
    *("people", "pose_keypoints_2d", "pose_keypoints", "keypoints", "pose_landmarks", "landmarks", "landmark"),
    *("joints", "points", "pose", "poses", "persons", "instances", "detections", "bodies", "skeleton", "hands"),
    *("hand_landmarks", "multi_hand_landmarks", "pose_world_landmarks", "world_landmarks"),
    *("keypoint", "kpts", "xs", "predictions"),
)
_RANK = {name.replace("_", ""): rank for rank, name in enumerate(_HOLDERS)}
_HOLISTIC = {"pose_landmarks": 33, "left_hand_landmarks": 21, "right_hand_landmarks": 21}
_SCORED = ("pose_keypoints_2d", "pose_keypoints")
_SCORE_LISTS = ("keypoint_scores", "keypoint_score", "keypoints_conf", "kp_score", "scores", "confidences")
_PLAIN = (list, tuple, dict)
_CONTAINERS = (*_PLAIN, np.ndarray)
_SCALARS = (float, int, str, np.generic, type(None))

Person = Any  # A sequence of numbers, of points or of joints, or a mapping from names to those.


class Joints(list[Any]):
    """Flat numbers whose channels are known."""

    def __init__(self, numbers: Any, channels: str) -> None:
        super().__init__(numbers)
        self.channels = channels


@lru_cache(maxsize=256)
def holder_key(keys: tuple[str, ...]) -> str | None:
    """The key under which a dictionary keeps its joints or its people."""
    ranks = {key: _RANK.get(str(key).strip().lower().replace("_", "")) for key in keys}
    return min((key for key in keys if ranks[key] is not None), key=lambda key: ranks[key] or 0, default=None)


@lru_cache(maxsize=256)
def _joint_keys(keys: tuple[str, ...]) -> dict[str, str] | None:
    """The keys of a joint's channels and of its "name", or None if these are not a joint's keys."""
    own = {str(key).strip().lower(): key for key in keys}
    if not {"x", "y"} <= own.keys():
        return None
    found = {axis: own.get(axis) for axis in "xyz"}
    found["s"] = next((own[word] for word in (*SCORE_WORDS, "visible") if word in own), None)
    found["name"] = own.get("name") or next((own[word] for word in own if role_of(word) == "joint"), own.get("id"))
    return {channel: key for channel, key in found.items() if key is not None}


def _keys_of(joint: Any) -> dict[str, str] | None:
    if isinstance(joint, dict):
        keys = _joint_keys(tuple(joint := _unnested(joint)))
        return None if keys and isinstance(joint[keys["x"]], _CONTAINERS) else keys
    if isinstance(joint, _SCALARS) or not hasattr(joint, "x"):
        return None
    return _joint_keys(tuple(name for name in ("x", "y", "z", "name", *SCORE_WORDS[:3]) if hasattr(joint, name)))


def _unnested(joint: Any) -> Any:
    """PoseNet and others keep a joint's coordinates one level down."""
    return joint | joint["position"] if isinstance(joint, dict) and isinstance(joint.get("position"), dict) else joint


def _first(items: Any) -> Any:
    """The first item that is not null or empty."""
    return next((item for item in items if item is not None and not (isinstance(item, _PLAIN) and not item)), None)


def people_in(frame: Any, depth: int = 0) -> list[Person]:
    """The people of one frame. An empty slot is None."""
    if depth > MAX_NESTING:
        raise ValueError(f"it is nested more than {MAX_NESTING} levels deep")
    if frame is None:
        return []
    if isinstance(frame, dict):
        return _people_in_dict(frame, depth)
    if not isinstance(frame, list | tuple | np.ndarray):
        return people_in(_plain(frame), depth + 1)
    if (first := _first(frame)) is None:
        return []
    if isinstance(first, _SCALARS) or _keys_of(first) or _is_point(first):
        return [frame]
    return [person for item in frame for person in people_in(item, depth + 1) or [None]]


def _is_point(item: Any) -> bool:
    return isinstance(item, list | tuple | np.ndarray) and 1 < len(item) <= 5 and isinstance(item[0], _SCALARS)


def _people_in_dict(frame: dict[str, Any], depth: int) -> list[Person]:
    if "left_hand_landmarks" in frame or "right_hand_landmarks" in frame:
        return _holistic(frame, depth)
    keys = tuple(frame)
    if (lists := _joint_keys(keys)) and isinstance(frame[lists["x"]], _CONTAINERS):  # Every x, and every y.
        own = {axis: frame[lists[axis]] for axis in "xyz" if axis in lists}
        others = (each for key, each in frame.items() if key not in map(lists.get, own) and _are_scores(each, own["x"]))
        return _joined(own | {"s": next(others, None)})
    if (key := holder_key(keys)) is not None and not isinstance(frame[key], str):
        if (scores := next((frame[name] for name in _SCORE_LISTS if name in frame), None)) is not None:
            with suppress(TypeError, ValueError, OverflowError):  # They may be the scores of people.
                points = np.array(frame[key], float)
                if points.shape[:-1] == np.shape(scores) and points.shape[-1] in (2, 3):
                    return _joined(dict(zip("xyz", np.moveaxis(points, -1, 0), strict=False)) | {"s": scores})
        people = people_in(frame[key], depth + 1)
        scored = key in _SCORED or (key == "keypoints" and "image_id" in frame)
        flat = scored and people and isinstance(_first(frame[key]), _SCALARS) and len(people[0]) % 3 == 0
        return [Joints(people[0], "xys")] if flat else people
    if keys and all(str(key).isdigit() and isinstance(frame[key], _SCALARS) for key in keys):  # ml5's numbers.
        return [[frame[key] for key in sorted(keys, key=int)]]
    held = [value for value in frame.values() if isinstance(value, _CONTAINERS)]
    first = _first(held)
    if _keys_of(first) or (len(held) > 1 and _is_point(first)) or (not held and columns_of(keys).joints):
        return [frame]
    if len(held) > 1 and first is not None:
        raise ValueError(f"none of its keys, such as {keys[0]!r}, is keypoints, landmarks or a joint with x and y")
    return people_in(first, depth + 1)


def _are_scores(values: Any, xs: Any) -> bool:
    fits = isinstance(values, list) and len(values) == len(xs)
    return fits and all(isinstance(value, int | float) and 0 <= value <= 2 for value in values)


def _joined(lists: dict[str, Any]) -> list[Person]:
    """People from a list for each channel."""
    lists = {channel: each for channel, each in lists.items() if isinstance(each, _CONTAINERS)}
    values = np.moveaxis(_numbers(list(lists.values())), 0, -1)
    people: Any = values.reshape(-1, values.shape[-2] * len(lists)) if values.size else []
    return [Joints(person.tolist(), "".join(lists)) for person in people]


def _plain(frame: Any) -> Any:
    """Another library's object as a dictionary or a list."""
    if hasattr(frame, "keys") and all(isinstance(key, str) and not key.isdigit() for key in frame.keys()):  # noqa: SIM118
        return dict(frame)
    held = {name: getattr(frame, name) for name in (*_HOLDERS, *_HOLISTIC) if not callable(getattr(frame, name, len))}
    if held:
        return held
    if hasattr(frame, "__array__"):
        return np.asarray(frame)
    if isinstance(frame, _SCALARS) or not hasattr(frame, "__len__"):
        raise ValueError(f"it has {str(frame)[:40]!r} where the joints of a frame should be")
    return list(frame)


def _holistic(frame: dict[str, Any], depth: int) -> list[Person]:
    """MediaPipe Holistic's body and hands, flattened as people save them."""
    numbers = []
    for key, count in _HOLISTIC.items():
        part = np.full((count, 4 if count == 33 else 3), np.nan, np.float32)
        if people := people_in(frame.get(key), depth + 1):
            values = stacked(people[:1]).values.reshape(count, -1)[:, : part.shape[1]]
            part[:, : values.shape[1]] = values
        numbers.append(part.ravel())
    return [np.concatenate(numbers)]


def stacked(people: Sequence[Person]) -> Poses:
    """Detections as poses of (1, detections, ...), with NaN for those that are None."""
    present = [person for person in people if person is not None]
    if not present:
        return Poses.of_nobody()
    try:
        poses = _from_mappings(present) if isinstance(present[0], dict) else _from_sequences(present)
    except (TypeError, AttributeError, OverflowError):
        raise ValueError("its joints are not all written in the same way, as numbers") from None
    if len(present) < len(people):
        values = np.full((len(people), *poses.values.shape[1:]), np.nan, np.float32)
        values[[person is not None for person in people]] = poses.values
        poses.values = values
    poses.values = poses.values[None]
    return poses


def _numbers(items: Sequence[Any]) -> np.ndarray:
    try:
        with np.errstate(over="ignore"):
            return np.array(items, np.float32)
    except (TypeError, OverflowError):
        raise ValueError("its joints are not all written in the same way, as numbers") from None
    except ValueError as error:
        if "sequence" in str(error):
            raise ValueError("its frames do not all have the same number of values") from None
        raise ValueError(f"it has {str(error).partition(': ')[2][:40]} where a number should be") from None


def _from_mappings(people: Sequence[Mapping[str, Any]]) -> Poses:
    """People as {"nose": point, ...}, or as rows of a wide table."""
    keys = tuple(dict.fromkeys(chain.from_iterable(people)))
    names = tuple(key for key in keys if any(isinstance(person.get(key), _CONTAINERS) for person in people))
    if names:
        poses = _from_sequences([[person.get(name) for name in names] for person in people])
        poses.names = names
        return poses
    columns = columns_of(keys)
    wanted = [keys[index] if index >= 0 else "" for joint in columns.points[0] for index in joint]
    values = _numbers([[person.get(key) for key in wanted] for person in people])
    return Poses(values.reshape(len(people), len(columns.joints), -1), columns.joints, columns.channels)


def _from_sequences(people: Sequence[Any]) -> Poses:
    first = _first(people[0])
    if keys := _keys_of(first):
        return _from_joints(people, keys, first)
    if isinstance(first, _SCALARS):
        values = _numbers(people)
        channels = people[0].channels if isinstance(people[0], Joints) else None
        return Poses(values.reshape(len(people), -1, len(channels)), channels=channels) if channels else Poses(values)
    blank = [None] * len(first)
    return Poses(_numbers([[blank if p is None or not len(p) else p for p in person] for person in people]))


def _from_joints(people: Sequence[Any], keys: dict[str, str], first: Any) -> Poses:
    joints = list(chain.from_iterable(people))
    joints = list(map(_unnested, joints)) if _unnested(first) is not first else joints
    is_dict = isinstance(first, dict)

    def column(key: str) -> list[Any]:
        return [(joint or {}).get(key) if is_dict else getattr(joint, key, None) for joint in joints]

    values = {channel: _numbers(column(key)) for channel, key in keys.items() if channel != "name"}
    if "z" in values and np.isnan(values["z"]).all():
        del values["z"]
    table, channels = np.array(list(values.values())).T, "".join(values)
    counts, names = [len(person) for person in people], column(keys["name"]) if "name" in keys else [None]
    if any(names):
        return _by_name(table, names, counts, channels)
    if len(set(counts)) > 1:
        raise ValueError("its frames do not all have the same number of joints, and the joints have no names")
    return Poses(table.reshape(len(people), counts[0], -1), channels=channels)


def _by_name(table: np.ndarray, names: list[Any], counts: list[int], channels: str) -> Poses:
    """Joints that come in any order, or only when they are seen."""
    order: dict[str, int] = {}
    position = {name: order.setdefault(spelling_key(as_name(name)), len(order)) for name in dict.fromkeys(names)}
    if len(order) > MAX_JOINTS:
        raise ValueError(f"it names more than {MAX_JOINTS} joints")
    owners, joints = np.repeat(np.arange(len(counts)), counts), np.array([position[name] for name in names])
    if "" in order and not np.isnan(table[joints == order[""], 0]).all():
        raise ValueError("some of its joints have names and others have none")
    values = empty_grid(np.array([0]), np.array([len(counts) - 1]), (len(order), len(channels)), table.size)[0]
    values[owners, joints] = table
    named = [index for name, index in order.items() if name]
    if np.isin(np.flatnonzero(np.bincount(owners * len(order) + joints) > 1) % len(order), named).any():
        raise ValueError("it has the same joint twice in one list")
    spelling = {index: as_name(name) for name, index in position.items()}
    return Poses(values[:, named], tuple(spelling[index] for index in named), channels)
