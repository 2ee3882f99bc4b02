"""`skeleton-zoo export`."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from skeleton_zoo.cli.reading import add_reading_options, reading_options, say_reading


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s MODEL [PATH] [options]"
    parser.add_argument("model", help="a model's name, or a .keras or .npz file")
    # Unlike nargs="?", this lets options stand between the model and the path.
    parser.add_argument("path", help="the .tflite file to write (default: named after the model)").required = False
    parser.add_argument("-o", "--output", metavar="PATH", help="the same, as an option")
    parser.add_argument("--quantize", choices=["float16", "int8"], help="store weights in a half or a quarter the size")
    parser.add_argument("--check-on", metavar="FOLDER", help="compare with Keras on these clips, not generated ones")
    parser.add_argument("--vectors", metavar="FILE.json", help="also write test vectors, for a Kotlin or Swift port")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.datasets.own import clips_in
    from skeleton_zoo.deploy.export import export_checked, trained_model
    from skeleton_zoo.formats import pose_files

    if arguments.path and arguments.output:
        raise ValueError(f"Give one file to write, not both {arguments.path} and {arguments.output}.")
    path = Path(arguments.path or arguments.output or Path(arguments.model).with_suffix(".tflite"))
    files = pose_files(arguments.check_on) if arguments.check_on else None
    model, options = trained_model(arguments.model), reading_options(arguments)
    clips = None if files is None else [clip for file in files for clip in clips_in(file, likely=model.spec, **options)]
    say_reading(clips or ())
    check = export_checked(model, path, quantize=arguments.quantize, clips=clips, vectors=arguments.vectors)
    size, precision = path.stat().st_size, arguments.quantize or "float32"
    if arguments.json:
        print(json.dumps({"path": str(path), "bytes": size, "precision": precision} | asdict(check)))
    else:
        print(
            f"Wrote {path} ({precision}, {size / 1000:,.0f} kB). LiteRT and Keras gave the same label to "
            f"{check.same_label} of {check.clips} clips, with scores within {check.largest_difference:.1g}. "
            f"It needs TFLite {check.oldest_runtime} or later, or any LiteRT."
        )
