"""`skeleton-zoo predict`."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from skeleton_zoo._util.files import write_text
from skeleton_zoo._util.messages import progress, say
from skeleton_zoo.cli import results
from skeleton_zoo.cli.reading import add_reading_options, reading_options
from skeleton_zoo.cli.results import Row

_MODEL_SUFFIXES = (".keras", ".npz", ".tflite")
_LABEL_FIELDS = ("label", "probability", "scores", "nearest", "familiarity")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [MODEL] FILE_OR_FOLDER... [options]"
    parser.add_argument("first", metavar="[MODEL] FILE_OR_FOLDER", help="recordings, after the model if any")
    # Unlike nargs="*", this lets options stand between the model and the files.
    parser.add_argument("rest", nargs="+", default=[], help=argparse.SUPPRESS).required = False
    parser.add_argument("-m", "--model", help="a name, or a .keras, .npz or .tflite file (default: pocket_gcn_general)")
    form = parser.add_mutually_exclusive_group()
    for name in ("json", "csv"):
        form.add_argument(
            f"--{name}", dest="form", action="store_const", const=name, help=f"give the results as {name.upper()}"
        )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to this .csv, .json or .txt file")
    parser.add_argument("--overwrite", action="store_true", help="replace that file even if it is not earlier results")
    parser.add_argument("--unknown-below", type=float, metavar="X", help="higher says unknown more often, and 0 never")
    long = parser.add_argument_group("long recordings")
    long.add_argument("--timeline", action="store_true", help="list each action with its start and end")
    long.add_argument(
        "--window", type=float, metavar="SECONDS", help="a typical action's length (default: the model's)"
    )
    long.add_argument("--idle-class", metavar="CLASS", help="the class to leave out (default: the model's)")
    long.add_argument("--min-motion", type=float, metavar="SIZES", help="less movement than this is idle")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from skeleton_zoo.inference.predictors import predictor

    name, inputs = _model_and_inputs(arguments.model, [arguments.first, *arguments.rest])
    settings = {option: getattr(arguments, option) for option in ("window", "idle_class", "min_motion")}
    if not arguments.timeline and any(value is not None for value in settings.values()):
        raise ValueError("--window, --idle-class and --min-motion go with --timeline.")
    options, failures = reading_options(arguments), list[Exception]()
    form, files = results.form_of(arguments.output, arguments.form), list(_recordings(inputs, failures))
    if arguments.output:
        results.check_output(arguments.output, [Path(name), *files], overwrite=arguments.overwrite)
        files = [file for file in files if file.resolve() != arguments.output.resolve()]
    rows, done = list[Row](), 0
    model = predictor(name, arguments.unknown_below) if files else None
    for file in progress(files, "predicting", unit="file") if len(files) > 1 else files:
        try:
            rows += _results(model, file, options, settings if arguments.timeline else None)
            done += 1
        except (ValueError, OSError) as error:
            failures.append(error)
    if done:
        text = results.as_text(rows, form, results.SEGMENT_COLUMNS if arguments.timeline else results.LABEL_COLUMNS)
        if arguments.output:
            write_text(arguments.output, text)
            say(f"Wrote {arguments.output}.")
        else:
            sys.stdout.write(text)
    for message in dict.fromkeys(map(str, failures)):
        say(f"skeleton-zoo: {message}")
    return 2 if failures else 0


def _model_and_inputs(option: str | None, words: list[str]) -> tuple[str, list[str]]:
    first, *rest = words
    if option:
        return option, words
    if first.lower().endswith(_MODEL_SUFFIXES) and rest:
        return first, rest
    from skeleton_zoo.models import catalog, registry

    known = first in registry.ARCHITECTURES or registry.find_preset(first)
    if (known and not Path(first).exists() and not rest) or first.lower().endswith((".keras", ".tflite")):
        raise ValueError(f"Give the files or folders for {first} to look at.")
    is_model = rest and (known or (catalog.is_name(first) and not Path(first).exists()))
    return (first, rest) if is_model else (catalog.DEFAULT_MODEL, words)


def _recordings(inputs: Sequence[str], failures: list[Exception]) -> Iterator[Path]:
    from skeleton_zoo.formats import pose_files

    for path in map(Path, inputs):
        try:
            if not path.exists():
                raise FileNotFoundError(f"{path} does not exist.")
            if not (found := pose_files(path) if path.is_dir() else [path]):
                raise ValueError(f"{path} has no pose files in it.")
            yield from found
        except (ValueError, OSError) as error:
            failures.append(error)


def _results(model: Any, file: Path, options: dict[str, Any], timeline_settings: dict[str, Any] | None) -> list[Row]:
    from skeleton_zoo import classify, read, timeline

    clip = read(file, likely=model.spec.clip_layout, **options)
    if timeline_settings is None:
        found = classify(model, clip)
        return [{"file": str(file)} | {name: getattr(found, name) for name in _LABEL_FIELDS}]
    segments = timeline(model, clip, **timeline_settings)
    if clip.fps is None:
        say(f"{file} has no frame rate, so 30 a second was assumed; --fps sets it.")
    if not segments:
        say(f"{file} shows no action.")
    return [{"file": str(file)} | asdict(segment) for segment in segments]
