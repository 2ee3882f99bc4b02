"""skeleton-zoo evaluate"""

import argparse
import json

from skeleton_zoo.cli.datasets import add_dataset_options, dataset_options
from skeleton_zoo.cli.reading import say_reading
from skeleton_zoo.cli.training_options import add_training_options, changes
from skeleton_zoo.cli.window_options import add_window_options, window_options

_NOT_COMPARABLE = "Not comparable with published figures: this is a part of the dataset or of its folds."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="NAME_OR_FILE", help="a model's name, or a .npz, .keras or .tflite file")
    parser.add_argument("--data", metavar="PATH", help="the benchmark's folder or file, or a folder of labelled clips")
    parser.add_argument("--download", action="store_true", help="fetch a missing benchmark, where that is allowed")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print everything as JSON")
    form.add_argument("--csv", action="store_true", help="print per-class results and the confusion matrix as CSV")
    parser.add_argument("--unknown-below", type=float, metavar="X", help="higher says unknown more often, and 0 never")
    parser.add_argument(
        "--samplings",
        type=int,
        default=1,
        metavar="N",
        help="average over N choices of each clip's frames; published NTU figures use 10",
    )
    long = parser.add_argument_group("long recordings")
    long.add_argument("--timeline", action="store_true", help="events found and missed, and false alarms an hour")
    long.add_argument("--threshold", type=float, metavar="P", help="the least probability (default: 0.3; live, 0.5)")
    add_window_options(long)
    group = parser.add_argument_group("cross-validation")
    group.add_argument("--cross-validate", action="store_true", help="train afresh on each fold of the protocol")
    group.add_argument("--seeds", type=int, nargs="+", metavar="N", help="default: 0")
    group.add_argument("--folds", type=int, nargs="+", metavar="N", help="numbered from 1 (default: all)")
    group.add_argument("--results", metavar="DIR", help="where each fold's result is kept (default: runs/folds)")
    add_training_options(group)
    add_dataset_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if not arguments.timeline and (arguments.threshold is not None or window_options(arguments)):
        raise ValueError("--threshold, --window, --idle-class and --min-motion go with --timeline.")
    if arguments.samplings != 1 and (arguments.timeline or arguments.cross_validate):
        raise ValueError("--samplings goes with neither --timeline nor --cross-validate.")
    if arguments.cross_validate:
        if arguments.timeline or arguments.unknown_below is not None:
            raise ValueError("--timeline and --unknown-below measure a trained model, so not with --cross-validate.")
        return _cross_validate(arguments)
    if arguments.seeds or arguments.folds or arguments.results or changes(arguments) or arguments.precision != "auto":
        raise ValueError("Seeds, folds, results and training options apply only with --cross-validate.")
    return _events(arguments) if arguments.timeline else _measure(arguments)


def _events(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.datasets.recordings import labelled_recordings
    from skeleton_zoo.evaluation import event_reports
    from skeleton_zoo.evaluation.events import evaluate_timeline
    from skeleton_zoo.inference.predictors import predictor

    options = dataset_options(arguments)
    if arguments.data is None:
        raise ValueError("--timeline needs --data, a folder of recordings with an annotations.csv or a label column.")
    if options.pop("rows"):
        raise ValueError("--rows cuts recordings into clips, and --timeline takes them whole.")
    model = predictor(arguments.model, arguments.unknown_below)
    recordings = labelled_recordings(arguments.data, likely=model.spec, **options)
    say_reading([recording.clip for recording in recordings])
    events = evaluate_timeline(model, recordings, threshold=arguments.threshold, **window_options(arguments))
    if arguments.json:
        print(json.dumps({"model": arguments.model} | events.to_dict()))
    else:
        print(event_reports.as_csv(events) if arguments.csv else event_reports.report(events) + "\n", end="")


def _measure(arguments: argparse.Namespace) -> None:
    from skeleton_zoo.evaluation import reports
    from skeleton_zoo.training.held_out import measure

    results, partial = measure(
        arguments.model,
        arguments.data,
        download=arguments.download,
        reading=dataset_options(arguments),
        unknown_below=arguments.unknown_below,
        samplings=arguments.samplings,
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
        reading=dataset_options(arguments),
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
