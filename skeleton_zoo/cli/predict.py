"""`skeleton-zoo predict`."""

import argparse
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skeleton_zoo._util.files import write_text
from skeleton_zoo._util.messages import progress, say
from skeleton_zoo.cli import results
from skeleton_zoo.cli.reading import add_reading_options, reading_options, say_reading
from skeleton_zoo.cli.results import Row
from skeleton_zoo.cli.window_options import add_window_options, window_options

if TYPE_CHECKING:
    from skeleton_zoo.skeletons import Clip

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
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="a .csv, .json or .txt file, or an .mp4 for a labelled copy of a video",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace that file even if it is not earlier results")
    parser.add_argument("--unknown-below", type=float, metavar="X", help="higher says unknown more often, and 0 never")
    long = parser.add_argument_group("long recordings")
    long.add_argument("--timeline", action="store_true", help="list each action with its start and end")
    long.add_argument("--count", action="store_true", help="count repetitions; a label is added if you name a model")
    add_window_options(long)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from skeleton_zoo.datasets.own import clips_in
    from skeleton_zoo.inference.predictors import predictor
    from skeleton_zoo.inference.windows import WindowScorer
    from skeleton_zoo.models.catalog import DEFAULT_MODEL
    from skeleton_zoo.skeletons.frames import USUAL_FPS
    from skeleton_zoo.video.estimator import Settings
    from skeleton_zoo.video.files import is_video
    from skeleton_zoo.video.reading import estimate_ahead

    name, inputs = _model_and_inputs(arguments.model, [arguments.first, *arguments.rest])
    if not arguments.timeline and window_options(arguments):
        raise ValueError("--window, --idle-class and --min-motion go with --timeline.")
    copy, output = (
        (arguments.output, None) if arguments.output and is_video(arguments.output) else (None, arguments.output)
    )
    options, failures = reading_options(arguments), list[Exception]()
    form, files = results.form_of(output, arguments.form), list(_recordings(inputs, failures))
    if output:
        results.check_output(output, [*files, *([Path(name)] if name else [])], overwrite=arguments.overwrite)
        files = [file for file in files if file.resolve() != output.resolve()]
    if copy and files:
        _check_copy(copy, files)
    labelling = bool(name or copy or arguments.timeline or not arguments.count)
    model = predictor(name or DEFAULT_MODEL, arguments.unknown_below) if files and labelling else None
    if model and arguments.timeline:  # A wrong option is found now, and not after a long video was read.
        WindowScorer(model, USUAL_FPS, arguments.window, arguments.idle_class, arguments.min_motion)
    likely = model.spec if model else None
    estimate_ahead(files, Settings.of(arguments.estimator, arguments.people, arguments.pose_rate, likely))
    rows, done, said = list[Row](), 0, set[str]()
    for file in progress(files, "predicting", unit="file") if len(files) > 1 else files:
        clips: list[Clip] = []
        with _noting(failures):
            clips = clips_in(file, stills=not (arguments.timeline or arguments.count), likely=likely, **options)
            say_reading(clips, said)
        for clip in clips:
            with _noting(failures):
                rows += _results(model, clip, arguments, copy)
                done += 1
    if done:
        columns = results.columns(timeline=arguments.timeline, labels=labelling, counts=arguments.count)
        text = results.as_text(rows, form, columns)
        write_text(output, text) if output else sys.stdout.write(text)
        if arguments.output:
            say(f"Wrote {arguments.output}.")
    for message in dict.fromkeys(map(str, failures)):
        say(f"skeleton-zoo: {message}")
    return 2 if failures else 0


@contextmanager
def _noting(failures: list[Exception]) -> Iterator[None]:
    """One bad file or clip does not cost the others' results."""
    from skeleton_zoo.video.model_files import PoseModelError

    try:
        yield
    except PoseModelError:  # It would be the same for every video.
        raise
    except (ValueError, OSError) as error:
        failures.append(error)


def _model_and_inputs(option: str | None, words: list[str]) -> tuple[str | None, list[str]]:
    from skeleton_zoo.models import catalog, registry

    first, *rest = words
    if option:
        return option, words
    known = first in registry.ARCHITECTURES or registry.find_preset(first)
    if _is_model_file(Path(first)) or (known and (rest or not Path(first).exists())):
        if not rest:
            raise ValueError(f"Give the files or folders for {first} to look at.")
        return first, rest
    return (first, rest) if rest and catalog.is_name(first) and not Path(first).exists() else (None, words)


def _is_model_file(path: Path) -> bool:
    if path.suffix.lower() == ".npz" and zipfile.is_zipfile(path):  # Poses come in .npz files too.
        with zipfile.ZipFile(path) as archive:
            return "header.npy" in archive.namelist()
    return path.suffix.lower() in (".keras", ".tflite", ".pth")


def _check_copy(copy: Path, files: Sequence[Path]) -> None:
    from skeleton_zoo.inference.labelled import check_labelling

    if len(files) > 1:
        raise ValueError(f"{copy} can be a labelled copy of one video, not of {len(files)} files.")
    check_labelling(files[0], copy)


def _recordings(inputs: Sequence[str], failures: list[Exception]) -> Iterator[Path]:
    from skeleton_zoo.formats import pose_files

    for path in map(Path, inputs):
        with _noting(failures):
            if not path.exists():
                raise FileNotFoundError(f"{path} does not exist.")
            if not (found := pose_files(path) if path.is_dir() else [path]):
                raise ValueError(f"{path} has no pose files or videos in it.")
            yield from found


def _results(model: Any, clip: "Clip", arguments: argparse.Namespace, copy: Path | None) -> list[Row]:
    from skeleton_zoo import count, timeline
    from skeleton_zoo.inference.classify import classify_with_notes

    found: Any
    if clip.fps is None and clip.frames > 1 and (arguments.timeline or arguments.count):
        say(f"{clip.name} has no frame rate, so 30 a second was assumed; --fps sets it.")
    if arguments.timeline:
        found = timeline(model, clip, **window_options(arguments))
        rows, notes = [asdict(segment) for segment in found], [] if found else [f"{clip.name} shows no action."]
    else:
        found, notes = classify_with_notes(model, clip) if model else (None, [])
        label = {name: getattr(found, name) for name in _LABEL_FIELDS} if found else {}
        rows = [label | (asdict(count(clip)) if arguments.count else {})]
    for note in notes:
        say(note)
    if copy:
        from skeleton_zoo.inference.labelled import label_video

        label_video(model, Path(clip.name), copy, clip, found)
    return [{"file": clip.name} | row for row in rows]
