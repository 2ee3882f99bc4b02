"""How much choosing each fold's epoch on its own test clips would add: an upper bound that no user would get.

    python benchmarks/best_epoch.py deep_stgc_florence ggcn_florence

Each fold's curve is stored as it ends, so the script can be stopped and run again.
"""

import argparse
from pathlib import Path

import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo._util.files import atomic
from skeleton_zoo._util.versioned import digest
from skeleton_zoo.backend import start_keras
from skeleton_zoo.training.cross_validation import FoldTrainer
from skeleton_zoo.training.experiments import experiment_for


def correct_by_epoch(trainer, fold, seed):
    start_keras()
    import keras

    blueprint, test = trainer.experiment.blueprint, fold.tests[trainer.experiment.protocol]
    batch, labels, correct = zoo.prepare(blueprint.spec, test), test.labels(blueprint.classes), []

    class Test(keras.callbacks.Callback):
        def on_epoch_end(self, epoch, logs=None):
            correct.append(np.sum(self.model.predict_on_batch(batch).argmax(axis=1) == labels))

    trainer.run(fold, seed, [Test()])
    return correct


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("presets", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--results", type=Path, default=Path("runs/best_epoch"), metavar="DIR")
    arguments = parser.parse_args()
    print("| model | last epoch, % | best epoch of each fold, % |\n|---|--:|--:|")
    for name in arguments.presets:
        experiment, curves = experiment_for(name), []
        trainer = FoldTrainer(experiment, "float32")
        for number, fold in enumerate(experiment.folds, 1):
            path = arguments.results / f"{name}-{digest(experiment.settings)}-seed{arguments.seed}-fold{number}.txt"
            if not path.exists():
                curve = correct_by_epoch(trainer, fold, arguments.seed)
                with atomic(path) as scratch:
                    np.savetxt(scratch, curve, "%d")
            curves.append(np.loadtxt(path))
        shares = 100 * np.array(curves) / sum(len(fold.tests[experiment.protocol]) for fold in experiment.folds)
        print(f"| `{name}` | {shares[:, -1].sum():.1f} | {shares.max(axis=1).sum():.1f} |", flush=True)


if __name__ == "__main__":
    main()
