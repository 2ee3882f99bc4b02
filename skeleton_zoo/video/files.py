"""Which files are videos and photos, and which of a folder's are to be read."""

from collections.abc import Sequence
from pathlib import Path

from skeleton_zoo._util.messages import Tell, listed

VIDEO_SUFFIXES = frozenset(
    ".3gp .asf .avi .flv .gif .h264 .m2ts .m4v .mjpeg .mkv .mov .mp4 .mpeg .mpg .mts .mxf .ogv .ts .webm .wmv".split()  # noqa: SIM905
)
PHOTO_SUFFIXES = frozenset([".bmp", ".jpeg", ".jpg", ".png", ".webp"])
POSE_CSV_START = "frame,time,person,"  # With a first joint's three columns, this tells our own pose files.


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def is_footage(path: Path) -> bool:
    """Whether the name is a video's or a photo's."""
    return is_video(path) or path.suffix.lower() in PHOTO_SUFFIXES


def footage_to_read(footage: Sequence[Path], pose_files: Sequence[Path], tell: Tell) -> list[Path]:
    """Which of a folder's videos and photos are recordings, given the pose files anywhere in that folder.

    Pose files win. Footage joins them only if this package made them all, since another estimator's joints differ.
    Photos beside videos or pose files are taken for thumbnails, unless a class has nothing else.
    """
    named = {path.with_suffix("") for path in pose_files} | {*pose_files}
    alone = [path for path in footage if path.with_suffix("") not in named and path not in named]
    if not all(map(_is_ours, pose_files)):
        stems = [path.name for path in pose_files]
        if unpaired := [path for path in alone if is_video(path) and not any(path.stem in stem for stem in stems)]:
            tell(f"Passed over videos among another tool's pose files: {listed(unpaired)}.")
        return []
    filmed = {path.parent for path in [*pose_files, *filter(is_video, footage)]}
    thumbnails = {path for path in alone if not is_video(path) and path.parent in filmed}
    if thumbnails:
        tell(f"Passed over photos among videos or pose files: {listed(sorted(thumbnails))}.")
    return [path for path in alone if path not in thumbnails]


def _is_ours(path: Path) -> bool:
    if path.suffix != ".csv" or not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = file.read(80)
    return any(header.startswith(f"{POSE_CSV_START}{joint}_x,{joint}_y,{joint}_score,") for joint in ("nose", "wrist"))
