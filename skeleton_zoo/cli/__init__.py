"""The `skeleton-zoo` command. Each module here parses, calls and prints, and imports heavy things only to run."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from skeleton_zoo import __version__
from skeleton_zoo._util.messages import say

COMMANDS = {
    "demo": "classify a few generated clips, with no download",
    "list": "list the models and their trained weights",
    "predict": "name the action in files or folders",
    "finetune": "learn your own actions from a folder of clips",
    "live": "name actions as they happen, from a camera, a video or a stream",
    "record": "record takes of one action from the camera, as keypoints",
    "poses": "write the keypoints of videos and photos as CSV files",
    "train": "train a preset on its benchmark",
    "evaluate": "measure a model, or cross-validate a preset",
    "export": "write a checked .tflite file",
    "show": "write a clip, a dataset or a training run as one HTML page",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. A command's module has `configure(parser)` and `run(arguments)`, which may return a status."""
    words = [*(sys.argv[1:] if argv is None else argv)]
    parser = _Parser(prog="skeleton-zoo", description="Recognise human actions from skeletons.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if words[:1] == [name]:
            module = importlib.import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # One odd file name must not lose every result.
    try:
        return arguments.run(arguments) or 0
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (ValueError, OSError) as error:
        say(f"skeleton-zoo: {error}")
        return 2
    except KeyboardInterrupt:
        say("skeleton-zoo: interrupted.")
        return 130
