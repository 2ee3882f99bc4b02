"""Each set's real clips of the general model's actions, on one body, and who or what is held out of training."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from skeleton_zoo.datasets import corpus, everyday
from skeleton_zoo.datasets.benchmarks.loading import load
from skeleton_zoo.datasets.dataset import Dataset, Entry
from skeleton_zoo.datasets.general import stretches
from skeleton_zoo.datasets.general.actions import IDLE
from skeleton_zoo.datasets.general.labels import ACTION_OF
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.mapping import joint_map

BENCHMARKS = (*everyday.SOURCES, "hdm05")
CORPUS = ("penn_action", "fall_videos", "cmu", "ui_prmd", "cad60", "quaternius")
BUILD_OF = dict.fromkeys(("utkinect", "utd_mhad", "nucla"), "kinect") | {"msr_action3d": "early kinect"}
BUILD_OF |= dict.fromkeys(("florence", "kard", "sbu", "cad60"), "openni")
BUILD_OF |= dict.fromkeys(("penn_action", "fall_videos"), "estimator")
# The people who test, and those who set the threshold of `unknown`. Sets that name nobody hold out groups of files.
TESTED = {"utd_mhad": ["8"], "sbu": ["s01s07", "s02s07", "s07s01", "s07s03"], "hdm05": ["tr"], "cad60": ["p4"]}
TESTED |= {"fall_videos": ["B_D", "C_D", "S_D", "S_F"], "penn_action": ["last"], "cmu": ["09", "39", "55"]}
CALIBRATING = {"fall_videos": ["S_M"], "penn_action": ["last but one"], "cmu": ["08", "94"], "ui_prmd": ["09"]}
CALIBRATING |= {"msr_action3d": ["9"], "nucla": ["9"], "utkinect": ["9"]}
_ENDING_OF = {"B": "lie down", "C": "sit down", "S": "walk"}  # FallVision's bed, chair and standing scenes.
_PENN_PART = 0.2  # Of each class's official test clips.


def role(source: str, group: str) -> str:
    """What a person or group is for: to "train", to "calibrate" or to "test"."""
    if group in TESTED.get(source, ["10"] if source != "cmu" else []):
        return "test"
    return "calibrate" if group in CALIBRATING.get(source, []) else "train"


def on_body(clip: Clip) -> Clip:
    """A clip of one person on `BODY`, with its own number of coordinates and its gaps."""
    dims, joints = clip.layout.dims, joint_map(clip.layout, BODY).argmax(axis=1)
    points = clip.points[0][:, joints] @ clip.layout.to_sensor_axes[:dims, :dims]
    return Clip(points, BODY, fps=clip.fps, label=clip.label, subject=clip.subject, source=clip.source)


def clips_of(source: str, root: Path | None) -> Iterator[tuple[Clip, str]]:
    """A set's clips under the general model's labels, each with its person or group."""
    if source in BENCHMARKS:
        for clip in load(source, root and root / source):
            if action := ACTION_OF.get(str(clip.label)):
                yield everyday.actor(clip, action), str(clip.subject)
        if source == "utkinect":
            yield from ((clip, str(clip.subject)) for clip in everyday.pauses(root))
        return
    dataset = corpus.load(source, root and corpus.packed.beside(root))
    cut = {"cmu": _cmu, "fall_videos": _fall_video, "cad60": _cad60}.get(source, _whole)
    for clip, entry, group in zip(dataset, dataset.entries, _groups(dataset), strict=True):
        yield from ((piece, group) for piece in cut(on_body(clip), entry) if piece.seen.any())


def by_scene(root: Path | None) -> Iterator[tuple[Clip, str]]:
    """FallVision's stretches with no fall that posture alone does not settle. Their labels are too rough to test on."""
    dataset = corpus.load("fall_videos", root and corpus.packed.beside(root))
    for clip, entry in zip(dataset, dataset.entries, strict=True):
        if entry.label != "fall" and (group := entry.tags["group"]) in corpus.FALLVISION:
            for window in stretches.windows(on_body(clip)):
                if window.seen.any() and not stretches.everyday_label(window):
                    yield window.replace(label=stretches.scene_label(window, _ENDING_OF[group[0]])), group


def _groups(dataset: Dataset) -> list[str]:
    if dataset.name != "penn_action":
        return [str(entry.tags.get("group", entry.subject)) for entry in dataset.entries]
    # Clips of one video are neighbours, so whole runs of files are held out.
    groups, labels = np.full(len(dataset), "most", object), dataset.labels()
    official_test = np.array([not entry.tags["official_train"] for entry in dataset.entries])
    for label in np.unique(labels):
        tested = np.flatnonzero(official_test & (labels == label))[::-1]
        count = round(_PENN_PART * len(tested))
        groups[tested[:count]], groups[tested[count : count + count // 2]] = "last", "last but one"
    return list(groups)


def _named(clips: Iterator[Clip], action: str) -> Iterator[Clip]:
    return (clip.replace(label=action) for clip in clips)


def _whole(clip: Clip, entry: Entry) -> Iterator[Clip]:
    if entry.label == "sit to stand":
        yield from stretches.down_and_up(clip)
    # Quaternius's `push` shoves a crate along, and its `jump` hangs in the air.
    elif (action := ACTION_OF.get(entry.label)) and entry.label not in ("push", "jump"):
        yield clip.replace(label=action)


def _cad60(clip: Clip, entry: Entry) -> Iterator[Clip]:
    if entry.label == "drinking water":
        yield from _named(stretches.sips(clip), "drink")
    elif entry.label == "talking on the phone":
        yield from _named(filter(stretches.has_hand_at_head, stretches.windows(clip)), "phone call")
    elif action := ACTION_OF.get(entry.label):
        yield from _named(stretches.windows(clip), action)


def _cmu(clip: Clip, entry: Entry) -> Iterator[Clip]:
    said = entry.tags["description"].lower()
    for start, end, label in entry.tags.get("segments", ()):
        if action := ACTION_OF.get(label):
            yield from _named(stretches.windows(clip[start:end], every=1), action)
    if any(word in said for word in ("stop", "duck", "over", "side step", "static", "navigate", "walk to", "oiduki")):
        return
    if entry.label == "dance" and clip.subject in ("05", "49"):  # Ballet's kicks, jumps and bows would blur those.
        return
    if entry.label in ("kick", "kick ball"):
        yield from _named(stretches.kicks(clip), "kick")
    elif entry.label == "drink":
        yield from _named(stretches.sips(clip), "drink")
    elif entry.label == "jump":
        if not any(word in said for word in ("run", "grab")):
            yield from _named(stretches.windows(clip, every=2), "jump")
    elif entry.label in ("walk", "run", "boxing", "dance", "laugh"):
        yield from _named(stretches.windows(clip), ACTION_OF.get(entry.label, "jog"))


def _fall_video(clip: Clip, entry: Entry) -> Iterator[Clip]:
    group = entry.tags["group"]
    if entry.label == "fall":
        if found := stretches.the_fall(clip):
            yield found[0]
            if found[1] is not None and stretches.everyday_label(found[1]) == IDLE:
                yield from _named(stretches.windows(found[1]), IDLE)
    elif group in ("W", "R"):
        yield clip.replace(label="walk" if group == "W" else "jog")
    else:
        for window in stretches.windows(clip):
            action = stretches.everyday_label(window)
            if action and (action != IDLE or group in corpus.FALLVISION):
                yield window.replace(label=action)
