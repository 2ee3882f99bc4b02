"""Writing a model as a .tflite file, once LiteRT and Keras are seen to agree on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo._util.files import MODEL_BYTES, PathLike, atomic, check_writable, write_text
from skeleton_zoo._util.messages import unknown_name
from skeleton_zoo.deploy.conversion import convert, in_float32, oldest_runtime
from skeleton_zoo.deploy.probes import probe_clips, vectors_json
from skeleton_zoo.inference.predictors import LitePredictor, predictor
from skeleton_zoo.inference.tflite_file import pack
from skeleton_zoo.models.loading import as_model
from skeleton_zoo.skeletons import Clip, prepare

# How far a clip's scores may be from Keras's: on any clip in float32, and on average once weights are rounded.
TOLERANCES = {None: 1e-4, "float16": 0.01, "int8": 0.05}
_VECTOR_CASES = 4


@dataclass(frozen=True)
class Check:
    """How an exported file compared with Keras."""

    clips: int
    same_label: int
    largest_difference: float
    oldest_runtime: str


def export(
    model: Any,
    path: PathLike,
    *,
    quantize: str | None = None,
    clips: Iterable[Clip] | None = None,
    vectors: PathLike | None = None,
) -> Path:
    """Write a Keras model, or the one with that name or file, as a .tflite file that needs nothing beside it.

    `quantize` is None, "float16" or "int8". The file is first run in LiteRT and compared with Keras, on `clips` or
    on generated ones. `vectors` is a JSON file to write test vectors to, for a port to another language.
    """
    export_checked(model, path, quantize=quantize, clips=clips, vectors=vectors)
    return Path(path)


def export_checked(
    model: Any, path: PathLike, *, quantize: str | None, clips: Iterable[Clip] | None, vectors: PathLike | None
) -> Check:
    """As `export`, returning what the comparison found."""
    quantize = None if quantize == "float32" else quantize
    if quantize not in TOLERANCES:
        raise unknown_name("quantization", quantize, ["float16", "int8"])
    for target, suffix in ((path, ".tflite"), (vectors, ".json")):
        if target is not None and Path(target).suffix.lower() != suffix:
            raise ValueError(f"The name of {target} must end in {suffix}.")
        if target is not None:
            check_writable(target, MODEL_BYTES // 8)
    model = trained_model(model)
    probes = probe_clips(model.spec)
    batch = prepare(model, probes if clips is None else clips)
    if not len(batch):
        raise ValueError(f"There are no clips to check {path} on.")
    expected = np.column_stack(predictor(model).judge(batch))
    if not np.isfinite(expected).all():
        raise ValueError(f"{path} was not written: the model's scores are not finite, so its training diverged.")
    runtime = oldest_runtime(network := convert(model, quantize))
    contents = pack(network, model.blueprint, quantize, runtime)
    exported = LitePredictor(contents, path)
    actual = np.column_stack(exported.judge(batch))
    differences = np.abs(actual - expected).max(axis=1)
    difference = differences.mean() if quantize else differences.max()
    if not difference <= TOLERANCES[quantize]:
        advice = "; export it without quantizing" if quantize else ""
        raise ValueError(f"{path} was not written: its scores differ from Keras's by {difference:.2g}{advice}.")
    with atomic(path) as scratch:
        scratch.write_bytes(contents)
        if vectors is not None:
            write_text(vectors, vectors_json(exported, probes[:_VECTOR_CASES]))
    labels = [np.where(rows[:, -1] < exported.unknown_below, -1, rows[:, :-1].argmax(1)) for rows in (actual, expected)]
    return Check(len(batch), int(np.equal(*labels).sum()), float(differences.max()), runtime)


def trained_model(model: Any) -> Any:
    """The Keras model to export, given itself, its name or its file."""
    model = as_model(model)
    model.require_trained()
    return in_float32(model)
