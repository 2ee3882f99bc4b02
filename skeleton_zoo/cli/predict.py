"""`skeleton-zoo predict`."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from skeleton_zoo._util.files import csv_text, write_text
from skeleton_zoo._util.messages import progress, say
from skeleton_zoo.cli.reading import add_reading_options, reading_options

_MODEL_SUFFIXES = (".keras", ".npz", ".tflite")
_LABEL_COLUMNS = ("file", "label", "probability")
_SEGMENT_COLUMNS = ("file", "person", "start", "end", "label", "probability", "start_frame", "end_frame")
Row = dict[str, Any]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [MODEL] FILE_OR_FOLDER... [options]"
    parser.add_argument("first", metavar="[MODEL] FILE_OR_FOLDER", help="recordings, after the model if any")
    # Unlike nargs="*", this lets options stand between the model and the files.
    parser.add_argument("rest", nargs="+", default=[], help=argparse.SUPPRESS).required = False
    parser.add_argument("-m", "--model", help="a name, or a .keras, .npz or .tflite file (default: pocket_gcn_general)")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="give the results as JSON")
    form.add_argument("--csv", action="store_true", help="give the results as CSV")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to this .csv, .json or .txt file")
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
    files = list(_recordings(inputs, failures))
    if arguments.output:
        _protect(arguments.output, [Path(name), *files])
        files = [file for file in files if file.resolve() != arguments.output.resolve()]
    rows, done = list[Row](), 0
    model = predictor(name) if files else None
    for file in progress(files, "predicting", unit="file") if len(files) > 1 else files:
        try:
            rows += _results(model, file, options, settings if arguments.timeline else None)
            done += 1
        except (ValueError, OSError) as error:
            failures.append(error)
    if done:
        _write(rows, arguments)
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


def _protect(output: Path, inputs: Sequence[Path]) -> None:
    """Results may replace earlier results, even in the folder being read, but never a recording or the model."""
    if output.is_dir():
        raise IsADirectoryError(f"{output} is a folder; give a file name.")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        with output.open("rb") as file:
            start = file.read(32)
        if not start.startswith((b"file,label,probability", b"file,person,start,end", b'[\n {\n  "file"', b"[]")):
            raise ValueError(f"{output} is one of the inputs; write the results to another file.")


def _results(model: Any, file: Path, options: dict[str, Any], timeline_settings: dict[str, Any] | None) -> list[Row]:
    from skeleton_zoo import classify, read, timeline

    clip = read(file, likely=model.spec.clip_layout, **options)
    if timeline_settings is None:
        return [{"file": str(file)} | asdict(classify(model, clip))]
    segments = timeline(model, clip, **timeline_settings)
    if clip.fps is None:
        say(f"{file} has no frame rate, so 30 a second was assumed; --fps sets it.")
    if not segments:
        say(f"{file} shows no action.")
    return [{"file": str(file)} | asdict(segment) for segment in segments]


def _write(rows: list[Row], arguments: argparse.Namespace) -> None:
    suffix = arguments.output.suffix.lower() if arguments.output else ""
    if arguments.json or (suffix == ".json" and not arguments.csv):
        text = json.dumps(rows, indent=1) + "\n"
    elif arguments.csv or suffix == ".csv":
        columns = _SEGMENT_COLUMNS if arguments.timeline else _LABEL_COLUMNS
        cells = (
            [round(row[name], 4) if isinstance(row[name], float) else row[name] for name in columns] for row in rows
        )
        text = csv_text([columns, *cells])
    else:
        crowded = {row["file"] for row in rows if row.get("person")}
        text = "".join(_line(row, name_person=row["file"] in crowded) for row in rows)
    if arguments.output:
        write_text(arguments.output, text)
        say(f"Wrote {arguments.output}.")
    else:
        sys.stdout.write(text)


def _line(row: Row, *, name_person: bool) -> str:
    when = f"{row['start']:.2f} to {row['end']:.2f} s  " if "start" in row else ""
    who = f"person {row['person']}  " if name_person else ""
    return f"{row['file']}: {when}{who}{row['label']} ({row['probability']:.0%})\n"
