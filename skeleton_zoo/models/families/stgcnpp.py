"""ST-GCN++ (Duan, Wang, Chen and Lin 2022)."""

from typing import Any

from skeleton_zoo.models.families.graph_blocks import family_of, partitions, with_skip
from skeleton_zoo.skeletons import Layout


def _block(signal: Any, layout: Layout, width: int, stride: int, name: str) -> Any:
    """A convolution on a graph that is learned whole; then six branches in time, and a mix of them."""
    from skeleton_zoo.layers import MultiScaleTimeConv, NormedTimeConv, PartitionConv

    spread = PartitionConv(width, partitions(layout, together=False), name=f"{name}_graph")(signal)
    signal = with_skip(spread, signal, 1, f"{name}_graph_skip")
    widths = [width // 6 + width % 6] + [width // 6] * 5
    signal = MultiScaleTimeConv(widths, 3, (1, 2, 3, 4), stride, name=f"{name}_time")(signal)
    return NormedTimeConv(width, name=f"{name}_mix")(signal)


FAMILY = family_of("stgcnpp", _block)
