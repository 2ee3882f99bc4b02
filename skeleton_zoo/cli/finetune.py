"""`skeleton-zoo finetune`"""

import argparse
import json
from pathlib import Path

from skeleton_zoo._util.files import MODEL_BYTES, atomic, check_writable
from skeleton_zoo.cli.datasets import add_dataset_options, dataset_options
from skeleton_zoo.cli.reading import say_reading
from skeleton_zoo.models.catalog import DEFAULT_MODEL

_MIRROR: dict[str, bool | str] = {"auto": "auto", "yes": True, "no": False}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", help="a folder for each class, or recordings labelled per frame; or a PYSKL pickle")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="the .keras file to write (default: named after the folder)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a model's name or file (default: %(default)s)")
    parser.add_argument("--idle-class", metavar="NAME", help="the class in which nothing is happening, such as rest")
    parser.add_argument(
        "--unknown-below",
        type=float,
        metavar="SHARE",
        help="about the share of taught clips that may be called unknown; more rejects more (default: 0.08; 0: never)",
    )
    parser.add_argument("--mirror", choices=_MIRROR, default="auto", help="whether a mirror image is the same action")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_dataset_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.datasets.own import own_dataset
    from skeleton_zoo.training.few_shot.finetuning import finetune_quietly

    output = Path(arguments.output or f"{Path(arguments.folder).resolve().stem}.keras")
    if output.suffix != ".keras":
        raise ValueError(f"{output} must end in .keras; `skeleton-zoo export` then makes a .tflite from it.")
    if output.exists() and not arguments.overwrite:
        raise FileExistsError(f"{output} exists already; give another --output, or --overwrite to replace it.")
    check_writable(output, MODEL_BYTES)
    dataset = own_dataset(arguments.folder, dataset_options(arguments))
    say_reading(dataset)
    choices = {name: getattr(arguments, name) for name in ("seed", "idle_class", "unknown_below")}
    model = finetune_quietly(arguments.model, dataset, mirror=_MIRROR[arguments.mirror], **choices)
    with atomic(output, replace=arguments.overwrite) as scratch:
        model.save(scratch)
    if arguments.json:
        print(
            json.dumps({"path": str(output), "classes": model.classes, "clips": len(dataset)} | model.report.to_dict())
        )
    else:
        print(model.report)
        print(f"Wrote {output}. Try it: skeleton-zoo predict {output} FILE")
