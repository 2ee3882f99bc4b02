"""ST-GCN (Yan, Xiong and Lin 2018). It is not STGC, which is another paper of that year: see stgc.py."""

from typing import Any

from skeleton_zoo.models.families.graph_blocks import family_of, partitions
from skeleton_zoo.skeletons import Layout


def _block(signal: Any, layout: Layout, width: int, stride: int, name: str) -> Any:
    """A convolution along the bones, each of which learns its importance; then one over nine frames."""
    import keras

    from skeleton_zoo.layers import NormedTimeConv, PartitionConv

    signal = PartitionConv(width, partitions(layout, together=True), masked=True, name=f"{name}_graph")(signal)
    return NormedTimeConv(width, 9, stride, name=f"{name}_time")(keras.layers.ReLU()(signal))


FAMILY = family_of("stgcn", _block)
