"""The layouts that a file's named or numbered joints could belong to."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from skeleton_zoo.formats.infer.joint_names import KNOWN, project_names
from skeleton_zoo.formats.limits import MAX_JOINTS
from skeleton_zoo.skeletons.builtin import BODY, LAYOUTS
from skeleton_zoo.skeletons.layout import IMAGE_AXES, Layout

_SELDOM_IN_PART = ("h36m17", "halpe26", "azure32", "smpl22", "smpl24", "mpii16", "jhmdb15", "openpose15", "vision19")
_POSE, _LEFT, _RIGHT, _FACES = range(33), range(33, 54), range(54, 75), ([None] * 468, [None] * 478)
_MOVING = [0, 1, 2, 3, 6, 7, 8, 12, 13, 14, 15, 17, 18, 19, 25, 26, 27]  # Of the 32 in Human3.6M's own files.
# Other orders in which a layout's joints come: the position in it of each, or None for one that is left out.
_ORDERS: dict[str, list[Sequence[int | None]]] = {
    "mediapipe33": [range(25), *([*_POSE, *face] for face in _FACES)],
    "holistic75": [
        range(33, 75),
        *([*_POSE, *face, *_LEFT, *_RIGHT] for face in _FACES),
        [*_FACES[0], *_LEFT, *_POSE, *_RIGHT],
    ],
    "h36m17": [[_MOVING.index(joint) if joint in _MOVING else None for joint in range(32)]],
    "smpl24": [[*range(24), *[None] * 21]],
    "wholebody133": [[*range(17), None, None, None, 17, 20, 18, 21, 19, 22, *range(23, 133)]],  # Halpe's 136
}


class Match(NamedTuple):
    """A layout, and the position in it of each of the file's joints; None for one that is left out."""

    layout: Layout
    places: list[int | None]


@lru_cache(maxsize=64)
def match_names(names: tuple[str, ...], given: Layout | None, likely: Layout | None, markers: bool = False) -> Match:
    """The layout that holds these joints. If none does, or for a set of `markers`, they make one of their own."""
    joints = project_names(names)
    wanted = {joint for joint in joints if joint}
    if given:
        match = _match(joints, given)
        found = sum(place is not None for place in match.places)
        if found and (found == len(wanted) or 2 * found >= len(given.joints)):
            return match
        if len(names) == len(given.joints) and not wanted & KNOWN:
            return Match(given, list(range(len(names))))
        stranger = next(name for name, place in zip(names, match.places, strict=True) if place is None)
        raise ValueError(f"its joints, such as {stranger!r}, are not those of {given.name}")
    if not 0 < len(wanted) <= MAX_JOINTS:
        raise ValueError(f"it names {len(wanted)} joints, and there must be 1 to {MAX_JOINTS}")
    fitting = [each for each in LAYOUTS.values() if wanted <= set(each.joints)]
    exact = [layout for layout in fitting if len(layout.joints) == len(wanted)]
    if likely and wanted <= set(_names_of(likely)) and not exact:
        return _match(joints, likely)
    if not (exact if markers else fitting):
        return _match(joints, _own_layout([joint for joint in joints if joint]))
    return _match(joints, min(exact or fitting, key=lambda each: (each.name in _SELDOM_IN_PART, len(each.joints))))


def match_order(numbers: Sequence[int], layouts: Sequence[Layout]) -> list[Match]:
    """What joints without names could be: all of a layout, counted from 0 or 1, or some of one, counted from 0."""
    low, high, count = min(numbers), max(numbers), len(numbers)
    if len(set(numbers)) < count:
        raise ValueError("it has a joint number twice")
    if low > 1 or high - low + 1 > count:
        if len(layouts) > 1 and 25 < high < 33:  # Of the layouts that people number, only MediaPipe's has such joints.
            layouts = [each for each in layouts if each.name == "mediapipe33" or each.name not in LAYOUTS]
        return [Match(layout, list(numbers)) for layout in layouts if high < len(layout.joints)]
    orders = [(each, order) for each in layouts for order in (range(len(each.joints)), *_ORDERS.get(each.name, ()))]
    return [Match(each, [order[number - low] for number in numbers]) for each, order in orders if len(order) == count]


def _names_of(layout: Layout) -> tuple[str | None, ...]:
    return layout.joints if set(layout.joints) <= KNOWN else project_names(layout.joints)


def _match(joints: tuple[str | None, ...], layout: Layout) -> Match:
    position = {joint: index for index, joint in enumerate(_names_of(layout)) if joint}
    return Match(layout, [position.get(joint or "") for joint in joints])


def _own_layout(joints: list[str]) -> Layout:
    """A layout with the bones and the axes of the built-in one that shares the most joints with it."""
    nearest = max(LAYOUTS.values(), key=lambda layout: len(set(joints) & set(layout.joints)))
    bones = [(nearest.joints[parent], nearest.joints[child]) for parent, child in nearest.bones]
    is_body = len(set(joints) & set(BODY.joints)) > len(BODY.joints) / 2
    if is_body and not set(nearest.joints) <= set(joints):  # What joined the limbs may be missing.
        bones += [(f"{side}_hip", f"{side}_shoulder") for side in ("left", "right") if nearest.joints[0] != "nose"]
    axes = nearest.axes if is_body else IMAGE_AXES
    return Layout(f"custom{len(joints)}", joints, [bone for bone in bones if set(bone) <= set(joints)], axes)
