"""Deciding what poses mean. Evidence counts in this order: the user, the file, the model's training files, anatomy."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from skeleton_zoo.formats.infer.axes import UnsettledError, in_a_picture, is_inverted, oriented, unturned
from skeleton_zoo.formats.infer.decoder import Decoder
from skeleton_zoo.formats.infer.joint_names import KNOWN, joint_numbers
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.infer.readings import Reading, readings_of
from skeleton_zoo.formats.infer.tools import NO_TOOL, TOOLS
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.skeletons.builtin import LAYOUTS
from skeleton_zoo.skeletons.layout import IMAGE_AXES, Layout
from skeleton_zoo.skeletons.posture import Posture

_SAMPLE_FRAMES = 128
_MANY = 3  # Recordings, whose posture may turn them all.
_OWN_JOINTS = (
    "For other joints, give their names in order, where the axes point and how many coordinates there are: --layout "
    'FILE.json with {"joints": ["nose", "left_wrist", ...], "axes": ["right", "down"], "dims": 2}. In Python, '
    "pass layout=Layout('mine', joints, axes=axes, dims=2), or make Clip(points, layout) of an array "
    "(frames, joints, 2 or 3) with no scores in it"
)


def infer(recordings: Sequence[Poses], options: Options, *, live: bool = False) -> tuple[Decoder, list[str]]:
    """The one decoder for recordings of the same form, and what the user should hear about it."""
    first = recordings[0]
    named = first.names is not None and joint_numbers(first.names) is None
    readings = readings_of(first, sample_of(recordings), options)
    if readings and all(np.isnan(each.poses).all() for each in readings):
        return readings[0].decoder, []  # Nobody is in it, however it is read.
    reading = _only(readings, first, options)
    decoder, layout, channels = reading.decoder, reading.decoder.layout, reading.decoder.convention.channels or ""
    if len(layout.joints) == 1 and layout.joints[0] not in KNOWN and not (first.tool or options.layout):
        raise ValueError(f"its only point is {layout.joints[0]!r}, so it holds no skeleton")
    many = sum(len(poses.takes) or 1 for poses in recordings) >= _MANY
    learnt = options.is_likely(layout) and options.training.channels
    told = named or first.channels or first.tool in TOOLS or options.said.channels or learnt
    if not told and _may_be_movenet(reading, many):
        raise UnsettledError(
            "it shows either someone lying down or y before x, as MoveNet has it; "
            f"pass channels={channels!r} or {'yx' + channels[2:]!r} (--channels)"
        )
    layout, notice = _with_axes(reading, first, options, named=named, many=many, live=live)
    unused = reading.unused and f"{reading.unused} of each frame's numbers, beside {layout.name}'s, passed over"
    # Named channels say nothing about the order of another file's bare numbers.
    convention = replace(decoder.convention, channels=None if first.channels else channels, axes=layout.axes)
    return replace(decoder, layout=layout, convention=convention), [each for each in (unused, notice) if each]


def sample_of(recordings: Sequence[Poses]) -> np.ndarray:
    """Some flattened frames with somebody in them, from all over the recordings."""
    parts = []
    for poses in recordings:
        frames = np.argwhere((np.abs(poses.values) > 0).any(axis=tuple(range(2, poses.values.ndim))))
        frames = frames[:: 1 + len(frames) // (4 + _SAMPLE_FRAMES // min(len(recordings), 16))]
        parts.append(poses.values[tuple(frames.T)].reshape(len(frames), poses.values[0, 0].size))
    with np.errstate(over="ignore"):
        sample = np.concatenate(parts, dtype=np.float32)
    sample = sample[np.random.default_rng(0).permutation(len(sample))[: 16 * _SAMPLE_FRAMES]]
    return np.where(np.isfinite(sample), sample, np.nan)


def _only(readings: list[Reading], poses: Poses, options: Options) -> Reading:
    shape = poses.values.shape[2:]
    what = f"its {shape[0]} joints" if len(shape) == 2 else f"its {shape[0]} numbers a frame"
    if not readings:
        if len(shape) == 2 and shape[1] > 3 and not (poses.channels or options.said.channels):
            what += f" of {shape[1]} numbers, taken as x, y, z and score (channels= or --channels says otherwise),"
        if options.layout:
            raise ValueError(f"{what} do not fit the {len(options.layout.joints)} joints of {options.layout.name}")
        if shape == (150,):
            raise ValueError(f"{what} may be two people of 25 joints; save them as (frames, people, joints, 3)")
        raise UnsettledError(f"{what} do not make a body or a hand in any built-in layout. {_OWN_JOINTS}")
    if len(readings) == 1:
        return readings[0]
    names = dict.fromkeys(each.decoder.layout.name for each in readings)
    channels = sorted({repr(each.decoder.convention.channels) for each in readings}, reverse=True)
    inverted = any(each.decoder.layout.dims == 2 and is_inverted(each.decoder.layout, each.poses) for each in readings)
    also = ", and axes='right,up' (--axes) if y points up" * inverted
    if len(names) > 1:
        raise UnsettledError(f"{what} could be {' or '.join(names)}; choose with layout= (--layout){also}")
    if len(channels) > 1:
        doubt = "the third number of a joint could be depth or a score"
        raise UnsettledError(f"{doubt}; pass channels={' or '.join(channels)} (--channels){also}")
    raise UnsettledError(f"{what} could be {next(iter(names))} in more than one order. {_OWN_JOINTS}")


def _may_be_movenet(reading: Reading, many: bool) -> bool:
    """With y taken for x, whoever stands seems to lie with their head at low x, and whoever lies may seem to stand."""
    if reading.decoder.layout != LAYOUTS["coco17"]:
        return False
    body = Posture(reading.decoder.layout, reading.poses)
    upright, in_its_units = body.share(1, -1), reading.decoder.is_scored and not (reading.poses > 1.5).any()
    most = 0.2 if in_its_units and not many else upright if many else 1
    return body.share(0, -1) > most or (body.share(0, 0) > 1 / 3 and upright < 0.1)


def _with_axes(
    reading: Reading, poses: Poses, options: Options, *, named: bool, many: bool, live: bool
) -> tuple[Layout, str | None]:
    layout, tool = reading.decoder.layout, TOOLS.get(poses.tool or "", NO_TOOL)
    likely = options.likely if options.is_likely(layout) else None
    likely = likely if likely and likely.dims == layout.dims else None
    if axes := options.said.axes or (likely and tool.name in (None, options.training.tool) and options.training.axes):
        return layout.replace(axes=axes), None
    if options.dims:  # A layout of the user's own.
        return unturned(layout, reading.poses)
    by_tool = tool.axes is not None and (layout.dims == 2 or tool.axes != IMAGE_AXES or tool.layout == "mediapipe33")
    if by_tool or likely:
        layout = layout.replace(axes=likely.axes if likely and not by_tool else tool.axes)
    elif layout.dims == 2:
        layout = in_a_picture(layout, reading.poses)
    if live:
        return unturned(layout, reading.poses)
    # Apps often turn Apple's y over before they save it.
    vouched = named or by_tool or likely or (options.layout and layout.dims == 2)
    bare = not vouched or layout == LAYOUTS["vision19"]
    return oriented(layout, reading.poses, many=many and not by_tool, bare=bare)
