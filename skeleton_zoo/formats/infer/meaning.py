"""Deciding what poses mean: their layout, their channels and their axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from skeleton_zoo.formats.infer.axes import lies_along_x, upright
from skeleton_zoo.formats.infer.channels import as_channels, could_be_scores, guess_channels
from skeleton_zoo.formats.infer.decoder import LOW_SCORE, Decoder, Part
from skeleton_zoo.formats.infer.joint_names import joint_numbers
from skeleton_zoo.formats.infer.layouts import Match, match_names, match_numbers
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.skeletons.builtin import BODY, LAYOUTS, as_layout
from skeleton_zoo.skeletons.layout import Layout

_ALL = slice(None)
_SAMPLE_FRAMES = 128
_DEPTH_OR_SCORE = "the third number of a joint could be depth or a score; pass channels='xyz' or 'xys' (--channels)"
_LEFT, _RIGHT = slice(33, 54), slice(54, 75)
_HOLISTIC_BODY = Part("xyzs", 33, slice(33), _ALL)
# MediaPipe Holistic as people flatten it, by width: the body, perhaps the face, then the hands; or just the hands.
_HOLISTIC = {
    width: (*body, Part("xyz", 21, _LEFT, _ALL, width - 126), Part("xyz", 21, _RIGHT, _ALL, width - 63))
    for width, body in ((126, []), (258, [_HOLISTIC_BODY]), (1662, [_HOLISTIC_BODY]), (1692, [_HOLISTIC_BODY]))
}


@dataclass(frozen=True)
class Options:
    """What the caller knows. A `Layout` object's axes are taken as they are, while a name's may be corrected."""

    layout: Layout | None = None
    channels: str | None = None
    likely: Layout | None = None
    fixed_axes: bool = False

    @classmethod
    def of(cls, layout: Layout | str | None, channels: str | None, likely: Layout | str | None) -> "Options":
        given, expected = (None if each is None else as_layout(each) for each in (layout, likely))
        return cls(given, as_channels(channels), expected, isinstance(layout, Layout))


def settle(recordings: Sequence[Poses], options: Options) -> Decoder:
    """The one decoder for recordings of the same form."""
    first, sample = recordings[0], _sample(recordings)
    if first.names is not None:
        channels = first.channels or _channels_of_named(first, sample, options)
        if "z" in channels and np.isnan(sample[:, channels.index("z") :: len(channels)]).all():
            channels = channels.replace("z", "_")  # Columns for depth that were never filled.
        numbers = joint_numbers(first.names)
        if numbers is None:
            matches = match_names(first.names, options.layout, options.likely)
        else:
            matches = match_numbers(numbers, options.layout, options.likely)
        decoders = [_decoder(match, channels, len(first.names)) for match in matches]
        if numbers is not None:
            decoders = [_only(decoders, options, f"{len(numbers)} numbered joints")]
    else:
        decoders = [_bare(sample, first.values.shape[2:], first.channels or options.channels, options)]
    # Names may fit several layouts; the best has all of them and the right way up.
    oriented = [(_oriented(decoder, sample, options), decoder) for decoder in decoders]
    decoder = min(oriented, key=lambda pair: pair[0].layout.axes != pair[1].layout.axes)[0]
    return replace(decoder, low_score=_low_score(decoder, sample))


def _sample(recordings: Sequence[Poses]) -> np.ndarray:
    """Some flattened frames from all over the recordings, with somebody in them if there are any."""
    parts = []
    for poses in recordings:
        step = max(1, poses.values.shape[1] * len(recordings) // (_SAMPLE_FRAMES * min(len(recordings), 16)))
        for frames in (poses.values[:, ::step], poses.values):
            rows = frames.reshape(frames.shape[0] * frames.shape[1], -1)
            occupied = np.flatnonzero((np.abs(rows) > 0).any(axis=1))
            if len(occupied):
                break
        parts.append(rows[occupied[:: 1 + len(occupied) // (4 * _SAMPLE_FRAMES)]])
    with np.errstate(over="ignore"):
        sample = np.concatenate(parts, dtype=np.float32)
    return np.where(np.isfinite(sample), sample, np.nan)


def _decoder(match: Match, channels: str, count: int) -> Decoder:
    layout = match.layout.replace(dims=3 if "z" in channels else 2)
    if match.places == list(range(len(layout.joints))):
        return Decoder(layout, (Part(channels, count, _ALL, _ALL),))
    chosen = [index for index, place in enumerate(match.places) if place is not None]
    return Decoder(layout, (Part(channels, count, [place for place in match.places if place is not None], chosen),))


def _channels_of_named(poses: Poses, sample: np.ndarray, options: Options) -> str:
    """The channels of joints that have a name and a bare list of numbers."""
    size, layout = poses.values.shape[-1], match_names(poses.names, options.layout, options.likely)[0].layout
    _check_size(size, options.channels)
    channels = options.channels or guess_channels(sample.reshape(-1, size), layout, _expected_dims(layout, options))
    if channels is None:
        raise ValueError(_DEPTH_OR_SCORE)
    return channels


def _check_size(size: int, channels: str | None) -> None:
    if channels and len(channels) != size:
        raise ValueError(f"it has {size} numbers a joint, but channels={channels!r} names {len(channels)}")


def _expected_dims(layout: Layout, options: Options) -> int | None:
    expected = options.layout if options.fixed_axes else options.likely
    return expected.dims if expected and expected.joints == layout.joints else None


def _bare(sample: np.ndarray, shape: tuple[int, ...], channels: str | None, options: Options) -> Decoder:
    given, likely, width = options.layout, options.likely, sample.shape[1]
    what = f"{shape[0]} joints" if len(shape) == 2 else f"{width} numbers a frame"
    if len(shape) == 2:
        _check_size(shape[1], channels)
    sizes = [len(channels)] if channels else [size for size in shape[1:] or (2, 3, 4) if size > 1]
    layouts = [given] if given else [*LAYOUTS.values(), *([likely] if likely and not _is_builtin(likely) else [])]
    fits = [(layout, size) for layout in layouts for size in sizes if len(layout.joints) * size == width]
    if width == 150 and len(shape) == 1 and not given and not (likely and likely.name == "holistic75"):
        raise ValueError(
            f"its {what} could be holistic75 or two people of kinect25; add a people axis, or pass layout= (--layout)"
        )
    if not fits and shape[0] in _HOLISTIC and len(shape) == 1 and (not given or given.name == "holistic75"):
        return Decoder(given or LAYOUTS["holistic75"], _HOLISTIC[width])
    if not channels:
        fits = [fit for fit in fits if fit[1] < 4 or could_be_scores(sample[:, 3::4])] or fits
    decoders, unsure = [], False
    for layout, size in fits:
        own = channels or guess_channels(sample.reshape(-1, size), layout, _expected_dims(layout, options))
        unsure |= own is None
        decoders.append(_decoder(Match(layout, list(range(len(layout.joints)))), own or "xyz", len(layout.joints)))
    decoder = _only(decoders, options, what)
    if unsure and not (likely and likely.joints == decoder.layout.joints):
        raise ValueError(_DEPTH_OR_SCORE)
    if not channels and _may_be_movenet(decoder, sample):
        swapped = "yx" + decoder.parts[0].channels[2:]
        raise ValueError(
            f"it shows either someone lying down or y before x, as MoveNet has it; "
            f"pass channels={decoder.parts[0].channels!r} or {swapped!r} (--channels)"
        )
    return decoder


def _is_builtin(layout: Layout) -> bool:
    return layout.name in LAYOUTS and LAYOUTS[layout.name].joints == layout.joints


def _only(decoders: list[Decoder], options: Options, what: str) -> Decoder:
    """The one reading of joints that have no names."""
    likely = options.likely
    if not decoders and options.layout:
        raise ValueError(f"its {what} do not fit the {len(options.layout.joints)} joints of {options.layout.name}")
    if not decoders:
        counts = ", ".join(f"{name} {len(layout.joints)}" for name, layout in LAYOUTS.items() if name != "holistic75")
        raise ValueError(f"its {what} fit no built-in layout ({counts}); pass your own as layout= (--layout)")
    # A depth sensor's skeleton does not come flat and scored.
    decoders = [each for each in decoders if each.parts[0].channels != "xys" or each.layout.axes[1] != "up"] or decoders
    decoders = [each for each in decoders if likely and each.layout.joints == likely.joints] or decoders
    if len(decoders) > 1:
        names = " or ".join(dict.fromkeys(each.layout.name for each in decoders))
        raise ValueError(f"its {what} could be {names}; choose with layout= (--layout)")
    return decoders[0]


def _may_be_movenet(decoder: Decoder, sample: np.ndarray) -> bool:
    """A likely layout cannot settle this: it does not record the order in which the training files had x and y."""
    channels = decoder.parts[0].channels
    if decoder.layout.name != "coco17" or "z" in channels or (np.abs(sample) > 1.5).any():
        return False
    return lies_along_x(decoder.layout, _seen(decoder, sample))


def _seen(decoder: Decoder, sample: np.ndarray) -> np.ndarray:
    poses = decoder(sample)
    poses[~poses.any(axis=-1)] = np.nan
    return poses


def _oriented(decoder: Decoder, sample: np.ndarray, options: Options) -> Decoder:
    if options.fixed_axes:
        return decoder
    layout, likely = decoder.layout, options.likely
    known = likely is not None and likely != BODY and (likely.joints, likely.dims) == (layout.joints, layout.dims)
    layout = upright(likely if likely and known else layout, _seen(decoder, sample), may_be_inverted=known)
    return replace(decoder, layout=layout)


def _low_score(decoder: Decoder, sample: np.ndarray) -> float:
    """The score below which a joint is missing: higher for scores in per cent."""
    channels = decoder.parts[0].channels
    if len(decoder.parts) > 1 or "s" not in channels:
        return LOW_SCORE
    return 100 * LOW_SCORE if (sample[:, channels.index("s") :: len(channels)] > 50).any() else LOW_SCORE
