"""Which joints and frames drove a prediction, found by occluding their movement. It needs only a model's outputs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.inference.classify import classify
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.frames import fill_gaps
from skeleton_zoo.skeletons.people import most_active

_PARTS, _PARTS_AT_ONCE = 16, 4
_TINY = 1e-30


@dataclass(frozen=True)
class Explanation:
    """What the movement of each part of a clip adds to the log-odds of `label`. Below zero, it speaks against it."""

    label: str
    probability: float
    joints: np.ndarray
    """A value for each joint of the clip's own layout."""
    frames: np.ndarray
    """A value for each frame of the clip: the mean over the stretches that cover it."""


def explain(model: Any, clip: Clip, label: str | None = None) -> Explanation:
    """Explain the class `label`, by default the likeliest one. `model` is anything that `classify` takes.

    A part, a joint or a quarter of the frames, is stilled: it keeps its starting pose and only travels with the body.
    Marking it missing instead would mostly measure how the model copes with missing joints. Its value is the mean of
    what the clip loses without it and what it gives alone, since a repeated movement loses nothing to one stilled part.
    """
    run = predictor(model)
    prediction = classify(run, [clip])[0]
    label = prediction.nearest if label is None else label
    if label not in run.classes:
        raise unknown_name("class", label, run.classes)
    points = most_active(clip.points, run.spec.people)
    still = np.where(np.isnan(points), np.nan, [_without_movement(person) for person in points])

    parts = min(_PARTS, clip.frames)
    part_of = np.arange(clip.frames) * parts // clip.frames
    lag = np.arange(parts + _PARTS_AT_ONCE - 1)[:, None] - part_of
    stretches = (lag >= 0) & (lag < _PARTS_AT_ONCE)
    joints = np.eye(len(clip.layout.joints), dtype=bool)
    masks = [False, *joints[:, :, None], *stretches[:, :, None, None]]
    both_ways = (np.where(mask, *pair) for pair in ((still, points), (points, still)) for mask in masks)
    said = (classify(run, clip.replace(points=changed, scores=None)) for changed in both_ways)
    scores = np.array([list(each.scores.values()) for each in said])

    # Unlike a probability, log-odds still move when the model is all but sure.
    own = np.array(run.classes) == label
    log_odds = np.log(scores[:, own].sum(axis=1) + _TINY) - np.log(scores[:, ~own].sum(axis=1) + _TINY)
    without, alone = log_odds.reshape(2, -1)
    by_joint, by_stretch = np.split((without[0] - without[1:] + alone[1:] - alone[0]) / 2, [len(joints)])
    by_frame = by_stretch @ stretches / _PARTS_AT_ONCE * clip.seen.any(axis=(0, 2))
    return Explanation(label, prediction.scores[label], by_joint, by_frame)


def _without_movement(points: np.ndarray) -> np.ndarray:
    """(frames, joints, coordinates) in the first pose throughout, carried along by the median joint."""
    filled = fill_gaps(points)
    known = filled[:, ~np.isnan(filled[0, :, 0])]
    return filled[0] + np.median(known - known[0], axis=1, keepdims=True)
