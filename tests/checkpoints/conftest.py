"""Tiny checkpoints that MMAction2 trained, stored and ran: see benchmarks/peers_checkpoints.py."""

import functools
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import skeleton_zoo as zoo

STORED = Path(__file__).parents[1] / "stored" / "checkpoints"
LAYOUTS = {"stgcn": ("openpose", "openpose18"), "stgcnpp": ("nturgb+d", "kinect25"), "ctrgcn": ("coco", "coco17")}


@pytest.fixture(scope="session")
def reference():
    with np.load(STORED / "clips.npz") as clips, np.load(STORED / "expected.npz") as expected:
        points, scores = dict(clips), dict(expected)

    def clips_of(name):
        theirs, ours = LAYOUTS[name]
        own = [values for key, values in points.items() if key.startswith(theirs)]
        if ours == "kinect25":
            return [zoo.Clip(values, ours, label=label) for values, label in zip(own, "abc", strict=True)]
        return [zoo.Clip(v[..., :2], ours, scores=v[..., 2], label=label) for v, label in zip(own, "abc", strict=True)]

    def load(name, stream="joint", **options):
        known = {"layout": LAYOUTS[name][1], "stream": stream, "classes": list("abc"), "frames": 7}
        return zoo.load(STORED / f"{name}.pth", **known | options)

    return SimpleNamespace(
        folder=STORED,
        clips=clips_of,
        load=load,
        model=functools.cache(load),
        scores=lambda name, stream="joint", samplings=1: scores[f"{name} {stream} {samplings}"],
    )
