"""Other people's joint names as the project's own."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from skeleton_zoo.skeletons.builtin import BODY, LAYOUTS

KNOWN = {joint for layout in LAYOUTS.values() for joint in layout.joints}
_HAND = LAYOUTS["hand21"].joints
_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)|[\W_]+")
_PREFIX = re.compile(r"^(mixamorig\d*|bip\d+|jointtype|joints?|(pose|hand)?landmarks?|keypoints?|kpt?|pose|body)(?=\D)")
_SUFFIX = re.compile(r"(position|pos|joint)$")

_SYNONYMS = {
    "pelvis": "hipcenter hipcentre centerhip spinebase midhip hips hip",
    "spine": "spinemid midspine spinenavel",
    "neck": "shouldercenter shouldercentre centershoulder neckbase",
    "chest": "spinechest",
    "*_collar": "clavicle",
    "*_shoulder": "shldr sho shoulder1",
    "*_elbow": "elb",
    "*_wrist": "wri",
    "*_ankle": "ank",
}
# Rigs name a joint after the bone that starts there, and OpenNI calls a wrist a hand. Earlier words win.
_RIG_NAMES = {
    "pelvis": "pelvis root",
    "spine": "spine torso abdomen spine1 spine01 chest",
    "neck": "neck neck1 neck01",
    "*_shoulder": "upperarm uparm arm shldr",
    "*_elbow": "elbow forearm lowerarm lowarm",
    "*_wrist": "wrist hand",
    "*_hip": "upleg upperleg thigh",
    "*_knee": "knee lowerleg lowleg leg shin calf",
    "*_ankle": "ankle foot",
    "*_foot": "foot toebase toes toe ball",
}
# Tools whose words mean other joints than a rig's do, each with the words that give it away.
_DIALECTS = {
    ("neck1", "leftshoulder1"): {"head": "nose", "root": "root"},  # Apple Vision
    ("spine1", "spine3", "leftcollar", "leftknee"): {"spine1": "lower_spine", "spine2": "spine", "spine3": "chest"},
    ("thorax", "upperneck", "headtop"): {"upperneck": "neck", "headtop": "head"},  # MPII
}
_NUMBERED_PARTS = {
    **dict.fromkeys(("pose", "body"), LAYOUTS["mediapipe33"].joints),
    **dict.fromkeys(("lefthand", "handleft", "lhand", "lh", "left"), tuple(f"left_hand_{name}" for name in _HAND)),
    **dict.fromkeys(("righthand", "handright", "rhand", "rh", "right"), tuple(f"right_hand_{name}" for name in _HAND)),
}


@lru_cache(maxsize=16384)
def words(name: str) -> tuple[str, ...]:
    """The lower-case words and numbers of a name in any style."""
    return tuple(word.lower() for word in _BOUNDARY.split(unicodedata.normalize("NFKC", name)) if word)


def snake_case(name: str) -> str:
    return "_".join(words(name)) or name


def _spellings(joint: str, word: str) -> list[str]:
    """The ways to write `word` for the side that `joint` is on, less separators."""
    side = joint.partition("_")[0]
    if side not in ("left", "right"):
        return [word]
    return [side + word, word + side, side[0] + word, word + side[0]]


def _by_joint(table: dict[str, str]) -> dict[str, list[str]]:
    sided = {joint.replace("*", side): names for joint, names in table.items() for side in ("left", "right")}
    return {joint: [s for word in names.split() for s in _spellings(joint, word)] for joint, names in sided.items()}


_OWN_WORDS = {joint: re.sub(r"^(left|right)_|_", "", joint) for joint in sorted(KNOWN)}
_PLAIN = {
    spelling: joint
    for table in (_OWN_WORDS, _SYNONYMS, {"mouth_left": "leftmouth", "mouth_right": "rightmouth"})
    for joint, spellings in _by_joint(table).items()
    for spelling in spellings
}
_RIG = _by_joint(_RIG_NAMES)


def _squashed(name: str) -> str:
    letters = "".join(words(name.rpartition(":")[2]))
    return letters if letters in _PLAIN else _SUFFIX.sub("", _PREFIX.sub("", letters))


def joint_numbers(names: Sequence[str]) -> list[int] | None:
    """The numbers of joints that are only numbered, as in `L0` or `landmark_12`."""
    matches = [re.fullmatch(r"(\D*)(\d{1,6})", "".join(words(name))) for name in names]
    if all(matches) and len({match[1] for match in matches if match}) == 1:
        return [int(match[2]) for match in matches if match]
    return None


@lru_cache(maxsize=256)
def project_names(names: tuple[str, ...]) -> tuple[str | None, ...]:
    """The project's name for each joint, its own name in snake case if there is none, or None for a face mesh."""
    squashed = [_squashed(name) for name in names]
    found = [_PLAIN.get(key) or _numbered_part(name) for key, name in zip(squashed, names, strict=True)]
    if "right_face_0" not in found:  # Only WholeBody's face, by this package's names, is kept.
        found = [None if re.fullmatch(r"face_\d+", joint or "") else joint for joint in found]
    if not any(set(found) <= {None, *layout.joints} for layout in LAYOUTS.values()):
        renamed = _renamed_rig(found, squashed)
        found = renamed if len(set(renamed) & set(BODY.joints)) > len(BODY.joints) / 3 else found
    for signs, meanings in _DIALECTS.items():
        if set(signs) <= set(squashed) and "leftarm" not in squashed:
            found = [meanings.get(key, joint) for key, joint in zip(squashed, found, strict=True)]
    # Where two names mean one joint, the second keeps its own name.
    taken: set[str | None] = set()
    for index, joint in enumerate(found):
        if joint is not None and joint in taken:
            found[index] = f"{snake_case(names[index])}_{index}"
        taken.add(joint)
    return tuple(found)


def _numbered_part(name: str) -> str | None:
    """Holistic's `pose_11` or `left_hand_4` by name."""
    if match := re.fullmatch(r"(\D+?)(?:landmarks?|lm)?(\d{1,6})", "".join(words(name))):
        if match[1] == "face":
            return None
        if int(match[2]) < len(_NUMBERED_PARTS.get(match[1], ())):
            return _NUMBERED_PARTS[match[1]][int(match[2])]
    return snake_case(name)


def _renamed_rig(found: list[str | None], squashed: list[str]) -> list[str | None]:
    found = list(found)
    free = {key: index for index, key in enumerate(squashed)}
    for joint, spellings in _RIG.items():
        index = next((free[spelling] for spelling in spellings if spelling in free), None)
        holder = found.index(joint) if joint in found else None
        if index is None:
            continue
        if holder is not None and holder != index:
            if not joint.endswith(("_shoulder", "_hip")):
                continue
            # Beside an upper arm, a rig's "shoulder" is the collar bone; likewise its "hip" beside a thigh.
            found[holder] = joint.replace("shoulder", "collar").replace("hip", "buttock")
        found[index] = joint
        del free[squashed[index]]
    return found
