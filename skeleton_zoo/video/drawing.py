"""Skeletons and captions on a picture."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from skeleton_zoo.skeletons.layout import Layout

_LEFT, _RIGHT, _MIDDLE, _INK = "#ffa630", "#3ec1f3", "#ffffff", "#14181f"
_DETAILS = ("eye", "ear", "mouth")  # They would only hide the face.
# Pillow's own font has little but ASCII, so one of the system's comes first.
_FONTS = ("Arial Unicode.ttf", "msyh.ttc", "NotoSansCJK-Bold.ttc", "DejaVuSans-Bold.ttf", "arialbd.ttf")


def caption(label: str, repetitions: int | None) -> str:
    """A label, with its count once the action has been repeated."""
    return f"{label} x {repetitions}" if (repetitions or 0) > 1 else label


def draw(picture: np.ndarray, points: np.ndarray, layout: Layout, captions: Mapping[int | None, str]) -> Image.Image:
    """The picture with each skeleton of (people, joints, 2). A caption is for a row of those, or None for the scene."""
    image = Image.frombytes("RGB", picture.shape[1::-1], np.ascontiguousarray(picture).data, "raw", "RGBX")
    pen, unit = ImageDraw.Draw(image), max(image.size) / 320
    seen = ~np.isnan(points[..., 0])
    for person, visible in zip(points, seen, strict=True):
        if not visible.any():
            continue
        width = round(np.clip(np.ptp(person[visible], axis=0).max() / 70, 1, 2 * unit))
        bones = [bone for bone in _bones(layout) if visible[bone[0]].all()]
        for ends, colour, thin in bones:
            pen.line(person[ends].ravel().tolist(), colour, max(width // 2, 1) if thin else width)
        for joint, thin in {end: thin for ends, _, thin in bones for end in ends}.items():
            pen.circle(person[joint].tolist(), width / 2 if thin else width, _MIDDLE)
    for row, text in captions.items():
        font = _font(round(max(11 * unit, 11)))
        place = np.array([image.width / 2, 0])
        if row is not None and seen[row].any():
            body = points[row, seen[row]]
            place = np.array([body[:, 0].mean(), body[:, 1].min() - 0.15 * np.ptp(body, axis=0).max()])
        left, top, right, bottom = pen.textbbox((0, 0), text, font, anchor="mm")
        half = np.array([right - left, bottom - top]) / 2 + 3 * unit
        centre = np.clip(place - [0, half[1]], half + unit, np.array(image.size) - half - unit)
        pen.rounded_rectangle([*(centre - half), *(centre + half)], 3 * unit, _INK)
        pen.text(tuple(centre - [(left + right) / 2, (top + bottom) / 2]), text, _MIDDLE, font, anchor="mm")
    return image


@cache
def _bones(layout: Layout) -> list[tuple[list[int], str, bool]]:
    """Each bone's ends, its colour, and whether it belongs to a hand on a body."""
    bones = []
    for ends in layout.bones:
        names = [layout.joints[end] for end in ends]
        if not any(word in _DETAILS for name in names for word in name.split("_")):
            sides = {name.partition("_")[0] for name in names}
            colour = (
                _LEFT if sides == {"left"} else _RIGHT if sides == {"right"} or layout.name == "hand21" else _MIDDLE
            )
            bones.append((list(ends), colour, "_hand_" in names[1]))
    return bones


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
