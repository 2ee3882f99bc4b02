"""Biovision hierarchy files, by forward kinematics."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from skeleton_zoo.formats.infer.axes import UnsettledError, oriented
from skeleton_zoo.formats.infer.joint_names import KNOWN, project_names, snake_case
from skeleton_zoo.formats.limits import MAX_JOINTS
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.skeletons.layout import WORLD_AXES, Layout

_MOTION = re.compile(r"motion\s+frames\s*:\s*(\d+)\s+frame\s+time\s*:\s*(\S+)", re.I)
_CHANNEL = re.compile(r"[xyz](position|rotation)")
# What a rig needs between a body's joints, and no sensor sees.
_RIGGING = re.compile(r"root|reference|armature|spine|chest|back|neck|collar|clavicle|buttock|hip|twist|roll|end|top")
_KEPT = KNOWN - {"root", "chest", "left_collar", "right_collar"}


@dataclass
class _Joint:
    name: str
    parent: int | None
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: dict[str, int] = field(default_factory=dict)  # With the column of each.


def read_bvh(path: Path) -> Clip:
    with path.open(encoding="utf-8-sig") as file:
        header = []
        for line in file:
            header.append(line)
            if line.lstrip()[:5].lower() == "frame" and "time" in line.lower():
                break
        text = "".join(header)
        if not (start := _MOTION.search(text)):
            raise ValueError("it has no MOTION section with Frames and Frame Time")
        joints = _hierarchy(text[: start.start()])
        motion = _motion([line for line in file if line.strip() and line[0] != "`"], joints, int(start[1]))
    period = _number(start[2])
    kept, layout = _layout(joints)
    points = _positions(joints, motion)[kept].transpose(2, 0, 1)
    with suppress(UnsettledError):  # The format has y up, unless the floor shows otherwise.
        layout = oriented(layout, points[:: 1 + len(points) // 128])[0]
    return Clip(points, layout, fps=round(1 / period, 3) if period > 0 else None, source=str(path))


def _number(word: str) -> float:
    try:
        return float(word.replace(",", "."))
    except ValueError:
        raise ValueError(f"it has {word[:40]!r} where a number should be") from None


def _hierarchy(text: str) -> list[_Joint]:
    joints: list[_Joint] = []
    open_joints: list[int | None] = []  # None is an End Site.
    coming: int | None = None
    columns = 0
    for line in re.sub(r"([{}])", r"\n\1\n", text).splitlines():
        keyword, *rest = line.split() or [""]
        keyword, current = keyword.lower(), open_joints[-1] if open_joints else None
        if keyword in ("root", "joint"):
            coming = len(joints)
            joints.append(_Joint(" ".join(rest) or f"joint {coming}", current))
            if len(joints) > MAX_JOINTS:
                raise ValueError(f"it has more than {MAX_JOINTS} joints")
        elif keyword == "{":
            open_joints.append(coming)
            coming = None
        elif keyword == "}":
            if not open_joints:
                raise ValueError("its hierarchy closes a brace that it never opened")
            open_joints.pop()
        elif keyword == "offset" and current is not None:
            if len(rest) != 3:
                raise ValueError(f"the OFFSET of {joints[current].name} is not three numbers")
            joints[current].offset = [_number(word) for word in rest]
        elif keyword == "channels" and current is not None:
            channels = [word.lower() for word in rest[1:]]
            if rest[:1] != [str(len(set(channels)))] or not all(map(_CHANNEL.fullmatch, channels)):
                raise ValueError(
                    f"the CHANNELS of {joints[current].name} are not a count, then positions and rotations"
                )
            joints[current].channels = {channel: columns + index for index, channel in enumerate(channels)}
            columns += len(channels)
    if open_joints or not columns:
        raise ValueError("its hierarchy is incomplete")
    return joints


def _motion(lines: list[str], joints: list[_Joint], frames: int) -> np.ndarray:
    columns = sum(len(joint.channels) for joint in joints)
    if len(lines) < frames or not lines:
        raise ValueError(f"it is cut off or empty, with {len(lines)} of its {frames} frames")
    try:
        motion = np.loadtxt([line.replace(",", ".") for line in lines], np.float32, ndmin=2, comments=None)
    except ValueError as error:
        raise ValueError(f"its motion is not {columns} numbers a frame ({str(error).partition(';')[0]})") from None
    if motion.shape[1] != columns:
        raise ValueError(f"its frames have {motion.shape[1]} numbers, but its joints have {columns} channels")
    return motion


def _positions(joints: list[_Joint], motion: np.ndarray) -> np.ndarray:
    """(joints, 3, frames). A position channel replaces the offset, and rotations apply in the order given."""
    columns = np.ascontiguousarray(motion.T)
    positions = np.empty((len(joints), 3, len(motion)), np.float32)
    bases: list[list[np.ndarray]] = []  # Each joint's three axes, as (3, frames).
    world = list(np.eye(3, dtype=np.float32)[..., None])
    for index, joint in enumerate(joints):
        basis = list(world if joint.parent is None else bases[joint.parent])
        positions[index] = 0 if joint.parent is None else positions[joint.parent]
        for axis, letter in enumerate("xyz"):
            column = joint.channels.get(f"{letter}position")
            positions[index] += basis[axis] * (joint.offset[axis] if column is None else columns[column])
        for channel, column in joint.channels.items():
            if channel.endswith("rotation"):
                angle = np.radians(columns[column])
                cos, sin = np.cos(angle), np.sin(angle)
                a, b = (("xyz".index(channel[0]) + step) % 3 for step in (1, 2))
                basis[a], basis[b] = cos * basis[a] + sin * basis[b], cos * basis[b] - sin * basis[a]
        bases.append(basis)
    return positions


def _layout(joints: list[_Joint]) -> tuple[list[int], Layout]:
    """The joints to keep, and their layout. A human body loses its rigging; any other figure keeps every joint."""
    found = project_names(tuple(joint.name for joint in joints))
    names = [name or snake_case(joint.name) for name, joint in zip(found, joints, strict=True)]
    human = set(BODY.joints[1:]) <= set(names)
    kept = [index for index, name in enumerate(names) if not human or name in _KEPT or not _RIGGING.search(name)]
    bones = []
    for index in kept:
        parent = joints[index].parent
        while parent is not None and parent not in kept:
            parent = joints[parent].parent
        if parent is not None:
            bones.append((names[parent], names[index]))
    return kept, Layout(f"bvh{len(kept)}", [names[index] for index in kept], bones, WORLD_AXES)
