"""`skeleton-zoo demo`"""

import argparse
import json

from skeleton_zoo.datasets import synthetic
from skeleton_zoo.inference.classify import classify
from skeleton_zoo.models.catalog import DEFAULT_MODEL


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a model's name or file (default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="print every score as JSON")


def run(arguments: argparse.Namespace) -> None:
    predictions = classify(arguments.model, [synthetic.clip(action) for action in synthetic.ACTIONS])
    results = list(zip(synthetic.ACTIONS, predictions, strict=True))
    if arguments.json:
        clips = [{"acted": action, "label": found.label, "scores": found.scores} for action, found in results]
        print(json.dumps({"model": arguments.model, "synthetic": True, "clips": clips}, indent=2))
        return
    print(f"{arguments.model} on synthetic clips: a generated figure that the model was not trained on.\n")
    print(f"{'acted':<8}highest scores")
    for action, found in results:
        best = sorted(found.scores.items(), key=lambda item: -item[1])[:3]
        print(f"{action:<8}" + "".join(f"{f'{label} {score:.2f}':<26}" for label, score in best).rstrip())
    print("\nNext: `skeleton-zoo predict FILE` on a pose file, or `skeleton-zoo finetune FOLDER` on your own actions.")
