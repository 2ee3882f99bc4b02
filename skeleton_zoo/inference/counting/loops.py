"""Loops: the stretches in which someone leaves a pose and comes back to it. Each might be a repetition."""

from dataclasses import dataclass

import numpy as np

from skeleton_zoo.inference.counting.movement import Movement, lengths

LONGEST_SECONDS = 30
_SMALLEST = 0.05  # In sizes of the body or hand.
# These are shares of a loop's reach, which is how far it goes from its first pose.
_RETURNS = (0.25, 0.5, 0.75)  # How near to that pose it must come back. Each gives a candidate.
_AT_REST = 0.12
_UNDER_WAY = 0.3
_MOST_JITTER = 0.33
_MOST_TRAVEL = 1.5  # A lunge may take someone across the floor; a stride goes much further for its change of pose.
_FREE_TRAVEL = 0.4  # In body sizes: what anyone may drift.
_PARTS = 6
_AT_ONCE = 64


@dataclass(frozen=True)
class Loops:
    """A row for each loop, in order of their return. Times are samples."""

    start: np.ndarray
    end: np.ndarray
    leaves: np.ndarray
    returns: np.ndarray
    """From `leaves` to `returns` a loop is well under way, so no other repetition can be."""
    reach: np.ndarray
    """How far it goes from its first pose, in sizes of the body or hand."""
    miss: np.ndarray
    """How far from that pose it ends, as a share of its reach."""
    jitter: np.ndarray
    """The noise along it, as a share of its reach."""
    home: np.ndarray
    """The pose that it leaves and comes back to."""
    shape: np.ndarray
    """The mean pose of each of its equal parts, less `home`, in one row."""

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: np.ndarray | slice) -> "Loops":
        return Loops(*(column[which] for column in vars(self).values()))


def loops_in(movement: Movement) -> Loops:
    each = [vars(_loops_of(poses, jitter, movement)).values() for poses, jitter in movement.views]
    loops = Loops(*map(np.concatenate, zip(*each, strict=True)))
    return loops[np.argsort(loops.returns, kind="stable")]


def _loops_of(poses: np.ndarray, jitter: np.ndarray, movement: Movement) -> Loops:
    turns = _turning_points(poses)
    blocks = [_first_returns(poses, turns[at : at + _AT_ONCE], movement) for at in range(0, len(turns), _AT_ONCE)]
    found = np.hstack(blocks)
    found = found[:, np.unique(found[0] * len(poses) + found[1], return_index=True)[1]]
    (start, end, leaves, returns), (reach, miss) = found[:4].astype(int), found[4:]

    along = np.rint(start[:, None] + (np.arange(4 * _PARTS) + 0.5) / (4 * _PARTS) * (end - start)[:, None]).astype(int)
    size, noise, place = movement.size[along].mean(axis=1), jitter[along].mean(axis=1), movement.place
    # Walking off and coming back is no repetition either, but a step out and back is.
    travel = np.maximum(lengths(place[end] - place[start]), lengths(place[along] - place[start, None]).max(axis=1) / 3)
    real = (noise < _MOST_JITTER * reach) & (travel < np.maximum(_FREE_TRAVEL * size, _MOST_TRAVEL * reach))
    real &= (size > 0) & ((end < len(poses) - 2) | (miss < _UNDER_WAY))  # Or the recording stops before it does.
    home = (poses[start[real]] + poses[end[real]]) / 2
    shape = sum(poses[along[real, at::4]] for at in range(4)) / 4 - home[:, None]
    times = start[real], end[real], leaves[real], returns[real]
    measures = reach[real] / size[real], miss[real], noise[real] / reach[real]
    return Loops(*times, *measures, home, shape.reshape(len(home), _PARTS * poses.shape[1]))


def _turning_points(poses: np.ndarray) -> np.ndarray:
    """The first sample, and those at which the movement is slowest."""
    speed = lengths(poses[2:] - poses[:-2])
    return np.r_[0, np.flatnonzero((speed[1:-1] <= speed[:-2]) & (speed[1:-1] < speed[2:])) + 2]


def _first_returns(poses: np.ndarray, turns: np.ndarray, movement: Movement) -> np.ndarray:
    """Rows of start, end, leaves, returns, reach and miss, for the loops that begin at `turns`."""
    longest = min(round(LONGEST_SECONDS * movement.rate), len(poses) - turns[0])
    ahead = poses[turns[0] : turns[-1] + longest] - poses[turns[0]]
    first, squares = turns - turns[0], lengths(ahead) ** 2
    later = np.minimum(first[:, None] + np.arange(longest + 1), len(ahead) - 1)
    away = np.take_along_axis(squares - 2 * ahead[first] @ ahead.T, later, axis=1) + squares[first, None]
    away = np.sqrt(np.maximum(away, 0))
    furthest = np.maximum.accumulate(away, axis=1)
    far_enough = furthest > _SMALLEST * movement.size[turns, None]
    back = (away < np.array(_RETURNS, np.float32)[:, None, None] * furthest) & far_enough
    kind, row = np.nonzero(back.any(axis=2))
    nearing = back.argmax(axis=2)[kind, row]
    reach = furthest[row, nearing]

    away = away[row, : 2 * nearing.max(initial=0) + 2] / reach[:, None]
    late, settled = np.arange(away.shape[1]) >= nearing[:, None], np.ones(away.shape, bool)
    settled[:, :-1] = (away[:, 1:] >= away[:, :-1]) | (away[:, :-1] < _AT_REST)
    end = (settled & late).argmax(axis=1)
    miss = away[np.arange(len(row)), end]
    start, leaves = np.maximum((away > _AT_REST).argmax(axis=1) - 1, 0), (away > _UNDER_WAY).argmax(axis=1)
    returns = ((away <= miss[:, None] + _UNDER_WAY) & late).argmax(axis=1)
    return np.vstack([np.minimum(np.array([start, end, leaves, returns]) + turns[row], len(poses) - 1), reach, miss])
