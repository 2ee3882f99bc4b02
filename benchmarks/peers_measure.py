"""Times every model in turn and prints the table. This runs in the peers' environment; start it with peers.py."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
import torch
from peers_models import FRAMES, GraphPeer, MiniRocket

import skeleton_zoo as zoo
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.models.cards import read_card
from skeleton_zoo.models.catalog import DEFAULT_MODEL, SHIPPED

ROUNDS, CLIPS = 5, 20
GENERAL_CARD = SHIPPED / f"{DEFAULT_MODEL}.json"


class Ours:
    def __init__(self, path: Path, parameters: int) -> None:
        self.path, self.parameters, self.run = str(path), parameters, predictor(path)

    def file_size(self) -> int:
        return Path(self.path).stat().st_size

    def prepare(self, clip: zoo.Clip) -> np.ndarray:
        return zoo.prepare(self.run, clip)

    def label(self, clip: zoo.Clip) -> str:
        return zoo.classify(self.path, clip).label


def read_clips(path: Path) -> tuple[list[zoo.Clip], list[zoo.Clip]]:
    with np.load(path) as stored:
        pieces = np.split(stored["points"], np.cumsum(stored["frames"])[:-1])
        labels, training = stored["labels"].tolist(), int(stored["training"])
    clips = [zoo.Clip(points, "kinect20", label=label) for points, label in zip(pieces, labels, strict=True)]
    return clips[:training], clips[training:]


def milliseconds(call: Callable, inputs: Sequence) -> list[float]:
    """The time of each call, in a second pass over the inputs."""
    times = []
    for one in [*inputs, *inputs]:
        started = time.perf_counter()
        call(one)
        times.append(1000 * (time.perf_counter() - started))
    return times[len(inputs) :]


def main(folder: Path, parameters: int) -> None:
    torch.set_num_threads(1)
    train, test = read_clips(folder / "clips.npz")
    classes = sorted({clip.label for clip in train})
    models = {
        f"Pocket GCN, {precision}": Ours(folder / f"{precision}.tflite", parameters)
        for precision in ("int8", "float32")
    }
    models["MiniRocket"] = MiniRocket(train)
    scored = list(models)
    models["The general model, as shipped"] = Ours(
        SHIPPED / f"{DEFAULT_MODEL}.tflite", read_card(GENERAL_CARD)["parameters"]
    )
    models |= {"ST-GCN++": GraphPeer(classes, "stgcnpp"), "ST-GCN": GraphPeer(classes, "stgcn")}

    clips = test[:: len(test) // CLIPS][:CLIPS]
    alone, whole = defaultdict(list), defaultdict(list)
    for _ in range(ROUNDS):  # In turns, so that a busy moment falls on all alike.
        for name, model in models.items():
            alone[name] += milliseconds(model.run, [model.prepare(clip) for clip in clips])
            whole[name] += milliseconds(model.label, clips)

    print("| model | accuracy, % | model alone, ms | x ours | clip to label, ms | x ours | parameters | file, kB |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name, model in models.items():
        right = [model.label(clip) == clip.label for clip in test] if name in scored else None
        cells = [name, f"{100 * np.mean(right):.1f}" if right else ""]
        for times in (alone, whole):
            median = np.median(times[name])
            cells += [f"{median:.3f}", f"{median / np.median(times['Pocket GCN, int8']):.1f}"]
        print("|", " | ".join([*cells, f"{model.parameters:,}", f"{model.file_size() / 1000:,.0f}"]), "|")
    versions = ", ".join(f"{name} {version(name)}" for name in ("torch", "mmaction2", "aeon", "ai-edge-litert"))
    print(
        f"\nOne clip at a time on one thread; medians of {ROUNDS * CLIPS} calls. The peers take 1 person x {FRAMES} "
        f"frames. Accuracy is on UTD-MHAD's {len(test)} test clips. {versions}."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
