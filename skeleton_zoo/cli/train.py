"""skeleton-zoo train"""

import argparse
import json

from skeleton_zoo.cli.datasets import add_dataset_options, dataset_options
from skeleton_zoo.cli.training_options import add_training_options, changes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="a preset such as deep_stgc_ntu_cv, or an architecture for your own --data")
    parser.add_argument("--data", metavar="PATH", help="the benchmark's folder or file, or your own folder or pickle")
    parser.add_argument("--download", action="store_true", help="fetch a missing benchmark, where that is allowed")
    parser.add_argument("--run", dest="folder", metavar="DIR", help="where the run is kept (default: runs/NAME)")
    parser.add_argument("--output", metavar="DIR", help="for the weights and card (default: where load looks first)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--overwrite", action="store_true", help="replace stored weights, and a finished or other run")
    parser.add_argument("--json", action="store_true", help="print the model card as JSON")
    add_training_options(parser)
    add_dataset_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.models.cards import result_lines
    from skeleton_zoo.training.train import train

    trained = train(
        arguments.name,
        arguments.data,
        download=arguments.download,
        run=arguments.folder,
        output=arguments.output,
        seed=arguments.seed,
        precision=arguments.precision,
        overwrite=arguments.overwrite,
        changes=changes(arguments),
        reading=dataset_options(arguments),
    )
    if trained.card and arguments.json:
        print(json.dumps(trained.card | {"weights": str(trained.weights), "run": str(trained.run)}, indent=2))
    elif trained.card:
        print(*result_lines(trained.card), sep="\n")
        print(f"Wrote {trained.weights} and its card; the run is in {trained.run}.")
