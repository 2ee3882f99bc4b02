"""Judging a clip that is several actions long by windows, since squeezed into one input it looks like none of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from skeleton_zoo.inference.predictors import Predictor
from skeleton_zoo.skeletons import Clip, InputSpec
from skeleton_zoo.skeletons.centring import centred
from skeleton_zoo.skeletons.clip import with_scores
from skeleton_zoo.skeletons.frames import USUAL_FPS, trim
from skeleton_zoo.skeletons.motion import motion
from skeleton_zoo.skeletons.people import most_active
from skeleton_zoo.skeletons.preparation import NobodyError, prepare_clip

# Lengths are in typical actions, which last `spec.duration`.
_LONG = 2.5
_WINDOWS = (1, 2)
_STEPS_A_WINDOW = 4
_WELL_CUT = 0.2  # The share of windows that can be counted on to hold one whole action.
_FEWEST_FRAMES = 4
_REST, _MOST_MOTION = 0.1, 0.8  # In body sizes: the movement that stillness counts for, and the most that counts.
_IDLE_DISCOUNT = 0.7
_SURE = 0.6
_LEAST_SHARE = 0.1
_AT_ONCE = 256


@dataclass(frozen=True)
class Verdict:
    """What the windows of a clip come to. `actions` are those that it clearly holds, in order of appearance."""

    probabilities: np.ndarray
    familiarity: float
    actions: Sequence[str] = ()


def is_long(spec: InputSpec, clip: Clip) -> bool:
    """Whether the model judges this clip by windows. Frames at its ends with nobody in them do not count."""
    most = max(max(_LONG * spec.duration, spec.longest) * (clip.fps or USUAL_FPS), _LONG * _FEWEST_FRAMES)
    return spec.windowed and clip.frames > most and _subject(spec, clip).shape[1] > most


def _subject(spec: InputSpec, clip: Clip) -> np.ndarray:
    """One choice of people for the whole clip, so that no window turns to a passer-by."""
    points = most_active(with_scores(clip.points, clip.scores), spec.people, clip.layout.dims)
    return trim(points) if len(points) else points[:, :0]


def by_windows(run: Predictor, clip: Clip) -> Verdict:
    """The mean of the windows' scores, in which a window counts for more the more the body moves in it.

    So a fall between long stretches of rest is a fall. Where classes are poses held still, all windows count alike.
    """
    chosen = _subject(run.spec, clip)
    subject = clip.replace(points=chosen[..., :-1], scores=chosen[..., -1])
    lengths = (round(scale * run.spec.duration * (clip.fps or USUAL_FPS)) for scale in _WINDOWS)
    passes = [_slide(run, subject, max(length, _FEWEST_FRAMES)) for length in lengths]
    scores, _, weights = (np.concatenate(parts) for parts in zip(*passes, strict=True))
    if not weights.any():
        raise NobodyError(f"{clip.name} has nobody in it: every joint that the model needs is missing.")
    weights /= weights.sum()
    probabilities = weights @ scores
    familiarity = max(_familiarity(int(probabilities.argmax()), *each) for each in passes)
    return Verdict(probabilities, familiarity, _actions(run, *passes[0]))


def _familiarity(best: int, scores: np.ndarray, familiarity: np.ndarray, weights: np.ndarray) -> float:
    """That of the better windows among those that speak for a class: most cut an action where no taught clip did."""
    order = familiarity.argsort()
    support = np.cumsum((weights * scores[:, best])[order])
    return float(familiarity[order[np.argmax(support >= (1 - _WELL_CUT) * support[-1])]])


def _slide(run: Predictor, clip: Clip, length: int) -> tuple[np.ndarray, ...]:
    """The scores, familiarity and weight of each window of that many frames."""
    spec, joint_scores, results = run.spec, np.asarray(clip.scores), []
    count = 1 + round(_STEPS_A_WINDOW * (clip.frames - length) / length)
    starts, window = np.linspace(0, clip.frames - length, count).round().astype(int), clip[:length]
    for chunk in np.split(starts, range(_AT_ONCE, count, _AT_ONCE)):
        batch, in_view = np.zeros((len(chunk), *spec.shape), np.float32), np.zeros(len(chunk))
        for index, start in enumerate(chunk):
            # A new Clip would mark its missing joints again.
            window.points, window.scores = (values[:, start : start + length] for values in (clip.points, joint_scores))
            with suppress(NobodyError):
                batch[index] = prepare_clip(spec, window)
                in_view[index] = window.seen.any(axis=(0, 2)).mean()
        moves = 0 if spec.held_poses else np.minimum(motion(centred(batch)[0], spec.layout, length), _MOST_MOTION)
        scores, familiarity = run.judge(batch)
        idle = scores[:, run.classes.index(spec.idle_class)] if spec.idle_class in run.classes else 0
        results.append((scores, familiarity, in_view * (_REST + moves) * (1 - _IDLE_DISCOUNT * idle) / count))
    return tuple(np.concatenate(parts) for parts in zip(*results, strict=True))


def _actions(run: Predictor, scores: np.ndarray, familiarity: np.ndarray, weights: np.ndarray) -> list[str]:
    best = np.where((scores.max(axis=1) > _SURE) & (familiarity >= run.unknown_below), scores.argmax(axis=1), -1)
    steady = dict.fromkeys(best[1:][(best[1:] == best[:-1]) & (best[1:] >= 0)].tolist())
    names = (run.classes[index] for index in steady if weights[best == index].sum() > _LEAST_SHARE * weights.sum())
    return [name for name in names if name != run.spec.idle_class]
