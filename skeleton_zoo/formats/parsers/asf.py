"""Acclaim skeleton files (.asf): bone lengths, rest directions and axes, and forward kinematics over them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

_CHANNELS = ("rx", "ry", "rz", "tx", "ty", "tz")


@dataclass(frozen=True)
class Bone:
    """`offset` runs along the bone at rest, `axes` turns its own axes into the world's, and `channels` move it."""

    offset: np.ndarray
    axes: np.ndarray
    channels: tuple[str, ...]

    def turned(self, parent: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Its rotation in the world, from its parent's and its own (frames, channels) values."""
        angles = [(name[1], angle) for name, angle in zip(self.channels, values.T, strict=True) if name[0] == "r"]
        return _times(_times_rotation(_times(parent, self.axes), angles), self.axes.T)


@dataclass(frozen=True)
class Skeleton:
    """Bones in the file's order, the root first. `links` are (parent, child) names, from the root outwards."""

    bones: Mapping[str, Bone]
    links: Sequence[tuple[str, str]]
    length_unit: float

    def positions(self, motion: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Where each bone ends, as (frames, 3), from (frames, channels) values per bone with angles in radians."""
        root, frames = self.bones["root"], len(motion["root"])
        values = dict(zip(root.channels, motion["root"].T, strict=True))
        ends = {"root": root.offset[:, None] + [values.get(f"t{axis}", np.zeros(frames)) for axis in "xyz"]}
        turns = {"root": root.turned(np.eye(3)[..., None].repeat(frames, axis=2), motion["root"])}
        for parent, child in self.links:
            bone = self.bones[child]
            turns[child] = bone.turned(turns[parent], motion[child]) if bone.channels else turns[parent]
            ends[child] = ends[parent] + _times(turns[child], bone.offset)[0]
        return {name: end.T / self.length_unit for name, end in ends.items()}


# Rotation matrices are held as (column, row, frames), so that each step works on whole rows of frames.


def _times(turns: np.ndarray, constant: np.ndarray) -> np.ndarray:
    return (constant.T @ turns.reshape(3, -1)).reshape(-1, *turns.shape[1:])


def _times_rotation(turns: np.ndarray, angles: Sequence[tuple[str, np.ndarray]]) -> np.ndarray:
    """`turns`, changed in place, times the rotation about fixed axes in the order given."""
    for axis, angle in reversed(angles):
        a, b = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        cos, sin = np.cos(angle), np.sin(angle)
        turns[a], turns[b] = cos * turns[a] + sin * turns[b], cos * turns[b] - sin * turns[a]
    return turns


def parse_asf(data: bytes, source: str) -> Skeleton:
    """The skeleton in the text of an .asf file."""
    text = re.sub(r"#[^\r\n]*", "", data.decode("latin-1").lower())
    _, *parts = re.split(r"(?:^|[\r\n])\s*:(\w+)", text)
    try:
        return _skeleton(dict(zip(parts[::2], parts[1::2], strict=True)))
    except (KeyError, IndexError, ValueError) as error:
        raise ValueError(
            f"{source} is cut off or damaged: it should be an ASF skeleton with a whole hierarchy."
        ) from error


def _fields(block: str) -> dict[str, list[str]]:
    return {words[0]: words[1:] for words in map(str.split, block.splitlines()) if words}


def _blocks(section: str) -> list[str]:
    return [
        block for block, _ in (re.split(r"\bend\b", part, maxsplit=1) for part in re.split(r"\bbegin\b", section)[1:])
    ]


def _skeleton(sections: Mapping[str, str]) -> Skeleton:
    units, root = _fields(sections.get("units", "")), _fields(sections["root"])
    radians = 1.0 if units.get("angle", ["deg"])[0].startswith("rad") else np.pi / 180

    def bone(offset: np.ndarray, angles: Sequence[str], order: str, channels: Sequence[str], allowed: int) -> Bone:
        if offset.shape != (3,) or not set(channels) <= set(_CHANNELS[:allowed]):
            raise ValueError
        angle_about = dict(zip("xyz", np.array(angles, float) * radians, strict=True))
        return Bone(
            offset, _times_rotation(np.eye(3), [(axis, angle_about[axis]) for axis in order]).T, tuple(channels)
        )

    bones = {"root": bone(np.array(root["position"], float), root["orientation"], root["axis"][0], root["order"], 6)}
    for fields in map(_fields, _blocks(sections["bonedata"])):
        offset = np.array(fields["direction"], float) * float(fields["length"][0])
        bones[fields["name"][0]] = bone(offset, fields["axis"][:3], fields["axis"][3], fields.get("dof", []), 3)
    children = _fields(_blocks(sections["hierarchy"])[0])
    links, reached = [], ["root"]
    for parent in reached:
        for child in children.pop(parent, []):
            links.append((parent, child))
            reached.append(child)
    length_unit = float(units.get("length", ["1"])[0])
    if sorted(reached) != sorted(bones) or not length_unit > 0:
        raise ValueError
    return Skeleton(bones, links, length_unit)
