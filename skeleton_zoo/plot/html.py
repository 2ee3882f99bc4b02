"""The parts of a page that opens offline. Every string given here is shown as text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape, unescape
from importlib.resources import files
from itertools import zip_longest
from pathlib import Path

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from skeleton_zoo.plot.style import BLUE, FAINT, GRID, INK, MUTED, ORANGE, RED, SIDES

_OPENING = '<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="generator" content="skeleton_zoo">'
_ORIGIN = '<meta name="origin" content="{}">'
_ITEMS_IN_SIGHT, _LETTERS_IN_SIGHT = 5, 100
# The browser itself refuses every connection.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
_CONFIG = {"displayModeBar": False, "responsive": True, "scrollZoom": False}
_COLOURS = {"ink": INK, "muted": MUTED, "faint": FAINT, "grid": GRID, "blue": BLUE, "orange": ORANGE, "red": RED}


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: Sequence[str]

    def html(self, origin: str = "") -> str:
        """The whole file. `origin` is a fingerprint of what it shows, for `origin_of`."""
        colours = "".join(f"--{name}:{value};" for name, value in (_COLOURS | SIDES).items())
        has_figures = any('class="plotly-graph-div"' in section for section in self.sections)
        page = f"""{_OPENING}{_ORIGIN.format(origin)}
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(self.title)}</title><style>:root {{ {colours} }}{asset("page.css")}</style></head>
<body><main><h1>{escape(self.title)}</h1><p>{escape(self.subtitle)}</p>
{f"<script>{get_plotlyjs()}</script>" if has_figures else ""}{"".join(self.sections)}
</main></body></html>
"""
        return page.encode(errors="replace").decode()  # A file's name need not be valid Unicode.


def origin_of(path: Path) -> str | None:
    """The origin that a page was written with, if any. None for a file that is no page, and must not be replaced."""
    with path.open("rb") as file:
        start = file.read(len(_OPENING) + 100).decode(errors="replace")
    found = re.match(f"{re.escape(_OPENING)}(?:{_ORIGIN.format('([0-9a-f]*)')})?", start)
    return found and (found[1] or "")


def asset(name: str) -> str:
    return (files("skeleton_zoo.plot") / "assets" / name).read_text(encoding="utf-8")


def plot(figure: go.Figure, *, narrowest: int = 0) -> str:
    """A section with a figure, which scrolls below `narrowest` pixels. Its titles become text, which can wrap."""
    title, bare = figure.layout.title, go.Figure(figure)
    bare.update_layout(title={"text": "", "subtitle": {"text": ""}}, margin_t=30, height=figure.layout.height - 46)
    drawn = bare.to_html(full_html=False, include_plotlyjs=False, config=_CONFIG)
    scrolling = f'<div class="wide"><div style="min-width: {narrowest}px">{drawn}</div></div>'
    return words(unescape(title.text), [note(unescape(title.subtitle.text or "")), scrolling])


def words(heading: str, parts: Iterable[str]) -> str:
    """A section of the parts that the functions below make."""
    return f"<section><h2>{escape(heading)}</h2>{''.join(parts)}</section>"


def paragraph(sentence: str) -> str:
    return "<p>" + re.sub(r"`(skeleton-zoo [^`]*)`", r"<code>\1</code>", escape(sentence)) + "</p>"


def note(sentence: str) -> str:
    return f'<p class="note">{escape(sentence)}</p>'


def finding(kind: str, message: str, items: Sequence[str], playlist: int | None = None) -> str:
    play = "" if playlist is None else _link("Play them", playlist)
    lead = f"<p><b>{escape(kind.capitalize())}.</b> {escape(message)} {play}</p>"
    return f'<div class="finding">{lead}{bullets(items)}</div>'


def bullets(items: Sequence[str], playlists: Sequence[int] = ()) -> str:
    """A list, folded away after its first few items. Each may open one of the player's playlists."""
    rows = [
        f"<li>{_folded(item) if to is None else _link(item, to)}</li>" for item, to in zip_longest(items, playlists)
    ]
    first, rest = "".join(rows[:_ITEMS_IN_SIGHT]), rows[_ITEMS_IN_SIGHT:]
    folded = f"<details><summary>{len(rest):,} more</summary><ul>{''.join(rest)}</ul></details>" if rest else ""
    return f"<ul>{first}</ul>{folded}" if rows else ""


def _link(name: str, playlist: int) -> str:
    return f'<button class="link" data-group="{playlist}">{escape(name)}</button>'


def _folded(item: str) -> str:
    if len(item) <= 3 * _LETTERS_IN_SIGHT:
        return escape(item)
    return f"<details><summary>{escape(item[:_LETTERS_IN_SIGHT])}…</summary>{escape(item)}</details>"


def tiles(classes: Iterable[tuple[str, str, int | None]]) -> str:
    """For each name, caption and playlist, a button on which the player draws that playlist's first clip."""
    buttons = []
    for name, caption, playlist in classes:
        opens = "disabled" if playlist is None else f'data-group="{playlist}"'
        buttons.append(
            f"<button {opens}><canvas></canvas><b>{escape(name)}</b><small>{escape(caption)}</small></button>"
        )
    return f'<div class="tiles">{"".join(buttons)}</div>'


def bars(rows: Iterable[tuple[str, float, str]]) -> str:
    """For each name, a bar of a length from 0 to 1, and its value in words."""
    cells = (
        f'<span>{escape(name)}</span><i style="width: {length:.1%}"></i><b>{escape(value)}</b>'
        for name, length, value in rows
    )
    return f'<div class="bars">{"".join(cells)}</div>'


def table(facts: Mapping[str, object]) -> str:
    rows = (f"<tr><th>{escape(name)}</th><td>{escape(str(value))}</td></tr>" for name, value in facts.items())
    return f"<table>{''.join(rows)}</table>"
