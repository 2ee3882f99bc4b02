"""The repetitions that a steady set must have had while its poses were lost or garbled."""

import numpy as np

from skeleton_zoo.inference.counting.loops import Loops
from skeleton_zoo.inference.counting.movement import Movement, lengths

_AROUND = 4  # Beats on each side that set the rhythm.
_STEADY = 0.3  # Their median departure from it, as a share of a beat.
_MOST_MISSED = 3
_BUSY = 1.6  # Reaches travelled in a beat. A repetition travels two, and a rest none.


def spans_in_rhythm(found: Loops, movement: Movement) -> np.ndarray:
    """(repetitions, 2): the first sample of each and the one after its last, with the missed beats filled in."""
    spans = np.column_stack([found.start, found.end + 1])
    if len(found) > _AROUND + 1:
        spans = np.vstack([spans, *_missed(found, movement)])
        spans = spans[np.argsort(spans.sum(axis=1))]
    shared = np.flatnonzero(spans[1:, 0] < spans[:-1, 1])
    spans[shared, 1] = spans[shared + 1, 0] = (spans[shared, 1] + spans[shared + 1, 0]) // 2
    return spans[spans[:, 0] < spans[:, 1]]


def _missed(found: Loops, movement: Movement) -> list[np.ndarray]:
    middles = (found.leaves + found.returns) / 2
    gaps = np.diff(middles)
    mirrored = np.r_[gaps[_AROUND:0:-1], gaps, gaps[-2 : -2 - _AROUND : -1]]
    around = np.sort(mirrored[np.arange(len(gaps))[:, None] + np.arange(2 * _AROUND + 1)], axis=1)
    beats = around[:, _AROUND - 1]  # Just under the median, as missed beats lengthen gaps.
    steady = np.sort(np.abs(around - beats[:, None]), axis=1)[:, _AROUND] < _STEADY * beats
    missed = (gaps / beats - 0.6).astype(int)
    empty = found.leaves[1:] - found.returns[:-1] > (missed - 0.5) * beats
    filled = []
    for at in np.flatnonzero(steady & empty & (missed > 0) & (missed <= _MOST_MISSED)):
        edges = np.linspace(middles[at] + beats[at] / 2, middles[at + 1] - beats[at] / 2, missed[at] + 1).astype(int)
        gap = slice(edges[0], edges[-1] + 2)
        travelled = np.median(lengths(np.diff(movement.views[0][0][gap], axis=0))) * beats[at]
        reach = found.reach[at : at + 2].min() * movement.size[gap].mean()
        if travelled > _BUSY * reach or movement.seen[gap].mean() < 0.5:
            filled.append(np.column_stack([edges[:-1], edges[1:]]))
    return filled
