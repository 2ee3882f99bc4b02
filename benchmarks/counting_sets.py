"""Recordings with a known number of repetitions, each set in a half for tuning and a half for the record."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo.datasets import corpus
from skeleton_zoo.skeletons.frames import fill_gaps

Counted = tuple[zoo.Clip, int]
# Gestures that come back to where they began. Those that repeat within one take, such as clapping, have no one count.
_GESTURES = {
    "utd_mhad": (1, 2, 5, 6, 7, 8, 9, 10, 11, 12, 14, 15, 17, 18, 20, 21, 26, 27),
    "kard": (4, 5, 6, 7, 8, 9, 10, 12, 15, 16),
    "msr_action3d": (4, 5, 6, 7, 8, 9, 12, 13, 14, 15, 17, 18, 19, 20),
}
_AT_REST = ("still", "relaxing on couch", "working on computer", "talking on the phone", "talking on couch")


def joined(takes: list[zoo.Clip], pauses: np.ndarray, random: np.random.Generator) -> zoo.Clip:
    """The takes in one place, with a pause of so many seconds before, between and after, as noisy as the takes."""
    fps, parts = takes[0].fps or 30, [fill_gaps(take.points[0]) for take in takes]
    noise = np.median(np.abs(np.diff(parts[0], 2, axis=0)), axis=0) / 1.65
    frames, last = [], parts[0][0]
    for part, pause in zip([*parts, None], pauses, strict=True):
        shifted = last[None] if part is None else part + np.nanmean(last - part[0], axis=0)
        share = np.minimum(np.arange(round(pause * fps)) / max(min(pause, 0.6) * fps, 1), 1)[:, None, None]
        frames.append(last + share * (shifted[0] - last) + noise * random.normal(size=(len(share), *last.shape)))
        frames.append(shifted)
        last = shifted[-1]
    return zoo.Clip(np.concatenate(frames), takes[0].layout, fps=fps, label=takes[0].label, source=takes[0].source)


def _grouped(clips: list[zoo.Clip], *keys: list) -> list[list[zoo.Clip]]:
    groups = defaultdict(list)
    for clip, *key in zip(clips, *keys, strict=True):
        groups[clip.label, *key].append(clip)
    return list(groups.values())


def repcount(half: int) -> list[Counted]:
    """Every other video, in order of exercise."""
    videos = corpus.load("repcount")
    counted = zip(videos, (entry.tags["count"] for entry in videos.entries), strict=True)
    return sorted(counted, key=lambda each: each[0].label)[half::2]


def gestures(name: str, half: int) -> Iterator[Counted]:
    """Each person's three or four takes of a Kinect gesture, with pauses of up to four seconds."""
    dataset, random = zoo.datasets.load(name), np.random.default_rng(half)
    wanted = {dataset.classes[number - 1] for number in _GESTURES[name]}
    clips = [clip for clip in dataset if clip.label in wanted and int(clip.subject) % 2 != half]
    for takes in _grouped(clips, [clip.subject for clip in clips]):
        yield joined(takes, random.uniform(0.3, 4, len(takes) + 1), random), len(takes)


def exercises(half: int, *, walking: bool) -> Iterator[Counted]:
    """Two to ten of UI-PRMD's repetitions with some rests; with `walking`, between two of CMU's walks."""
    clips, random = corpus.load("ui_prmd"), np.random.default_rng(half + 2 * walking)
    walks = [clip for clip in corpus.load("cmu") if clip.label == "walk"][half::2]
    for takes in _grouped(clips, [clip.subject for clip in clips], [entry.tags["correct"] for entry in clips.entries]):
        if int(takes[0].subject) % 2 != half:
            number = int(random.integers(2, 11))
            parts = takes[:number]
            pauses = random.uniform(0, 8, number + 1) * (random.random(number + 1) < 0.3)
            if walking:
                come, go = (_like(walks[at], takes[0]) for at in random.integers(len(walks), size=2))
                parts, pauses = [come, *parts, go], np.r_[0, pauses + np.isin(range(number + 1), (0, number)), 0]
            yield joined(parts, pauses, random).replace(label=takes[0].label), number


def _like(walk: zoo.Clip, take: zoo.Clip) -> zoo.Clip:
    """One of CMU's walks in the metres and at the frame rate of `take`."""
    return at_rate(walk.replace(points=walk.points / 1000, layout=take.layout), take.fps)


def hands(half: int) -> Iterator[Counted]:
    """One of SFINGE 3D's moving hand gestures, three to six times, each at another pace and size."""
    random = np.random.default_rng(half)
    moving = [clip for clip in corpus.load("sfinge3d") if clip.label not in ("one", "two", "three", "four", "ok")]
    for clip in moving[half::4]:
        number, start = int(random.integers(3, 7)), clip.points[:, :1]
        takes = []
        for pace, size in random.uniform(0.75, 1.3, (number, 2)):
            there = at_rate(clip.replace(points=start + size * (clip.points - start)), clip.fps * pace).points[0]
            takes.append(clip.replace(points=np.concatenate([there, np.linspace(there[-1], there[0], 14)])))
        yield joined(takes, random.uniform(0, 3, number + 1), random), number


def _longest_without_fall() -> list[zoo.Clip]:
    """People who lie, sit or stand before a real pose estimator."""
    still = [clip for clip in corpus.commercial_part(corpus.load("fall_videos")) if clip.label == "no fall"]
    return sorted(still, key=lambda clip: -clip.frames)[:120]


def at_rate(clip: zoo.Clip, fps: float) -> zoo.Clip:
    """The clip as a camera with another frame rate would have seen it."""
    times = np.arange(0, clip.frames - 1, clip.fps / fps)
    before, share = times.astype(int), (times % 1)[:, None, None]
    return clip.replace(points=clip.points[:, before] * (1 - share) + clip.points[:, before + 1] * share, fps=fps)


def all_sets(half: int) -> dict[str, list[Counted]]:
    """Half 0 is for tuning, and half 1 for the record. They share no video, and no person where people are named."""
    videos = repcount(half)
    cad60 = corpus.load("cad60")
    people = sorted({clip.subject for clip in cad60})[half::2]
    one_way = [clip for clip in zoo.datasets.load("utkinect") if int(clip.subject) % 2 != half]
    return {
        "RepCount": videos,
        "RepCount at 10 fps": [(at_rate(clip, 10), number) for clip, number in videos],
        "RepCount at 60 fps": [(at_rate(clip, 60), number) for clip, number in videos],
        "RepCount, twice as fast": [(clip.replace(fps=60), number) for clip, number in videos],
        "RepCount, three times as slow": [(at_rate(clip.replace(fps=10), 30), number) for clip, number in videos],
        "UTD-MHAD gestures": list(gestures("utd_mhad", half)),
        "KARD gestures": list(gestures("kard", half)),
        "MSR Action3D gestures": list(gestures("msr_action3d", half)),
        "UI-PRMD exercises": list(exercises(half, walking=False)),
        "UI-PRMD, walking in and away": list(exercises(half, walking=True)),
        "SFINGE 3D hand gestures": list(hands(half)),
        "None: at rest (CAD-60)": [(clip, 0) for clip in cad60 if clip.label in _AT_REST and clip.subject in people],
        "None: at rest (FallVision)": [(clip, 0) for clip in _longest_without_fall()[half::2]],
        "None: walking (CMU)": [(clip, 0) for clip in corpus.load("cmu") if clip.label == "walk"][half::2],
        "None: walk, carry, sit down, stand up (UTKinect)": [
            (clip, 0) for clip in one_way if clip.label in ("walk", "carry", "sit down", "stand up")
        ],
    }
