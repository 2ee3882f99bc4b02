"""Clips made from real ones, so that no class is told by the habits of the one set that has it."""

from collections.abc import Iterator, Sequence

import numpy as np

from skeleton_zoo.datasets import derived_clips
from skeleton_zoo.datasets.general.actions import ARM_ACTIONS, IDLE
from skeleton_zoo.datasets.general.generated import arms, exercises, gestures, lying, puppet
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY

_EACH = 400
# These come in more styles.
_MORE_MOVES, _MORE_GESTURES = {"squat": 2, "fall": 2}, {"wave": 3, IDLE: 3, "arm raise": 2}
_STANDING_AT_FIRST = ("wave", "clap", "bow", "arm raise", "squat", "phone call", "drink", "throw")
_BOTH_SIDES_ALIKE = ("push-up", "sit-up", "pull-up", "squat", "bench press", "clean and jerk", "jump rope")
_REVERSED = {"sit down": "stand up", "stand up": "sit down"}
_LEGS = [joint.endswith(("knee", "ankle")) for joint in BODY.joints]


def variations(clip: Clip, random: np.random.RandomState) -> Iterator[Clip]:
    """Other ways in which a real clip's action, or idleness, could have been recorded."""
    action = str(clip.label)
    if action in ("walk", "jog") and random.rand() < 0.15:
        legless = np.where(np.array(_LEGS)[:, None], np.nan, clip.points)
        if not np.isnan(legless).all():
            yield clip.replace(points=legless, label=IDLE)
    if clip.layout.dims == 2:
        if action in _BOTH_SIDES_ALIKE:
            yield _with_far_side(clip, random)
        if action in _REVERSED:
            yield clip.replace(points=clip.points[:, ::-1], label=_REVERSED[action])
        if action in _BOTH_SIDES_ALIKE and random.rand() < 0.1:
            yield clip.replace(points=np.repeat(clip.points[:, :1], 8, axis=1), label=IDLE)
        return
    if not clip.seen.any(axis=1).all():
        return
    if action in ARM_ACTIONS and random.rand() < 0.3:
        yield derived_clips.seated(clip, random)
    if action in ("squat", "lunge", "sit down", "stand up", "walk", "kick", IDLE) and random.rand() < 0.4:
        yield arms.with_resting_arms(clip, random)
    if random.rand() < 0.15:
        # A phone held still at the ear is a call, so those clips only give their first pose.
        moment = 0 if action in ("phone call", "drink", "check watch") else random.choice([0, 1, 1, random.rand()])
        yield derived_clips.held_pose(clip, moment, random).replace(label=IDLE, fps=15)


def generated(clips: Sequence[Clip], random: np.random.RandomState) -> Iterator[tuple[int, Clip]]:
    """Generated actions, each with the index of the real 3-D clip that lent its body."""
    labels = np.array([clip.label if clip.layout.dims == 3 and clip.seen.all() else "" for clip in clips])
    standing = [at for at, clip in enumerate(clips) if labels[at] in _STANDING_AT_FIRST and _arms_hang(clip)]
    for action, move in (exercises.MOVES | lying.MOVES).items():
        for index in random.choice(standing, _EACH * _MORE_MOVES.get(action, 1)):
            yield index, puppet.performed(action, move(random), clips[index], random, limp=action in lying.MOVES)
    for action in gestures.GESTURES:
        for index in random.choice(standing, _EACH * _MORE_GESTURES.get(action, 1)):
            body = derived_clips.held_pose(clips[index], 0, random)
            if action in ("punch", "clap") and random.rand() < 0.4:  # The body sways and twists as it really does.
                index = random.choice(np.flatnonzero(labels == action))
                body = clips[index]
            elif random.rand() < 0.25:
                body = derived_clips.seated(body, random)
            yield index, gestures.gesture(action, body, random)


def _arms_hang(clip: Clip) -> bool:
    """Whether both wrists start nearer the height of the hips than that of the shoulders."""
    height = dict(zip(BODY.joints, clip.points[0, 0, :, 1], strict=True))
    return bool(max(height["left_wrist"], height["right_wrist"]) < (height["left_hip"] + height["left_shoulder"]) / 2)


def _with_far_side(clip: Clip, random: np.random.RandomState) -> Clip:
    """Penn Action's annotators left hidden joints out, whereas a pose estimator puts them near their twins."""
    points = clip.points[0]
    size = np.nanmax(np.nanmax(points, axis=(0, 1)) - np.nanmin(points, axis=(0, 1)))
    twins = points[:, BODY.mirrored_order]
    both = ~np.isnan(points - twins)
    usual = np.nansum(points - twins, axis=0) / np.maximum(both.sum(axis=0), 1)
    guess = size * (random.normal(0, 0.02, 2) + random.normal(0, 0.01, usual.shape))
    return clip.replace(points=np.where(np.isnan(points), twins + np.where(both.any(axis=0), usual, guess), points))
