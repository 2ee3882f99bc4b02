"""The STGC network (Li et al. 2018, section 4.2)."""

from collections.abc import Sequence
from typing import Any

import keras

from skeleton_zoo import graphs
from skeleton_zoo.layers import STGC, Normalize, SplitPeople
from skeleton_zoo.skeletons import Layout

JOINT_WEIGHTS = ("head/*",)


def backbone(
    inputs: Any,
    layout: Layout,
    *,
    widths: Sequence[int],
    temporal_scales: int,
    spatial_scales: int,
    independent: bool,
    view: str,
    centre: str,
    dropout: float,
    adjacency: Sequence[Sequence[float]] | None,
) -> tuple[Any, Any]:
    """Every output of the last layer, side by side, for each person; and the joint mask."""
    points, seen = Normalize(layout, centre=centre, view=view, jitter=0.02, name="normalize")(inputs)
    signal = SplitPeople(dtype="float32")(points)
    for depth, units in enumerate(widths, 1):
        signal = STGC(
            units,
            graphs.bone_adjacency(layout) if adjacency is None else adjacency,
            temporal_scales=temporal_scales,
            spatial_scales=spatial_scales,
            independent=independent,
            name=f"stgc_{depth}",
        )(signal)
        signal = keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.9, name=f"stgc_{depth}_norm")(signal))
    return keras.layers.Dropout(dropout)(keras.layers.Flatten()(signal)), seen
