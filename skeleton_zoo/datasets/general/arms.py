"""Generated arm movements on real bodies. The recorded gestures come from a few labs, each with one way to wave.

Directions are (outward, up, forward) for one arm, and places are metres from its shoulder.
"""

from collections.abc import Callable

import numpy as np

from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.frames import fill_gaps, sample

Random = np.random.RandomState
Arm = np.ndarray  # (frames or 1, 2, 3): the directions of the upper arm and the forearm.
Arms = tuple[Arm | None, Arm | None]  # None leaves an arm as it was recorded.

_FRAMES, FPS = 64, 20
_UPPER, _FORE, _MIDLINE = 0.29, 0.27, -0.17
_TIME = np.linspace(0, 1, _FRAMES)


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def _vectors(*parts: np.ndarray | float) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*parts), axis=-1).reshape(-1, 3)


def _arm(upper: np.ndarray, fore: np.ndarray) -> Arm:
    return unit(np.stack(np.broadcast_arrays(upper, fore), axis=1))


def _raised(degrees: np.ndarray | float, forward: float) -> np.ndarray:
    """The direction that many degrees from hanging, in the plane that is `forward` degrees from sideways."""
    angle, plane = np.radians(degrees), np.radians(forward)
    return _vectors(np.sin(angle) * np.cos(plane), -np.cos(angle), np.sin(angle) * np.sin(plane))


def _reaching(wrist: np.ndarray, flare: float, ahead: float = 0.05) -> Arm:
    """The arm whose wrist is at a place, with the elbow down, out by `flare` and forward by `ahead`."""
    along, far = unit(wrist), np.clip(np.linalg.norm(wrist, axis=1, keepdims=True), 0.1, _UPPER + _FORE - 0.005)
    pole = np.array([flare, -1, ahead])
    aside = unit(pole - along * (along @ pole)[:, None])
    part = (far**2 + _UPPER**2 - _FORE**2) / (2 * far)
    elbow = part * along + np.sqrt(np.maximum(_UPPER**2 - part**2, 0)) * aside
    return _arm(elbow, far * along - elbow)


def beat(random: Random, fewest: float, most: float) -> np.ndarray:
    """From 0 to 1 and back, a number of times, at an uneven pace."""
    pace = _TIME + 0.03 * np.sin(random.uniform(3, 9) * _TIME + random.uniform(0, 6))
    return np.asarray(0.5 - 0.5 * np.cos(2 * np.pi * (random.uniform(fewest, most) * pace + random.rand())))


def _one_or_both(arm: Arm, chance: float, random: Random) -> Arms:
    return arm, arm if random.rand() < chance else None


def _wave(random: Random) -> Arms:
    swing, plane = 2 * beat(random, 1.5, 7) - 1, random.uniform(0, 35)
    if random.rand() < 0.35:  # From the shoulder, above the head.
        top, sweep = random.uniform(145, 180), random.uniform(15, 70)
        upper = top + sweep * (swing - 1)
        fore = upper + random.uniform(5, 40) + random.uniform(0, 30) * swing
        return _one_or_both(_arm(_raised(upper, plane), _raised(fore, plane)), 0.6, random)
    if random.rand() < 0.4:  # A short wave, of a sweep or two.
        swing = 2 * beat(random, 1.5, 3) - 1
    upper = random.uniform(20, 125) + random.uniform(0, 12) * swing
    fore = _raised(random.uniform(160, 205) + random.uniform(12, 45) * swing, 0)
    fore[:, 2] = random.uniform(0, 1.2) * random.rand()
    return _one_or_both(_arm(_raised(upper, random.uniform(0, 85)), fore), 0.2, random)


def _clap(random: Random) -> Arms:
    apart = beat(random, 1.5, 8) * np.exp(random.uniform(np.log(0.06), np.log(0.65)))
    ahead = random.uniform(0.22, 0.45) * (1 - random.uniform(0, 1.2) * apart)
    wrist = _vectors(_MIDLINE + random.uniform(0.03, 0.07) + apart, random.uniform(-0.25, 0.08), ahead)
    arm = _reaching(wrist, random.uniform(0.1, 0.9))
    return arm, arm


def _punch(random: Random) -> Arms:
    guard = random.uniform((-0.1, -0.3, 0.05), (0.05, 0.08, 0.28))
    target = random.uniform((-0.2, -0.15, 0.42), (0.05, 0.15, 0.6))
    reach, sharp, flare = beat(random, 1, 6), random.uniform(1, 3), random.uniform(0.1, 0.9)
    other = (1 - reach) * (random.rand() < 0.75)
    first, second = (_reaching(guard + out[:, None] ** sharp * (target - guard), flare) for out in (reach, other))
    return first, second


def _drink(random: Random) -> Arms:
    cup = random.uniform((-0.14, 0.06, 0.15), (-0.02, 0.22, 0.26))
    tip = np.sin(np.pi * _TIME)[:, None] ** 2 * (0, random.uniform(0, 0.1), 0)
    return _reaching(cup + tip, random.uniform(0.2, 2)), None


def _phone_call(random: Random) -> Arms:
    ear = random.uniform((-0.08, 0.06, 0.03), (0.01, 0.18, 0.12))
    return _reaching(ear[None], random.uniform(0.2, 2.5), ahead=1), None


def _arm_raise(random: Random) -> Arms:
    forward = random.rand() < 0.6
    plane, lift = random.normal(85 if forward else 8, 8), beat(random, 0.9, 2.2)
    top = random.uniform(65, 165 if forward and random.rand() < 0.4 else 105)  # Sideways and overhead is a wave.
    bend = random.uniform(0, 15)
    first, second = (
        _arm(_raised(10 + top * up, plane), _raised(10 + top * up + bend, plane + 8)) for up in (lift, 1 - lift)
    )
    return first, (first, first, first, second if forward else first, None)[random.randint(5)]


def _arm_curl(random: Random) -> Arms:
    curl, plane, top = beat(random, 0.9, 2.5), random.uniform(65, 95), random.uniform(110, 145)
    lift = random.uniform(0, 25)
    first, second = (_arm(_raised(5 + lift * up, 60), _raised(15 + top * up, plane)) for up in (curl, 1 - curl))
    return first, (first, first, second, None)[random.randint(4)]


def _check_watch(random: Random) -> Arms:
    return _reaching(random.uniform((-0.24, -0.18, 0.2), (-0.12, 0.05, 0.34))[None], random.uniform(0.8, 3)), None


def _cross_arms(random: Random) -> Arms:
    arm = _reaching(random.uniform((-0.3, -0.24, 0.12), (-0.22, -0.1, 0.2))[None], random.uniform(0.2, 0.6))
    return arm, arm


# Each gesture, and the chance that the clip shows the arms leave their rest.
GESTURES: dict[str, tuple[Callable[[Random], Arms], float]] = {
    "wave": (_wave, 0.55),
    "clap": (_clap, 0.3),
    "punch": (_punch, 0.15),
    "drink": (_drink, 1),
    "phone call": (_phone_call, 0.8),
    "arm raise": (_arm_raise, 0),
    "arm curl": (_arm_curl, 0),
    "check watch": (_check_watch, 1),
    "cross arms": (_cross_arms, 1),
}
# Where wrists rest: hanging, on the hips, joined in front, at the chest, behind the back, held out.
_RESTS = ((0.04, -0.54, 0.04), (0.02, -0.38, 0.03), (-0.13, -0.42, 0.16), (-0.13, -0.15, 0.22), (-0.1, -0.44, -0.14))
_HELD_OUT = (0, -0.05, 0.54)


def there_and_back(start: float, end: float, ramp: float) -> np.ndarray:
    rise = np.clip(np.minimum(_TIME - start, end - _TIME) / ramp, 0, 1)
    return np.asarray(rise * rise * (3 - 2 * rise))


def frames_of(body: Clip) -> np.ndarray:
    return sample(fill_gaps(body.points[0]).reshape(body.frames, -1), _FRAMES).reshape(_FRAMES, -1, 3)


def gesture(action: str, body: Clip, random: Random) -> Clip:
    """One of `GESTURES`, by someone in 3-D on `BODY` who was recorded at rest."""
    move, from_rest = GESTURES[action]
    effort = np.ones(_FRAMES)
    if random.rand() < from_rest:
        start, end, ramp = random.uniform(0, 0.25), random.uniform(0.85, 1.3), random.uniform(0.12, 0.32)
        ramp = ramp / 1.5 if action == "phone call" else ramp  # The hand stays at the ear for most of a call.
        effort = there_and_back(start, end, ramp)
    moved = _with_arms(frames_of(body), move(random), effort, random)
    return Clip(moved, BODY, fps=FPS, label=action, subject=body.subject, source=f"{body.source} (generated arms)")


def with_resting_arms(clip: Clip, random: Random, effort: np.ndarray | None = None) -> Clip:
    """A 3-D clip on `BODY` with the arms held in some other way, so that its legs must tell the action.

    `effort` is how far they are there in each frame, from 0 to 1.
    """
    places = (*_RESTS, _HELD_OUT, _HELD_OUT, _HELD_OUT) if clip.label == "squat" else _RESTS
    arm = _reaching(places[random.randint(len(places))] + random.normal(0, 0.03, (1, 3)), random.uniform(0.2, 2))
    points = _with_arms(
        fill_gaps(clip.points[0]), (arm, arm), np.ones(clip.frames) if effort is None else effort, random
    )
    return Clip(points, BODY, fps=clip.fps, label=clip.label, subject=clip.subject, source=f"{clip.source} (arms held)")


def _with_arms(points: np.ndarray, arms: Arms, effort: np.ndarray, random: Random) -> np.ndarray:
    points = points.copy()
    shoulders, hips = (
        points[:, [BODY.index(f"{s}_{part}") for s in ("left", "right")]] for part in ("shoulder", "hip")
    )
    spine = (shoulders - hips).mean(axis=1)
    up = unit(unit(spine) + np.array([0, 0.5, 0]))
    forward = unit(np.cross(up, shoulders[:, 1] - shoulders[:, 0]))
    lengths = np.array([_UPPER, _FORE * random.uniform(0.9, 1.25)]) * metre(points)
    for side, outward, arm in zip(("right", "left"), (1, -1), arms, strict=True):
        if arm is not None:
            joints = [BODY.index(f"{side}_{part}") for part in ("shoulder", "elbow", "wrist")]
            axes = np.stack([outward * np.cross(forward, up), up, forward], axis=1)
            recorded, share = unit(np.diff(points[:, joints], axis=1)), effort[:, None, None]
            # A rising forearm swings forward, and does not pass through the elbow.
            swing = np.sin(np.pi * share) * forward[:, None] * np.array([[0.1], [0.6]])
            bones = unit((1 - share) * recorded + share * ((arm + random.normal(0, 0.04, (2, 3))) @ axes) + swing)
            points[:, joints[1:]] = points[:, joints[:1]] + np.cumsum(bones * lengths[:, None], axis=1)
    return points


def metre(points: np.ndarray) -> float:
    """A metre in the clip's units, from the upper arms and the width of the shoulders."""
    pairs = (("left_shoulder", "right_shoulder"), ("left_shoulder", "left_elbow"), ("right_shoulder", "right_elbow"))
    spans = (points[:, BODY.index(a)] - points[:, BODY.index(b)] for a, b in pairs)
    return float(sum(np.median(np.linalg.norm(span, axis=1)) for span in spans)) / (2 * (_UPPER - _MIDLINE))
