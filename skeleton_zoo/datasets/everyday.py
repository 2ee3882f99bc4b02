"""Seven benchmarks pooled into one 3-D set of everyday actions, which `deep_stgc_pooled` is trained on."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo.datasets import derived_clips
from skeleton_zoo.datasets.benchmarks import utkinect
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.benchmarks.loading import default_places, load
from skeleton_zoo.datasets.benchmarks.registry import BENCHMARKS
from skeleton_zoo.datasets.dataset import Dataset, Entry, FoldIndices
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.mapping import point_map
from skeleton_zoo.skeletons.people import track

IDLE = "none"
SOURCES = ("florence", "utkinect", "msr_action3d", "utd_mhad", "nucla", "kard", "sbu")
# Each action, and the benchmarks' names for it. Every one stays the same action in a mirror.
_POOLED = {
    "wave": "wave, wave hands, high arm wave, horizontal arm wave, two hand wave",
    "clap": "clap, clap hands, hand clap",
    "walk": "walk, walk around",
    "jog": "jog, jogging",
    "sit down": "sit down",
    "stand up": "stand up",
    "drink": "drink, drink from a bottle",
    "phone call": "phone call, answer phone",
    "check watch": "read watch",
    "throw": "throw, high throw",
    "kick": "forward kick, side kick, kicking",
    "punch": "forward punch, side boxing, boxing, punching",
    "push": "push",
    "bow": "bow, bend",
    "squat": "squat",
    "lunge": "lunge",
    "pick up": "pick up, pick up with one hand, pick up with two hands",
    "tie shoe": "tight lace",
    "put on jacket": "donning",
    "take off jacket": "doffing",
    "cross arms": "cross arms",
    "arm curl": "arm curl",
    "basketball shot": "basketball shoot",
    "bowling": "bowling",
    "golf swing": "golf swing",
    "baseball swing": "baseball swing",
    "tennis swing": "tennis swing",
}
ACTION_OF = {name: action for action, known_as in _POOLED.items() for name in names(known_as)}
_ALSO_DONE_SEATED = ("wave", "clap", "drink", "phone call", "check watch", "cross arms", "throw")
_HELD_OUT = {"utd_mhad": "8", "sbu": "s07"}  # Subject 10 elsewhere.


def _held_out(entry: Entry) -> bool:
    people = re.findall(r"s?\d+", entry.tags["person"])  # SBU's subjects are pairs, such as s01s07.
    return _HELD_OUT.get(entry.tags["source"], "10") in people


def _fold(entries: Sequence[Entry], tested: Sequence[bool]) -> list[FoldIndices]:
    """Seated copies only ever train."""
    test = [i for i, entry in enumerate(entries) if tested[i] and not entry.tags["seated"]]
    return [([i for i in range(len(entries)) if not tested[i]], test)]


def _new_people(entries: Sequence[Entry]) -> list[FoldIndices]:
    return _fold(entries, [_held_out(entry) for entry in entries])


def _without_kard(entries: Sequence[Entry]) -> list[FoldIndices]:
    [(train, test)] = _fold(entries, [entry.tags["source"] == "kard" for entry in entries])
    return [(train, [i for i in test if entries[i].label != IDLE])]


def actor(clip: Clip, action: str) -> Clip:
    """The clip on the common body. Of two people, the actor is the one whose striking limb reaches furthest."""
    poses = track(clip.points).reshape(clip.people, clip.frames, -1) @ point_map(clip.layout, BODY)
    people = poses.reshape(clip.people, clip.frames, -1, 3)
    root, end = ("hip", "ankle") if action == "kick" else ("shoulder", "wrist")
    roots, ends = ([BODY.index(f"{side}_{part}") for side in ("left", "right")] for part in (root, end))
    reach = np.nan_to_num(np.abs(people[:, :, ends, 0] - people[:, :, roots, 0])).max(axis=(1, 2))
    return clip.replace(points=people[reach.argmax()], layout=BODY, label=action)


def _clips(source: str, root: Path | None) -> Iterator[tuple[Clip, bool]]:
    """A benchmark's everyday clips and those made from them, each with whether it is a seated copy."""
    random = np.random.RandomState(SOURCES.index(source))  # This generator's stream is frozen.
    for index, clip in enumerate(load(source, root and root / source)):
        if not (action := ACTION_OF.get(str(clip.label))):
            continue
        body = actor(clip, action)
        yield body, False
        if action in _ALSO_DONE_SEATED and index % 3 == 0:
            yield derived_clips.seated(body, random), True
        if index % 5 == 0 or (action == "sit down" and index % 2 == 0):
            # A phone held still at the ear is a call, so those clips only give their first pose.
            moment = 0 if action in ("phone call", "drink", "check watch") else random.choice([0, 1, 1, random.rand()])
            yield derived_clips.held_pose(body, moment, random).replace(label=IDLE), False
    if source == "utkinect":
        yield from ((clip, False) for clip in pauses(root))


def pauses(root: Path | None) -> Iterator[Clip]:
    """The stretches between UTKinect's actions in which the person stays in place."""
    folder = root / "utkinect" if root else next(place for place in default_places("utkinect") if place.exists())
    for recording in utkinect.recordings(folder):
        yield from filter(derived_clips.is_still, (actor(clip, IDLE) for clip in recording.pauses(IDLE)))


def _read(root: Path | None) -> Contents:
    clips, tags = [], []
    for source in SOURCES:
        for clip, seated in _clips(source, root):
            clips.append(clip.replace(subject=f"{source} {clip.subject}"))
            tags.append({"source": source, "person": str(clip.subject), "seated": seated})
    return Contents.of(clips, tags)


def load_everyday(root: PathLike | None = None) -> Dataset:
    """The pooled set. `root` holds a folder for each of `SOURCES`; by default each is looked for in its usual place."""
    return EVERYDAY.load(root)


EVERYDAY = Benchmark(
    name="everyday",
    title="Everyday actions pooled from seven benchmarks",
    credit="; ".join(f"{BENCHMARKS[name].title}, {BENCHMARKS[name].credit}" for name in SOURCES),
    where="each of " + ", ".join(SOURCES),
    layout=BODY,
    classes=(*_POOLED, IDLE),
    clips=3930,
    splitters={"people": _new_people, "without_kard": _without_kard},
    read=_read,
    notes=(
        "The benchmarks' own labels are merged by name, and classes that are no everyday action are left out. `none` "
        "is learnt from single poses held still with sensor noise, and from the stretches between UTKinect's actions "
        "in which the person stays in place; nobody was recorded being idle on purpose. A third of the clips of arm "
        "actions also train with the legs bent into a seat. These weights have seen test people of every one of the "
        "seven benchmarks, so never start a model for one of them from here."
    ),
)
