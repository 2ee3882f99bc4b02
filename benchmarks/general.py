"""The general model on cameras, people and sets that it never saw, with `unknown` on.

Needs SKELETON_ZOO_DATA, with `corpus`, `recordings` and `videos` beside it. The part `kard` first needs
`skeleton-zoo train pocket_gcn_general_without_kard`.
"""

import argparse
import os
import tempfile
import zipfile
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from counting_sets import repcount

import skeleton_zoo as zoo
from skeleton_zoo.datasets import corpus
from skeleton_zoo.datasets.general.actions import IDLE, LEG_ACTIONS
from skeleton_zoo.datasets.general.labels import ACTION_OF
from skeleton_zoo.datasets.general.pooling import load_general
from skeleton_zoo.datasets.general.recorded import TESTED
from skeleton_zoo.models.catalog import DEFAULT_MODEL
from skeleton_zoo.skeletons.centring import centred
from skeleton_zoo.skeletons.frames import fill_gaps

# What the test sets call the model's classes.
KNOWN_AS = ACTION_OF | {"handclapping": "clap", "handwaving": "wave", "walking": "walk", "idle": IDLE}
KNOWN_AS |= {"push up": "push-up", "pull up": "pull-up", "sit up": "sit-up", "front raise": "arm raise"}
KNOWN_AS |= dict.fromkeys(("raise_forward", "raise_sideways", "frontraise"), "arm raise") | {"bicep": "arm curl"}
KNOWN_AS |= dict.fromkeys(("upright", "rotated", "variable_rate"), "squat") | {"serve": "tennis serve"}
KNOWN_AS |= dict.fromkeys(("forehand", "backhand"), "tennis swing") | {"left_punch": "punch", "right_punch": "punch"}
KNOWN_AS |= {f"{way}_{side}_kick": "kick" for way in ("front", "side") for side in ("left", "right")}
SCRATCH = tempfile.TemporaryDirectory()


@cache
def unpacked(name):
    folder = Path(SCRATCH.name, name)
    with zipfile.ZipFile(Path(os.environ["SKELETON_ZOO_DATA"]).parent / f"{name}.zip") as archive:
        archive.extractall(folder)
    return folder


def known(clips):
    return [clip.replace(label=KNOWN_AS[clip.label]) for clip in clips if clip.label in KNOWN_AS]


def videos(name, *folders):
    files = (file for folder in folders for file in sorted(unpacked(f"videos/{name}").rglob(f"{folder}/*")))
    return known(zoo.read(file).replace(label=file.parent.name) for file in files)


@cache
def recordings(name):
    return zoo.datasets.from_folder(unpacked(f"recordings/{name}"))


@cache
def held_out():
    return load_general().splits("people")[0][1]


def labels(model, clips):
    """A clip in which the estimator found nobody counts as a mistake."""
    return [zoo.classify(model, clip).label if clip.seen.any() else "nobody" for clip in clips]


def table(model, groups):
    print("\n| clips | right | % | `unknown` | commonest mistakes |\n|---|--:|--:|--:|---|")
    for name, clips in groups.items():
        said = labels(model, clips)
        wrong = Counter(f"{clip.label} as {it}" for clip, it in zip(clips, said, strict=True) if it != clip.label)
        right, mistakes = len(clips) - wrong.total(), ", ".join(f"{what} {n}" for what, n in wrong.most_common(4))
        figures = f"{right} of {len(clips)} | {100 * right / len(clips):.1f} | {said.count('unknown')}"
        print(f"| {name} | {figures} | {mistakes} |")


def by_class(name, clips):
    return {
        f"{name}, {label}": [c for c in clips if c.label == label] for label in dict.fromkeys(c.label for c in clips)
    }


def flat(clip, degrees=0):
    """As a pinhole camera would see it after the person turns about their own vertical axis."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    centre = np.nanmean(clip.points, axis=(0, 1, 2))
    turned = (clip.points - centre) @ [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]] + centre
    return clip.replace(points=turned[..., :2] / turned[..., 2:])


def on_videos(model):
    kth = videos("kth_sample", "boxing", "handclapping", "handwaving", "jogging", "walking")
    rest = {"Waves, from the thighs up": videos("arm_gestures", "wave"), "Falls": videos("gmdcsa24_falls", "fall")}
    rest["Squats"] = videos("odd_cases", "upright", "rotated", "variable_rate")
    table(model, by_class("KTH", kth) | rest | {"All of these": kth + [c for clips in rest.values() for c in clips]})
    table(model, {"Arm raises": videos("arm_gestures", "raise_forward", "raise_sideways")})
    daily = sorted(unpacked("videos/gmdcsa24_falls").rglob("adl/*"))
    print("\nEveryday activity at home:", dict(Counter(labels(model, [zoo.read(file) for file in daily]))))


def on_repcount(model):
    clips = known(corpus.load("repcount"))
    halves = {
        f"The {name} half": known(clip for clip, _ in repcount(half)) for half, name in enumerate(("tuning", "other"))
    }
    followed = {"With a pose in 95% of frames": [clip for clip in clips if clip.seen.any(axis=(0, 2)).mean() >= 0.95]}
    table(model, by_class("RepCount", clips) | {"RepCount, all": clips} | halves | followed)


def on_other_sets(model):
    combat = [clip for clip in known(recordings("combat_kinect")) if clip.label != IDLE]
    groups = by_class("Combat in 3-D", combat) | by_class("Combat in 2-D", [flat(clip) for clip in combat])
    groups |= by_class("OpenPose", known(recordings("exercises_openpose")))
    table(model, groups | by_class("MoveNet", known(recordings("tennis_movenet"))))


def on_kard(model):
    clips = known(zoo.datasets.load("kard"))
    views = {"3-D": clips, "3-D at 5 fps": [clip[::6] for clip in clips]}
    views |= {
        f"2-D, turned by {degrees} degrees": [flat(clip, degrees) for clip in clips] for degrees in (0, 45, 90, 180)
    }
    table(model, views)


def at_rest(model):
    fall_videos = corpus.load("fall_videos")
    tested = [
        c for c, e in zip(fall_videos, fall_videos.entries, strict=True) if e.tags["group"] in TESTED["fall_videos"]
    ]
    falls, others = ([c for c in tested if c.label == label] for label in ("fall", "no fall"))
    signs, idle = recordings("signs_holistic"), [clip for clip in held_out() if clip.label == IDLE]
    desk = [clip for clip in corpus.load("cad60") if clip.subject in TESTED["cad60"]]
    groups = {
        "Held-out people at rest": idle,
        "Held-out `no fall` videos, at rest or not": [clip.replace(label=IDLE) for clip in others],
        "A held-out person's whole takes at a desk, on a couch, cooking": known(desk),
        "The signs set's idle clips": known(signs),
        "Every second one, never inspected": known(signs)[1::2],
        "Held-out falls": falls,
    }
    table(model, groups)
    hours = sum(clip.frames / clip.fps for clip in others) / 3600
    alarms = sum(segment.label == "fall" for clip in others if clip.seen.any() for segment in zoo.timeline(model, clip))
    print(f"\nFalse falls in {hours:.2f} h: {labels(model, others).count('fall')} clips; {alarms} in timelines.")
    print(f"Leg actions in {len(signs)} close-ups: {sum(label in LEG_ACTIONS for label in labels(model, signs))}.")


def _size(clip):
    return centred(np.nan_to_num(fill_gaps(clip.points[0])))[1].item()


def panned(clip):
    way = np.linspace(0, 6 * _size(clip), clip.frames)[:, None, None] * [1, 0.2, 0][: clip.layout.dims]
    return clip.replace(points=clip.points + way)


def hip_centred(clip):
    hips = fill_gaps(clip.points[0])[:, [clip.layout.index("left_hip"), clip.layout.index("right_hip")]]
    return clip.replace(points=clip.points - np.nan_to_num(hips.mean(axis=1, keepdims=True)))


def with_passer_by(clip, walker):
    poses = centred(walker.points[0, np.arange(clip.frames) % walker.frames, :, : clip.layout.dims])[0]
    small = clip.replace(points=poses * (_size(clip) / _size(walker) / 4) + np.nanmean(clip.points, axis=(0, 1, 2)))
    way = np.linspace(-4, 4, clip.frames)[:, None, None] * _size(clip) * np.eye(clip.layout.dims)[0]
    return clip.replace(points=np.concatenate([small.points + way, clip.points]))


def steadiness(model):
    clips = list(held_out())
    right = [clip for clip, label in zip(clips, labels(model, clips), strict=True) if label == clip.label]
    walker = next(clip for clip in right if clip.label == "walk" and clip.layout.dims == 3 and clip.seen.all())
    changes = {
        "Five times over": lambda clip: clip.replace(points=np.tile(clip.points, (1, 5, 1, 1))),
        "The camera pans": panned,
        "Centred on the hips": hip_centred,
        "A passer-by, a quarter as large": lambda clip: with_passer_by(clip, walker),
    }
    # Falls and rest are most of the held-out clips, and would hide the others.
    table(
        model, {name: [change(c) for c in right if c.label not in (IDLE, "fall")] for name, change in changes.items()}
    )
    table(model, {name: [change(c) for c in right if c.label in (IDLE, "fall")] for name, change in changes.items()})


PARTS = {"videos": on_videos, "repcount": on_repcount, "sets": on_other_sets, "rest": at_rest, "steady": steadiness}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} and kard (default: all)")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="its name, or its file")
    parser.add_argument("--without-kard", default=f"{DEFAULT_MODEL}_without_kard", help="the model for the part kard")
    arguments = parser.parse_args()
    for part in arguments.parts or [*PARTS, "kard"]:
        print(f"\n## {part}")
        on_kard(arguments.without_kard) if part == "kard" else PARTS[part](arguments.model)


if __name__ == "__main__":
    main()
