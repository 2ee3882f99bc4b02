"""Parsing speed, peak memory and pipeline speed on generated data in NTU's three formats. Linux only.

    python benchmarks/ntu_scale.py                  # 4,000 clips
    python benchmarks/ntu_scale.py --clips 56880    # NTU's size; needs 15 GB of scratch disk

Clips have 50 to 120 frames, and 11 actions of 60 have two people, as in NTU. The .skeleton files are hard links to 240
distinct ones, so both readers find them in memory: the figures are for parsing, not for the disk. Each measurement has
a process of its own.
"""

import argparse
import io
import itertools
import os
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import generated_ntu

import skeleton_zoo as zoo

DISTINCT = 240
PLAIN_SAMPLE = 480  # The plain reader's speed does not depend on the number of files.
ZIP_LIMIT = 4000  # Compressing more would take most of the run.
BATCH = 64


def generate(kind, folder, count):
    numbers = itertools.product(range(1, 18), (1, 2), range(1, 41), (1, 2, 3), range(1, 61))
    names = [
        f"S{setup:03}C{camera:03}P{performer:03}R{replication:03}A{action:03}"
        for setup, replication, performer, camera, action in itertools.islice(numbers, count)
    ]
    distinct = [generated_ntu.sample(name, 50 + index * 37 % 71) for index, name in enumerate(names[:DISTINCT])]
    clips = dict(zip(names, itertools.cycle(distinct)))
    if kind == "pickle":
        return generated_ntu.write_pickle(folder / "ntu60_3danno.pkl", clips, dtype=np.float16)
    if kind == "npz":
        return generated_ntu.write_npz(folder / "NTU60_CV.npz", clips, "cv")
    generated_ntu.write_skeletons(folder, dict(zip(names, distinct, strict=False)))
    originals = sorted(folder.rglob("*.skeleton"), key=lambda path: names.index(path.stem))
    for name, original in list(zip(names, itertools.cycle(originals)))[DISTINCT:]:
        os.link(original, original.with_stem(name))
    if kind == "folder":
        return folder
    with zipfile.ZipFile(folder / "skeletons.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in folder.rglob("*.skeleton"):
            archive.write(path, path.name)
    return folder / "skeletons.zip"


def read_plainly(stream):
    """Line by line, converting only the three numbers that matter, and choosing no people."""
    bodies = []
    for _ in range(int(stream.readline())):
        for _ in range(int(stream.readline())):
            stream.readline()
            joints = int(stream.readline())
            bodies.append([[float(word) for word in stream.readline().split()[:3]] for _ in range(joints)])
    return np.array(bodies, np.float32)


def plain_speed(root):
    folder = zipfile.Path(root) if root.is_file() else next(root.iterdir())
    paths = sorted(folder.iterdir(), key=str)[:PLAIN_SAMPLE]
    start = time.perf_counter()
    for path in paths:
        read_plainly(io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    return len(paths) / (time.perf_counter() - start)


def megabytes(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def loading(root):
    """Clips a second the first time, seconds the second time, and the peak of memory."""
    load, start = zoo.datasets.load, time.perf_counter()
    speed = len(load("ntu", root)) / (time.perf_counter() - start)
    start = time.perf_counter()
    dataset = load("ntu", root)
    again = time.perf_counter() - start
    for _ in dataset:
        pass
    return speed, again, megabytes("VmHWM")


def training(root):
    """Clips a second from the pipeline in its first and second epochs and into the model, and megabytes used."""
    from skeleton_zoo.backend import start_keras

    start_keras()
    tensorflow_alone = megabytes("VmRSS")
    model = zoo.load("deep_stgc_ntu_cv")
    ((train, _),) = zoo.datasets.load("ntu", root).splits("cv")
    marks = [time.perf_counter()]
    batches = train.pipeline(model, training=True, batch_size=BATCH)
    for _ in range(2):
        for _ in batches:
            pass
        marks.append(time.perf_counter())
    ready = batches.take(1).cache().repeat()  # So that the model never waits for data.
    model.fit(ready, steps_per_epoch=3, verbose=0, shuffle=False)
    start, steps = time.perf_counter(), 20
    model.fit(ready, steps_per_epoch=steps, verbose=0, shuffle=False)
    consumed = steps * min(BATCH, len(train)) / (time.perf_counter() - start)
    model.fit(batches.take(steps), verbose=0, shuffle=False)
    return *(len(train) / np.diff(marks)), consumed, megabytes("VmHWM") - tensorflow_alone


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clips", type=int, default=4000)
    parser.add_argument("--no-training", action="store_true", help="skip the part that needs TensorFlow")
    arguments = parser.parse_args()
    os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)
    trained = None
    print("| source | clips | first load, clips/s | plain reader, clips/s | ratio ", end="")
    print("| next load, s | peak memory, MB |\n|---|---|---|---|---|---|---|")
    for kind in ("folder", "zip", "pickle", "npz"):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["SKELETON_ZOO_HOME"] = f"{scratch}/home"
            Path(scratch, "data").mkdir()
            count = min(arguments.clips, ZIP_LIMIT) if kind == "zip" else arguments.clips
            root = apart(generate, kind, Path(scratch, "data"), count)
            speed, again, peak = apart(loading, root)
            plain = apart(plain_speed, root) if kind in ("folder", "zip") else None
            versus = f"{plain:,.0f} | {speed / plain:.1f}x" if plain else " | "
            print(f"| {kind} | {count:,} | {speed:,.0f} | {versus} | {again:.2f} | {peak:,.0f} |", flush=True)
            if kind == "folder" and not arguments.no_training:
                trained = apart(training, root)
    if trained:
        first, later, consumed, memory = trained
        print("\n| `deep_stgc_ntu_cv`, batch 64 | clips/s | against `fit` |\n|---|---|---|")
        for what, speed in (("pipeline, first epoch", first), ("pipeline, later epochs", later), ("`fit`", consumed)):
            print(f"| {what} | {speed:,.0f} | {speed / consumed:.1f}x |")
        print(f"\nPeak memory of preparing and training, beyond TensorFlow's own: {memory:,.0f} MB.")


if __name__ == "__main__":
    main()
