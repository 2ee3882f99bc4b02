"""The STGC network (Li et al. 2018, section 4.2)."""

from dataclasses import replace
from typing import Any

import numpy as np

from skeleton_zoo import graphs
from skeleton_zoo.blueprint import Blueprint
from skeleton_zoo.models.family import Family, Options, Preset, on_layout, with_depth_rows
from skeleton_zoo.models.recipe import MIRRORED, Recipe
from skeleton_zoo.skeletons import Layout

_RECIPE = Recipe(160, 3e-3, MIRRORED, weight_decay=0.3, label_smoothing=0.2)
_UPRIGHT = {"view": "body"}
_POOLED = Preset(
    "deep_stgc_pooled",
    "deep_stgc",
    "everyday",
    "people",
    _UPRIGHT,
    layout="kinect25",
    recipe=replace(_RECIPE, epochs=50, batch_size=64),
    pooled="skeleton_zoo.datasets.everyday:EVERYDAY",
)


def _settings(widths: list[int], temporal: int = 2, spatial: int = 6, independent: bool = False) -> Options:
    filters = {"widths": widths, "temporal_scales": temporal, "spatial_scales": spatial, "independent": independent}
    return filters | {"frames": 12, "view": "facing", "centre": "frame", "dropout": 0.1, "adjacency": None}


def _backbone(inputs: Any, blueprint: Blueprint) -> tuple[Any, Any]:
    """Every output of the last layer, side by side."""
    import keras

    from skeleton_zoo.layers import STGC, Normalize, SplitPeople

    layout, settings = blueprint.spec.layout, blueprint.settings
    normalize = Normalize(layout, centre=settings["centre"], view=settings["view"], jitter=0.02, name="normalize")
    points, seen = normalize(inputs)
    signal = SplitPeople(dtype="float32")(points)
    adjacency = graphs.bone_adjacency(layout) if settings["adjacency"] is None else settings["adjacency"]
    filters = {name: settings[name] for name in ("temporal_scales", "spatial_scales", "independent")}
    for depth, units in enumerate(settings["widths"], 1):
        signal = STGC(units, adjacency, **filters, name=f"stgc_{depth}")(signal)
        signal = keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.9, name=f"stgc_{depth}_norm")(signal))
    return keras.layers.Dropout(settings["dropout"])(keras.layers.Flatten()(signal)), seen


def _on_benchmark(preset: Preset) -> Preset:
    if not preset.dataset.startswith("ntu"):
        return preset
    return replace(preset, options=_UPRIGHT, filters=_POOLED.name if preset.architecture == "deep_stgc" else None)


def _for_layout(blueprint: Blueprint, layout: Layout) -> Blueprint:
    same = layout.joints == blueprint.spec.layout.joints
    return on_layout(blueprint, layout, adjacency=blueprint.settings["adjacency"] if same else None)


def _for_dims(name: str, values: np.ndarray, source: Blueprint, target: Blueprint) -> np.ndarray | None:
    if name != "stgc_1/kernel":
        return values
    # Independent units would now read other coordinates.
    return None if source.settings["independent"] else with_depth_rows(values, source, target)


FAMILY = Family(
    architectures={
        "stgc_no_l": _settings([32], temporal=1, spatial=1),
        "stgc_l": _settings([32], temporal=2, spatial=2),
        "stgc_indep": _settings([32], independent=True),
        "stgc": _settings([32]),
        "deep_stgc_indep": _settings([32, 64], independent=True),
        "deep_stgc": _settings([32, 64]),
    },
    backbone=_backbone,
    recipe=_RECIPE,
    presets=[_POOLED],
    on_benchmark=_on_benchmark,
    for_layout=_for_layout,
    joint_weights=["head/*"],
    for_dims=_for_dims,
)
