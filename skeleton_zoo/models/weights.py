"""The weights file: a compressed .npz of float16 arrays, with the model's blueprint as JSON."""

import json
import re
from typing import Any

import numpy as np

from skeleton_zoo._util.files import PathLike, atomic
from skeleton_zoo._util.versioned import check_version
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models.archives import Refusal, open_archive
from skeleton_zoo.models.blueprints import completed

WEIGHTS_VERSION = 1
_HEADER = "header"


def named_variables(model: Any) -> dict[str, Any]:
    """A model's weights by `layer/weight` names. They are numbered where the parts of a layer repeat a name."""
    named = {}
    for layer in model.layers:
        # Keras numbers unnamed weights across the whole process.
        names = [re.sub(r"^variable_\d+$", "variable", weight.name) for weight in layer.weights]
        for number, (name, weight) in enumerate(zip(names, layer.weights, strict=True)):
            named[f"{layer.name}/" + f"{number}_" * (names.count(name) > 1) + name] = weight
    return named


def write_weights(model: Any, path: PathLike, *, head: bool = True) -> None:
    """Store a model compactly, without optimiser state."""
    arrays: dict[str, Any] = {}
    for name, variable in named_variables(model).items():
        values = np.asarray(variable.numpy(), np.float32)
        if not np.isfinite(values).all():
            raise ValueError(f"Training diverged ({name} is not finite), so {path} was not written.")
        if head or not name.startswith("head/"):
            # Variances span more than float16's range, and they are few.
            keep = name.endswith("variance") or np.abs(values).max() > np.finfo(np.float16).max
            arrays[name] = values if keep else values.astype(np.float16)
    header = json.dumps({"version": WEIGHTS_VERSION, "blueprint": model.blueprint.to_dict()})
    arrays[_HEADER] = np.frombuffer(header.encode(), np.uint8)
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


def read_weights(path: PathLike) -> tuple[Blueprint, dict[str, np.ndarray]]:
    """The blueprint and the float32 arrays of a weights file."""
    with open_archive(path, "a weights file") as (file, _), np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        header = json.loads(archive[_HEADER].tobytes())
        check_version(header["version"], WEIGHTS_VERSION, "The file")
        blueprint = completed(Blueprint.from_dict(header["blueprint"]))
        arrays = {name: archive[name].astype(np.float32) for name in archive.files if name != _HEADER}
        if not all(np.isfinite(values).all() for values in arrays.values()):
            raise Refusal("some of its weights are not finite")
    return blueprint, arrays
