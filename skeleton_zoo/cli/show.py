"""`skeleton-zoo show`"""

import argparse
import json
from itertools import chain, count
from pathlib import Path

from skeleton_zoo._util.files import check_writable, write_text
from skeleton_zoo._util.messages import listed, say
from skeleton_zoo._util.versioned import digest
from skeleton_zoo.cli.datasets import add_dataset_options, dataset_options
from skeleton_zoo.cli.reading import say_reading
from skeleton_zoo.cli.window_options import add_window_options, window_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", help="a recording or a video, a dataset, a run's folder, or a benchmark's name")
    parser.add_argument("-m", "--model", help="show what this model says: a name, or a .keras, .npz or .tflite file")
    parser.add_argument("-o", "--output", type=Path, help="the page to write (default: NAME.html in this folder)")
    parser.add_argument("--data", help="where a benchmark is (default: $SKELETON_ZOO_DATA/NAME)")
    parser.add_argument("--start", type=int, help="the first frame of a clip to show")
    parser.add_argument("--stop", type=int, help="the frame to stop before")
    parser.add_argument("--open", action="store_true", help="open the page in your browser")
    parser.add_argument("--json", action="store_true", help="print the page's path and a dataset's findings as JSON")
    judging = parser.add_argument_group("with --model")
    judging.add_argument("--unknown-below", type=float, metavar="X", help="higher says unknown more often, and 0 never")
    add_window_options(judging)
    add_dataset_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.inference.predictors import predictor
    from skeleton_zoo.plot.page_for_path import LEFT_OUT, page_of

    source = Path(arguments.path)
    origin = digest(str(source.resolve()))
    output = _replaceable(arguments.output) if arguments.output else _free_name(source, origin)
    frames, windows = slice(arguments.start, arguments.stop), window_options(arguments)
    if not arguments.model and (windows or arguments.unknown_below is not None):
        raise ValueError("--unknown-below, --window, --idle-class and --min-motion go with --model.")
    model = predictor(arguments.model, arguments.unknown_below) if arguments.model else None
    shown = page_of(source, dataset_options(arguments), model=model, data=arguments.data, frames=frames, **windows)
    say_reading(shown.read)
    write_text(output, shown.page.html(origin))
    if arguments.json:
        findings = [{"kind": each.kind, "message": each.message, "items": each.items} for each in shown.findings]
        print(json.dumps({"page": str(output), "findings": findings}, indent=2))
    else:
        for finding in (each for each in shown.findings if each.kind != LEFT_OUT):  # The readers have named those.
            say(f"{finding.kind.capitalize()}: {listed(finding.items, 3) or finding.message}")
        if shown.verdicts:
            say(shown.verdicts.summary)
        print(output)
    if arguments.open:
        import webbrowser

        webbrowser.open(output.resolve().as_uri())


def _replaceable(output: Path) -> Path:
    """A page may take the place of an earlier page, or of an empty .html file, and of nothing else."""
    from skeleton_zoo.plot.html import origin_of

    check_writable(output)
    is_blank = output.is_file() and output.suffix.lower() == ".html" and not output.stat().st_size
    if output.exists() and not is_blank and (not output.is_file() or origin_of(output) is None):
        raise FileExistsError(f"{output} exists and is not a page from this command; give another --output.")
    return output


def _free_name(source: Path, origin: str) -> Path:
    """NAME.html, or where that shows something else, a name with the folder's in it too."""
    from skeleton_zoo.plot.html import origin_of

    whole = source.resolve()
    name = whole.name if source.is_dir() else source.stem
    longer = f"{whole.parent.name}_{name}"
    pages = (Path(f"{stem}.html") for stem in chain([name, longer], (f"{longer}_{number}" for number in count(2))))
    return next(page for page in pages if not page.exists() or (page.is_file() and origin_of(page) in (origin, "")))
