"""Recording a run as it trains, and taking it up again."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo.layers import ActionModel
from skeleton_zoo.training import runs
from skeleton_zoo.training.cluster import Cluster
from skeleton_zoo.training.fitting import assign, state_of, values

import keras  # isort: skip  (after the layers, which start Keras quietly)
from tensorboard.summary import Writer  # isort: skip


def resume(model: ActionModel, folder: Path, cluster: Cluster) -> list[list[float]]:
    """Give the model the run's checkpoint, if it has one. Returns its history, which only the first process has."""
    variables, history = state_of(model), list[list[float]]()
    state = values(variables)

    def read() -> None:
        if (folder / runs.CHECKPOINT).exists():
            stored, history[:] = runs.read_checkpoint(folder)
            if [array.shape for array in stored] != [array.shape for array in state]:
                raise ValueError(f"{folder / runs.CHECKPOINT} is of another model; delete it to start the run afresh.")
            state[:] = stored

    cluster.by_leader(read)
    assign(variables, cluster.share(state))
    return history


class Recorder(keras.callbacks.Callback):
    """Logs every epoch for TensorBoard, and checkpoints after the last and whenever `interval` seconds have passed."""

    def __init__(self, folder: Path, history: list[list[float]], interval: float) -> None:
        super().__init__()
        self.folder, self.history, self.interval = folder, history, interval
        self._saved_at = time.monotonic()
        for stale in (folder / runs.LOGS).glob("events.out.tfevents.*"):  # They may reach past the checkpoint.
            stale.unlink()
        self._writer = Writer(str(folder / runs.LOGS))  # Keras's callback would need the TensorFlow backend.
        for epoch, row in enumerate(history, 1):
            self._log(epoch, *row)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.history.append([logs["loss"], logs["accuracy"]])
        self._log(epoch + 1, logs["loss"], logs["accuracy"])
        if epoch + 1 == self.params["epochs"] or time.monotonic() - self._saved_at >= self.interval:
            runs.write_checkpoint(self.folder, values(state_of(self.model)), self.history)
            self._saved_at = time.monotonic()
            self._writer.flush()

    def _log(self, epoch: int, loss: float, accuracy: float) -> None:
        self._writer.add_scalar("loss", np.float32(loss), epoch)
        self._writer.add_scalar("accuracy", np.float32(accuracy), epoch)

    def close(self) -> None:
        self._writer.close()
