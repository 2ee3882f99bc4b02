"""Generated clips on which an exported file is checked, and the test vectors made from them."""

import json
from collections.abc import Sequence

import numpy as np

from skeleton_zoo.datasets import synthetic
from skeleton_zoo.inference.classify import Prediction
from skeleton_zoo.inference.predictors import Predictor
from skeleton_zoo.skeletons import Clip, InputSpec, prepare
from skeleton_zoo.skeletons.mapping import is_body

VECTORS_VERSION = 2
_PLACES = {"as it is": (1, 0), "in millimetres": (1000, 0), "in other units and elsewhere": (0.01, 0.02)}


def probe_clips(spec: InputSpec, count: int = 24) -> list[Clip]:
    """Clips in the model's layout: in several units, with gaps, with a joint missing, and with fewer people."""
    clips = []
    for seed in range(count):
        people = 1 + seed % spec.people
        points = np.array([_movement(spec, seed + count * person) for person in range(people)])
        name, (scale, shift) = list(_PLACES.items())[seed % len(_PLACES)]
        points = points * scale + shift
        if seed % 4 == 1:
            points += np.linspace(0, np.ptp(points[0, 0], axis=0).max() / 2, points.shape[1])[:, None, None]
            points[:, np.r_[:12, 18:22, 32:40], 1::3], name = (
                np.nan,
                f"{name}, travelling, with joints that come and go",
            )
        if seed % 4 == 2:
            points[:, [0, 1, 20, 21, 22]], name = np.nan, f"{name}, with gaps"
        if seed % 4 == 3 and points.shape[2] > 2:
            points[:, :, -2], name = np.nan, f"{name}, with a joint missing"
        clips.append(Clip(points, spec.clip_layout, source=f"movement {seed + 1}, {name}"))
    return clips


def _movement(spec: InputSpec, seed: int, frames: int = 40) -> np.ndarray:
    layout = spec.clip_layout
    if is_body(layout):
        figure = synthetic.clip(synthetic.ACTIONS[seed % len(synthetic.ACTIONS)], seed=seed)
        return prepare(InputSpec(layout, frames), figure)[0, 0]
    random = np.random.default_rng(seed)
    pose, swing, phase = random.normal(size=(3, len(layout.joints), layout.dims))
    return pose + 0.2 * swing * np.sin(np.linspace(0, random.uniform(2, 8), frames)[:, None, None] + phase)


def vectors_json(run: Predictor, clips: Sequence[Clip]) -> str:
    """For each clip its raw frames (null where missing), the tensor made of them, and what the file makes of that."""
    tensors = prepare(run.spec, clips)
    cases = [
        {
            "name": clip.name,
            "frames": np.ma.masked_invalid(clip.points).tolist(),
            "tensor": tensor[None].tolist(),
            "scores": scores.tolist(),
            "familiarity": float(familiarity),
            "label": Prediction.of(run, scores, familiarity).label,
        }
        for clip, tensor, scores, familiarity in zip(clips, tensors, *run.judge(tensors), strict=True)
    ]
    layout = run.spec.clip_layout.to_dict()
    return json.dumps({"version": VECTORS_VERSION, "classes": run.classes, "layout": layout, "cases": cases})
