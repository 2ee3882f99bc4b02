"""Five clips a class: `finetune` beside one network from scratch, and beside tuning the general model's weights.

Needs SKELETON_ZOO_DATA, with the sample recordings in ../recordings beside it. Takes about a minute a draw and set.
"""

import argparse
import os
import tempfile
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo.datasets import Dataset
from skeleton_zoo.models.catalog import DEFAULT_MODEL
from skeleton_zoo.models.registry import FAMILY_OF
from skeleton_zoo.training import fitting
from skeleton_zoo.training.few_shot.ensemble_trainer import EnsembleTrainer
from skeleton_zoo.training.few_shot.finetuning import finetune_quietly

SHOTS = 5


def unpacked(name, **options):
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(Path(os.environ["SKELETON_ZOO_DATA"]).parent / "recordings" / f"{name}.zip") as archive:
            archive.extractall(folder)
        return zoo.datasets.from_folder(folder, **options)


def divided(dataset, is_tested):
    tested = np.array([is_tested(clip) for clip in dataset])
    return dataset.subset(np.flatnonzero(~tested)), dataset.subset(np.flatnonzero(tested))


def tennis():
    videos = ("nadal", "dimitrov_thiem", "roland")
    return divided(unpacked("tennis_movenet"), lambda clip: Path(clip.source).name.startswith(videos))


def combat():
    actions = Dataset([clip for clip in unpacked("combat_kinect", subject=r"person(\d+)") if clip.label != "none"])
    return divided(actions, lambda clip: int(clip.subject) % 2 == 0)


# Each gives (pool, test side). Where the people are not known, the test side is None: the rest of the pool.
SETS = {
    "tennis": tennis,
    "combat": combat,
    "exercises": lambda: (unpacked("exercises_openpose"), None),
    "signs": lambda: (unpacked("signs_holistic"), None),
    "hdm05": lambda: zoo.datasets.load("hdm05").splits("cs")[0],
    "kard": lambda: zoo.datasets.load("kard").splits()[0],
    "sbu": lambda: zoo.datasets.load("sbu").splits()[-1],
}
SEEN_BY_THE_GENERAL_MODEL = ("kard", "sbu")


def draw(pool, test, seed):
    random, labels = np.random.default_rng(seed), pool.labels()
    chosen = np.concatenate([random.permutation(np.flatnonzero(labels == k))[:SHOTS] for k in range(len(pool.classes))])
    return pool.subset(chosen), test or pool.subset(np.setdiff1d(np.arange(len(pool)), chosen))


def one_network(clips, seed, pretrained):
    """The general model's architecture, with the augmentation, mirroring and steps of `finetune`."""
    recipe = replace(FAMILY_OF["pocket_gcn"].few_shot_recipe, learning_rate=3e-3)
    with fitting.seeded(seed):
        model = zoo.load(DEFAULT_MODEL, classes=clips.classes, layout=clips.layout, pretrained=pretrained)
    EnsembleTrainer(model, recipe).train(fitting.batches_for(model, clips, recipe, seed), 300, lambda: None)
    return model


def cell(values):
    return f"{100 * np.mean(values):.1f} ± {100 * np.std(values, ddof=1):.1f}" if values else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--seeds", type=int, nargs="+", default=range(100, 105), help="one for each draw")
    parser.add_argument("--default-only", action="store_true", help="leave out the two single networks")
    arguments = parser.parse_args()
    print("| set | classes | `finetune` | its own estimate | one network, from scratch | from general weights | s |")
    print("|---" * 7 + "|")
    for name in arguments.sets:
        sides, columns, seconds = SETS[name](), [[], [], [], []], []
        for seed in arguments.seeds:
            train, test = draw(*sides, seed)
            started = time.perf_counter()
            model = finetune_quietly(DEFAULT_MODEL, train, seed=seed, mirror="auto")
            seconds.append(time.perf_counter() - started)
            columns[0].append(zoo.evaluate(model, test).recall)
            columns[1].append(model.report.evaluation.recall)
            if not (arguments.default_only or name in SEEN_BY_THE_GENERAL_MODEL):
                for column, pretrained in zip(columns[2:], (False, True), strict=True):
                    column.append(zoo.evaluate(one_network(train, seed, pretrained), test).recall)
        row = [name, len(train.classes), *map(cell, columns), f"{np.median(seconds):.0f}"]
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print(f"\nMean per-class accuracy in %, mean ± s.d. of {len(arguments.seeds)} draws.")


if __name__ == "__main__":
    main()
