"""From held-out clips' likeness to that which new people's clips will have."""

import numpy as np
from scipy.special import ndtri

from skeleton_zoo.layers.familiarity import KNOTS

USUAL = (1.17, 0.29)
"""The normal curve that fits the low end of new people's likeness under the default model, on most datasets."""
_USUAL_CLIPS = 25  # How many held-out clips that experience is worth.
_GAIN = 0.3  # Of likeness, from learning nothing more of a class to learning all of it.
_CARRIES_OVER = 0.4  # The share of an unusually high likeness among known people that new ones have too.


def expected_quantiles(
    likeness: np.ndarray, *, new_people: bool = True, share_trained: float = 1, usual: tuple[float, float] | None = None
) -> np.ndarray:
    """`KNOTS` evenly spaced quantiles. A few clips say little of the lowest, so they are drawn towards a normal curve.

    `new_people` says whether the held-out clips were of other people than the rest, and `share_trained` how much of
    their classes the models that judged them had learnt from. `usual` is what to expect of this kind of model.
    """
    levels, likeness = (np.arange(KNOTS) + 0.5) / KNOTS, likeness + _GAIN * max(0.8 - share_trained, 0)
    mean, spread = usual or (likeness.mean(), max(likeness.std(), 0.1))
    trust = len(likeness) / (len(likeness) + _USUAL_CLIPS)
    normal = mean + spread * ndtri(levels)
    measured = np.quantile(likeness, levels)
    quantiles = trust * measured + (1 - trust) * normal
    if new_people:
        return quantiles
    # Someone's takes can be near copies of each other, which says nothing of the next person's.
    strangers = normal if usual else normal - 2 * spread
    return np.minimum(quantiles, strangers + _CARRIES_OVER * (measured - strangers))
