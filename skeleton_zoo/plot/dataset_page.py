"""A dataset as a page: what will hurt training, its clips in the player, and those that a model gets wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from skeleton_zoo._util.messages import listed, progress
from skeleton_zoo.datasets.checks import DatasetCheck, missing_by_name
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.evaluation.clips import plain_spelling
from skeleton_zoo.inference.classify import UNKNOWN, Prediction, classify
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.plot import html
from skeleton_zoo.plot.lanes import certainty, verdict_lanes
from skeleton_zoo.plot.packing import MOST_VALUES, frame_step
from skeleton_zoo.plot.player import Playable, Playlist, followed, playable, player
from skeleton_zoo.plot.style import counted, described_layout
from skeleton_zoo.plot.typical import by_typicality
from skeleton_zoo.skeletons.preparation import NobodyError

MOST_CLIPS = 1500
_MOST_GROUPS = 30
_CLEAN = "Nothing found: no uneven classes, no empty or duplicate clips, no often missing joints."


@dataclass(frozen=True)
class Verdicts:
    """What a model says of a dataset's clips."""

    predictions: dict[int, Prediction]
    """For each clip with somebody in it."""
    wrong: list[int]
    """Surest first."""
    groups: dict[str, list[int]]
    """The mistakes by their kind, or unlabelled clips by the model's label. The largest group is first."""
    summary: str

    @classmethod
    def of(cls, model: Any, dataset: Dataset) -> "Verdicts":
        """A clip of a class that the model lacks is right if the model calls it unknown."""
        run, predictions = predictor(model), {}
        for index, clip in enumerate(progress(dataset, "Classifying", unit="clip")):
            try:
                predictions[index] = classify(run, clip)
            except NobodyError:
                continue  # The findings name it.
        taught = set(map(plain_spelling, run.classes))
        right = {name: plain if (plain := plain_spelling(name)) in taught else UNKNOWN for name in dataset.classes}
        untaught = [name for name in dataset.classes if plain_spelling(name) not in taught]
        # The reader takes a folder's or a file's name for the class where there is no other.
        unlabelled = untaught == dataset.classes and (is_one_folder(dataset) or len(untaught) == len(dataset))
        wrong, groups = [], defaultdict(list)
        for index in sorted(predictions, key=lambda i: (predictions[i].label == UNKNOWN, -predictions[i].probability)):
            true, said = dataset.entries[index].label, predictions[index].label
            if unlabelled:
                groups[said].append(index)
            elif plain_spelling(said) != right[true]:
                wrong.append(index)
                groups[f"{true}, taken for {said}"].append(index)
        summary = f"The model gets {len(wrong):,} of {counted(len(predictions), 'clip')} wrong."
        if unlabelled:
            summary = f"The model has no class called {listed(untaught, 3)}, so its labels are neither right nor wrong."
        elif untaught:
            summary += f" It has no class for {listed(untaught, 8)}, where only {UNKNOWN} is right."
        largest = sorted(groups.items(), key=lambda pair: -len(pair[1]))[:_MOST_GROUPS]
        return cls(predictions, wrong, dict(largest), summary)


def is_one_folder(dataset: Dataset) -> bool:
    """Whether a dataset is a folder of clips with no labels but its name."""
    return list(map(plain_spelling, dataset.classes)) == [plain_spelling(dataset.name)]


@dataclass(frozen=True)
class _Wish:
    """Clips for a playlist, of `size` in all. Where the page has no room for all, `ends` keeps the first and last."""

    title: str
    size: int
    clips: Sequence[int]
    ends: bool = False

    def by_priority(self) -> Sequence[int]:
        return list(chain(*zip(self.clips, self.clips[::-1], strict=True))) if self.ends else self.clips


def dataset_page(
    dataset: Dataset, checked: DatasetCheck, verdicts: Verdicts | None = None, short: Callable[[str], str] = str
) -> html.Page:
    """The player opens on the surest mistake, or else on a typical clip. `short` shortens a clip's path."""
    labels, wishes = dataset.labels(), dict[object, _Wish]()
    if verdicts and verdicts.wrong:
        wishes["wrong"] = _Wish("Mistakes, surest first", len(verdicts.wrong), verdicts.wrong)
    sizes = np.bincount(labels, minlength=len(dataset.classes)).tolist()
    compared = max(3 * MOST_CLIPS // len(sizes), 20)
    for index in progress(np.flatnonzero(sizes).tolist(), "Choosing examples", unit="class"):
        ranked = by_typicality(dataset, np.flatnonzero(labels == index), compared)
        wishes[index] = _Wish(f"{dataset.classes[index]}, typical first", sizes[index], ranked, ends=True)
    for finding in (each for each in checked.findings if each.clips):
        wishes[finding] = _Wish(finding.kind.capitalize(), len(finding.clips), finding.clips)
    for title, group in verdicts.groups.items() if verdicts else ():
        wishes["said", title] = _Wish(title, len(group), group)
    clips, playlists = _as_many_as_fit(dataset, list(wishes.values()), checked.recorded, verdicts, short)
    playlist_of = {key: place for place, key in enumerate(wishes)}

    found = [html.finding(f.kind, f.message, f.items, playlist_of.get(f)) for f in checked.findings]
    wrong = Counter(labels[verdicts.wrong].tolist() if verdicts else ())
    tiles = [
        (name, counted(size, "clip") + (f"\n{wrong[index]:,} wrong" if wrong[index] else ""), playlist_of.get(index))
        for index, (name, size) in enumerate(zip(dataset.classes, sizes, strict=True))
    ]
    sections = [
        html.words("What will hurt training", found or [html.paragraph(_CLEAN)]),
        *([_said(verdicts, playlist_of)] if verdicts else []),
        player(dataset.layout, clips, playlists, [UNKNOWN]),
        html.words("Classes", [html.tiles(tiles)]),
        *([_lengths(checked.frames)] if np.ptp(checked.frames) else []),
    ]
    if shares := missing_by_name(dataset.layout.joints, checked.missing):
        bars = html.bars((name, share, f"{share:.1%}") for name, share in shares.items())
        sections.append(html.words("Missing joints", [html.note("Of the frames with somebody in view."), bars]))
    subjects = {entry.subject for entry in dataset.entries} - {None}
    length = "" if np.ptp(checked.frames) else f" of {counted(checked.frames[0], 'frame')}"
    facts = [counted(len(dataset), "clip") + length, counted(len(dataset.classes), "class", "classes")]
    facts += [counted(len(subjects), "subject")] if subjects else []
    return html.Page(dataset.name, " · ".join([*facts, described_layout(dataset.layout, checked.recorded)]), sections)


def _as_many_as_fit(
    dataset: Dataset, wishes: list[_Wish], recorded: np.ndarray, verdicts: Verdicts | None, short: Callable[[str], str]
) -> tuple[list[Playable], list[Playlist]]:
    """A clip from each playlist in turn, until the page is full. Each playlist gets at least one."""
    held: dict[int, Playable] = {}
    room, share = MOST_VALUES, MOST_VALUES // min(len(dataset), max(40, 2 * len(wishes)))
    for turn, indices in enumerate(zip_longest(*(wish.by_priority() for wish in wishes))):
        if turn and (room <= 0 or len(held) >= MOST_CLIPS):
            break
        for index in {index for index in indices if index is not None} - held.keys():
            clip = followed(dataset[index])
            step, said = frame_step(clip.points, share), verdicts and verdicts.predictions.get(index)
            label, name = dataset.entries[index].label, short(clip.source or f"clip {index}")
            lanes = verdict_lanes(said, label, clip.frames) if said else []
            facts = [name, label, "" if clip.subject is None else f"subject {clip.subject}"]
            facts += [f"the model says {said.label} ({certainty(said)})"] if said and clip.frames == 1 else []
            about = " · ".join(filter(None, [*facts, f"one frame in {step} is held" * (step > 1)]))
            held[index] = playable(clip, recorded, step=step, lanes=lanes, name=name) | {"about": about}
            room -= clip.points.size // step
    places = {index: place for place, index in enumerate(held)}
    playlists = []
    for wish in wishes:
        members = [places[index] for index in wish.clips if index in held]
        part = f"{len(members):,} of " * (len(members) < wish.size)
        playlists.append(Playlist(f"{wish.title} ({part}{wish.size:,})", members))
    return list(held.values()), playlists


def _said(verdicts: Verdicts, playlist_of: dict[object, int]) -> str:
    titles = [f"{title}: {len(group):,}" for title, group in verdicts.groups.items()]
    links = html.bullets(titles, [playlist_of["said", title] for title in verdicts.groups])
    return html.words("What the model says", [html.paragraph(verdicts.summary), links])


def _lengths(frames: np.ndarray) -> str:
    low, middle, high = np.quantile(frames, (0, 0.5, 1)).astype(int).tolist()
    width = 1 + (high - low) // 8
    counts = np.bincount((frames - low) // width).tolist()
    firsts = range(low, high + 1, width)
    names = [f"{first:,}" + f" to {min(first + width - 1, high):,}" * (width > 1 and first < high) for first in firsts]
    bars = html.bars((name, n / max(counts), counted(n, "clip")) for name, n in zip(names, counts, strict=True))
    return html.words("Clip lengths", [html.note(f"In frames. The median is {middle:,}."), bars])
