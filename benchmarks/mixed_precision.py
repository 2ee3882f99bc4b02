"""Accuracy and time per step in float32 and in mixed precision, on UTD-MHAD.

The recipes in full are meant for a GPU. On a CPU, shorten them: --epochs 5 --seeds 0
"""

import argparse
import time

import numpy as np

from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.training import hardware
from skeleton_zoo.training.cross_validation import FoldTrainer
from skeleton_zoo.training.experiments import experiment_for


def measure(experiment, precision, seeds):
    """The accuracy of each seed that stayed finite, and the median milliseconds a step after each first epoch."""
    import keras

    from skeleton_zoo.training.fitting import DivergedError

    (fold,) = experiment.folds
    trainer, accuracies, epoch_seconds = FoldTrainer(experiment, precision), [], []
    ends = []
    clock = keras.callbacks.LambdaCallback(on_epoch_end=lambda epoch, logs: ends.append(time.perf_counter()))
    for seed in seeds:
        ends.clear()
        try:
            labels = trainer.run(fold, seed, [clock])["tests"][experiment.protocol]
            accuracies.append(100 * Evaluation(experiment.blueprint.classes, **labels).accuracy)
        except DivergedError:
            pass
        epoch_seconds.extend(np.diff(ends))
    steps = -(-len(fold.train) // experiment.recipe.batch_size)
    return accuracies, 1000 * np.median(epoch_seconds) / steps if epoch_seconds else np.nan


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["deep_stgc", "pocket_gcn"])
    parser.add_argument("--mixed", nargs="+", choices=hardware.PRECISIONS[2:], default=["mixed_float16"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--epochs", type=int, help="default: the recipe's")
    parser.add_argument("--batch-size", type=int, help="default: the recipe's")
    arguments = parser.parse_args()
    changes = {key: value for key in ("epochs", "batch_size") if (value := getattr(arguments, key))}
    used = hardware.describe("auto")

    print("| model | epochs | batch | precision | accuracy, % | by seed | from float32 | NaN | ms a step |")
    print("|---" * 9 + "|")
    for model in arguments.models:
        experiment, means = experiment_for(f"{model}_utd_mhad", changes=changes), {}
        for precision in ("float32", *arguments.mixed):
            accuracies, step = measure(experiment, precision, arguments.seeds)
            diverged = len(arguments.seeds) - len(accuracies)
            mean = means[precision] = np.nan if diverged else np.mean(accuracies)
            row = [f"`{model}`", experiment.recipe.epochs, experiment.recipe.batch_size, precision, f"{mean:.1f}"]
            row += [", ".join(f"{each:.1f}" for each in accuracies)]
            row += ["" if precision == "float32" else f"{mean - means['float32']:+.1f}"]
            row += [f"in {diverged} of {len(arguments.seeds)} runs" if diverged else "none", f"{step:.2f}"]
            print("| " + " | ".join(map(str, row)) + " |", flush=True)
    seeds = ", ".join(map(str, arguments.seeds))
    print(f"\nUTD-MHAD, last epoch, seeds {seeds}; {used['backend']} on {used['device']}.")
    print("A step's time is the median over the epochs after the first, and includes making its batch.")


if __name__ == "__main__":
    main()
