"""The options that every command which reads users' files shares."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skeleton_zoo._util.messages import say

if TYPE_CHECKING:
    from skeleton_zoo.skeletons import Clip


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files", "Needed only where the files do not say.")
    group.add_argument("--layout", help="a built-in layout such as coco17, or a JSON file with your own")
    group.add_argument("--fps", type=float, help="frames a second")
    group.add_argument("--channels", help="what a bare array holds for each joint: xy, xyz, xys (s is a score), yxs...")
    group.add_argument("--axes", help="where x, y and z point: right,down in a picture, right,away,up for z up...")
    group.add_argument(
        "--min-score", type=float, metavar="SCORE", help="a joint scored lower is missing (default: the tool's, or 0.3)"
    )
    add_video_options(parser)


def add_video_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("videos and photos")
    group.add_argument(
        "--estimator",
        choices=["body", "hands", "both"],
        help="what to look for (default: what the model was trained on, or body)",
    )
    group.add_argument(
        "--people", type=int, metavar="N", help="follow up to this many people (default: the model's, or 1)"
    )
    group.add_argument(
        "--pose-rate", type=float, metavar="FPS", help="frames a second to estimate (default: 10, or 15 with hands)"
    )


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `read` and `from_folder`."""
    plain = ("fps", "channels", "axes", "min_score", "estimator", "people", "pose_rate")
    return {"layout": _layout(arguments.layout)} | {name: getattr(arguments, name) for name in plain}


def say_reading(clips: Iterable["Clip"], said: set[str] | None = None) -> None:
    """Say how the clips were read, in a line for each way. Lines that are in `said` are skipped, and new ones added."""
    said = set() if said is None else said
    for convention, layout in dict.fromkeys((clip.convention, clip.layout) for clip in clips):
        if (line := convention.describe(layout)) not in said:
            said.add(line)
            say(line)


def _layout(option: str | None) -> Any:
    if option is None or not option.lower().endswith(".json"):
        return option
    from skeleton_zoo.skeletons import Layout

    try:
        return Layout(**({"name": Path(option).stem} | json.loads(Path(option).read_text(encoding="utf-8-sig"))))
    except (ValueError, TypeError, RecursionError) as error:
        cause = str(error).rstrip(".")
        raise ValueError(f"{option} is not a JSON object of name, joints, bones, axes and dims ({cause}).") from None
