"""The player as a section of a page: the data that the scripts in assets/ play."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from skeleton_zoo.evaluation.clips import plain_spelling
from skeleton_zoo.inference.tracks import followed_people
from skeleton_zoo.plot import bodies, html
from skeleton_zoo.plot.lanes import Lane
from skeleton_zoo.plot.packing import packed
from skeleton_zoo.plot.style import FAINT, PALETTE
from skeleton_zoo.skeletons import Clip, Layout
from skeleton_zoo.skeletons.frames import USUAL_FPS

Playable = dict[str, Any]


@dataclass(frozen=True)
class Playlist:
    """Clips to step through, by their places among the player's."""

    title: str
    members: list[int]


def followed(clip: Clip) -> Clip:
    """The clip with its people in the order in which timelines and annotations number them."""
    return clip.replace(points=followed_people(clip), scores=None) if clip.people > 1 and clip.seen.any() else clip


def playable(
    clip: Clip, recorded: np.ndarray, *, step: int, first: int = 0, lanes: Sequence[Lane] = (), name: str = ""
) -> Playable:
    """Every `step`th frame of a clip that starts at its file's frame `first`."""
    frames = {"start": first, "stop": first + clip.frames, "fps": clip.fps or USUAL_FPS}
    return {"name": name, "about": "", "lanes": lanes} | frames | packed(clip.points, clip.layout, step, recorded)


def player(layout: Layout, clips: Sequence[Playable], playlists: Sequence[Playlist], quiet: Iterable[str] = ()) -> str:
    """The player, which opens on the first clip of the first playlist. `quiet` labels, such as idle, are grey."""
    angle = bodies.opening_angle(layout)
    skeleton = {
        "joints": layout.joints,
        "bones": bodies.bones_by_side(layout),
        "axes": [bodies.source_axis(layout, axis) for axis in bodies.own_axes(layout)],
        "view": {"yaw": angle / 2, "pitch": angle / 3},
        "floor": bool(angle),
    }
    data = {"skeleton": skeleton, "clips": clips, "groups": playlists, "colours": _colours(clips, quiet)}
    # With no "<" in it, no name can end the script.
    inert = json.dumps(data, default=vars, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    code = "".join(html.asset(f"{name}.js") for name in ("figure", "timeline", "player"))
    scripts = f'<script id="data" type="application/json">{inert}</script><script type="module">{code}</script>'
    return html.asset("player.html") + scripts


def _colours(clips: Sequence[Playable], quiet: Iterable[str]) -> list[tuple[str, str]]:
    """One colour for a class, however the model and the file spell it."""
    labels = {mark.label: plain_spelling(mark.label) for c in clips for lane in c["lanes"] for mark in lane.marks}
    colours = dict(zip(sorted(set(labels.values()) - set(map(plain_spelling, quiet))), cycle(PALETTE)))
    return [(label, colours.get(plain, FAINT)) for label, plain in labels.items()]
