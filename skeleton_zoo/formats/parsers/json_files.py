"""JSON: one frame, lists of frames, and lists of detections, as pose estimators and their users write them."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo.formats.infer.tools import tool_of
from skeleton_zoo.formats.limits import MAX_COLUMNS, MAX_JSON_BYTES, MAX_NESTING
from skeleton_zoo.formats.parsers import placing
from skeleton_zoo.formats.parsers.arrays import poses_of_array
from skeleton_zoo.formats.parsers.cells import Table
from skeleton_zoo.formats.parsers.columns import columns_of, role_of
from skeleton_zoo.formats.parsers.nested_frames import holder_key, people_in, stacked
from skeleton_zoo.formats.parsers.tables import poses_of_detections, poses_of_table
from skeleton_zoo.formats.poses import Poses

_SEQUENCES = ("frames", "annotations", "instance_info", "data", "results", "sequence")
_RATES = ("fps", "frame_rate", "framerate")


def read_json(path: Path) -> Poses:
    if path.stat().st_size > MAX_JSON_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_JSON_BYTES >> 30} GiB for JSON")
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix.lower() == ".jsonl":
        text = "[" + ",\n".join(line for line in text.split("\n") if line.strip()) + "]"
    try:
        poses = _poses(data := json.loads(text))
        return replace(poses, tool=poses.tool or tool_of(data))
    except json.JSONDecodeError as error:
        raise ValueError(
            f"it is cut off or not JSON ({error.msg} at line {error.lineno}, column {error.colno})"
        ) from None
    except RecursionError:
        raise ValueError(f"it is nested more than {MAX_NESTING} levels deep") from None


def _poses(data: Any, depth: int = 0) -> Poses:
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(data, list):
        return _poses_of_list(data)
    if not isinstance(data, dict):
        raise ValueError("it holds no list of frames or detections")
    own = {key.strip().lower(): value for key, value in data.items()}
    held = {key: value for key, value in own.items() if isinstance(value, list | dict)}
    key = next((key for key in _SEQUENCES if key in held), None) or holder_key(tuple(held))
    if key is None and len(held) > 1 and _is_keyed_by_frame(data):
        return _poses_of_list([{"frame": name, "people": frame} for name, frame in data.items()])
    key = key or (_only_key_with_frames(held, depth) if len(held) > 1 and "left_hand_landmarks" not in own else None)
    if "people" in own or "left_hand_landmarks" in own or (key is None and len(held) > 1):
        return _one_frame(data)
    if not held:
        return _one_frame(data) if key or columns_of(tuple(data)).joints else _poses(None)
    poses = _poses(held[key or next(iter(held))], depth + 1)
    with suppress(StopIteration, TypeError, ValueError, OverflowError):
        poses.fps = next(float(own[name]) for name in _RATES if name in own and 0 < float(own[name]) < np.inf)
    with suppress(KeyError, IndexError, TypeError, AttributeError):  # MMPose and COCO list their joints apart.
        meta = own.get("meta_info", {}).get("keypoint_id2name", {})
        names = tuple(map(str, [meta[str(joint)] for joint in range(len(meta))] or own["categories"][0]["keypoints"]))
        # WholeBody's names for fingers are nobody else's, and its count is clear.
        poses.names = names if poses.values.shape[2:-1] == (len(names),) and len(names) < 133 else poses.names
    return poses


def _only_key_with_frames(held: dict[str, Any], depth: int) -> str | None:
    """A key of the author's own, beside others that hold no poses."""
    keys = []
    for key, value in held.items():
        with suppress(ValueError):
            keys += [key] * (isinstance(value, list) and _poses(value, depth + 1).values[:, 0].size >= 16)
    if len(keys) > 1:
        raise ValueError(f"it has poses under several keys, such as {keys[0]!r} and {keys[1]!r}; save each in a file")
    return keys[0] if keys else None


def _is_keyed_by_frame(data: dict[str, Any]) -> bool:
    """Whether numbered keys stand for frames rather than for the joints of one."""
    with suppress(ValueError):
        if any(person is data for person in people_in(data)):
            return False
    return all(placing.last_number(name) is not None for name in data)


def _one_frame(frame: Any) -> Poses:
    poses = stacked(people_in(frame))
    poses.values = poses.values.swapaxes(0, 1) if poses.values.size else poses.values
    return poses


def _poses_of_list(items: list[Any]) -> Poses:
    first = next((item for item in items if item or item == 0), None)
    if isinstance(first, dict) and (_is_table_row(first) or (first is items[0] and _is_table_row(items[-1]))):
        return poses_of_table(_table([item or {} for item in items]))
    if _starts_with_a_number(first):
        with suppress(ValueError, TypeError, OverflowError):  # Frames with nobody in them make it ragged.
            return poses_of_array(np.array(items, float))
    if not isinstance(first, list | dict):
        return _one_frame(items)
    groups = [people_in(item) or [None] for item in items]
    poses = stacked(list(chain.from_iterable(groups)))
    if not poses.values.size:
        return poses
    owners = np.repeat(np.arange(len(items)), [len(group) for group in groups])
    if isinstance(first, dict) and isinstance(first.get("ys"), dict):  # ml5's examples.
        with suppress(AttributeError, KeyError, TypeError, StopIteration):
            labels = _table([{"label": next(iter(item["ys"].values()))} for item in items])
            return replace(poses_of_detections(poses, owners, labels), sequence=False)
    return poses_of_detections(poses, owners, _details(items, first))


def _is_table_row(item: Any) -> bool:
    if not isinstance(item, dict) or holder_key(tuple(key for key, value in item.items() if isinstance(value, list))):
        return False
    return bool(columns_of(tuple(key for key, value in item.items() if not isinstance(value, list | dict))).joints)


def _starts_with_a_number(item: Any) -> bool:
    return _starts_with_a_number(item[0]) if item and isinstance(item, list) else isinstance(item, int | float)


def _table(records: list[Any], keys: tuple[str, ...] | None = None) -> Table:
    if not all(isinstance(record, dict) for record in records):
        raise ValueError("its frames are not all written in the same way")
    keys = tuple(dict.fromkeys(chain.from_iterable(records))) if keys is None else keys
    if len(keys) > MAX_COLUMNS:
        raise ValueError(f"it has more than {MAX_COLUMNS} different keys")
    columns = [[record.get(key) for record in records] for key in keys]
    return Table(keys, [[None if isinstance(cell, list | dict) else cell for cell in column] for column in columns])


def _details(items: list[Any], first: Any) -> Table | None:
    """The frame number, time, person and label that go with each item, if the items have them."""
    entries = first.items() if isinstance(first, dict) else ()
    keys = tuple(key for key, value in entries if role_of(key) and not isinstance(value, list | dict))
    return _table([item or {} for item in items], keys) if keys else None
