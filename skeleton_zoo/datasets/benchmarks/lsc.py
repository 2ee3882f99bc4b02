"""The Large Scale Combined dataset: action<class>/<file>, from nine datasets with 15 or 20 joints.

A file has three header lines (frames, joints, values per joint), then a row per joint that starts x y z.
"""

import re
from pathlib import Path

import numpy as np

from skeleton_zoo.datasets import protocols
from skeleton_zoo.datasets.benchmarks import msr_action3d, parsing, utd_mhad
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark, Contents, names
from skeleton_zoo.datasets.storage import archives
from skeleton_zoo.skeletons import LAYOUTS, Clip, Layout
from skeleton_zoo.skeletons.mapping import joint_map

CLASSES = names("""
    wave, horizontal arm wave, hammer, hand catch, forward punch, throw, draw x, draw tick, draw circle clockwise,
    hand clap, two hand high wave, side boxing, bend, forward kick, side kick, jogging, tennis swing forehand,
    tennis serve, golf swing, pick up and throw, walk, sit down, stand up, pick up from floor, carry, push, pull, drink,
    eat, read book, talking on the phone, write on a paper, working on computer, use vacuum cleaner, cheer up,
    play game, lay down on sofa, play guitar, pick up from table, put down to table, place a box, push a chair,
    pull a chair, wear a hat, take off a hat, put on a backpack, take off a backpack, stick a poster, remove a poster,
    making cereal, taking medicine, stacking objects, unstacking objects, microwaving food, cleaning objects,
    taking food, arranging objects, having a meal, writing on whiteboard, rinsing mouth, brushing teeth,
    wearing contact lens, talking on couch, cooking chopping, cooking stirring, opening pill container, defend,
    tennis swing backhand, throw bowling ball, aim and fire gun, jump, climb, crouch, steer a car, flap,
    swipe to the left, swipe to the right, cross arms in the chest, basketball shoot, draw circle counter clockwise,
    draw triangle, front boxing, baseball swing, arm curl, two hand push, knock on door, forward lunge,
    squat with two arms stretch out""")
_CLASS_OF_ACTION = dict(zip([*range(1, 76), *range(82, 95)], CLASSES, strict=True))  # 76 to 81 have no skeletons.
_CAD_ROW_OF_JOINT = [0, 1, 2, 3, 4, 11, 5, 6, 12, 7, 8, 13, 9, 10, 14]
# The joint orders of the datasets that it combines, the usual one first.
_ORDERS = {
    15: (LAYOUTS["openni15"], [list(range(15)), _CAD_ROW_OF_JOINT]),
    20: (LAYOUTS["kinect20"], [list(range(20)), msr_action3d.ROW_OF_JOINT, utd_mhad.ROW_OF_JOINT]),
}
_SUBJECT = re.compile(r"(?<![a-z])s(?:ub(?:ject)?)?_?(\d+)")


def read(root: Path) -> Contents:
    files = archives.find(root, r"action(\d+)/([^/]+\.txt|[^/.]+)")
    clips = [_clip(file, data) for file, data in archives.contents(files) if not 76 <= int(file.fields[0]) <= 81]
    if not clips:
        raise archives.NotFoundError(root)
    found = Contents.of(clips, ({"name": f"{clip.label}/{Path(clip.name).name}"} for clip in clips))
    if nameless := next((clip for clip in clips if clip.subject is None), None):
        reason = f"LSC's cs protocol needs subjects, and {nameless.name} names none, as a01_s02_e01.txt would."
        return Contents(found.clips, found.entries, {**LSC.splitters, "cs": protocols.refused(reason)})
    return found


def _clip(file: archives.File, data: bytes) -> Clip:
    action, name = int(file.fields[0]), file.fields[1]
    if action not in _CLASS_OF_ACTION:
        raise ValueError(f"{file} names action {action}, but this dataset has actions 1 to 94.")
    try:
        *header, body = data.split(None, 3)
        frames, joints, values = (int(word.decode("utf-8-sig")) for word in header)
        layout, orders = _ORDERS[joints]
    except (ValueError, KeyError):
        raise ValueError(
            f"{file} is cut off or damaged: it should start with its frames, 15 or 20 joints, and values per joint."
        ) from None
    points = parsing.joint_rows(file, body, joints, max(values, 3))
    if len(points) != frames:
        raise ValueError(
            f"{file} is cut off or damaged: it has {len(points)} of the {frames} frames that it announces."
        )
    clip = Clip(points[:, _likeliest_order(points, layout, orders)], layout, source=str(file))
    subject = _SUBJECT.search(name)
    return clip.replace(
        points=_as_kinect20(clip),
        layout=LSC.layout,
        label=_CLASS_OF_ACTION[action],
        subject=int(subject[1]) if subject else None,
    )


def _likeliest_order(points: np.ndarray, layout: Layout, orders: list[list[int]]) -> list[int]:
    """No file states its joint order, but a wrong one makes the bones much longer."""
    parents, children = np.array(layout.bones).T
    lengths = [
        np.nansum(np.linalg.norm(joints[:, parents] - joints[:, children], axis=-1))
        for joints in (points[:, order] for order in orders)
    ]
    return orders[int(np.argmin(lengths))] if min(lengths) < 0.85 * lengths[0] else orders[0]


def _as_kinect20(clip: Clip) -> np.ndarray:
    weights = joint_map(clip.layout, LSC.layout)
    points = weights @ np.nan_to_num(clip.points)
    points[~clip.seen @ (weights != 0).T] = np.nan
    return points


LSC = Benchmark(
    name="lsc",
    title="Large Scale Combined",
    credit="Zhang et al. 2016",
    where="the Skeleton folder of the UOW Large Scale Combined dataset from Wanqing Li's page",
    layout=LAYOUTS["kinect20"],
    classes=CLASSES,
    clips=3924,
    sided=True,
    metrics=("precision", "recall"),
    named_by_protocol=True,
    splitters={
        "csample": protocols.random_halves(1, lambda entry: entry.tags["name"], per_class=True),
        "cs": protocols.random_halves(1, lambda entry: entry.subject, per_class=True),
    },
    read=read,
)
