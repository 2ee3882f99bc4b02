"""The look that every figure shares, and users' names as text that plotly will not interpret."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from skeleton_zoo.skeletons import Layout

INK, MUTED, FAINT, GRID = "#1f2933", "#66717e", "#b4bcc6", "#e9edf1"
BLUE, ORANGE, RED = "#0072b2", "#e68a00", "#c62828"
SIDES = {"middle": "#56616d", "left": BLUE, "right": ORANGE}
PALETTE = (BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7b61c9", "#a6a02c", "#8c564b", "#17a2b8")
BLUES = ((0, "#ffffff"), (1e-6, "#dcebf4"), (0.5, "#7fb8d8"), (1, "#004e7a"))  # One clip in many still shows.
HEAT = ((0, "#ffffff"), (0.4, "#fbb871"), (1, "#b3261e"))
LONGEST_LABEL = 28

_AXIS = {"automargin": True, "gridcolor": GRID, "zeroline": False, "title": {"standoff": 8}}
_TEMPLATE = {
    "layout": {
        "font": {"family": "system-ui, Helvetica, Arial, sans-serif", "size": 13, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "colorway": PALETTE,
        "title": {"x": 0, "xref": "container", "yref": "container", "yanchor": "bottom"},
        "margin": {"l": 16, "r": 16, "t": 76, "b": 24},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": "white", "font": {"color": INK}},
        "modebar": {"remove": ["sendChartToCloud", "lasso", "select"]},  # The first would upload the user's data.
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}
# Tags, entities, LaTeX and hover templates.
_MARKUP = re.compile(r"[<>&$%]")


def text(value: object, longest: int | None = None) -> str:
    """A name as plotly must be given it to show it letter for letter, less its middle if over `longest`."""
    name = str(value).encode(errors="replace").decode()  # A file's name need not be valid Unicode.
    if longest and len(name) > longest:
        name = f"{name[: longest - longest // 3 - 1]}…{name[-(longest // 3) :]}"
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", name)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def described_layout(layout: Layout, recorded: np.ndarray) -> str:
    """Such as "coco17, 2-D", or "13 of coco17's 17 joints, 2-D" where the files hold only the `recorded` ones."""
    some = f"{recorded.sum()} of {layout.name}'s {len(recorded)} joints"
    return f"{layout.name if recorded.all() else some}, {layout.dims}-D"


def named_axis(names: Sequence[object], *, downward: bool = False, **more: Any) -> dict[str, Any]:
    """An axis with names at 0, 1, 2... On a category axis, plotly would take a name such as "7" for a number."""
    ends = [-0.5, len(names) - 0.5]
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [text(name, LONGEST_LABEL) for name in names],
        "range": ends[::-1] if downward else ends,
        "showgrid": False,
        "ticklabelstandoff": 6,
    } | more


def segments(points: np.ndarray, pairs: Any) -> np.ndarray:
    """(coordinates, vertices) of one trace that joins pairs of the (..., nodes, coordinates) points, and no others."""
    ends = points[..., np.asarray(pairs, np.intp).reshape(-1, 2), :]
    breaks = np.full_like(ends[..., :1, :], np.nan)
    return np.concatenate([ends, breaks], axis=-2).reshape(-1, points.shape[-1]).T


def figure(
    traces: Iterable[dict[str, Any]], title: str, subtitle: str = "", *, height: int, **layout: Any
) -> go.Figure:
    """A figure in the shared style. Users' names in the titles must have been through `text`."""
    heading = {
        "text": title,
        "font": {"size": 17},
        "pad": {"l": 16},
        "y": 1 - 30 / height,
        "subtitle": {"text": subtitle, "font": {"size": 13, "color": MUTED}},
    }
    return go.Figure(list(traces), {"template": _TEMPLATE, "title": heading, "height": height} | layout)


def bars(names: Sequence[object], values: Any, number_format: str, title: str, subtitle: str = "") -> go.Figure:
    """A bar for each name, from the top down, with its value at its end."""
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": np.asarray(values).tolist(),
        "y": list(range(len(names))),
        "marker": {"color": BLUE},
        "texttemplate": f"%{{x:{number_format}}}",
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": [text(name) for name in names],
        "hoverinfo": "text",
    }
    return figure(
        [trace],
        title,
        subtitle,
        height=100 + (28 if len(names) <= 20 else 20) * len(names),
        margin={"r": 64},
        xaxis={"visible": False},
        yaxis=named_axis(names, downward=True),
    )
