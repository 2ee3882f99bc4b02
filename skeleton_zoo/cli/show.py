"""`skeleton-zoo show`"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from skeleton_zoo._util.files import write_text
from skeleton_zoo._util.messages import listed, say
from skeleton_zoo.cli.reading import add_reading_options, reading_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", help="a pose file, a folder of clips, a run's folder, or a benchmark's name")
    parser.add_argument("-o", "--output", type=Path, help="the page to write (default: NAME.html in this folder)")
    parser.add_argument("--data", help="where a benchmark is (default: $SKELETON_ZOO_DATA/NAME)")
    parser.add_argument("--start", type=int, help="the first frame of a clip to play")
    parser.add_argument("--stop", type=int, help="the frame to stop before")
    parser.add_argument("--open", action="store_true", help="open the page in your browser")
    parser.add_argument("--json", action="store_true", help="print the page's path and a dataset's findings as JSON")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.plot.html import is_page
    from skeleton_zoo.plot.page_for_path import LEFT_OUT, page_of

    source = Path(arguments.path)
    output = arguments.output or Path(f"{source.resolve().name if source.is_dir() else source.stem}.html")
    if output.is_file() and output.stat().st_size and not is_page(output):
        raise FileExistsError(f"{output} exists and is not a page from this command; give another --output.")
    frames = slice(arguments.start, arguments.stop)
    page, findings = page_of(source, data=arguments.data, frames=frames, **reading_options(arguments))
    write_text(output, page)
    if arguments.json:
        print(json.dumps({"page": str(output), "findings": list(map(asdict, findings))}, indent=2))
    else:
        for finding in (each for each in findings if each.kind != LEFT_OUT):  # The readers have named those.
            say(f"{finding.kind.capitalize()}: {listed(finding.items, 3) or finding.message}")
        print(output)
    if arguments.open:
        import webbrowser

        webbrowser.open(output.resolve().as_uri())
