"""`skeleton-zoo record`."""

import argparse
from pathlib import Path

from skeleton_zoo.cli.live import SOURCE_HELP
from skeleton_zoo.cli.reading import add_video_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER/CLASS", help="where the takes go, such as my_moves/salute")
    parser.add_argument("-n", "--takes", type=int, default=5, metavar="N", help="how many takes (default: 5)")
    parser.add_argument("--seconds", type=float, default=3.0, help="the length of each take (default: 3)")
    parser.add_argument("--countdown", type=float, default=3.0, metavar="SECONDS", help="before each (default: 3)")
    parser.add_argument("--name", default="take", help="who is acting, for file names such as anna_1.csv")
    parser.add_argument("-s", "--source", default="0", help=SOURCE_HELP)
    parser.add_argument("--show", action="store_true", help="open a window with the skeleton and the countdown")
    add_video_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.video.estimator import Settings
    from skeleton_zoo.video.takes import record
    from skeleton_zoo.video.watching import LIVE_RATE, Watcher

    rate = LIVE_RATE if arguments.pose_rate is None else arguments.pose_rate
    watcher = Watcher(arguments.source, Settings.of(arguments.estimator, arguments.people, rate), window=arguments.show)
    options = {name: getattr(arguments, name) for name in ("takes", "seconds", "countdown", "name")}
    for path in record(arguments.folder, watcher, **options):
        print(f"Saved {path}.", flush=True)
