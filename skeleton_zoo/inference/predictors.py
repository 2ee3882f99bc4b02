"""One way to run any form of a model: a Keras model, a name, or a .keras, .npz or .tflite file."""

import copy
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo.backend import hushed
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.inference.tflite_file import unpack

_LARGEST_BATCH = 128  # Bounds the memory of Keras's activations.
_KEPT_AS = "_skeleton_zoo_predictor"
_LOADING = threading.RLock()

Outputs = list[np.ndarray]  # The class scores and, if the model has it, familiarity.


class Predictor(ABC):
    """Maps a batch from `prepare` to (clips, classes) probabilities."""

    has_familiarity: bool
    _at_once: int

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint, self.spec, self.classes = blueprint, blueprint.spec, list(blueprint.classes)

    @property
    def unknown_below(self) -> float:
        return self.blueprint.unknown_below

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        return self.judge(batch)[0]

    def judge(self, batch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities, and each clip's familiarity from 0 to 1. Below `unknown_below` a clip is unknown."""
        batch, shape = np.asarray(batch, np.float32), self.spec.shape
        if batch.shape[1:] != shape:
            raise ValueError(f"The model takes a batch of {shape} from prepare, not an array of {batch.shape}.")
        results = np.empty((len(batch), len(self.classes)), np.float32), np.ones((len(batch), 1), np.float32)
        for start in range(0, len(batch), self._at_once):
            part = slice(start, start + self._at_once)
            for result, output in zip(results, self._run(batch[part]), strict=False):
                result[part] = output.reshape(len(output), -1)
        return results[0], results[1][:, 0]

    @abstractmethod
    def _run(self, batch: np.ndarray) -> Outputs: ...


class LitePredictor(Predictor):
    """Runs an exported file in LiteRT, on one thread: more only slow a model this small down."""

    _at_once = 1

    def __init__(self, contents: bytes, name: object) -> None:
        super().__init__(unpack(contents, name))
        from ai_edge_litert.interpreter import Interpreter

        try:
            with hushed():
                self._interpreter = Interpreter(model_content=contents, num_threads=1)
                self._interpreter.allocate_tensors()
        except (ValueError, RuntimeError) as error:
            raise ValueError(f"LiteRT cannot run {name}: {str(error).splitlines()[0].rstrip('.')}.") from error
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self.has_familiarity = len(self._outputs) > 1
        self._lock = threading.Lock()  # Everyone who names the file shares the interpreter and its tensors.

    def _run(self, batch: np.ndarray) -> Outputs:
        with self._lock:
            self._interpreter.set_tensor(self._input, batch)
            self._interpreter.invoke()
            return [self._interpreter.get_tensor(output) for output in self._outputs]


class KerasPredictor(Predictor):
    """Runs a Keras model with whatever weights it has at the time, without the overhead of `model.predict`."""

    _at_once = _LARGEST_BATCH

    def __init__(self, model: Any) -> None:
        import keras

        model.require_trained()
        super().__init__(model.blueprint)
        network = model.with_familiarity()
        self.has_familiarity = len(network.outputs) > 1
        compilers = {"tensorflow": _traced_by_tensorflow, "jax": _compiled_by_jax}
        compiler = compilers.get(keras.backend.backend())
        self._forward, self._flatten = compiler(network) if compiler else network.predict_on_batch, keras.tree.flatten

    def _run(self, batch: np.ndarray) -> Outputs:
        return [np.asarray(output)[: len(batch)] for output in self._flatten(self._forward(batch))]


def _traced_by_tensorflow(model: Any) -> Callable[[np.ndarray], Any]:
    import tensorflow as tf

    forward = tf.function(lambda points: model(points, training=False), autograph=False)

    @cache
    def traced(clips: int | None) -> Any:
        return forward.get_concrete_function(tf.TensorSpec((clips, *model.input_shape[1:]), tf.float32))

    # One clip has a graph of its own, in which the arithmetic on shapes is already done.
    return lambda batch: traced(1 if len(batch) == 1 else None)(tf.constant(batch))


def _compiled_by_jax(model: Any) -> Callable[[np.ndarray], Any]:
    import jax

    forward = jax.jit(lambda weights, points: model.stateless_call(*weights, points, training=False)[0])

    def run(batch: np.ndarray) -> Any:
        groups = model.trainable_variables, model.non_trainable_variables
        weights = [[variable.value for variable in group] for group in groups]
        # JAX compiles once for each batch size, so there are only three.
        size = next(size for size in (1, 16, _LARGEST_BATCH) if size >= len(batch))
        return forward(weights, np.resize(batch, (size, *batch.shape[1:])))

    return run


def predictor(model: Any, unknown_below: float | None = None) -> Predictor:
    """The predictor of a Keras model, a name or a file. It is made once, and again whenever the file changes.

    `unknown_below` stands in for the model's own threshold.
    """
    with _LOADING:
        found = _predictor(model)
    if unknown_below is None:
        return found
    changed = copy.copy(found)
    changed.blueprint = replace(found.blueprint, unknown_below=unknown_below)
    if unknown_below and not found.has_familiarity:
        raise ValueError("This model cannot tell unknown movements; the general model and those from finetune can.")
    return changed


def _predictor(model: Any) -> Predictor:
    if isinstance(model, Predictor):
        return model
    if isinstance(model, (str, os.PathLike)):
        return _from_file(_locate(model))
    if not hasattr(model, "require_trained"):
        raise ValueError(
            f"Expected a model from skeleton_zoo.load or build, its name or its file, not {type(model).__name__}."
        )
    # Kept on the model, so that both are freed together; set directly, so that Keras does not track it.
    kept = vars(model).get(_KEPT_AS)
    if kept is None or kept.blueprint is not model.blueprint:
        kept = vars(model)[_KEPT_AS] = KerasPredictor(model)
    return kept


def _locate(name_or_path: str | os.PathLike[str]) -> str:
    path = os.fspath(name_or_path)
    if path.endswith(".tflite"):
        return path
    from skeleton_zoo.models.catalog import SHIPPED, is_name, weights_of

    if not is_name(name_or_path):
        return path
    weights = weights_of(path)
    exported = weights.with_suffix(".tflite")
    # An export older than a user's weights is of earlier ones. Installing gives shipped files arbitrary times.
    fresh = exported.is_file() and (weights.parent == SHIPPED or exported.stat().st_mtime >= weights.stat().st_mtime)
    return os.fspath(exported if fresh else weights)


def _from_file(path: str) -> Predictor:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        raise FileNotFoundError(f"{path} does not exist.") from None
    return _loaded(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=8)
def _loaded(path: str, _version: tuple[int, ...]) -> Predictor:
    if path.lower().endswith(".tflite"):
        return LitePredictor(Path(path).read_bytes(), path)
    from skeleton_zoo.models.loading import load

    return KerasPredictor(load(Path(path)))
