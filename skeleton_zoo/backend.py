"""Starting Keras without TensorFlow's start-up chatter."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STANDARD_ERROR = threading.RLock()  # A second thread would take the first one's stand-in for the original.


@contextmanager
def hushed() -> Iterator[None]:
    """Hold back what native code writes to standard error, and show it only if the block fails unexpectedly."""
    if not sys.stderr:  # A windowed program has none, and descriptor 2 may be closed or be some other file.
        yield
        return
    with _STANDARD_ERROR, tempfile.TemporaryFile() as held:
        sys.stderr.flush()
        original = os.dup(2)
        os.dup2(held.fileno(), 2)
        try:
            yield
        except Exception as error:
            if not isinstance(error, ValueError | OSError):
                held.seek(0)
                os.write(original, held.read())
            raise
        finally:
            sys.stderr.flush()
            os.dup2(original, 2)
            os.close(original)


def start_keras() -> None:
    """Import Keras quietly. TensorFlow logs before it reads its own log level, so the level alone is not enough."""
    if "keras" in sys.modules:
        return
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # Off by default on AMD, where it trains STGC 1.6x as fast.
    with hushed():
        import keras

        if keras.backend.backend() == "tensorflow":
            import tensorflow as tf

            tf.get_logger().setLevel("ERROR")
            tf.config.list_physical_devices()  # Looks for CUDA, and complains where there is none.
