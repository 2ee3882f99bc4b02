"""Reading many recordings, with what they hold decided once for all of them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from skeleton_zoo._util.messages import Tell, listed, progress
from skeleton_zoo.formats.infer.meaning import Options, settle
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.reading import decoded_clip, finished_clip, parse_recording
from skeleton_zoo.formats.registry import naming
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.skeletons.preparation import NobodyError


@dataclass
class LabelledFile:
    """A file's clip, with the `labels` and `cuts` of its `Poses`."""

    path: Path
    clip: Clip
    labels: list[str | None] | None = None
    cuts: tuple[int, ...] = ()


def parse_all(files: list[Path], optional: set[Path], tell: Tell) -> dict[Path, Poses | Clip]:
    """What each file holds. Files that cannot be read fail the call together; `optional` ones are only named."""
    found, failures = {}, {}
    for file in progress(files, "Reading", unit="file"):
        try:
            found[file] = parse_recording(file, tell)
        except NobodyError:
            found[file] = Poses.of_nobody()
        except (ValueError, OSError) as error:
            if file in optional:
                tell(f"Passed over a file in no class folder. {error}")
            else:
                failures[file] = str(error)
    if failures:
        first, *others = failures
        also = f"; also unreadable: {listed(others)}" if others else ""
        raise ValueError(f"{failures[first].rstrip('.')}{also}.")
    return found


def read_all(found: dict[Path, Poses | Clip], options: Options, fps: float | None, tell: Tell) -> list[LabelledFile]:
    """The recordings in one layout. Those with nobody in them are named and left out."""
    recordings: dict[Path, LabelledFile] = {}
    forms: dict[object, dict[Path, Poses]] = defaultdict(dict)
    for file, poses in found.items():
        if isinstance(poses, Poses) and poses.has_numbers():
            forms[poses.form][file] = poses
        elif isinstance(poses, Clip) and poses.seen.any():
            recordings[file] = LabelledFile(file, finished_clip(poses, file, options, fps))
    # The files that name the most joints go first, and tell what the others are likely to hold.
    groups = sorted(forms.values(), key=lambda group: (-len(next(iter(group.values())).names or ()), -len(group)))
    for group in groups:
        with naming(next(iter(group))):
            decoder = settle(list(group.values()), options)
        options = replace(options, likely=decoder.layout) if group is groups[0] else options
        for file, poses in group.items():
            try:
                recordings[file] = LabelledFile(
                    file,
                    decoded_clip(poses, decoder, file, fps),
                    poses.labels,
                    tuple(take.start for take in poses.takes),
                )
            except NobodyError:
                continue
    if empty := [file for file in found if file not in recordings]:
        tell(f"Left out, with nobody in them: {listed(empty, len(empty))}.")
    ordered = [recordings[file] for file in found if file in recordings]
    for recording in ordered[1:]:
        recording.clip = _like(ordered[0].clip, recording.clip)
    return ordered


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
    return clip.replace(points=clip.points[:, :, [own.index(joint) for joint in wanted.joints]] @ turn, layout=wanted)
