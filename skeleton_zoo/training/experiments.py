"""What to train, on what and how: everything that `train` and cross-validation settle before Keras starts."""

import hashlib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_zoo._util.files import PathLike
from skeleton_zoo._util.versioned import digest
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.datasets.own import own_dataset
from skeleton_zoo.models import catalog
from skeleton_zoo.models.blueprints import adapt, blueprint_for
from skeleton_zoo.models.recipe import Recipe
from skeleton_zoo.models.registry import ARCHITECTURES, names, recipe_for
from skeleton_zoo.skeletons import Clip
from skeleton_zoo.skeletons.mapping import mismatch
from skeleton_zoo.training.input_spec import fitted_to


@dataclass(frozen=True)
class Fold:
    """`tests` has the protocol's test side, then any variant of it without copies of training clips."""

    train: Dataset
    tests: Mapping[str, Dataset]


@dataclass(frozen=True)
class Experiment:
    """A preset on its benchmark, or an architecture on a user's own data, which may have no protocol."""

    name: str
    blueprint: Blueprint
    recipe: Recipe
    dataset: Dataset
    protocol: str | None
    benchmark: Benchmark | None

    @cached_property
    def folds(self) -> list[Fold]:
        return folds_of(self.dataset, self.protocol)

    @property
    def comparable(self) -> bool:
        """Whether its figures can stand beside published ones."""
        return self.benchmark is not None and self.dataset.complete

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that decides the result, apart from the seed and the hardware."""
        return {
            "name": self.name,
            "data": {"name": self.dataset.name, "clips": len(self.dataset), "digest": fingerprint(self.dataset)},
            "contents": _exact_digest(self.dataset),
            "protocol": self.protocol,
            "recipe": self.recipe.to_dict(),
            "blueprint": self.blueprint.to_dict(),
        }


def experiment_for(
    name: str,
    data: PathLike | Dataset | None = None,
    *,
    download: bool = False,
    changes: Mapping[str, Any] | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Experiment:
    """`changes` are to the recipe or the model's settings, and `reading` holds the options of `from_folder`."""
    recipe, options = _changed_recipe(name, changes or {})
    if name in ARCHITECTURES:
        stored_as = stored_name(name, data)
        assert data is not None
        dataset = data if isinstance(data, Dataset) else own_dataset(data, reading or {})
        blueprint = fitted_to(blueprint_for(name, dataset.classes, dataset.layout), dataset)
        protocol, benchmark = next(iter(dataset.protocols), None), None
    else:
        preset = catalog.preset(name)
        dataset = data if isinstance(data, Dataset) else preset.load_dataset(data, download=download)
        stored_as, protocol, benchmark = name, preset.protocol, preset.benchmark
        blueprint = blueprint_for(name, dataset.classes)
        if mismatch(dataset.layout, blueprint.spec.layout, blueprint.spec.depth_optional):  # Such as NTU in 2-D.
            blueprint = blueprint_for(name, dataset.classes, dataset.layout)
        seconds = [clip.frames / clip.fps for clip in _some(dataset) if clip.fps]
        if seconds and "duration" not in preset.options:
            blueprint = adapt(blueprint, duration=round(float(np.median(seconds)), 2))
    usual = {**blueprint.spec.to_dict(), **blueprint.settings}
    for key in options.keys() & usual.keys():
        _check_kind(key, options[key], usual[key])
    return Experiment(stored_as, adapt(blueprint, **options), recipe, dataset, protocol, benchmark)


def stored_name(name: str, data: PathLike | Dataset | None) -> str:
    """What trained weights are called: a preset's name, or <architecture>_<data> for a user's own data."""
    if name not in ARCHITECTURES:
        return catalog.preset(name).name
    if data is None:
        raise ValueError(f"{name} is an architecture: give it your own clips with --data, or name a preset.")
    words = re.findall(r"[^\W_]+", (data.name if isinstance(data, Dataset) else Path(data).resolve().stem).lower())
    joined = "_".join([name, *words])
    return f"{joined}_own" if joined in names() else joined


def folds_of(dataset: Dataset, protocol: str | None) -> list[Fold]:
    """The folds of a protocol; without one, a single fold that trains on everything."""
    if protocol is None:
        return [Fold(dataset, {})]
    tested = [protocol, *dataset.protocols.keys() & {f"{protocol}_unique"}]
    return [
        Fold(splits[0][0], {name: test for name, (_, test) in zip(tested, splits, strict=True)})
        for splits in zip(*map(dataset.splits, tested), strict=True)
    ]


def fingerprint(dataset: Dataset) -> str:
    """For a card: whether two machines have the same copy of a dataset, whatever their rounding."""
    sampled = [(clip.points.shape, f"{np.nansum(np.abs(clip.points), dtype=float):.3g}") for clip in _some(dataset)]
    return digest([[(entry.label, entry.subject) for entry in dataset.entries], sampled])


def _exact_digest(dataset: Dataset) -> str:
    """For stored progress, which any change to any clip must outdate."""
    whole = hashlib.sha256()
    for entry, clip in zip(dataset.entries, dataset, strict=True):
        whole.update(repr((entry, clip.points.shape, clip.layout.joints, clip.layout.axes)).encode())
        whole.update(clip.points.data)
    return whole.hexdigest()[:12]


def _some(dataset: Dataset, count: int = 64) -> list[Clip]:
    chosen = np.random.RandomState(0).permutation(len(dataset))[:count]  # This generator's stream is frozen.
    return list(dataset.subset(sorted(chosen)))


def _changed_recipe(name: str, changes: Mapping[str, Any]) -> tuple[Recipe, dict[str, Any]]:
    """The recipe with its share of the changes, and the rest of them."""
    recipe = recipe_for(name if name in ARCHITECTURES else catalog.preset(name).name)
    own = {key: value for key, value in changes.items() if key in vars(recipe)}
    for key, value in own.items():
        _check_kind(key, value, getattr(recipe, key))
    return replace(recipe, **own), {key: value for key, value in changes.items() if key not in own}


def _check_kind(key: str, value: Any, usual: Any) -> None:
    kinds = (int, float) if type(usual) is float else (type(usual),)
    fits = type(value) in kinds and (type(value) not in (int, float) or 0 <= value < math.inf)
    if usual is not None and not fits:
        raise ValueError(f"{key} takes a value like {usual!r}, not {value!r}.")
