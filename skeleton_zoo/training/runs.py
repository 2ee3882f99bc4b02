"""A training run's folder. Needs no Keras.

settings.json   checkpoint.npz   history.csv   tensorboard/        while it trains
weights.npz     evaluation.json  card.json                         at the end; the card marks it finished
"""

import csv
import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo._util.files import PathLike, atomic, csv_text, write_text
from skeleton_zoo._util.versioned import read_record, write_record
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.datasets.batching.augmentation import Augmentation
from skeleton_zoo.evaluation.scores import EVALUATION_VERSION, Evaluation
from skeleton_zoo.models.blueprints import completed
from skeleton_zoo.models.cards import read_card
from skeleton_zoo.models.recipe import Recipe

RUN_VERSION = 2
SETTINGS, CHECKPOINT, HISTORY, LOGS = "settings.json", "checkpoint.npz", "history.csv", "tensorboard"
WEIGHTS, EVALUATION, CARD = "weights.npz", "evaluation.json", "card.json"


@dataclass(frozen=True)
class Run:
    """`history` has a list for each of epoch (from 1), loss and accuracy, as of the last checkpoint."""

    path: Path
    settings: dict[str, Any]
    history: dict[str, list[float]]
    evaluation: Evaluation | None
    card: dict[str, Any] | None

    @property
    def finished(self) -> bool:
        return self.card is not None


def read_run(path: PathLike) -> Run:
    """A run's settings and history and, once it has finished, its evaluation and card."""
    folder = Path(path)
    if not (folder / SETTINGS).is_file():
        raise FileNotFoundError(f"{folder} is not a training run: it has no {SETTINGS}.")
    settings, evaluation = _read_settings(folder), None
    card = read_card(folder / CARD) if (folder / CARD).exists() else None
    if card and card["results"]:
        keys = ("classes", "true", "predicted", "clip_names")
        evaluation = Evaluation.from_dict(read_record(folder / EVALUATION, "an evaluation", EVALUATION_VERSION, keys))
    return Run(folder, settings, _read_history(folder / HISTORY), evaluation, card)


def refuse_finished(folder: Path) -> None:
    if (folder / CARD).exists() and (folder / SETTINGS).exists():
        raise FileExistsError(f"{folder} holds a finished run; give another --run, or --overwrite to train it again.")


def open_run(folder: Path, settings: Mapping[str, Any], *, overwrite: bool) -> None:
    """Make the folder ready: an interrupted run with these settings is kept, and any other goes only by `overwrite`."""
    settings = json.loads(json.dumps({"version": RUN_VERSION, **settings}))
    if (folder / SETTINGS).exists():
        differences = list(_differences(_as_today(_read_settings(folder), settings), settings))
        if not differences and not (folder / CARD).exists():
            return
        if not overwrite:
            refuse_finished(folder)
            raise FileExistsError(
                f"{folder} holds a run with {differences[0]}; give another --run, or --overwrite to start it afresh."
            )
        for name in (CHECKPOINT, CARD, EVALUATION, WEIGHTS, HISTORY):
            (folder / name).unlink(missing_ok=True)
    elif folder.exists() and (folder.is_file() or any(not file.name.startswith(".") for file in folder.iterdir())):
        raise FileExistsError(f"{folder} is neither an empty folder nor a training run; give another --run.")
    write_record(folder / SETTINGS, settings)


def write_checkpoint(folder: Path, state: Sequence[np.ndarray], history: Sequence[Sequence[float]]) -> None:
    """Store every variable, and the (loss, accuracy) of each epoch so far."""
    with atomic(folder / CHECKPOINT) as scratch:
        np.savez(scratch, *state, history=np.array(history, np.float64))
    rows = [(epoch, *(f"{value:.6g}" for value in row)) for epoch, row in enumerate(history, 1)]
    write_text(folder / HISTORY, csv_text([("epoch", "loss", "accuracy"), *rows]))


def read_checkpoint(folder: Path) -> tuple[list[np.ndarray], list[list[float]]]:
    """The state and history that `write_checkpoint` stored."""
    path = folder / CHECKPOINT
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            return [stored[f"arr_{index}"] for index in range(len(stored.files) - 1)], stored["history"].tolist()
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path} is damaged; delete it to start the run afresh.") from error


def _read_settings(folder: Path) -> dict[str, Any]:
    return read_record(folder / SETTINGS, "a training run's settings", RUN_VERSION, ("name", "recipe", "blueprint"))


def _as_today(stored: dict[str, Any], wanted: Mapping[str, Any]) -> dict[str, Any]:
    """A run's settings with the fields that have been added since, at the values that it was trained with."""
    today = {}
    with suppress(ValueError, TypeError, KeyError):  # What cannot be understood differs, and is reported as such.
        augmentation = Augmentation(**{key: value for key, value in stored["recipe"]["augmentation"].items() if value})
        today["recipe"] = Recipe(**stored["recipe"] | {"augmentation": augmentation}).to_dict()
        today["blueprint"] = completed(Blueprint.from_dict(stored["blueprint"])).to_dict()
    return json.loads(json.dumps({"contents": wanted["contents"]} | stored | today | {"version": RUN_VERSION}))


def _read_history(path: Path) -> dict[str, list[float]]:
    try:
        rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())) if path.exists() else []
        kinds = {"epoch": int, "loss": float, "accuracy": float}
        return {column: [kind(row[column]) for row in rows] for column, kind in kinds.items()}
    except (ValueError, KeyError, TypeError, csv.Error):
        raise ValueError(f"{path} is damaged: it should have the columns epoch, loss and accuracy.") from None


def _differences(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> Iterator[str]:
    for key in {**wanted, **stored}:
        old, new = stored.get(key), wanted.get(key)
        if key in ("data", "contents") and old != new:
            yield "other data"
        elif isinstance(old, dict) and isinstance(new, dict):
            yield from _differences(old, new)
        elif old != new:
            yield f"other {key}" if isinstance(old, list | dict) else f"{key} {old}, not {new}"
