"""The options that every command which looks along a recording or a stream shares."""

import argparse
from typing import Any


def add_window_options(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--window", type=float, metavar="SECONDS", help="a typical action's length (default: the model's)"
    )
    group.add_argument("--idle-class", metavar="CLASS", help="the class to leave out (default: the model's)")
    group.add_argument("--min-motion", type=float, metavar="SIZES", help="less movement than this is idle")


def window_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `timeline` and `Recognizer` that were given."""
    given = {name: getattr(arguments, name) for name in ("window", "idle_class", "min_motion")}
    return {name: value for name, value in given.items() if value is not None}
