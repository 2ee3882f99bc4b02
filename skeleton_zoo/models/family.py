"""What a family of networks declares. Its file imports Keras only inside functions, so that listing needs none."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from skeleton_zoo import datasets
from skeleton_zoo._util.files import PathLike
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.datasets.benchmarks.benchmark import Benchmark
from skeleton_zoo.models.recipe import Recipe
from skeleton_zoo.skeletons import Layout

Options = Mapping[str, Any]  # Settings of an architecture, and fields of the input spec such as `frames`.


@dataclass(frozen=True)
class Preset:
    """A named model: an architecture, the dataset and protocol that it is trained on, and what differs there."""

    name: str
    architecture: str
    dataset: str
    protocol: str
    options: Options = field(default_factory=dict)
    filters: str | None = None
    """The preset whose weights stand in, less the head, while this one has none."""
    layout: str | None = None
    """The model's layout, where it is not the dataset's."""
    recipe: Recipe | None = None
    pooled: str | None = None
    """For data pooled from several datasets, where its `Benchmark` is, as "module:NAME"."""

    @property
    def benchmark(self) -> Benchmark:
        """What is known of the dataset without loading it: its credit, terms, classes and size."""
        return pkgutil.resolve_name(self.pooled) if self.pooled else datasets.BENCHMARKS[self.dataset]

    def load_dataset(self, root: PathLike | None = None, *, download: bool = False) -> datasets.Dataset:
        if self.pooled:
            return self.benchmark.load(root)
        # Naming the preset states the protocol of a file that does not show it; one that shows another is refused.
        return datasets.load(self.dataset, root, download=download, protocol=self.protocol)


def softmax_head(features: Any, blueprint: Blueprint, *, members: int = 1, outputs: int | None = None) -> Any:
    """A classifier of zeros, which is how an untrained model is told."""
    from skeleton_zoo.layers.action_model import HEAD
    from skeleton_zoo.layers.ensemble_head import EnsembleHead

    settings: dict[str, Any] = {"activation": "softmax", "kernel_initializer": "zeros", "dtype": "float32"}
    return EnsembleHead(outputs or len(blueprint.classes), members=members, name=HEAD, **settings)(features)


def on_layout(blueprint: Blueprint, layout: Layout, **settings: Any) -> Blueprint:
    """The blueprint with an input of these very joints, and any changed settings."""
    spec = replace(blueprint.spec, layout=layout, source_layout=None)
    return replace(blueprint, spec=spec, settings={**blueprint.settings, **settings})


def with_depth_rows(values: np.ndarray, source: Blueprint, target: Blueprint) -> np.ndarray:
    """A kernel that has a row for each coordinate, with the row for depth dropped or added."""
    return np.pad(values, ((0, 0), (0, 1), (0, 0)))[
        :, : values.shape[1] + target.spec.layout.dims - source.spec.layout.dims
    ]


@dataclass(frozen=True, kw_only=True)
class Family:
    """Networks that one function builds. Nothing outside a family's file asks which family it has."""

    architectures: Mapping[str, Options]
    """Each architecture's `frames` and settings."""
    backbone: Callable[[Any, Blueprint], tuple[Any, Any]]
    """From the input to each person's features, and the joint mask that `Normalize` gives; or to the whole clip's
    features, and None."""
    head: Callable[[Any, Blueprint], Any] = softmax_head
    recipe: Recipe
    formerly: Options = field(default_factory=dict)
    """The value of a setting for models that were stored before it existed, where that is not its default."""
    presets: Sequence[Preset] = ()
    on_benchmark: Callable[[Preset], Preset] | None = lambda preset: preset
    """Adjusts `<architecture>_<benchmark>`, which needs no listing. None if the family has no such names."""
    for_layout: Callable[[Blueprint, Layout], Blueprint] = on_layout
    joint_weights: Sequence[str] = ()
    """Patterns for the weights that lose their meaning on other joints."""
    for_dims: Callable[[str, np.ndarray, Blueprint, Blueprint], np.ndarray | None] = lambda name, values, *_: values
    """A source's weight for a target with another number of coordinates. One that then does not fit starts afresh."""
    afresh: bool = False
    """Whether `finetune` builds its own `few_shot` model in place of tuning this family's weights."""
    frozen_finetune: bool = False
    """Whether `finetune` leaves a trained backbone as it is and fits only the head, as tuning it would take an hour."""
