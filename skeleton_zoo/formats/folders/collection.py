"""Reading many recordings, with what they hold decided once for all of them."""

from dataclasses import dataclass, replace
from pathlib import Path

from skeleton_zoo._util.messages import Tell, listed, progress
from skeleton_zoo.formats.infer.options import Options
from skeleton_zoo.formats.poses import Poses
from skeleton_zoo.formats.reading import interpret, parse_recording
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
    clips = interpret(found, replace(options, fps=fps), tell)
    return [
        LabelledFile(file, clip, poses.labels, tuple(take.start for take in poses.takes))
        if isinstance(poses := found[file], Poses)
        else LabelledFile(file, clip)
        for file, clip in clips.items()
    ]
