"""What it costs to use a model: `classify`, the `predict` command, and each precision of the exported file.

python benchmarks/calls.py [--model NAME_OR_FILE] [--preset NAME]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.models.catalog import DEFAULT_MODEL, preset


def in_turns(first: Callable[[], object], second: Callable[[], object], rounds: int) -> np.ndarray:
    """The median seconds of each call, after one to warm up."""
    times = np.empty((rounds + 1, 2))
    for turn, (which, call) in ((turn, pair) for turn in range(rounds + 1) for pair in enumerate((first, second))):
        started = time.perf_counter()
        call()
        times[turn, which] = time.perf_counter() - started
    return np.median(times[1:], axis=0)


def python(*words: str) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True)


def print_overheads(name: str, model: object, clip: zoo.Clip, folder: Path) -> None:
    import tensorflow as tf

    traced, tensor = tf.function(lambda points: model(points, training=False)), tf.constant(zoo.prepare(model, clip))
    ours, bare = 1000 * in_turns(lambda: zoo.classify(model, clip), lambda: traced(tensor), 500)
    print("| call | time | beside | time | ratio |\n|---|--:|---|--:|--:|")
    print(f"| `classify`, Keras model | {ours:.2f} ms | a bare traced call | {bare:.2f} ms | {ours / bare:.2f} |")
    header = ",".join(f"{joint}_{axis}" for joint in clip.layout.joints for axis in "xyz"[: clip.layout.dims])
    file = str(folder / "clip.csv")
    np.savetxt(file, clip.points[0].reshape(clip.frames, -1), delimiter=",", header=header, comments="")
    name = name if name == DEFAULT_MODEL else str(folder / "float32.tflite")
    ours, bare = in_turns(python("-m", "skeleton_zoo", "predict", name, file), python("-c", "import tensorflow"), 3)
    print(
        f"| `skeleton-zoo predict clip.csv` | {ours:.2f} s | `import tensorflow` | {bare:.2f} s | {ours / bare:.2f} |"
    )


def print_precisions(model: object, clips: list[zoo.Clip], folder: Path) -> None:
    batch = zoo.prepare(model, clips)
    expected, truth = predictor(model)(batch), [model.classes.index(clip.label) for clip in clips]
    print(f"| {len(clips)} clips | kB | accuracy, % | same label as Keras, % | largest difference in score |")
    print(f"|---|--:|--:|--:|--:|\n| Keras | | {100 * np.mean(expected.argmax(1) == truth):.1f} | | |")
    for precision in ("float32", "float16", "int8"):
        path = zoo.export(model, folder / f"{precision}.tflite", quantize=precision)
        actual = predictor(path)(batch)
        right, same = (100 * np.mean(actual.argmax(1) == labels) for labels in (truth, expected.argmax(1)))
        difference = np.abs(actual - expected).max()
        print(f"| {precision} | {path.stat().st_size / 1000:,.0f} | {right:.1f} | {same:.1f} | {difference:.1g} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a name or a file")
    parser.add_argument("--preset", default=DEFAULT_MODEL, help="the preset whose test side supplies the clips")
    arguments = parser.parse_args()
    model = zoo.load(arguments.model)
    clips = list(preset(arguments.preset).load_dataset().splits()[-1][1])
    with tempfile.TemporaryDirectory() as folder:
        print_precisions(model, clips, Path(folder))
        print()
        print_overheads(arguments.model, model, clips[0], Path(folder))


if __name__ == "__main__":
    main()
