"""skeleton-zoo evaluate"""

import argparse
import json

from skeleton_zoo.cli.reading import add_reading_options, reading_options
from skeleton_zoo.cli.training_options import add_training_options, changes

_NOT_COMPARABLE = "Not comparable with published figures: this is a part of the dataset or of its folds."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="NAME_OR_FILE", help="a model's name, or a .npz, .keras or .tflite file")
    parser.add_argument("--data", metavar="PATH", help="the benchmark's folder or file, or a folder of labelled clips")
    parser.add_argument("--download", action="store_true", help="fetch a missing benchmark, where that is allowed")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print everything as JSON")
    form.add_argument("--csv", action="store_true", help="print per-class results and the confusion matrix as CSV")
    group = parser.add_argument_group("cross-validation")
    group.add_argument("--cross-validate", action="store_true", help="train afresh on each fold of the protocol")
    group.add_argument("--seeds", type=int, nargs="+", metavar="N", help="default: 0")
    group.add_argument("--folds", type=int, nargs="+", metavar="N", help="numbered from 1 (default: all)")
    group.add_argument("--results", metavar="DIR", help="where each fold's result is kept (default: runs/folds)")
    add_training_options(group)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.cross_validate:
        return _cross_validate(arguments)
    if arguments.seeds or arguments.folds or arguments.results or changes(arguments) or arguments.precision != "auto":
        raise ValueError("Seeds, folds, results and training options apply only with --cross-validate.")
    return _measure(arguments)


def _measure(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.evaluation import reports
    from skeleton_zoo.training.held_out import measure

    results, partial = measure(
        arguments.model, arguments.data, download=arguments.download, reading=reading_options(arguments)
    )
    (tested, main), *variants = results.items()
    if arguments.json:
        also = {name: evaluation.summary() for name, evaluation in variants}
        about = {"model": arguments.model, "tested": tested, "part_of_dataset": partial, "variants": also}
        print(json.dumps(about | main.to_dict()))
    elif arguments.csv:
        print(main.to_csv(), end="")
    else:
        lines = [f"{arguments.model} on {name}: {reports.headline(each)}" for name, each in results.items()]
        print(*lines, *[_NOT_COMPARABLE] * partial, "", reports.details(main), sep="\n")


def _cross_validate(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.evaluation import reports
    from skeleton_zoo.training.cross_validation import RESULTS, CrossValidation
    from skeleton_zoo.training.experiments import experiment_for

    experiment = experiment_for(
        arguments.model,
        arguments.data,
        download=arguments.download,
        changes=changes(arguments),
        reading=reading_options(arguments),
    )
    main, *variants = CrossValidation(
        experiment,
        arguments.results or RESULTS,
        seeds=arguments.seeds or [0],
        folds=arguments.folds,
        precision=arguments.precision,
    ).run()
    if arguments.json:
        print(json.dumps(main.to_dict() | {"variants": {each.protocol: each.to_dict() for each in variants}}))
    elif arguments.csv:
        print(main.pooled.to_csv(), end="")
    else:
        for each in (main, *variants):
            figures = ", ".join(f"{metric} {reports.percent(each.figure(metric))}%" for metric in each.metrics)
            print(f"{experiment.name} on {experiment.dataset.name} {each.protocol}: {figures}")
        seeds = ", ".join(map(str, main.evaluations))
        print(
            f"Last epoch; seeds {seeds}; {len(main.folds)} of {len(experiment.folds)} folds; {'; '.join(main.setups)}."
        )
        print(*[_NOT_COMPARABLE] * (not main.comparable), "", reports.details(main.pooled), sep="\n")
