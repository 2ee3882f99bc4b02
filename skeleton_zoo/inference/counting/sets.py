"""Which loops are repetitions: those that are like their neighbours, and together make a set."""

from dataclasses import replace

import numpy as np

from skeleton_zoo.inference.counting.loops import Loops
from skeleton_zoo.inference.counting.movement import lengths

PAUSE_SECONDS = 15  # Loops further apart are not compared.

# Likeness is 1 for equal loops, and about 0 for unrelated ones.
_HOME_COST = 0.5
_PACE_COST = 0.25
_MOST_PACE_COST = 0.3
_WORTH_CHAINING = 0.3
_WORTH_BELIEVING = 0.45
_SAME_SET = 0.55
_BEYOND_NOISE = 0.8
_NEIGHBOURS = 5

_LONE_WORTH = 0.01
_USUAL_REACH = 0.2  # In body sizes: about a forearm raised.
_USUAL_JITTER = 0.055
_ENOUGH_EVIDENCE = 0.7  # Two equal loops of the usual reach and jitter give 1.
_EVIDENCE_EACH = 0.13  # Or someone who sways for long enough would be believed.
_STRAY_REACH = 0.5  # These are shares of the main set nearby.
_STRAY_TOTAL = 0.35
_LONE_SHARE = 0.6
_LONE_MISS = 0.3
_STROKES_DIFFER = 0.7
_AT_ONCE = 128


def repetitions_among(loops: Loops, rate: float) -> Loops:
    """The loops that are repetitions, in order."""
    if not len(loops):
        return loops
    chosen = loops[_best_chains(loops, rate)]
    return _strokes_joined(chosen[_in_real_sets(chosen, rate)], rate)


def _likeness(these: Loops, those: Loops, rate: float) -> np.ndarray:
    """(these, those): how alike two loops are in shape, pose and pace. Zero with too long a pause between them."""
    parts = these.shape.shape[1] / these.home.shape[1]
    energy = lengths(these.shape)[:, None] ** 2 + lengths(those.shape) ** 2
    home, other_home = these.home - these.home[0], those.home - these.home[0]
    moved = lengths(home)[:, None] ** 2 + lengths(other_home) ** 2 - 2 * home @ other_home.T
    alike = (2 * these.shape @ those.shape.T - _HOME_COST * parts * moved) / energy
    slower = np.log(these.end - these.start)[:, None] - np.log(those.end - those.start)
    alike -= np.minimum(_PACE_COST * slower**2, _MOST_PACE_COST)
    pause = np.maximum(those.start - these.end[:, None], these.start[:, None] - those.end)
    return alike * (pause <= PAUSE_SECONDS * rate)


def _above(likeness: np.ndarray, least: float) -> np.ndarray:
    return (np.maximum(likeness - least, 0) / (1 - least)) ** 2


def _best_chains(loops: Loops, rate: float) -> np.ndarray:
    """The loops, no two under way at once, that gain most from each being like the one before it.

    A gesture with two strokes is then one repetition, because its strokes are less alike than two whole gestures.
    """
    # Large loops that close are worth most. The brief win a tie, so that a pause is not taken for part of a loop.
    worth = loops.reach**0.7 * (1 - loops.miss) * ((loops.end - loops.start) / rate) ** -0.1
    over = np.searchsorted(loops.returns, loops.leaves, side="right").tolist()  # How many end before each begins.
    totals, previous = np.zeros(len(loops) + 1), []  # The last total is that of choosing nothing.
    best = [-1]  # The loop that ends the best choice among the first so many.
    for at in range(0, len(loops), _AT_ONCE):
        block = slice(at, at + _AT_ONCE)
        first = int(np.searchsorted(loops.returns, loops.start[block].min() - PAUSE_SECONDS * rate))
        near = slice(first, block.stop)
        gains = _above(_likeness(loops[block], loops[near], rate), _WORTH_CHAINING)
        gains *= np.sqrt(worth[block, None] * worth[near])
        for loop, gain in enumerate(gains, at):
            before = best[over[loop]]
            total = totals[before]
            if over[loop] > first:
                linked = totals[first : over[loop]] + gain[: over[loop] - first]
                if linked[other := int(linked.argmax())] > total:
                    before, total = first + other, linked[other]
            totals[loop] = total + _LONE_WORTH * worth[loop]
            previous.append(before)
            best.append(loop if totals[loop] > totals[best[-1]] else best[-1])
    chosen = [best[-1]]
    while previous[chosen[-1]] >= 0:
        chosen.append(previous[chosen[-1]])
    return np.array(chosen[::-1])


def _sets(loops: Loops, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """The number of each loop's set, and its greatest likeness to one of the loops just before it."""
    leader, best = list(range(len(loops))), np.zeros(len(loops))

    def first(loop: int) -> int:
        while leader[loop] != loop:
            leader[loop] = leader[leader[loop]]
            loop = leader[loop]
        return loop

    for at in range(0, len(loops), _AT_ONCE):
        near = slice(at, at + _AT_ONCE + _NEIGHBOURS)
        alike = np.tril(np.triu(_likeness(loops[at : at + _AT_ONCE], loops[near], rate), 1), _NEIGHBOURS)
        best[near] = np.maximum(best[near], alike.max(axis=0))
        for one, other in (np.argwhere(alike > _SAME_SET) + at).tolist():
            leader[first(other)] = first(one)
    return np.array([first(loop) for loop in range(len(loops))]), best


def _in_real_sets(loops: Loops, rate: float) -> np.ndarray:
    """Booleans. Small or noisy loops need more company to be believed, and a few slight ones by a set are fidgets."""
    member, likeness = _sets(loops, rate)
    clean = np.clip(_USUAL_JITTER / (loops.jitter + 1e-6), (likeness - _BEYOND_NOISE) / (1 - _BEYOND_NOISE), 2)
    plain = np.sqrt(loops.reach / _USUAL_REACH) * clean
    weights = (None, loops.reach, plain * _above(likeness, _WORTH_BELIEVING))
    count, total, evidence = (np.bincount(member, each)[member] for each in weights)
    believed, pause = evidence > np.maximum(_ENOUGH_EVIDENCE, _EVIDENCE_EACH * count), PAUSE_SECONDS * rate
    first = np.searchsorted(loops.returns, loops.leaves - pause)
    last = np.searchsorted(loops.leaves, loops.returns + pause)
    rivals = total * believed
    main = np.array([start + rivals[start:stop].argmax() for start, stop in zip(first, last, strict=True)])
    believed &= (total > _STRAY_TOTAL * total[main]) | (total / count > _STRAY_REACH * total[main] / count[main])

    # One large, clean loop with little else about it is a single repetition, or the first of a live set.
    so_far = np.r_[0, np.add.accumulate(loops.reach)]
    alone = (loops.reach > _LONE_SHARE * (so_far[last] - so_far[first])) & (loops.miss < _LONE_MISS)
    return believed | (alone & (loops.reach > _USUAL_REACH) & (loops.jitter < _USUAL_JITTER))


def _strokes_joined(loops: Loops, rate: float) -> Loops:
    """Two different loops and a pause, three times over, are three repetitions of a gesture such as drawing an X."""
    if len(loops) < 6:
        return loops
    gaps, length = loops.leaves[1:] - loops.returns[:-1], loops.end - loops.start
    around = np.r_[np.inf, gaps, np.inf]
    paired = np.minimum(around[:-2], around[2:]) > 1.5 * gaps + length[1:] / 3
    first = np.zeros(len(loops), bool)
    for at in np.flatnonzero(paired[:-4] & paired[2:-2] & paired[4:]):
        unlike = 1.02 - _likeness(loops[at : at + 6], loops[at : at + 6], rate)  # Slight differences are chance.
        if unlike.diagonal(2).mean() < _STROKES_DIFFER * unlike.diagonal(1).mean():
            first[at : at + 6 : 2] = True
    last = np.arange(len(loops)) + first
    return replace(loops, end=loops.end[last], returns=loops.returns[last])[~np.r_[False, first[:-1]]]
