"""The options that every command which reads a user's labelled folder shares."""

import argparse
from typing import Any

from skeleton_zoo.cli.reading import add_reading_options, reading_options


def add_dataset_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a folder", "The command says what it took these to be.")
    group.add_argument("--subject", metavar="REGEX", help=r"finds who is in a clip from its file name: 'person(\d+)'")
    group.add_argument("--folders", metavar="LEVELS", help="what each level names: class, subject/class, class/*...")
    group.add_argument(
        "--rows",
        choices=("stills", "windows", "clips"),
        help="a run of rows is still poses, a long movement to cut into windows, or one clip",
    )
    add_reading_options(parser)


def dataset_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `from_folder`."""
    return reading_options(arguments) | {name: getattr(arguments, name) for name in ("subject", "folders", "rows")}
