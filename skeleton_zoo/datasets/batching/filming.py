"""Filming a batch on `BODY` as users' cameras and pose estimators would. What comes out is 2-D.

Entries may have four tags. "rhythm" is "ongoing" where any second of a clip is still its action, "repeated" where the
action is usually done many times, and otherwise "once". "shown_by" names what must stay in view: "feet", "legs",
"arms", "both arms", "arms and hips", the whole "body" above the knees, or "nothing". "build" is one of `BUILDS`.
"weight" scales how often the clip is drawn.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from skeleton_zoo.datasets.batching.augmentation import Random, rotations
from skeleton_zoo.datasets.dataset import Entry
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.centring import centred, joints_in
from skeleton_zoo.skeletons.frames import fill_gaps

_LONGEST_WINDOW = 5.5  # Seconds.
_KNOTS = 6
_SIZE = 0.5  # A body's, in metres, which are the unit here.
# Where each kind of source puts the joints, measured on the training sets, as shares of the height from ankle to head:
# the heights of the hips and the shoulders, the widths of both, and the length of a forearm.
BUILDS = {
    "estimator": (0.51, 0.86, 0.135, 0.22, 0.155),
    "markers": (0.53, 0.86, 0.115, 0.23, 0.15),
    "kinect": (0.555, 0.805, 0.095, 0.215, 0.155),
    "openni": (0.56, 0.85, 0.135, 0.21, 0.195),
    "early kinect": (0.59, 0.81, 0.22, 0.22, 0.18),
}
_BUILD_CHANCES, _BUILD_SPREAD = (0.5, 0.05, 0.2, 0.2, 0.05), (0.015, 0.01, 0.015, 0.018, 0.01)
_GESTURES = ("arms", "both arms", "arms and hips")
_PARTS = np.array([joint.rpartition("_")[2] for joint in BODY.joints])
_LEFT, _RIGHT = (np.array([joint.startswith(side) for joint in BODY.joints]) for side in ("left", "right"))
_SIDES = _LEFT * 1.0 - _RIGHT


def _of(*parts: str) -> np.ndarray:
    return np.isin(_PARTS, parts)


_ARMS, _LEGS, _TRUNK = _of("elbow", "wrist"), _of("knee", "ankle"), _of("shoulder", "hip")
_SHAKY = (0.5 + 0.5 * _of("elbow", "knee") + _of("wrist", "ankle")).astype(np.float32)


def _some(random: Random, chance: float | np.ndarray, count: int) -> np.ndarray:
    return np.asarray(random.random(count) < chance)


def chances(entries: Sequence[Entry]) -> np.ndarray:
    """How often to draw each clip. A class that many sets have comes more often, and no one set makes up a class."""
    keys = [(entry.label, entry.tags.get("style")) for entry in entries]
    counts, variety = Counter(keys), dict.fromkeys((entry.label for entry in entries), 0.0)
    for (label, _), count in counts.items():
        variety[label] += count**0.5
    weights = np.array([entry.tags.get("weight", 1) for entry in entries])
    return np.asarray(weights / np.sqrt([counts[key] * variety[key[0]] ** 0.5 for key in keys]))


def cut_anywhere(positions: np.ndarray, rhythms: np.ndarray, seconds: np.ndarray, random: Random) -> np.ndarray:
    """Turn places from 0 to 1 into windows that start anywhere in each clip, and that may go round it several times."""
    count, ongoing, repeated = len(positions), rhythms == "ongoing", rhythms == "repeated"
    start, lost = np.where(_some(random, 0.3, count), -0.6, -0.1) * random.random((2, count))
    start, lost = np.array([start, lost]) + 0.27 * random.random((2, count))
    share = np.where(repeated, random.uniform(0.4, 1, count), random.uniform(np.clip(1.2 / seconds, 0.3, 1), 1))
    part = (ongoing & _some(random, 0.7, count)) | (repeated & _some(random, 0.25, count))
    start = np.where(part, random.random(count) * (1 - share), start)
    length = np.where(part, share, 1 - start - lost)

    looped = _some(random, np.where(ongoing, 0.3, np.where(repeated, 0.45, 0.2)), count)
    start, length = np.where(looped & ~part, 0, start), np.where(looped & ~part, 1, length)
    rounds = random.uniform(np.where(repeated, 0.6, 1), np.clip(_LONGEST_WINDOW / (length * seconds), 1.3, 5.5))
    around = (random.random((count, 1)) + positions * rounds[:, None]) % 1
    return np.asarray(start[:, None] + length[:, None] * np.where(looped[:, None], around, positions))


def film(points: np.ndarray, shown_by: np.ndarray, builds: np.ndarray, random: Random) -> np.ndarray:
    """Prepared (clips, frames, joints, coordinates) from another camera, through an estimator that makes mistakes."""
    seen = joints_in(points)
    points, size = centred(points)
    # Joints last, so that mixing them is one product.
    points = np.ascontiguousarray(points.transpose(0, 3, 1, 2)) * (_SIZE / np.maximum(size, 1e-6))
    picture, far_side = _project(_other_build(points, seen, builds, random), random)
    missing = ~seen[:, None] | _out_of_view(picture, far_side, shown_by, random)
    lost_too_much = _hides_the_action(picture, seen, missing, shown_by)
    missing[lost_too_much] = ~seen[lost_too_much, None]
    picture, missing = _glimpsed(picture, seen, missing, random)
    picture = _estimated(picture, seen, shown_by, random)
    # A joint that is lost travels with the trunk.
    trunk = (seen * np.where(_TRUNK, 1, 1e-3)).astype(np.float32)[:, None, :, None]
    picture = (picture - picture @ (trunk / trunk.sum(axis=2, keepdims=True)) + 1).transpose(2, 0, 3, 1)
    gappy = np.where(missing.transpose(1, 0, 2)[..., None], np.nan, picture)
    filled = np.nan_to_num(fill_gaps(gappy.reshape(len(gappy), -1, 2))).reshape(gappy.shape).swapaxes(0, 1)
    return np.pad(filled, ((0, 0), (0, 0), (0, 0), (0, points.shape[1] - 2)))


def _other_build(points: np.ndarray, seen: np.ndarray, builds: np.ndarray, random: Random) -> np.ndarray:
    """Each body as some other sensor or estimator would place its joints, so that its build does not tell its set."""
    count, usual = len(points), np.array(list(BUILDS.values()))
    first, second = usual[random.choice(len(usual), (2, count), p=_BUILD_CHANCES)]
    wanted = first + 0.5 * random.random((count, 1)) * (second - first) + random.normal(0, _BUILD_SPREAD, first.shape)
    hips, shoulders, head, wrists = (_of(part) * 1.0 for part in ("hip", "shoulder", "head", "wrist"))
    spine = (shoulders - hips) / 2
    moves = [np.outer(spine, hips), np.outer(spine, shoulders + 0.6 * _ARMS)]
    moves += [np.outer(pair * _SIDES / 2, pair * _SIDES) for pair in (hips, shoulders)]
    moves += [np.diag(wrists) - np.roll(np.diag(wrists), -2, axis=0), np.outer(head - shoulders / 2, head)]
    torsos = builds[:, 1:2] - builds[:, :1]
    amounts = np.c_[(wanted - builds) / np.c_[torsos, torsos, builds[:, 2:]], random.normal(-0.04, 0.13, count)]
    amounts *= np.transpose([seen[:, move.any(axis=1)].all(axis=1) for move in moves])
    points = points + points @ np.tensordot(amounts, moves, 1).astype(np.float32)[:, None]
    points[:, :2, :, 0] += random.normal(0, (0.025, 0.01), (count, 2))[..., None].astype(np.float32)
    if points.shape[1] == 3:  # A nose is in front of the head, and some estimators give only that.
        across = points @ (shoulders * _SIDES).astype(np.float32)
        nose = (random.uniform(0, 0.35, (count, 1)) * _some(random, 0.5, count)[:, None]).astype(np.float32)
        points[:, 0, :, 0] -= nose * across[:, 2]
        points[:, 2, :, 0] += nose * across[:, 0]
    return np.asarray(points)


def _project(points: np.ndarray, random: Random) -> tuple[np.ndarray, np.ndarray]:
    """The picture from any side, height and distance; and which joints are on the side that is turned away."""
    count = len(points)
    far_side = np.where(_some(random, 0.5, count)[:, None], _LEFT, _RIGHT)
    picture = points[:, :2].copy()
    if (solid := points[:, 2:].any(axis=(1, 2, 3))).any():
        yaw = np.where(_some(random, 0.45, count), random.normal(0, 25, count), random.uniform(-180, 180, count))
        pitch = np.where(_some(random, 0.15, count), random.uniform(-45, -10, count), random.normal(-3, 10, count))
        views = rotations(1, yaw) @ rotations(0, pitch)
        turned = (views.swapaxes(1, 2).astype(np.float32) @ points.reshape(count, 3, -1)).reshape(points.shape)
        nearness = random.uniform(0, 0.55, (count, 1, 1, 1)).astype(np.float32)
        picture[solid] = (turned[:, :2] / np.maximum(1 + nearness * turned[:, 2:], 0.4))[solid]
        behind = turned[:, 2].mean(axis=1) @ (_TRUNK * _SIDES)
        far_side[solid] = (behind[:, None] * _SIDES > 0.25)[solid]
    # Coordinates from 0 to 1 squeeze a wide picture, and stretch a tall one.
    aspect = random.choice([1, 3 / 4, 9 / 16, 4 / 3, 16 / 9], count, p=[0.78, 0.09, 0.07, 0.03, 0.03])
    picture[:, 0] *= aspect.astype(np.float32)[:, None, None]
    return picture, far_side


def _out_of_view(picture: np.ndarray, far_side: np.ndarray, shown_by: np.ndarray, random: Random) -> np.ndarray:
    """(clips, frames, joints): below the edge of the picture, hidden behind the body, or lost for a while."""
    count, _, frames, joints = picture.shape
    close_up = _some(random, np.where(shown_by == "nothing", 0.4, 0.3 * np.isin(shown_by, _GESTURES)), count)
    shoulders = picture[:, 1][..., _of("shoulder")].mean(axis=(1, 2))
    edge = np.where(close_up, shoulders - random.uniform(np.where(shown_by == "arms and hips", 0.6, 0.1), 1.1), -np.inf)
    missing = picture[:, 1] < edge[:, None, None]
    no_knees = (close_up & _some(random, 0.75, count)) | _some(random, 0.1, count)
    lost = (no_knees & ~np.isin(shown_by, ("legs", "feet")))[:, None] & _LEGS
    lost |= (close_up | _some(random, 0.1 * (shown_by != "feet"), count))[:, None] & _of("ankle")
    lost |= _some(random, 0.03, count)[:, None] & _of("head")
    hidden = _some(random, 0.3 * (shown_by != "both arms"), count)[:, None] & _ARMS
    hidden |= _some(random, 0.12, count)[:, None] & _LEGS
    lost |= hidden & far_side & (random.random((count, joints)) < 0.8)
    briefly = _stretches(count, frames, 0.4, random)[..., None] & (random.random((count, 1, joints)) < 0.15 * _SHAKY)
    missing |= (_stretches(count, frames, 0.3, random) & _some(random, 0.1, count)[:, None])[..., None]
    return np.asarray(missing | lost[:, None] | (briefly & _some(random, 0.3, count)[:, None, None]))


def _glimpsed(picture: np.ndarray, seen: np.ndarray, missing: np.ndarray, random: Random) -> tuple[np.ndarray, ...]:
    """For a while an estimator reports an arm that it cannot see, and its guess wanders."""
    count, _, frames, joints = picture.shape
    guessed = (
        missing.all(axis=1) & seen & _ARMS & (random.random((count, joints)) < random.uniform(-0.6, 1, (count, 1)))
    )
    clips, which = np.nonzero(guessed)
    spread = random.uniform(0, 0.09, (len(clips), 1, 1)) * _SHAKY[which, None, None] * [[0.5], [1]]
    picture[clips, :, :, which] += spread * random.standard_normal((len(clips), 2, _KNOTS)) @ _smooth(frames).T
    missing[clips, :, which] = ~_stretches(len(clips), frames, 1.4, random)
    return picture, missing


def _smooth(frames: int) -> np.ndarray:
    """(frames, knots): joins a few values into a slow curve."""
    return np.maximum(1 - np.abs(np.linspace(0, _KNOTS - 1, frames)[:, None] - np.arange(_KNOTS)), 0).astype(np.float32)


def _stretches(count: int, frames: int, longest: float, random: Random) -> np.ndarray:
    """(count, frames): a run of frames in each clip, up to that share of them."""
    middle, half = random.uniform(0, frames, (count, 1)), random.uniform(0.5, longest * frames / 2, (count, 1))
    return np.asarray(np.abs(np.arange(frames) - middle) < half)


def _hides_the_action(picture: np.ndarray, seen: np.ndarray, missing: np.ndarray, shown_by: np.ndarray) -> np.ndarray:
    in_view = 1 - missing.mean(axis=1)
    wrists = _of("wrist")
    # The hand that acts is the one that is higher.
    acting = np.where(seen, picture[:, 1].max(axis=1), -np.inf)[:, wrists].argmax(axis=1)
    no_hand = in_view[:, wrists][np.arange(len(seen)), acting] < 0.4
    no_legs = in_view[:, _LEGS].max(axis=1) < 0.5
    return np.asarray(
        (no_hand & np.isin(shown_by, _GESTURES))
        | (no_legs & np.isin(shown_by, ("legs", "feet")))
        | ((in_view > 0).sum(1) < 3)
    )


def _estimated(picture: np.ndarray, seen: np.ndarray, shown_by: np.ndarray, random: Random) -> np.ndarray:
    """Jitter, slow wandering, stray frames, guessed legs, and left taken for right."""
    count, _, frames, joints = picture.shape
    jitter, wander = np.exp(random.normal(-5, 0.8, (2, count, 1, 1, 1))).clip(0, 0.03).astype(np.float32)
    guessed = _some(random, 0.1 * np.isin(shown_by, (*_GESTURES, "nothing")), count)[:, None] & _LEGS
    shaky = _SHAKY * (1 + 3 * guessed[:, None, None].astype(np.float32))
    errors = jitter * random.standard_normal(picture.shape, np.float32)
    errors += _smooth(frames) @ (1.5 * wander * random.standard_normal((count, 2, _KNOTS, joints), np.float32))
    picture = picture + errors * shaky
    clips = np.repeat(np.flatnonzero(_some(random, 0.2, count)), 3)
    stray = random.integers(frames, size=len(clips)), random.integers(joints, size=len(clips))
    picture[clips, :, stray[0], stray[1]] += random.normal(0, 0.12, (len(clips), 2))
    # For a moment the estimator finds someone else, or a body that is not there.
    astray = _stretches(count, frames, 0.25, random) & _some(random, 0.12, count)[:, None]
    picture = np.where(astray[:, None, :, None], np.roll(picture, 1, axis=0), picture)

    confused = (_some(random, 0.12, count)[:, None] & _LEGS) | _some(random, 0.08, count)[:, None]
    when = _stretches(count, frames, 0.4, random)
    # In a file that was flipped like a mirror, the sides are exchanged throughout.
    swapped = (confused[:, None] & when[..., None]) ^ _some(random, 0.5, count)[:, None, None]
    swapped &= (seen & seen[:, BODY.mirrored_order])[:, None]
    return np.where(swapped[:, None], picture[..., BODY.mirrored_order], picture)
