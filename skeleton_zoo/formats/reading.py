"""`read`: a file, or a folder of per-frame files, as a clip. Files are parsed, and then interpreted once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.messages import Tell, listed, say
from skeleton_zoo.formats.folders.frame_folders import read_frames
from skeleton_zoo.formats.infer.decoder import Decoder
from skeleton_zoo.formats.infer.meaning import infer
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.registry import naming, parse
from skeleton_zoo.skeletons import Clip, InputSpec, Layout
from skeleton_zoo.skeletons.preparation import NobodyError
from skeleton_zoo.video.files import is_footage
from skeleton_zoo.video.reading import read_footage

Source = TypeVar("Source")


def read(
    path: PathLike,
    *,
    layout: Layout | str | None = None,
    fps: float | None = None,
    channels: str | None = None,
    axes: str | Iterable[str] | None = None,
    min_score: float | None = None,
    likely: InputSpec | Layout | None = None,
    estimator: str | None = None,
    people: int | None = None,
    pose_rate: float | None = None,
) -> Clip:
    """A file, or a folder of per-frame files, as a `Clip`. Where it cannot be told how to read it, the error asks.

    `layout` names the joints. `channels` ("xy", "yx", "xyz", "xys", ...) says what a bare array holds, and `axes`
    ("right,down", "right,away,up", ...) where its coordinates point. A joint scored below `min_score` is missing.
    `likely`, a model's `spec`, reads the file as its training files were read. `fps` replaces the file's frame rate.
    In a video or a photo, `estimator` ("body", "hands" or "both") follows up to `people`, `pose_rate` times a second.
    """
    meaning = {"layout": layout, "channels": channels, "axes": axes, "min_score": min_score, "likely": likely}
    return read_labelled(path, fps=fps, estimator=estimator, people=people, pose_rate=pose_rate, **meaning)[0]


def read_labelled(path: PathLike, **keywords: Any) -> tuple[Clip, list[str | None] | None]:
    """As `read`, with the label of each frame if the file has any. A frame without one has None."""
    options = Options.of(**keywords)
    found = parse_recording(Path(path), options)
    if isinstance(found, Poses) and found.tool == "stack":
        raise ValueError(
            f"Cannot read {path} as one clip: it is a stack of {len(found.takes)}. Save their labels beside it as "
            "y.npy and use datasets.from_folder, or save each in a file. If they are people in one scene, "
            "make Clip(points, layout) of the array as (people, frames, joints, 2 or 3)."
        )
    clip = _clips({path: found}, options, say).get(path)
    if clip is None or not clip.seen.any():
        low = clip is not None and clip.scores is not None and (clip.scores > 0).any()
        cause = f"scored below {clip.convention.min_score}, which min_score= (--min-score) sets" if clip and low else ""
        raise NobodyError(f"{path} has nobody in it: every joint is {cause or 'zero, -1 or blank'}.")
    if isinstance(found, Poses) and len(found.takes) > 1:
        say(f"{path} holds {len(found.takes)} clips, given end to end; datasets.from_folder gives each.")
    return clip, found.labels if isinstance(found, Poses) else None


def parse_recording(path: Path, options: Options, tell: Tell = say) -> Poses | Clip:
    if path.is_file() and is_footage(path):
        given, learnt = options.said.min_score, options.training.min_score if options.training.estimator else None
        return read_footage(path, options.video, learnt if given is None else given, tell)
    return read_frames(path, tell) if path.is_dir() else parse(path)


def interpret(found: Mapping[Source, Poses | Clip], options: Options, tell: Tell) -> dict[Source, Clip]:
    """Parsed files as clips of one layout, decided once for all. Those with nobody in them are named and left out."""
    clips = _clips(found, options, tell)
    kept = [source for source in found if source in clips and clips[source].seen.any()]
    if empty := sorted(found.keys() - kept, key=str):
        tell(f"Left out, with nobody in them: {listed(empty, len(empty))}.")
    return {source: _like(clips[kept[0]], clips[source]) for source in kept}


def _clips(found: Mapping[Source, Poses | Clip], options: Options, tell: Tell) -> dict[Source, Clip]:
    clips: dict[Source, Clip] = {}
    forms: dict[object, dict[Source, Poses]] = defaultdict(dict)
    for source, poses in found.items():
        if isinstance(poses, Clip):
            clips[source] = _finished(poses, str(source), options)
        elif poses.has_numbers():
            forms[poses.form][source] = poses
    # The files that name the most joints go first, and tell what the others are likely to hold.
    groups = sorted(forms.values(), key=lambda group: (-len(next(iter(group.values())).names or ()), -len(group)))
    for group in groups:
        with naming(first := next(iter(group))):
            decoder, notices = infer(list(group.values()), options)
        for notice in notices:
            tell(f"{first}{f' and {len(group) - 1} more' * (len(group) > 1)}: {notice}.")
        if group is groups[0]:
            options = replace(options, likely=decoder.layout, training=decoder.convention)
        clips |= {source: _decoded(poses, decoder, str(source), options.fps) for source, poses in group.items()}
    return clips


def _decoded(poses: Poses, decoder: Decoder, source: str, fps: float | None) -> Clip:
    points, scores = decoder(poses.values.reshape(*poses.values.shape[:2], -1))
    layout, convention, labels = decoder.layout, decoder.convention, set(poses.labels or ())
    label, fps = labels.pop() if len(labels) == 1 else None, poses.fps if fps is None else fps
    return Clip(points, layout, fps=fps, label=label, source=source, scores=scores, convention=convention)


def _finished(clip: Clip, source: str, options: Options) -> Clip:
    """The clip of a format that fixes its own layout."""
    layout = options.layout or clip.layout
    if layout.joints != clip.layout.joints:
        raise ValueError(f"Cannot read {source} as {layout.name}: its format makes it {clip.layout.name}.")
    layout = layout.replace(axes=options.said.axes or clip.layout.axes)
    return clip.replace(layout=layout, fps=clip.fps if options.fps is None else options.fps, source=source)


def _like(model: Clip, clip: Clip) -> Clip:
    """The clip in the other's layout, where only the axes or the order of the joints differ."""
    own, wanted = clip.layout, model.layout
    if own == wanted:
        return clip
    if set(own.joints) != set(wanted.joints) or own.dims != wanted.dims:
        raise ValueError(
            f"{clip.name} is {own.dims}-D {own.name}, but {model.name} is {wanted.dims}-D {wanted.name}; "
            "the files of a folder must hold the same joints."
        )
    turn = (own.to_sensor_axes @ wanted.to_sensor_axes.T)[: own.dims, : own.dims]
    order = [own.index(joint) for joint in wanted.joints]
    scores = None if clip.scores is None else clip.scores[..., order]
    return clip.replace(points=clip.points[:, :, order] @ turn, layout=wanted, scores=scores)
