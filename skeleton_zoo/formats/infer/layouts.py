"""The layouts that a file's named or numbered joints could belong to."""

from functools import lru_cache
from typing import NamedTuple

from skeleton_zoo.formats.infer.joint_names import KNOWN, project_names
from skeleton_zoo.formats.limits import MAX_JOINTS
from skeleton_zoo.skeletons.builtin import BODY, LAYOUTS
from skeleton_zoo.skeletons.layout import IMAGE_AXES, Layout


class Match(NamedTuple):
    """A layout, and the position in it of each of the file's joints; None for one that is left out."""

    layout: Layout
    places: list[int | None]


@lru_cache(maxsize=64)
def match_names(names: tuple[str, ...], given: Layout | None, likely: Layout | None) -> list[Match]:
    """The layouts that hold these joints, best first. If none does, the joints make a layout of their own."""
    joints = project_names(names)
    wanted = {joint for joint in joints if joint}
    if given:
        match = _match(joints, given)
        found = sum(place is not None for place in match.places)
        if found and (found == len(wanted) or 2 * found >= len(given.joints)):
            return [match]
        if len(names) == len(given.joints) and not wanted & KNOWN:
            return [Match(given, list(range(len(names))))]
        stranger = next(name for name, place in zip(names, match.places, strict=True) if place is None)
        raise ValueError(f"its joints, such as {stranger!r}, are not those of {given.name}")
    if not 0 < len(wanted) <= MAX_JOINTS:
        raise ValueError(f"it names {len(wanted)} joints, and there must be 1 to {MAX_JOINTS}")
    fitting = sorted((each for each in LAYOUTS.values() if wanted <= set(each.joints)), key=lambda x: len(x.joints))
    exact = [layout for layout in fitting if len(layout.joints) == len(wanted)]
    if likely and likely.name != BODY.name and wanted <= set(_names_of(likely)) and not exact:
        return [_match(joints, layout) for layout in (likely, *fitting)]
    return [_match(joints, layout) for layout in exact or fitting or [_own_layout([j for j in joints if j])]]


def match_numbers(numbers: list[int], given: Layout | None, likely: Layout | None) -> list[Match]:
    """The layouts that numbered joints could be: all of one, counted from 0 or 1, or some of one, counted from 0."""
    low, high = min(numbers), max(numbers)
    if len(set(numbers)) < len(numbers):
        raise ValueError("it has a joint number twice")
    own = [likely] if likely and all(likely.joints != layout.joints for layout in LAYOUTS.values()) else []
    layouts = [given] if given else [*LAYOUTS.values(), *own]
    if low <= 1 and high - low + 1 == len(numbers):
        whole = [layout for layout in layouts if len(layout.joints) == len(numbers)]
        return [Match(layout, [number - low for number in numbers]) for layout in whole]
    if not given and 25 < high < 33:  # Of the layouts that people number, only MediaPipe's has such joints.
        layouts = [LAYOUTS["mediapipe33"], *own]
    return [Match(layout, list(numbers)) for layout in layouts if high < len(layout.joints)]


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
    axes = nearest.axes if is_body else IMAGE_AXES
    return Layout(f"custom{len(joints)}", joints, [bone for bone in bones if set(bone) <= set(joints)], axes)
