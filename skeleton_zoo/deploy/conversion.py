"""From a Keras model to a TFLite flatbuffer of built-in operators."""

import contextlib
import io
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo.backend import hushed

_OUTPUTS = ("probabilities", "familiarity")


def convert(model: Any, quantize: str | None) -> bytes:
    """The network for one clip at a time. Shapes are static, or the converter would need TensorFlow's own operators."""
    import keras

    if keras.backend.backend() != "tensorflow":
        return _convert_in_tensorflow_process(model, quantize)
    import tensorflow as tf

    network = model.with_familiarity()

    def forward(points: Any) -> Any:
        outputs = keras.tree.flatten(network(points, training=False))
        return [tf.identity(each, name=name) for each, name in zip(outputs, _OUTPUTS, strict=False)]

    signature = tf.TensorSpec((1, *model.spec.shape), tf.float32, name="points")
    with hushed(), contextlib.redirect_stdout(io.StringIO()), _without_log_advice():
        traced = tf.function(forward, autograph=False).get_concrete_function(signature)
        converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS]
        if quantize:
            converter.optimizations = [tf.lite.Optimize.DEFAULT]
            converter._experimental_disable_per_channel_quantization_for_dense_layers = True  # It needs runtime 2.17.
        if quantize == "float16":
            converter.target_spec.supported_types = [tf.float16]
        converted = converter.convert()
    return _with_exact_geometry(converted) if quantize == "int8" else converted


@contextlib.contextmanager
def _without_log_advice() -> Iterator[None]:
    """In a notebook, the converter's Python log goes to the cell and not to the descriptor that `hushed` holds."""
    log = logging.getLogger("absl")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


def in_float32(model: Any) -> Any:
    """The model itself or, if it computes in mixed precision, a copy that does not."""
    import keras

    from skeleton_zoo.models.loading import arrays_of, rebuild

    if all(layer.compute_dtype == "float32" for layer in model.layers):
        return model
    policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy("float32")
    try:
        return rebuild(model.blueprint, model.blueprint, arrays_of(model), model.name, head=True)
    finally:
        keras.config.set_dtype_policy(policy)


def oldest_runtime(network: bytes) -> str:
    """The first TFLite release that has every operator of the network, as the converter recorded it."""
    from ai_edge_litert.tools import flatbuffer_utils

    model = flatbuffer_utils.convert_bytearray_to_object(bytearray(network))
    (entry,) = (entry for entry in model.metadata if entry.name == b"min_runtime_version")
    return bytes(model.buffers[entry.buffer].data).rstrip(b"\0").decode()


def _with_exact_geometry(network: bytes) -> bytes:
    """Put back into float32 the matrices of 0 and +-1 that take differences between joints.

    LiteRT rounds whatever meets an int8 matrix to 8 bits too, and a finger is lost in 8 bits of a whole body.
    """
    from ai_edge_litert import schema_py_generated as schema
    from ai_edge_litert.tools import flatbuffer_utils

    model = flatbuffer_utils.convert_bytearray_to_object(bytearray(network))
    for tensor in model.subgraphs[0].tensors:
        if tensor.type == schema.TensorType.INT8 and len(tensor.shape) == 2:
            buffer = model.buffers[tensor.buffer]
            steps = np.frombuffer(buffer.data, np.int8).reshape(tensor.shape)
            if np.isin(steps, (-127, 0, 127)).all():
                values = steps * np.reshape(tensor.quantization.scale, (-1, 1))
                buffer.data = values.astype("<f4").reshape(-1).view(np.uint8)
                tensor.type, tensor.quantization = schema.TensorType.FLOAT32, None
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def _convert_in_tensorflow_process(model: Any, quantize: str | None) -> bytes:
    """Keras cannot change its backend once it has started, and only TensorFlow has the converter."""
    with tempfile.TemporaryDirectory() as folder:
        saved, converted = Path(folder, "model.keras"), Path(folder, "model.tflite")
        model.save(saved)
        command = [sys.executable, "-m", __name__, str(saved), str(converted), quantize or ""]
        subprocess.run(command, env=os.environ | {"KERAS_BACKEND": "tensorflow"}, check=True)
        return converted.read_bytes()


if __name__ == "__main__":
    from skeleton_zoo.models.loading import load

    Path(sys.argv[2]).write_bytes(convert(load(sys.argv[1]), sys.argv[3] or None))
