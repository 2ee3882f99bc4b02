"""How far some poses are from the proportions of a human body or hand."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from skeleton_zoo.skeletons.builtin import LAYOUTS
from skeleton_zoo.skeletons.layout import other_side

NOT_A_BODY = 0.5
_FRAMES = 16
_ANY = -9  # As a log limit: two joints that may coincide.
# Metres between two joints: the least that a view usually shows, and the most. * is each side in turn.
# Where there is a least, the second joint is seldom seen without the first.
_SPANS = """
    *_shoulder *_elbow .22 .33, *_elbow *_wrist .18 .29, *_hip *_knee .32 .47, *_knee *_ankle .32 .47,
    *_shoulder *_hip .4 .58, *_shoulder right_shoulder 0 .45, *_hip right_hip 0 .33,
    *_shoulder nose .14 .38, *_shoulder head .14 .42, neck *_shoulder 0 .28, neck head .06 .3, neck nose .08 .3,
    *_eye nose 0 .08, *_ear nose 0 .2, mouth_* nose 0 .07, *_eye_inner *_eye 0 .03, *_eye_outer *_eye 0 .03,
    thorax *_shoulder 0 .25, spine_shoulder *_shoulder 0 .25, *_collar *_shoulder 0 .2, pelvis *_hip 0 .18,
    spine *_hip .1 .36, *_shoulder spine .15 .45, belly *_hip 0 .3, chest *_hip .15 .48, *_shoulder chest .1 .42,
    *_hand *_wrist 0 .14, *_index *_wrist 0 .15, *_pinky *_wrist 0 .15, *_thumb *_wrist 0 .16,
    *_foot *_ankle 0 .2, *_foot_index *_ankle 0 .25, *_big_toe *_ankle 0 .25, *_heel *_ankle 0 .12
"""
_FINGERS = ("index_finger", "middle_finger", "ring_finger", "pinky")
# A hand, five times its size.
_HAND_SPANS = [
    "wrist thumb_cmc .1 .25, thumb_cmc thumb_mcp .1 .25, thumb_mcp thumb_ip .08 .2, thumb_ip thumb_tip .06 .18",
    *(
        f"wrist {f}_mcp .32 .52, {f}_mcp {f}_pip .1 .25, {f}_pip {f}_dip .04 .16, {f}_dip {f}_tip .03 .14"
        for f in _FINGERS
    ),
    *(f"{a}_mcp {b}_mcp 0 .14" for a, b in pairwise(_FINGERS)),
]
# Pictures scaled to 0..1 are squeezed one way or the other, and estimators' depth is often in other units.
_VIEWS = np.array([[1, 1, 0], [1.7, 1, 0], [0.6, 1, 0], [1, 1, 1]]) ** 2
_SCALES = np.linspace(-0.8, 0.8, 13)


@lru_cache(maxsize=64)
def _spans(joints: tuple[str, ...]) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For the body and then the hands: pairs of joints, their log limits, and the index of each pair's mirror image."""
    figures = []
    hand = set(LAYOUTS["hand21"].joints)
    for table, prefix in ((_SPANS, ""), (",".join(_HAND_SPANS), "" if "wrist" in joints else "*_hand_")):
        rows = {}
        for *ends, least, most in map(str.split, table.split(",")):
            left = [(prefix * (end in hand) + end).replace("*", "left") for end in ends]
            for pair in (left, list(map(other_side, left))):
                if set(pair) <= set(joints):
                    rows[frozenset(pair)] = [*map(joints.index, pair)], [float(least) or 1e-9, float(most)]
        if rows:
            twins = [
                list(rows).index(twin if (twin := frozenset(map(other_side, key))) in rows else key) for key in rows
            ]
            pairs, limits = zip(*rows.values(), strict=True)
            figures.append((np.array(pairs), np.log(limits), np.array(twins)))
    return figures


def misfit(joints: tuple[str, ...], poses: np.ndarray) -> float:
    """About 0 for `poses` (n, joints, 2 or 3) of a body and 1 for random points, or NaN if too little is seen."""
    for pairs, limits, twins in _spans(joints):
        offsets = poses[:, pairs[:, 0]].astype(float) - poses[:, pairs[:, 1]]
        seen = np.isfinite(offsets).all(axis=-1)
        counts = seen.sum(axis=1) * (np.abs(offsets) > 0).any(axis=(1, 2))
        frames = np.flatnonzero(counts >= max(4, 0.6 * counts.max(initial=0)))
        if seen[frames][:, limits[:, 0] > _ANY].any():
            frames = frames[np.linspace(0, len(frames) - 1, _FRAMES).astype(int)]
            noise = np.random.default_rng(0).random((_FRAMES, *poses.shape[1:]))
            both = np.array([offsets[frames], noise[:, pairs[:, 0]] - noise[:, pairs[:, 1]]])
            both[:, ~seen[frames]] = np.nan
            own, chance = (_errors(each, limits, twins) for each in both)
            first, second = np.isfinite(poses[frames, :, 0][:, pairs[limits[:, 0] > _ANY]]).T
            fit = (own + 0.005) / (chance + 0.005) + 0.5 / counts.max()  # A few joints may fit by luck.
            # Stray joints speak for another layout, but not against a body: one seen from the side has them.
            return min(fit + (second & ~first).sum() / _FRAMES / counts.max(), max(fit, 0.99 * NOT_A_BODY))
    return np.nan


def _errors(offsets: np.ndarray, limits: np.ndarray, twins: np.ndarray) -> float:
    """How far bones are from their proportions, their twins and their usual length, each frame at its best size."""
    views = _VIEWS[: offsets.shape[-1] + 1, : offsets.shape[-1]]
    lengths = np.moveaxis(np.sqrt(offsets**2 @ views.T), -1, 0)
    bone = limits[:, 0] > _ANY
    size = np.nansum(lengths, axis=-1, keepdims=True) / (np.isfinite(lengths) @ np.exp(limits[:, 1:]))
    logs = np.log(lengths / np.maximum(size, 1e-30) * 0.75 + 0.01)
    scaled = logs + _SCALES[:, None, None, None]
    outside = np.minimum(2 * np.maximum(scaled - limits[:, 1], 0) + np.maximum(limits[:, 0] - scaled, 0), 2)
    proportion = _mean(outside, -1).min(axis=0)
    symmetry = _mean(np.abs(logs - logs[..., twins])[..., bone].clip(max=1), -1)
    steadiness = _mean(np.abs(logs - _mean(logs, 1)[:, None])[..., bone].clip(max=1), -1)
    return float(np.median(proportion + 0.25 * symmetry + 0.25 * steadiness, axis=1).min())


def _mean(values: np.ndarray, axis: int) -> np.ndarray:
    return np.nansum(values, axis=axis) / np.maximum(np.isfinite(values).sum(axis=axis), 1)
