"""The pooled set and its protocols. Clips that were made, not recorded, only ever train."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import progress
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents
from skeleton_zoo.datasets.benchmarks.registry import BENCHMARKS
from skeleton_zoo.datasets.corpus import CORPUS, Source
from skeleton_zoo.datasets.dataset import Dataset, Entry, FoldIndices, Protocol
from skeleton_zoo.datasets.general import actions, made, recorded
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY

_SOURCES: dict[str, Benchmark | Source] = {name: BENCHMARKS[name] for name in recorded.BENCHMARKS}
_SOURCES |= {name: CORPUS[name] for name in recorded.CORPUS}
_SHOWN_BY = {  # The first that has an action counts.
    "nothing": (actions.IDLE,),
    "arms and hips": actions.NEED_HIPS,
    "both arms": actions.TWO_HANDED,
    "feet": actions.FOOT_ACTIONS,
    "legs": actions.LEG_ACTIONS,
    "arms": actions.ARM_ACTIONS,
}


def _tags(clip: Clip, source: str, group: str, style: str) -> dict[str, Any]:
    """Where a clip comes from, and what `batching.filming` needs to know of its action."""
    action = clip.label
    rhythm = "ongoing" if action in actions.ONGOING else "repeated" if action in actions.REPEATED else "once"
    shown_by = next((part for part, named in _SHOWN_BY.items() if action in named), "body")
    origin: dict[str, Any] = {"source": source, "group": group, "role": recorded.role(source, group), "style": style}
    origin["build"] = recorded.BUILD_OF.get(source, "markers")
    origin["weight"] = actions.WEIGHTS.get(str(action), 1)
    return origin | {"rhythm": rhythm, "shown_by": shown_by}


def _read(root: Path | None) -> Contents:
    found: list[tuple[Clip, str, str, str]] = []
    for number, source in enumerate(progress(_SOURCES, "pooling", unit="set")):
        random = np.random.RandomState(number)  # This generator's stream is frozen.
        for clip, group in recorded.clips_of(source, root):
            found.append((clip, source, group, source))
            if recorded.role(source, group) == "train":
                found += ((copy, source, group, "made") for copy in made.variations(clip, random))
    scenes = ((clip, "fall_videos", group, "by scene") for clip, group in recorded.by_scene(root))
    found += (each for each in scenes if recorded.role(*each[1:3]) == "train")
    real = [each for each in found if each[1] == each[3] and recorded.role(*each[1:3]) == "train"]
    for index, clip in made.generated([each[0] for each in real], np.random.RandomState(len(_SOURCES))):
        found.append((clip, *real[index][1:3], "generated"))
    clips = (clip.replace(subject=f"{source} {group}") for clip, source, group, _ in found)
    return Contents.of(clips, [_tags(*each) for each in found])


def is_recorded(entry: Entry) -> bool:
    """Whether a clip of the pooled set is as its authors recorded it."""
    return bool(entry.tags["style"] == entry.tags["source"])


def _protocol(tested: Callable[[Entry], bool], left_out: str | None = None) -> Protocol:
    def fold(entries: Sequence[Entry]) -> list[FoldIndices]:
        train = [i for i, it in enumerate(entries) if it.tags["role"] == "train" and it.tags["source"] != left_out]
        return [(train, [i for i, entry in enumerate(entries) if tested(entry) and is_recorded(entry)])]

    return fold


def load_general(root: PathLike | None = None) -> Dataset:
    """The pooled set. `root` holds a folder for each benchmark, and has `corpus` beside it."""
    return GENERAL.load(root)


GENERAL = Benchmark(
    name="general",
    title="Actions pooled from fourteen public sets",
    credit="; ".join(f"{source.title}, {source.credit}" for source in _SOURCES.values()),
    terms="for research use, as some of its sets are. "
    + " ".join(f"{source.title}: {source.terms}." for source in _SOURCES.values()),
    where="each of " + ", ".join(_SOURCES),
    layout=BODY,
    classes=actions.CLASSES,
    clips=30473,
    splitters={
        "people": _protocol(lambda entry: entry.tags["role"] == "test"),
        "without_kard": _protocol(lambda entry: entry.tags["source"] == "kard", left_out="kard"),
        "calibration": _protocol(lambda entry: entry.tags["role"] == "calibrate"),
    },
    read=_read,
    notes=(
        "Every test clip is a real recording. Sets that name nobody hold out groups of files (the fall videos) or runs "
        "of files (Penn Action), so a person there may also be in training. The sets' labels are merged by name. "
        "Stretches of CMU, CAD-60 and the fall videos are model-labelled, by keywords, posture and scene. "
        "`none` is learnt from real people who stand, sit, lie and work at a desk, from broken tracks, and from poses "
        "held still. Training also has clips made from real ones: seated, with the arms held otherwise, and with "
        "generated gestures, exercises and falls. It draws `wave` and `fall` 1.5 times as often as it otherwise "
        "would, and misses among the test clips prompted both. "
        "These weights have seen test people of every benchmark above, so never start a model for one from here."
    ),
)
