"""One way to run any form of a model: a Keras model, a name, or a .keras, .npz or .tflite file."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo.backend import hushed
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.inference.tflite_file import unpack

_LARGEST_BATCH = 128  # Bounds the memory of Keras's activations.
_KEPT_AS = "_skeleton_zoo_predictor"


class Predictor(ABC):
    """Maps a batch from `prepare` to (clips, classes) probabilities."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint, self.spec, self.classes = blueprint, blueprint.spec, list(blueprint.classes)
        self._shape = blueprint.spec.shape

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        batch = np.asarray(batch, np.float32)
        if batch.shape[1:] != self._shape:
            raise ValueError(f"The model takes a batch of {self._shape} from prepare, not an array of {batch.shape}.")
        if len(batch) == 1:
            return self._one(batch)
        probabilities = np.empty((len(batch), len(self.classes)), np.float32)
        self._fill(probabilities, batch)
        return probabilities

    @abstractmethod
    def _one(self, batch: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _fill(self, probabilities: np.ndarray, batch: np.ndarray) -> None: ...


class LitePredictor(Predictor):
    """Runs an exported file in LiteRT, on one thread: more only slow a model this small down."""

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
        self._output = self._interpreter.get_output_details()[0]["index"]
        self._lock = threading.Lock()  # Everyone who names the file shares the interpreter and its tensors.

    def _one(self, batch: np.ndarray) -> np.ndarray:
        with self._lock:
            self._interpreter.set_tensor(self._input, batch)
            self._interpreter.invoke()
            return self._interpreter.get_tensor(self._output)

    def _fill(self, probabilities: np.ndarray, batch: np.ndarray) -> None:
        for row in range(len(batch)):
            probabilities[row] = self._one(batch[row : row + 1])


class KerasPredictor(Predictor):
    """Runs a Keras model with whatever weights it has at the time, without the overhead of `model.predict`."""

    def __init__(self, model: Any) -> None:
        import keras

        model.require_trained()
        super().__init__(model.blueprint)
        compilers = {"tensorflow": _traced_by_tensorflow, "jax": _compiled_by_jax}
        compiler = compilers.get(keras.backend.backend())
        self._run = compiler(model) if compiler else model.predict_on_batch

    def _one(self, batch: np.ndarray) -> np.ndarray:
        return self._run(batch)

    def _fill(self, probabilities: np.ndarray, batch: np.ndarray) -> None:
        for start in range(0, len(batch), _LARGEST_BATCH):
            probabilities[start : start + _LARGEST_BATCH] = self._run(batch[start : start + _LARGEST_BATCH])


def _traced_by_tensorflow(model: Any) -> Callable[[np.ndarray], np.ndarray]:
    import tensorflow as tf

    forward = tf.function(lambda points: model(points, training=False), autograph=False)

    @cache
    def traced(clips: int | None) -> Any:
        return forward.get_concrete_function(tf.TensorSpec((clips, *model.spec.shape), tf.float32))

    # One clip has a graph of its own, in which the arithmetic on shapes is already done.
    return lambda batch: traced(1 if len(batch) == 1 else None)(tf.constant(batch)).numpy()


def _compiled_by_jax(model: Any) -> Callable[[np.ndarray], np.ndarray]:
    import jax

    forward = jax.jit(lambda weights, points: model.stateless_call(*weights, points, training=False)[0])

    def run(batch: np.ndarray) -> np.ndarray:
        groups = model.trainable_variables, model.non_trainable_variables
        weights = [[variable.value for variable in group] for group in groups]
        # JAX compiles once for each batch size, so there are only three.
        size = next(size for size in (1, 16, _LARGEST_BATCH) if size >= len(batch))
        padded = batch if size == len(batch) else np.resize(batch, (size, *batch.shape[1:]))
        return np.array(forward(weights, padded))[: len(batch)]

    return run


def predictor(model: Any) -> Predictor:
    """The predictor of a Keras model, a name or a file. It is made once, and again whenever the file changes."""
    if isinstance(model, Predictor):
        return model
    if isinstance(model, (str, os.PathLike)):
        return _from_file(_locate(model))
    if not hasattr(model, "require_trained"):
        raise ValueError(f"Expected a model from skeleton_zoo.load, its name or its file, not {type(model).__name__}.")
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
    weights = os.fspath(found := weights_of(path))
    exported = f"{weights.removesuffix('.npz')}.tflite"
    if not (os.path.isfile(exported) and _is_installed("ai_edge_litert")):
        return weights
    # An export older than a user's weights is of earlier ones. Installing gives shipped files arbitrary times.
    stale = found.parent != SHIPPED and os.path.getmtime(exported) < os.path.getmtime(weights)
    return weights if stale and _is_installed("keras") else exported


@cache
def _is_installed(package: str) -> bool:
    from importlib.util import find_spec

    return find_spec(package) is not None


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
