"""The limbs of any layout: arms and legs, or fingers."""

from collections import Counter
from functools import lru_cache

from skeleton_zoo.skeletons.layout import Layout


@lru_cache(maxsize=16)
def limbs(layout: Layout) -> list[list[int]]:
    """Each unbranched chain of joints that has a free end, from the inside out. A joint with no bone is one itself."""
    bones_at = Counter(joint for bone in layout.bones for joint in bone)
    parents = {child: parent for parent, child in layout.bones}
    chains = []
    for end in sorted(set(range(len(layout.joints))) - set(parents.values()) - _on_loops(layout)):
        chain = [end]
        while (joint := parents.get(chain[0])) in parents and bones_at[joint] == 2 and joint not in chain:
            chain.insert(0, joint)
        chains.append(chain)
    return chains or [[joint] for joint in range(len(layout.joints))]


def _on_loops(layout: Layout) -> set[int]:
    return {joint for joint, count in Counter(child for _, child in layout.bones).items() if count > 1}
