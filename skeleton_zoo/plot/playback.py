"""Which frames an animation holds, and the controls that play them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from skeleton_zoo.plot.style import FAINT, GRID, INK
from skeleton_zoo.skeletons.frames import USUAL_FPS

MOST_FRAMES = 300
_MOST_POINTS = 60_000  # Crowds get fewer frames, so that no recording makes a heavy page.
_SLOWEST_FPS = 5
_EXCERPT_FPS, _EXCERPT_FRAMES = 10, 20


@dataclass(frozen=True)
class Reel:
    """The frames to show, the seconds between two of them, and what to tell the viewer about those left out."""

    frames: np.ndarray
    interval: float
    note: str = ""


def choose_frames(start: int, stop: int, fps: float | None, points_per_frame: int) -> Reel:
    """Frames that play at their true speed: all of them, every few, or excerpts from a long recording."""
    rate = fps or USUAL_FPS
    room = int(np.clip(_MOST_POINTS // points_per_frame, 2 * _EXCERPT_FRAMES, MOST_FRAMES))
    step = max(-(-(stop - start) // room), round(rate / USUAL_FPS), 1)
    if step == 1 or rate / step >= _SLOWEST_FPS:
        return Reel(np.arange(start, stop, step), step / rate, f"one frame in {step} shown" if step > 1 else "")
    step = max(round(rate / _EXCERPT_FPS), 1)
    excerpt = step * np.arange(_EXCERPT_FRAMES)
    firsts = np.linspace(start, stop - 1 - excerpt[-1], room // _EXCERPT_FRAMES).astype(int)
    note = f"{len(firsts)} evenly spaced excerpts of {_EXCERPT_FRAMES * step / rate:.2g} s shown"
    return Reel((firsts[:, None] + excerpt).ravel(), step / rate, note)


def clock(seconds: float) -> str:
    """A time as 4.20 s, as 12:04.2 from a minute on, or as 1:12:04."""
    minutes, rest = divmod(round(seconds, 1), 60)
    if minutes >= 60:
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{int(rest):02}"
    return f"{minutes:.0f}:{rest:04.1f}" if minutes else f"{seconds:.2f} s"


def animate(figure: go.Figure, frames: Sequence[list[dict[str, Any]]], labels: Sequence[str], interval: float) -> None:
    """Give a figure its frames, each a change to every trace, with buttons and a slider."""
    if len(frames) < 2:
        return
    redraw = figure.data[0].type == "scatter3d"  # Flat traces move without it, which is much faster.

    def pace(seconds: float) -> dict[str, Any]:
        frame = {"duration": 1000 * seconds, "redraw": redraw}
        return {"frame": frame, "transition": {"duration": 0}, "mode": "immediate"}

    figure.frames = [{"name": str(index), "data": traces} for index, traces in enumerate(frames)]
    buttons = {
        "type": "buttons",
        "direction": "right",
        "showactive": False,
        "bordercolor": FAINT,
        "buttons": [
            {"label": "Play", "method": "animate", "args": [None, pace(interval) | {"fromcurrent": True}]},
            {"label": "Pause", "method": "animate", "args": [[None], pace(0)]},
        ],
    }
    slider = {
        "steps": [{"label": label, "method": "animate", "args": [[str(i)], pace(0)]} for i, label in enumerate(labels)],
        "currentvalue": {"xanchor": "left", "offset": 6, "font": {"size": 13, "color": INK}},
        # A slider cannot be without tick labels, only without visible ones.
        "font": {"size": 1, "color": "rgba(0,0,0,0)"},
        "ticklen": 0,
        "minorticklen": 0,
        "tickwidth": 0,
        "bgcolor": GRID,
        "bordercolor": FAINT,
        "transition": {"duration": 0},
    }
    corner = {"x": 0, "xanchor": "left", "y": 0, "yanchor": "top"}
    below_axis = 0 if redraw or figure.layout.xaxis.visible is False else 34
    figure.update_layout(
        updatemenus=[buttons | corner | {"pad": {"t": below_axis + 16}}],
        sliders=[slider | corner | {"pad": {"t": below_axis + 4, "l": 130}}],
        margin={"b": below_axis + 70},
    )
