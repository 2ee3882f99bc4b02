"""CTR-GCN (Chen, Zhang, Yuan, Li, Deng and Hu 2021)."""

from typing import Any

from skeleton_zoo.models.families.graph_blocks import family_of, partitions, with_skip
from skeleton_zoo.skeletons import Layout


def _block(signal: Any, layout: Layout, width: int, stride: int, name: str) -> Any:
    """A convolution on graphs that differ by clip and by channel; then four branches in time."""
    from skeleton_zoo.layers import MultiScaleTimeConv, TopologyConv

    spread = TopologyConv(width, partitions(layout, together=False), name=f"{name}_graph")(signal)
    signal = with_skip(spread, signal, 1, f"{name}_graph_skip")
    widths = [width // 4] * 3 + [width // 4 + width % 4]
    return MultiScaleTimeConv(widths, 5, (1, 2), stride, name=f"{name}_time")(signal)


FAMILY = family_of("ctrgcn", _block)
