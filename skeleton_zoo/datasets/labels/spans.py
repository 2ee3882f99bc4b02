"""Whole recordings, and the labelled stretches in them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from skeleton_zoo._util.messages import Tell, listed
from skeleton_zoo.datasets.labels.levels import split_of
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.poses import Poses, Take
from skeleton_zoo.formats.reading import interpret
from skeleton_zoo.skeletons import Clip

Found = Mapping[Path, Poses | Clip]


@dataclass(frozen=True)
class Span:
    """The frames from `start_frame` up to but not including `end_frame`. `person` is a position among the people."""

    label: str
    start_frame: int
    end_frame: int
    person: int | None = None
    subject: str | None = None


@dataclass
class LabelledRecording:
    """A file, or one of the clips that a file holds. `name` is relative to the folder, and `poses` is what it says."""

    clip: Clip
    name: str
    path: Path
    poses: Poses = field(repr=False)
    spans: list[Span] = field(default_factory=list)
    split: str | None = None
    annotated: bool = False

    def cut(self, span: Span) -> Clip:
        """A span as a labelled clip, of its person alone if it has one."""
        clip = self.clip[span.start_frame : span.end_frame]
        if span.person is not None and clip.people > 1:
            own = slice(span.person, span.person + 1)
            clip = clip.replace(points=clip.points[own], scores=None if clip.scores is None else clip.scores[own])
        clip.label, clip.subject, clip.source = span.label, span.subject or clip.subject, clip.name + self.place(span)
        return clip

    def place(self, span: Span) -> str:
        """What follows the recording's name in the name of a span."""
        frames = f"[{span.start_frame}:{span.end_frame}]" * (span.end_frame - span.start_frame < self.clip.frames)
        return frames + f" person {span.person}" * (span.person is not None and self.clip.people > 1)


def spans_of_labels(poses: Poses) -> list[Span]:
    """The runs of a label column. Those without a label have an empty one."""
    spans = []
    for person, labels in enumerate(poses.person_labels) if poses.person_labels else [(None, poses.labels or [])]:
        start = 0
        for label, run in groupby(labels):
            span = Span(label or "", start, start := start + len(list(run)), person)
            spans += [span] if label or person is None else []
    return spans


def read_recordings(
    root: Path, found: Found, options: Options, tell: Tell, skip: Tell | None
) -> list[LabelledRecording]:
    clips = _clips(found, options, tell, skip)
    return [recording for file, clip in clips.items() for recording in takes_of(root, file, found[file], clip, tell)]


def takes_of(root: Path, file: Path, found: Poses | Clip, whole: Clip, tell: Tell) -> list[LabelledRecording]:
    """A recording for each of the clips that a file holds."""
    poses = (
        found if isinstance(found, Poses) else Poses(whole.points, labels=[whole.label] * whole.frames, sequence=True)
    )
    recordings, empty, names = [], [], Counter(take.name for take in poses.takes)
    for take in poses.takes or [Take(0, whole.frames)]:
        clip, own, name = whole, poses, file.relative_to(root).as_posix()
        if len(poses.takes) > 1:
            place = f"[{take.name}]" if take.name and names[take.name] == 1 else f"[{take.start}:{take.stop}]"
            clip, own, name = whole[take.start : take.stop], poses.within(take), name + place
            labels = set(own.labels or ())
            clip.source, clip.label = whole.name + place, labels.pop() if len(labels) == 1 else None
        clip.subject = take.subject
        if clip.seen.any():
            split = split_of(take.split or "")
            recordings.append(LabelledRecording(clip, name, file, own, spans_of_labels(own), split))
        else:
            empty.append(name)
    if empty:
        tell(f"Left out, with nobody in them: {listed(empty)}.")
    return recordings


def _clips(found: Found, options: Options, tell: Tell, skip: Tell | None) -> dict[Path, Clip]:
    """The files as clips of one layout. With `skip`, those that do not go with the most are only named."""
    forms: dict[object, dict[Path, Poses | Clip]] = defaultdict(dict)
    for file, poses in found.items() if skip else ():
        forms[poses.form if isinstance(poses, Poses) else poses.layout][file] = poses
    kept: dict[Path, Poses | Clip] = {}
    for group in sorted(forms.values(), key=len, reverse=True) if len(forms) > 1 else ():
        try:
            interpret(kept | group, options, lambda _: None)
            kept |= group
        except ValueError as error:
            others = [file for file in group if str(file) not in str(error)]
            cause = str(error).removeprefix("Cannot read ")
            tell(f"Left out: {cause}" + f" Likewise {listed(others, len(others))}." * bool(others))
    return interpret({file: poses for file, poses in found.items() if not kept or file in kept}, options, tell)
