"""Seconds that `finetune` takes, imports aside, on generated clips of ten classes. Run it on an idle machine."""

import time

import numpy as np

import skeleton_zoo as zoo
import skeleton_zoo.layers
from skeleton_zoo.training.few_shot.finetuning import finetune_quietly

CASES = [("kinect20", 5), ("coco17", 5), ("hand21", 5), ("holistic75", 5), ("kinect20", 50)]


def clips(name, per_class):
    """Each class sways in its own way. Only the sizes matter here."""
    layout, random = zoo.skeletons.as_layout(name), np.random.default_rng(0)
    pose, *sways = random.normal(size=(11, len(layout.joints), layout.dims))
    swing = np.sin(np.linspace(0, 6, 60))[:, None, None]
    return [
        zoo.Clip(pose + swing * random.normal(sway, 0.3), layout, label=f"class {label}")
        for label, sway in enumerate(sways)
        for _ in range(per_class)
    ]


def main():
    print("| layout | clips a class | seconds |\n|---|--:|--:|")
    for name, per_class in CASES:
        made, started = clips(name, per_class), time.perf_counter()
        finetune_quietly("pocket_gcn_general", made, seed=0, mirror="auto")
        print(f"| {name} | {per_class} | {time.perf_counter() - started:.0f} |", flush=True)


if __name__ == "__main__":
    main()
