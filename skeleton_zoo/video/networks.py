"""Running the pose models in LiteRT."""

import threading
from collections.abc import Sequence

import numpy as np

from skeleton_zoo.backend import hushed
from skeleton_zoo.video.crops import Crop
from skeleton_zoo.video.model_files import model_bytes

_LEAST_SCORE = 0.5
_SAME_OBJECT = 0.3  # The overlap of two boxes, as intersection over union.
_ONE_AT_A_TIME = threading.Lock()  # `hushed` moves the whole process's standard error.


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


class Network:
    """One model, from a square of a picture to the chosen `outputs`. It takes colours from `darkest` to 1."""

    def __init__(self, name: str, outputs: tuple[int, ...], threads: int, darkest: float = 0.0) -> None:
        from ai_edge_litert.interpreter import Interpreter

        contents = _pruned(model_bytes(name), outputs)
        with _ONE_AT_A_TIME, hushed():
            self._interpreter = Interpreter(model_content=contents, num_threads=threads)
            self._interpreter.allocate_tensors()
        (details,) = self._interpreter.get_input_details()
        self.size, self._input, self._darkest = int(details["shape"][1]), details["index"], np.float32(darkest)
        self._outputs = [details["index"] for details in self._interpreter.get_output_details()]

    def __call__(self, square: np.ndarray) -> list[np.ndarray]:
        colours = np.empty((1, *square.shape), np.float32)
        for colour in range(3):  # Several times faster than one pass over rows of three.
            np.multiply(square[..., colour], (1 - self._darkest) / 255, out=colours[0, ..., colour])
        if self._darkest:
            colours += self._darkest
        self._interpreter.set_tensor(self._input, colours)
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(output)[0] for output in self._outputs]


class Detector:
    """A single-shot detector. `grids` gives the stride of each grid of anchors, and how many each cell has."""

    def __init__(self, name: str, grids: Sequence[tuple[int, int]], threads: int, darkest: float = 0.0) -> None:
        self._network = network = Network(name, (0, 1), threads, darkest)
        cells = [(np.mgrid[: network.size : stride, : network.size : stride] + stride / 2, n) for stride, n in grids]
        self._anchors = np.concatenate([grid[::-1].reshape(2, -1).T.repeat(n, axis=0) for grid, n in cells])

    def __call__(self, picture: np.ndarray, crop: Crop) -> list[tuple[float, float, np.ndarray]]:
        """For each thing found, its score, its box's side, and the box's centre followed by its keypoints."""
        size = self._network.size
        values, logits = self._network(crop.cut(picture, size, black_border=True))
        scores = sigmoid(logits[:, 0])
        likely = np.flatnonzero(scores >= _LEAST_SCORE)
        left = likely[np.argsort(-scores[likely])]
        values = values.reshape(len(values), -1, 2)
        found = []
        while len(left):
            sides, points = np.abs(values[left, 1]), np.delete(values[left], 1, axis=1) + self._anchors[left, None]
            same = overlap(points[:, 0] - sides / 2, points[:, 0] + sides / 2) > _SAME_OBJECT
            same[0] = True
            weights = scores[left[same]] / scores[left[same]].sum()
            side = float((weights @ sides[same]).max()) * crop.side / size
            mean = np.tensordot(weights, points[same], 1)
            found.append((float(scores[left[0]]), side, crop.to_picture(mean / size)))
            left = left[~same]
        return found


def overlap(lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    """The intersection over union of the first box with each, from their (boxes, 2) corners."""
    shared = (np.minimum(highs[0], highs) - np.maximum(lows[0], lows)).clip(0).prod(axis=1)
    areas = (highs - lows).prod(axis=1)
    return shared / np.maximum(areas[0] + areas - shared, 1e-9)


def _pruned(contents: bytes, outputs: tuple[int, ...]) -> bytes:
    """The model with only these outputs, and only the operators that they need.

    The body model spends over a quarter of its time on a silhouette that we do not use. Two lists in the flatbuffer
    are shortened in place, which is safe because the file's checksum is pinned.
    """
    buffer = bytearray(contents)
    words, halves = (np.frombuffer(buffer, kind, len(buffer) // np.dtype(kind).itemsize) for kind in ("<i4", "<u2"))

    def follow(at: int) -> int:
        return at + int(words[at]) // 4

    def vector(table: int, field: int) -> range:
        offset = halves[2 * table - words[table] // 2 + 2 + field]
        start = follow(table + int(offset) // 4)
        return range(start + 1, start + 1 + words[start])

    def shorten(old: range, items: Sequence[int]) -> None:
        words[old.start - 1 : old.start + len(items)] = [len(items), *items]

    # Fields by their place in TFLite's schema.
    graph = follow(vector(follow(0), 2)[0])
    all_outputs, all_operators = vector(graph, 2), vector(graph, 3)
    kept_outputs = [int(words[all_outputs[output]]) for output in outputs]
    needed, kept = set(kept_outputs), list[int]()
    for operator in map(follow, reversed(all_operators)):
        if needed.intersection(words[vector(operator, 2)].tolist()):
            needed.update(words[vector(operator, 1)].tolist())
            kept.append(operator)
    shorten(all_outputs, kept_outputs)
    shorten(all_operators, [4 * (operator - at) for at, operator in zip(all_operators, kept[::-1], strict=False)])
    return bytes(buffer)
