"""`read`: a file, or a folder of per-frame files, as a clip."""

from pathlib import Path

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import Tell, say
from skeleton_zoo.formats.folders.frame_folders import read_frames
from skeleton_zoo.formats.infer.decoder import LOW_SCORE, Decoder
from skeleton_zoo.formats.infer.meaning import Options, settle
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.registry import naming, parse
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.skeletons.layout import Layout
from skeleton_zoo.skeletons.preparation import NobodyError


def read(
    path: PathLike,
    *,
    layout: Layout | str | None = None,
    fps: float | None = None,
    channels: str | None = None,
    likely: Layout | None = None,
) -> Clip:
    """A file, or a folder of per-frame files, as a `Clip`. A joint with a low score is missing.

    The layout comes from joint names or the joint count unless `layout` is given. `channels` ("xy", "yx", "xyz",
    "xys", ...) says what a bare array holds. `likely`, the layout that a model was trained on, settles what would
    otherwise be ambiguous. `fps` replaces the file's own frame rate.
    """
    return read_labelled(path, layout=layout, fps=fps, channels=channels, likely=likely)[0]


def read_labelled(
    path: PathLike,
    *,
    layout: Layout | str | None = None,
    fps: float | None = None,
    channels: str | None = None,
    likely: Layout | None = None,
) -> tuple[Clip, list[str | None] | None]:
    """As `read`, with the label of each frame if the file has any. A frame without one has None."""
    options = Options.of(layout, channels, likely)
    found = parse_recording(Path(path))
    if isinstance(found, Clip):
        return finished_clip(found, path, options, fps), None
    if not found.has_numbers():
        raise nobody_in(path)
    with naming(path):
        decoder = settle([found], options)
    return decoded_clip(found, decoder, path, fps), found.labels


def parse_recording(path: Path, tell: Tell = say) -> Poses | Clip:
    return read_frames(path, tell) if path.is_dir() else parse(path)


def decoded_clip(poses: Poses, decoder: Decoder, path: PathLike, fps: float | None) -> Clip:
    with np.errstate(over="ignore", invalid="ignore"):
        points = decoder(poses.values.reshape(*poses.values.shape[:2], -1))
    clip = Clip(points, decoder.layout, fps=poses.fps if fps is None else fps, source=str(path))
    labels = set(poses.labels or ())
    clip.label = labels.pop() if len(labels) == 1 else None
    return _occupied(clip)


def finished_clip(clip: Clip, path: PathLike, options: Options, fps: float | None) -> Clip:
    """The clip of a format that fixes its own layout."""
    layout = options.layout or clip.layout
    if layout.joints != clip.layout.joints:
        raise ValueError(f"Cannot read {path} as {layout.name}: its format makes it {clip.layout.name}.")
    layout = layout if options.fixed_axes else clip.layout
    return _occupied(clip.replace(layout=layout, fps=clip.fps if fps is None else fps, source=str(path)))


def nobody_in(path: object) -> NobodyError:
    return NobodyError(f"{path} has nobody in it: every joint is zero, blank or scored below {LOW_SCORE}.")


def _occupied(clip: Clip) -> Clip:
    if not clip.seen.any():
        raise nobody_in(clip.source)
    return clip
