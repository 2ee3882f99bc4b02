"""Gestures, with directions and places as in `arms`. The recorded ones come from a few labs, each with one style."""

from collections.abc import Callable

import numpy as np

from skeleton_zoo.datasets.general.actions import IDLE
from skeleton_zoo.datasets.general.generated.arms import (
    LOW_RESTS,
    MIDLINE,
    RESTS,
    Arm,
    Arms,
    aimed,
    arm_along,
    metre,
    raised,
    reaching,
    stacked,
    unit,
    with_arms,
)
from skeleton_zoo.datasets.general.generated.timing import (
    FPS,
    FRAMES,
    TIME,
    Random,
    beat,
    path,
    repetitions,
    there_and_back,
)
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.frames import fill_gaps, sample

_HEAD_TO_WRIST = 0.25


def _one_or_both(arm: Arm, chance: float, random: Random) -> Arms:
    return arm, arm if random.rand() < chance else None


def _wave(random: Random) -> Arms:
    swing = 2 * beat(random, 1.5, 7) - 1
    if random.rand() < 0.35:  # From the shoulder, above the head.
        top, sweep, plane = random.uniform((145, 15, 0), (180, 70, 35))
        upper = top + sweep * (swing - 1)
        fore = upper + random.uniform(5, 40) + random.uniform(0, 30) * swing
        return _one_or_both(arm_along(raised(upper, plane), raised(fore, plane)), 0.6, random)
    if random.rand() < 0.15:  # From side to side, with the arm held out.
        height, plane = random.uniform(65, 115), random.uniform(55, 75) + random.uniform(30, 55) * swing
        return arm_along(
            raised(height, plane), raised(height + random.uniform(0, 35), plane * random.uniform(1, 1.3))
        ), None
    if random.rand() < 0.4:  # A short wave, of a sweep or two.
        swing = 2 * beat(random, 1.5, 3) - 1
    upper = random.uniform(20, 125) + random.uniform(0, 12) * swing
    fore = raised(random.uniform(160, 205) + random.uniform(12, 45) * swing, 0)
    fore[:, 2] = random.uniform(0, 1.2) * random.rand()
    return _one_or_both(arm_along(raised(upper, random.uniform(0, 85)), fore), 0.2, random)


def _clap(random: Random) -> Arms:
    apart = beat(random, 1.5, 8) * np.exp(random.uniform(np.log(0.1), np.log(0.65)))
    ahead = random.uniform(0.22, 0.45) * (1 - random.uniform(0, 1.2) * apart)
    wrist = stacked(MIDLINE + random.uniform(0.03, 0.07) + apart, random.uniform(-0.25, 0.08), ahead)
    arm = reaching(wrist, random.uniform(0.1, 0.9))
    return arm, arm


def _punch(random: Random) -> Arms:
    guard = random.uniform((-0.1, -0.3, 0.05), (0.05, 0.08, 0.28))
    target = random.uniform((-0.2, -0.15, 0.42), (0.05, 0.15, 0.6))
    reach, sharp, flare = beat(random, 1, 6), random.uniform(1, 3), random.uniform(0.1, 0.9)
    if random.rand() < 0.35:  # One blow from rest, straight ahead or aside, and back the same way.
        aside = random.choice([0, 0, random.uniform(0, 0.5)])
        target += (aside, 0, -aside / 2)
        times = np.cumsum(
            random.uniform((0, 0.15, 0.03, 0.05, 0.02, 0.08, 0.12), (0.15, 0.3, 0.15, 0.12, 0.1, 0.15, 0.25))
        )
        raised_fist = [RESTS[0], guard, guard, guard, guard, guard, RESTS[0]]
        blow = [*raised_fist[:3], target, target, *raised_fist[5:]]
        first, second = (reaching(path(times / max(times[-1], 1), way), flare) for way in (blow, raised_fist))
        return first, second if random.rand() < 0.5 else None
    other = (1 - reach) * (random.rand() < 0.75)
    first, second = (reaching(guard + out[:, None] ** sharp * (target - guard), flare) for out in (reach, other))
    return first, second


def _throw(random: Random) -> Arms:
    """Overhand: the hand rises beside the head, waits, and whips forward and down."""
    lifted = random.uniform((0, -0.25, 0.15), (0.2, 0, 0.35))
    cocked = random.uniform((0.05, 0.12, -0.25), (0.33, 0.45, 0.2))
    released = random.uniform((-0.05, 0.1, 0.38), (0.2, 0.42, 0.55))
    spent = random.uniform((-0.25, -0.45, 0.25), (0.2, 0.15, 0.58))
    times = np.cumsum(random.uniform((0, 0.12, 0.1, 0.02, 0.04, 0.05, 0.15), (0.15, 0.2, 0.25, 0.15, 0.09, 0.1, 0.3)))
    places = [RESTS[0], lifted, cocked, cocked + random.normal(0, 0.03, 3), released, spent, RESTS[0]]
    first, last = (2, 5) if random.rand() < 0.25 else (0, 6)  # Some clips hold only the throw itself.
    times = (times - times[first]) / (times[last] - times[first]) * random.uniform(0.8, 1)
    return reaching(path(times + 0.05, places), random.uniform(0.6, 3)), None


def _fidget(random: Random) -> Arms:
    """The hands go from one place of rest to another, together or each on its own."""

    def wander() -> Arm:
        count = random.randint(2, 5)
        places = np.array(LOW_RESTS)[random.randint(len(LOW_RESTS), size=count)]
        places = np.repeat(places, 2, axis=0) + random.normal(0, 0.035, (2 * count, 3))
        return reaching(path(np.cumsum(random.uniform(0.08, 1.2 / count, 2 * count)) - 0.15, places), flare)

    flare = random.uniform(0.1, 1.2)
    first = wander()
    return first, (first, wander(), None)[random.randint(3)]


def _drink(random: Random) -> Arms:
    """The elbow rises as the cup or the bottle tips."""
    tip = np.sin(np.pi * TIME * random.uniform(0.55, 1)) ** 2 * random.uniform(0.3, 1)
    cup = random.uniform((-0.16, 0.08, 0.14), (-0.02, 0.25, 0.27)) + tip[:, None] * (0, 0.18, 0.03)
    return aimed(raised(random.uniform(40, 80) + 50 * tip, random.uniform(25, 85)), cup), None


def _phone_call(random: Random) -> Arms:
    ear = random.uniform((-0.13, 0.18, 0), (-0.05, 0.32, 0.12))
    return aimed(raised(random.uniform(42, 78), random.uniform(50, 95)), ear), None


def _arm_raise(random: Random) -> Arms:
    forward = random.rand() < 0.7
    overhead = forward and random.rand() < 0.4  # Sideways and overhead is a wave.
    plane, lift = random.normal(85 if forward else 8, 8), repetitions(random)
    top, bend = random.uniform(*((130, 175) if overhead else (65, 115))), random.uniform(0, 25)
    first, second = (
        arm_along(raised(10 + top * up, plane), raised(10 + top * up + bend, plane + 8)) for up in (lift, 1 - lift)
    )
    return first, (first, first, first, second if forward else first, None)[random.randint(5)]


def _arm_curl(random: Random) -> Arms:
    curl, plane, top = repetitions(random), random.uniform(65, 95), random.uniform(110, 145)
    lift = random.uniform(0, 25)
    first, second = (arm_along(raised(5 + lift * up, 60), raised(15 + top * up, plane)) for up in (curl, 1 - curl))
    return first, (first, first, second, None)[random.randint(4)]


def _check_watch(random: Random) -> Arms:
    return reaching(random.uniform((-0.24, -0.18, 0.2), (-0.1, 0.12, 0.36))[None], random.uniform(0.8, 3)), None


def _cross_arms(random: Random) -> Arms:
    arm = reaching(random.uniform((-0.3, -0.24, 0.12), (-0.22, -0.1, 0.2))[None], random.uniform(0.2, 0.6))
    return arm, arm


# Each gesture, and the chance that the clip shows the arms leave their rest.
GESTURES: dict[str, tuple[Callable[[Random], Arms], float]] = {
    "wave": (_wave, 0.55),
    "clap": (_clap, 0.3),
    "punch": (_punch, 0.15),
    "throw": (_throw, 0),
    "drink": (_drink, 1),
    "phone call": (_phone_call, 0.8),
    "arm raise": (_arm_raise, 0),
    "arm curl": (_arm_curl, 0),
    "check watch": (_check_watch, 1),
    "cross arms": (_cross_arms, 1),
    IDLE: (_fidget, 0),
}
_HELD = ("drink", "phone call", "check watch", "cross arms")


def _frames_of(body: Clip) -> np.ndarray:
    return sample(fill_gaps(body.points[0]).reshape(body.frames, -1), FRAMES).reshape(FRAMES, -1, 3)


def gesture(action: str, body: Clip, random: Random) -> Clip:
    """One of `GESTURES`, by someone in 3-D on `BODY` who was recorded at rest."""
    move, from_rest = GESTURES[action]
    effort = np.ones(FRAMES)
    if random.rand() < from_rest:
        start, end, ramp = random.uniform((0, 0.85, 0.12), (0.25, 1.3, 0.32))
        if action in _HELD and random.rand() < 0.4:  # The clip ends soon after the hand is there.
            end, ramp = 2, random.uniform(0.25, 0.6)
        elif action == "phone call":  # The hand stays at the ear for most of a call.
            ramp /= 1.5
        effort = there_and_back(start, end, ramp)
    moved = with_arms(_frames_of(body), move(random), effort, random)
    if action == "phone call":
        _keep_at_head(moved, effort)
    return Clip(moved, BODY, fps=FPS, label=action, subject=body.subject, source=f"{body.source} (generated arms)")


def _keep_at_head(points: np.ndarray, effort: np.ndarray) -> None:
    """Necks differ in length, so a hand that would fall short of this head is drawn in, in place."""
    head, elbow, wrist = (BODY.index(joint) for joint in ("head", "right_elbow", "right_wrist"))
    short = (points[:, head] - points[:, wrist])[effort.argmax()]
    pull = effort[:, None] * unit(short) * max(np.linalg.norm(short) - _HEAD_TO_WRIST * metre(points), 0)
    points[:, wrist] += pull
    points[:, elbow] += pull / 2
