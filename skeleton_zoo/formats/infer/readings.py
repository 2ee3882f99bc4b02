"""The ways in which a frame's numbers could be read, and the choice among them."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from skeleton_zoo.formats.infer.channels import possible_channels
from skeleton_zoo.formats.infer.decoder import Decoder
from skeleton_zoo.formats.infer.joint_names import joint_numbers
from skeleton_zoo.formats.infer.layouts import Match, match_names, match_order
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.infer.tools import NO_TOOL, TOOLS
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.skeletons.anatomy import NOT_A_BODY, misfit
from skeleton_zoo.skeletons.builtin import LAYOUTS
from skeleton_zoo.skeletons.convention import LOW_SCORE

_CLEAR = 0.1  # The misfit by which a winner leads.
_EXPECTED = 0.2  # What it counts that the model or the tool has a layout.
_UNUSUAL = 0.15  # What it costs to need the numbers in another arrangement, or to see no shoulders.
_HOLISTIC = (258, 1662, 1692)  # As people flatten it: the body with scores, perhaps the face, and the hands without.


class Reading(NamedTuple):
    """`misfit` is anatomy's, with what else speaks for or against it; NaN where anatomy cannot tell."""

    decoder: Decoder
    misfit: float
    poses: np.ndarray
    is_usual: bool = True
    unused: int = 0


def readings_of(poses: Poses, sample: np.ndarray, options: Options) -> list[Reading]:
    """The readings of `sample` (n, numbers) that no other clearly beats. There are none if it is not a body."""
    shape, width = poses.values.shape[2:], sample.shape[1]
    channels = poses.channels or options.said.channels
    if channels and len(shape) == 2 and len(channels) != shape[1]:
        raise ValueError(f"it has {shape[1]} numbers a joint, but channels={channels!r} names {len(channels)}")
    layouts = [options.layout] if options.layout else [each for each in LAYOUTS.values() if each.name != "vision19"]
    if not options.layout and options.likely and all(options.likely.joints != each.joints for each in layouts):
        layouts.append(options.likely)
    judge = _Judge(poses, sample, options)
    if len(shape) == 2:
        columns = np.arange(width).reshape(shape)
        if numbers := range(shape[0]) if poses.names is None else joint_numbers(poses.names):
            return _best(judge.all(match_order(numbers, layouts), columns), options, trusted=bool(options.layout))
        match = match_names(poses.names, options.layout, options.likely, markers=poses.tool == "trc")
        return _best(judge.all([match], columns), options, trusted=True)
    sizes = [len(channels)] if channels else [2, 3, 4, 5]
    found = []
    if width in _HOLISTIC and (holistic := next((each for each in layouts if each.name == "holistic75"), None)):
        hands = np.c_[np.arange(width - 126, width).reshape(-1, 3), np.full(42, -1)]
        found.append(judge(Decoder.of(holistic, range(75), "xyzs", np.r_[np.arange(132).reshape(-1, 4), hands])))
    for size in (size for size in sizes if width % size == 0):
        matches = match_order(range(width // size), layouts)
        found += judge.all(matches, np.arange(width).reshape(-1, size))
        found += judge.all(matches, np.arange(width).reshape(size, -1).T, _UNUSUAL)  # Every x, and then every y.
    if best := _best(found, options, trusted=bool(options.layout)):
        return best
    # A few numbers before or after the joints, such as a box, angles or a class.
    for layout, size in product(layouts, sizes):
        if 0 < (unused := width - len(layout.joints) * size) <= width / 5:
            for start in (0, unused):
                used = start + np.arange(width - unused).reshape(-1, size)
                parts = judge.all([Match(layout, list(range(len(used))))], used, _UNUSUAL + unused / width)
                found += [part._replace(unused=unused) for part in parts if not np.isnan(part.misfit)]
    return _best(found, options, trusted=False)


class _Judge:
    """Gives a reading its channels and its cut-off for scores, and asks anatomy about it."""

    def __init__(self, poses: Poses, sample: np.ndarray, options: Options) -> None:
        self.poses, self.sample, self.options = poses, sample, options
        self.tool = TOOLS.get(poses.tool or "", NO_TOOL)

    def all(self, matches: list[Match], columns: np.ndarray, cost: float = 0) -> list[Reading]:
        return [
            self(Decoder.of(match.layout, match.places, channels, columns), cost)
            for match in matches
            for channels in self._channels(match, columns)
        ]

    def _channels(self, match: Match, columns: np.ndarray) -> list[str]:
        # The body comes first in every layout, and a face or hands are often unseen.
        layout, body = match.layout, np.argsort(np.array(match.places, float))[:33]
        joints = self.sample[:, columns[body]].reshape(-1, columns.shape[1])
        options, likely = self.options, self.options.likely if self.options.is_likely(layout) else None
        learnt = options.training.channels if likely and options.training.tool == self.tool.name else None
        channels = self.poses.channels or options.said.channels or learnt
        if not channels or len(channels) != joints.shape[1]:
            return possible_channels(joints, layout, options.dims or (likely.dims if likely else None))
        unfilled = "z" in channels and np.isnan(joints[:, channels.index("z")]).all() and not np.isnan(joints).all()
        return [channels.replace("z", "_") if unfilled else channels]

    def __call__(self, decoder: Decoder, cost: float = 0) -> Reading:
        options, layout = self.options, decoder.layout
        learnt = options.is_likely(layout) and (self.tool.min_score is None or self.tool.name == options.training.tool)
        cut_offs = options.said.min_score, options.training.min_score if learnt else None, self.tool.min_score
        min_score = next((each for each in cut_offs if each is not None), LOW_SCORE) if decoder.is_scored else None
        per_cent = (self.sample[:, decoder.columns[decoder.columns[:, 3] >= 0, 3]] > 50).any()
        convention = replace(decoder.convention, min_score=min_score, tool=self.tool.name)
        decoder = replace(decoder, convention=convention, full_score=100 if per_cent else 1)
        poses = decoder(self.sample)[0]
        poses[~poses.any(axis=-1)] = np.nan
        shoulders = [index for index, joint in enumerate(layout.joints) if joint.endswith("t_shoulder")]
        headless = len(shoulders) > 0 and layout.name != "holistic75" and np.isnan(poses[:, shoulders]).all()
        expected = options.is_likely(layout) or layout.name == self.tool.layout
        # A layout of the user's own need not be a body.
        fit = misfit(layout.joints, poses) if layout.name in LAYOUTS or options.layout else 0
        return Reading(decoder, fit + cost + _UNUSUAL * headless - _EXPECTED * expected, poses, is_usual=not cost)


def _best(readings: list[Reading], options: Options, *, trusted: bool) -> list[Reading]:
    """Where none is a body, the usual readings stand if the joints are `trusted` or too few to judge."""
    if not (judged := [each for each in readings if each.misfit < NOT_A_BODY]):
        usual = [each for each in readings if each.is_usual]
        usual = [each for each in usual if options.is_likely(each.decoder.layout)] or usual
        return usual if trusted or all(np.isnan(each.misfit) for each in usual) else []
    least = min(each.misfit for each in judged)  # A rival counts even if it is just past being a body.
    return sorted((each for each in readings if each.misfit < least + _CLEAR), key=lambda each: each.misfit)
