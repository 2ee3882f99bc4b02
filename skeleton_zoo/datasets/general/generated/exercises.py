"""Exercises and strokes. Most were recorded by one set, in 2-D, and these can be seen from any side."""

from collections.abc import Callable

import numpy as np

from skeleton_zoo.datasets.general.generated.puppet import Move, Pair, pose, sided
from skeleton_zoo.datasets.general.generated.timing import TIME, Random, beat, once, paced, repetitions


def _bow(random: Random) -> Move:
    lean, hanging = random.uniform(30, 95), random.choice([0, 1, random.rand()])
    arm, legs = (8 + hanging * lean, 85), (random.uniform(0, 15), 0.05)
    bent = pose(lean, nod=random.uniform(0, 25), upper=arm, fore=arm, thigh=legs, shin=(random.uniform(-5, 8), 0.02))
    return [pose(upper=(5, 60)), bent], once(random)


def _squat(random: Random) -> Move:
    stance, lean = random.uniform(0, 0.3), random.uniform(10, 50)
    hanging, at_chest, held_out = ((8, 30), (14, 65)), ((30, 70), (140, 135)), ((85, 85), (90, 92))
    on_a_bar, behind_head, on_hips = ((55, -25), (172, -10)), ((125, 5), (255, 5)), ((38, -20), (35, 165))
    holds = (hanging, at_chest, at_chest, held_out, on_a_bar, on_a_bar, behind_head, on_hips)
    low = holds[random.randint(len(holds))]
    high = hanging if low in (at_chest, held_out) and random.rand() < 0.5 else low
    level = lean * (low in (hanging, held_out))  # These keep their direction in the room.
    thigh = random.uniform(55, 110), stance + random.uniform(0, 0.55)
    upper, fore = ((angle + level, max(plane, 80) if level else plane) for angle, plane in low)
    down = pose(lean, nod=-lean / 2, upper=upper, fore=fore, thigh=thigh, shin=(-random.uniform(10, 38), stance / 2))
    keys = [pose(upper=high[0], fore=high[1], thigh=(0, stance), shin=(-2, stance)), down]
    if low != hanging and random.rand() < 0.35:  # Half of a slow one, which only the arms tell from sitting down.
        return keys[:: random.choice([1, -1])], np.interp(TIME, random.uniform((0, 0.6), (0.4, 1.1)), (0, 1))
    return keys, repetitions(random)


def _push_up(random: Random) -> Move:
    kneeling, step = random.rand() < 0.25, random.choice([0, 0, 0, random.uniform(-15, 35)])
    slopes = step + np.array([random.uniform(14, 24), random.uniform(0, 8)]) + 11 * kneeling
    pike, feet, width = random.normal(4, 7), random.uniform(90, 160), random.uniform(55, 88)
    spread, depth, flare = random.uniform(-0.03, 0.2), random.uniform(0.6, 1), random.uniform(-70, -5)

    def plank(slope: float, upper: Pair, fore: Pair) -> np.ndarray:
        thigh = slope - 90 + pike
        shin = -feet if kneeling else thigh - 3
        return pose(90 - slope + pike / 2, nod=-10, upper=upper, fore=fore, thigh=(thigh, spread), shin=(shin, spread))

    straight = random.uniform(58, 80), width
    low = plank(slopes[1], (random.uniform(25, 65), flare), (random.uniform(80, 115), random.uniform(80, 105)))
    return [plank(slopes[0], straight, straight), low], depth * repetitions(random, 3)


def _sit_up(random: Random) -> Move:
    spread, knees = random.uniform(0, 0.25), random.uniform(115, 148)
    legs = [(knees, 180 - knees - random.uniform(0, 15))] * 4 + [(92, 88), tuple(random.uniform((140, 75), (180, 120)))]
    thigh, shin = legs[random.randint(len(legs))]
    behind_head = (random.uniform(105, 150), random.uniform(10, 70)), (random.uniform(235, 275), random.uniform(0, 50))
    crossed, reaching, overhead = ((25, 75), (130, 150)), ((75, 85), (85, 88)), ((170, 80), (178, 85))
    holds = [(behind_head,) * 2] * 3 + [(crossed,) * 2] * 2 + [(((15, 70), (25, 85)), reaching), (overhead, reaching)]
    leans = -random.uniform(78, 95) - 20 * (random.rand() < 0.1), random.uniform(-55, 20)
    keys = [
        pose(lean, nod=nod, upper=upper, fore=fore, thigh=(thigh, spread), shin=(shin, 0))
        for lean, nod, (upper, fore) in zip(leans, (0, 15), holds[random.randint(len(holds))], strict=True)
    ]
    return keys, repetitions(random)


def _pull_up(random: Random) -> Move:
    plane, grip = random.uniform(5, 75), random.uniform(0, 28)
    thigh, shin = random.uniform(-8, 25), -random.choice([random.uniform(0, 15), random.uniform(15, 100)])
    hang = pose(upper=(172 - grip, plane), fore=(180 - grip, plane), thigh=(thigh, -0.02), shin=(shin, -0.05))
    top = pose(
        -random.uniform(0, 22),
        nod=-15,
        upper=(random.uniform(20, 80), plane),
        fore=(random.uniform(165, 200), plane),
        thigh=(thigh + random.uniform(0, 25), -0.02),
        shin=(shin + random.uniform(-5, 15), -0.05),
    )
    return [hang, top], repetitions(random)


def _bench_press(random: Random) -> Move:
    incline = random.choice([0, 0, random.uniform(-10, 45)])
    on_floor = (random.uniform(65, 100), random.uniform(0.2, 0.7)), (random.uniform(-35, 20), 0.1)
    thigh, shin = on_floor if random.rand() < 0.85 else ((random.uniform(120, 145), 0.15), (35, 0))
    up = 90 + incline + random.normal(0, 5), random.uniform(62, 90)
    low = (random.uniform(45, 90), random.uniform(-35, 10)), (up[0], random.uniform(82, 105))
    keys = [pose(incline - 90, upper=upper, fore=fore, thigh=thigh, shin=shin) for upper, fore in ((up, up), low)]
    return keys, repetitions(random)


def _jumping_jack(random: Random) -> Move:
    top, plane, spread = random.uniform(95, 175), random.uniform(0, 25), random.uniform(0.15, 0.45)
    bottom, bend, knees = random.uniform(8, 30), random.uniform(0, 55), random.uniform(3, 22)

    def at(share: float, bent: float) -> np.ndarray:
        upper, wide = bottom + share * (top - bottom), share * spread - 0.02
        fore = upper + share * bend, plane
        return pose(bent / 4, upper=(upper, plane), fore=fore, thigh=(bent, wide), shin=(-bent, wide))

    return [at(0, knees), at(0.5, 2), at(1, knees)], 2 * beat(random, 1.5, 4.5)


def _kick(random: Random) -> Move:
    """Forward or to the side, with the arms hanging, held out for balance, or on guard."""
    height, sideways, lean = random.uniform(40, 100), random.rand() < 0.4, -random.uniform(0, 18)
    upper, fore = (((10, 10), (20, 60)), ((35, 10), (50, 35)), ((25, 60), (130, 100)))[random.randint(3)]
    tip = random.uniform(5, 25) * sideways
    planted = pose(upper=upper, fore=fore, thigh=(8, np.tan(np.radians(tip))), shin=(-8, np.tan(np.radians(tip))))

    def lifted(share: float, bend: float) -> np.ndarray:
        angle = share * height
        thigh = (15 * share, np.tan(np.radians(angle * 0.7))) if sideways else (angle, 0.05)
        shin = thigh[0] - bend, thigh[1] * (1 - bend / 110)
        return sided(planted, pose(lean * share, upper=upper, fore=fore, thigh=thigh, shin=shin, roll=tip * share))

    rest, chambered = pose(), lifted(0.7, random.uniform(5, 95))
    return [rest, chambered, lifted(1, random.uniform(0, 25)), chambered, rest], paced(random, [3, 1, 1.3, 3])


def _tennis_swing(random: Random) -> Move:
    """A forehand or a backhand, from a crouch on wide feet."""
    backhand, two_handed, lean = random.rand() < 0.45, random.rand() < 0.65, random.uniform(5, 25)
    turn, finish = random.uniform((45, 30), (95, 85)) * (-1 if backhand else 1)
    high = random.uniform(0, 1)
    if backhand:
        racket = [((45, 115), (90, 150)), ((45, 85), (65, 85)), ((80 + 30 * high, 50), (110 + 70 * high, 40))]
        two_hands = [((35, 20), (95, 70)), ((35, 70), (70, 100)), ((85, 105), (120 + 60 * high, 150))]
        free = two_hands if two_handed else [two_hands[0], ((25, -20), (40, 0)), ((50, -35), (60, -30))]
    else:
        racket = [
            ((55, -5), (70 + 70 * high, 15)),
            ((50, 35), (80, 45)),
            ((75 + 35 * high, 95), (100 + 80 * high, 170)),
        ]
        free = [((70, 100), (90, 110)), ((45, 50), (95, 75)), ((30, -10), (110, 80))]

    def at(left: tuple[Pair, Pair], right: tuple[Pair, Pair], twist: float) -> np.ndarray:
        legs = [(random.uniform(10, 45), random.uniform(0.1, 0.55), -random.uniform(10, 40)) for _ in range(2)]
        return sided(
            *(
                pose(lean, upper=upper, fore=fore, thigh=(thigh, wide), shin=(shin, wide * 0.7), twist=twist)
                for (upper, fore), (thigh, wide, shin) in zip((left, right), legs, strict=True)
            )
        )

    ready = (25, 55), (90, 115)
    swing = [at(*each) for each in zip(free, racket, (turn, 0, -finish), strict=True)]
    return [at(ready, ready, 0), *swing, at(ready, ready, 0)], paced(random, [3, 1.5, 1.5, 2.5])


MOVES: dict[str, Callable[[Random], Move]] = {
    "bow": _bow,
    "squat": _squat,
    "push-up": _push_up,
    "sit-up": _sit_up,
    "pull-up": _pull_up,
    "bench press": _bench_press,
    "jumping jack": _jumping_jack,
    "kick": _kick,
    "tennis swing": _tennis_swing,
}
