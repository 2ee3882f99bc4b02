"""The device, the precision and the seed of a run. Keras starts only when something here needs it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.backend import start_keras

PRECISIONS = ("auto", "float32", "mixed_float16", "mixed_bfloat16")


def training_keras() -> Any:
    # Either backend would take nearly all of a GPU's memory for these small models, and leave none for a second run.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    start_keras()
    import keras

    return keras


def check_seed(seed: int) -> None:
    if not isinstance(seed, int) or not 0 <= seed < 2**32:
        raise ValueError(f"A seed is a whole number from 0 to {2**32 - 1}, not {seed!r}.")


def accelerator() -> str | None:
    """The name of the GPU that Keras will use, if there is one."""
    if training_keras().backend.backend() == "jax":
        import jax

        return None if jax.default_backend() == "cpu" else jax.local_devices()[0].device_kind
    import tensorflow as tf

    gpus = tf.config.get_visible_devices("GPU")
    return tf.config.experimental.get_device_details(gpus[0]).get("device_name", "GPU") if gpus else None


def describe(precision: str) -> dict[str, str]:
    """The backend, device and precision that training would use here. "auto" is mixed_float16 on a GPU."""
    if precision not in PRECISIONS:
        raise unknown_name("precision", precision, PRECISIONS)
    device = accelerator()
    if precision == "auto":
        precision = "mixed_float16" if device else "float32"
    return {"backend": training_keras().backend.backend(), "device": device or "CPU", "precision": precision}


@contextmanager
def precision_scope(precision: str) -> Iterator[None]:
    """Layers made inside compute in this precision, and Keras's `compile` adds loss scaling for float16."""
    config = training_keras().config
    before = config.dtype_policy()
    config.set_dtype_policy(precision)
    try:
        yield
    finally:
        config.set_dtype_policy(before)
