"""What each column of a table holds, going by its name."""

import re
from dataclasses import dataclass
from functools import lru_cache

from skeleton_zoo.formats.infer.joint_names import words

SCORE_WORDS = ("visibility", "score", "confidence", "likelihood", "conf", "vis", "probability", "prob", "v", "c", "s")
_CHANNELS = {"x": "x", "y": "y", "z": "z", "p": "s", **dict.fromkeys(SCORE_WORDS, "s")}
_ID = "id|idx|index|no|nr|num|number"
_ROLES = {
    "frame": rf"frames?({_ID}|count|name|order)?",
    "image": rf"(image|img|photo|picture)s?({_ID}|(file)?(name|path)?)",
    "time": r"(t|ts|(frame)?times?|timestamp|elapsed|elapsedtime|datetime)"
    r"(in)?(s|secs?|seconds|ms|msec|millis\w*|us|ns)?|secs?|seconds|ms|milliseconds",
    "person": rf"(person|track|tracking|tracker|body|skeleton|player|individual)({_ID})?",
    "joint": rf"(landmark|joint|keypoint|bodypart|kp|point|node|marker|lm)s?({_ID}|name|type)?|name|part",
    "part": r"type|hand|handedness",
    "label": r"(label|class|action|activity|shot|stroke|gesture|exercise|target|behaviou?r|sign|pose|posture|asana"
    rf"|move|movement|letter|gloss)(s|es|name|label|class|type|{_ID})?|category|clase|classe|klasse|kelas|etiqueta",
    "clip": rf"(clip|video|vid|seq|sequence|sample|take|trial|recording|session|file|source|path)"
    rf"({_ID}|(file)?(name|path)?)",
    "subject": rf"(subject|participant|user|signer|performer|actor|athlete|volunteer)({_ID}|name)?",
    "split": r"split|subset|partition",
    "index": r"|index|idx|id|row|unnamed0|indexlevel0",
}
IMAGE_NAME = re.compile(r"\.(jpe?g|png|bmp|webp|tiff?|gif|heic)$", re.I)
_ROLE_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
NOT_A_POSITION = re.compile(
    r"(^|_)(b?box|vel|velocity|speed|acc|accel|acceleration|rot|rotation|orientation|quat|quaternion|angle)(_|$)"
)
_UNIT = re.compile(
    r"\s*[(\[][^\d()\[\]]{2,}[)\]]\s*$|\s*[(\[]m[)\]]\s*$|[_ ](px|mm|cm|m|norm|normali[sz]ed|coord)$", re.I
)
_PERSON = re.compile(r"((?:person|p|body|skeleton|player)_\d+)_(.+)")


@dataclass(frozen=True)
class Columns:
    """Column numbers by meaning.

    `points` is nested by person, joint and channel, with -1 for a channel that a joint lacks. A long table has one
    joint, whose name is empty. `roles` gives the columns for "frame", "time", "label" and so on.
    """

    joints: tuple[str, ...]
    channels: str
    points: list[list[list[int]]]
    roles: dict[str, list[int]]

    def first(self, role: str) -> int | None:
        return self.roles[role][0] if role in self.roles else None


def role_of(name: str) -> str | None:
    """Whether a column or a key holds the frame, the time, the person, the joint or the label."""
    letters = "".join(words(name))
    return next((role for role, pattern in _ROLE_PATTERNS.items() if pattern.fullmatch(letters)), None)


@lru_cache(maxsize=64)
def columns_of(names: tuple[str, ...]) -> Columns:
    """Sort out a header. Columns that mean nothing here, such as angles, are passed over."""
    roles: dict[str, list[int]] = {}
    joints: dict[str, dict[str, int]] = {}
    repeated = []
    for index, name in enumerate(names):
        if role := role_of(name):
            roles.setdefault(role, []).append(index)
        elif found := _joint_and_channel(name):
            joint, channel = found
            if joints.setdefault(joint, {}).setdefault(channel, index) != index and channel != "s":
                repeated.append(name)
    joints = {name: own for name, own in joints.items() if {"x", "y"} <= own.keys()}
    joints = {name: own for name, own in joints.items() if not NOT_A_POSITION.search(name)}
    if "" in joints and len(joints) <= (3 if "joint" in roles else 1):
        joints = {"": joints[""]}
    else:
        joints.pop("", None)
    if joints and repeated:
        raise ValueError(f"it has more than one column for {repeated[0]!r}")
    channels = "".join(channel for channel in "xyzs" if any(channel in own for own in joints.values()))
    if "z" in channels and not all("z" in own for own in joints.values()):
        flat = next(name for name, own in joints.items() if "z" not in own)
        raise ValueError(f"it has no z column for {flat}, though it has for other joints")
    people = _by_person(joints)
    order = tuple(dict.fromkeys(joint for person in people for joint in person))
    points = [
        [[person.get(joint, {}).get(channel, -1) for channel in channels] for joint in order] for person in people
    ]
    return Columns(order, channels, points, roles)


def _joint_and_channel(name: str) -> tuple[str, str] | None:
    parts = words(_UNIT.sub("", name.strip()))
    if not parts:
        return None
    if parts[-1] in _CHANNELS:
        return "_".join(parts[:-1]), _CHANNELS[parts[-1]]
    if parts[0] in _CHANNELS:
        return "_".join(parts[1:]), _CHANNELS[parts[0]]
    if len(parts) > 2 and parts[-1].isdigit() and parts[-2] in _CHANNELS:  # pose_x11
        return "_".join([*parts[:-2], parts[-1]]), _CHANNELS[parts[-2]]
    if glued := re.fullmatch(r"(.+?)(x|y|z|visibility|score|confidence)", "_".join(parts)):  # NOSEX
        return glued[1], _CHANNELS[glued[2]]
    return None


def _by_person(joints: dict[str, dict[str, int]]) -> list[dict[str, dict[str, int]]]:
    """Joints such as `person_1_nose` and `person_2_nose`, divided among their people."""
    people: dict[str, dict[str, dict[str, int]]] = {}
    for name, own in joints.items():
        if not (match := _PERSON.fullmatch(name)):
            return [joints]
        people.setdefault(match[1], {})[match[2]] = own
    return list(people.values()) if people and len(people) < len(joints) else [joints]
