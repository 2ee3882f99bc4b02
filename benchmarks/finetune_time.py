"""Seconds that `finetune` takes, imports aside, on generated clips of ten classes. Run it on an idle machine."""

import argparse
import os
import subprocess
import sys
import time

import numpy as np

import skeleton_zoo as zoo

CASES = [("kinect20", 5, 1), ("kinect20", 5, 2), ("kinect20", 50, 1)]  # Layout, clips a class, people.


def clips(name, per_class, people):
    """Each class sways in its own way. Only the sizes matter here."""
    layout, random = zoo.skeletons.as_layout(name), np.random.default_rng(0)
    pose, *sways = random.normal(size=(11, people, 1, len(layout.joints), layout.dims))
    swing = np.sin(np.linspace(0, 6, 60))[:, None, None]
    return [
        zoo.Clip(pose + swing * random.normal(sway, 0.3), layout, label=f"class {label}")
        for label, sway in enumerate(sways)
        for _ in range(per_class)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="CHECKOUT", help="another version, to time straight afterwards")
    against = parser.parse_args().against
    import skeleton_zoo.layers  # noqa: F401

    print(f"{os.path.dirname(zoo.__file__)}\n| layout | clips a class | people | seconds | CPU seconds |")
    for name, per_class, people in CASES:
        made, started, cpu = clips(name, per_class, people), time.perf_counter(), time.process_time()
        model = zoo.finetune("pocket_gcn_general", made)
        seconds = f"{time.perf_counter() - started:.1f} | {time.process_time() - cpu:.1f}"
        print(f"| {name} | {per_class} | {model.spec.people} | {seconds} |", flush=True)
    if against:
        subprocess.run([sys.executable, __file__], env=os.environ | {"PYTHONPATH": against}, check=True)


if __name__ == "__main__":
    main()
