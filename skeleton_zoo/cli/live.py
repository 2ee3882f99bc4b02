"""`skeleton-zoo live`."""

import argparse
import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from skeleton_zoo.cli.reading import add_video_options
from skeleton_zoo.cli.window_options import add_window_options, window_options

SOURCE_HELP = "a camera's number, a video file, or a stream such as rtsp://... (default: camera 0)"
_OPTIONS = ("estimator", "people", "pose_rate", "threshold", "unknown_below", "min_score")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [MODEL] [SOURCE] [options]"
    parser.add_argument("first", nargs="?", metavar="MODEL", help="a name or a file (default: pocket_gcn_general)")
    parser.add_argument("rest", nargs="+", default=[], metavar="SOURCE", help=SOURCE_HELP).required = False
    parser.add_argument("-m", "--model", help="the same as MODEL")
    parser.add_argument("-s", "--source", help="the same as SOURCE")
    parser.add_argument("--show", action="store_true", help="open a window with the skeleton and the label")
    parser.add_argument("--json", action="store_true", help="print each action as one line of JSON")
    tuning = parser.add_argument_group("recognising")
    tuning.add_argument("--threshold", type=float, metavar="P", help="the probability that a label needs")
    tuning.add_argument("--unknown-below", type=float, metavar="SHARE", help="stay quiet below this familiarity")
    add_window_options(tuning)
    tuning.add_argument("--min-score", type=float, metavar="SCORE", help="a joint that scores less is missing")
    add_video_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.inference.live import live
    from skeleton_zoo.video.drawing import caption

    options = {name: value for name in _OPTIONS if (value := getattr(arguments, name)) is not None}
    actions = live(**_model_and_source(arguments), show=arguments.show, **options, **window_options(arguments))
    with suppress(KeyboardInterrupt):  # The usual way to end.
        for action in actions:
            who = f"person {action.person}  " if action.person is not None else ""
            text = f"{action.time:7.2f} s  {who}{caption(action.label, action.repetitions)} ({action.probability:.0%})"
            if arguments.json:
                print(json.dumps({name: _rounded(value) for name, value in asdict(action).items()}), flush=True)
            elif action.event == "start" or action.repetitions > 1:
                print(text, flush=True)


def _rounded(value: object) -> object:
    return round(value, 4) if isinstance(value, float) else value


def _model_and_source(arguments: argparse.Namespace) -> dict[str, Any]:
    from skeleton_zoo.video.feed import is_source
    from skeleton_zoo.video.files import is_footage

    named = {name: value for name in ("model", "source") if (value := getattr(arguments, name)) is not None}
    for word in filter(None, [arguments.first, *arguments.rest]):
        role = "source" if is_source(word) or is_footage(Path(word)) or "model" in named else "model"
        if role in named:
            raise ValueError("live takes one model and one source.")
        named[role] = word
    return named
